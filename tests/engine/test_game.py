import copy
import json
import pickle
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from positions import A, K, cards_of, deck, game_at, position_with
from random_games import mixed_rules, walk

from spite import Game, IllegalMove, InputError, Rules


def midgame():
    game = Game(seed=2)
    list(islice(walk(game), 60))
    return game


@pytest.mark.parametrize(
    "duplicate", [Game.clone, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_is_independent_and_has_the_same_future(duplicate):
    game = midgame()
    twin, before = duplicate(game), game.position()
    moves = list(walk(game))
    assert twin.position() == before
    for move in moves:
        twin.play(move)
    assert (twin.position(), twin.result) == (game.position(), game.result)


def test_every_position_survives_json():
    for seed in range(12):
        game = Game(mixed_rules(seed), seed=seed)
        for _ in walk(game):
            loaded = Game.from_position(json.loads(json.dumps(game.position())), game.rules)
            assert (loaded.position(), loaded.legal_moves()) == (game.position(), game.legal_moves())


def test_the_counters_are_optional():
    position = Game(seed=1).position()
    bare = {key: value for key, value in position.items() if key not in ("turn", "passes", "played")}
    assert Game.from_position(bare).position() == position


def test_changing_a_view_does_not_change_the_game():
    game = midgame()
    before, view = game.position(), game.view()
    view["hand"].clear()
    view["players"][0]["discards"][0].append(K)
    assert game.position() == before


def test_a_view_does_not_depend_on_hidden_cards():
    games = [game_at(hand=[2, 3], payoff=7, others=[{"payoff": 9}], filler=filler) for filler in (1, 2)]
    assert games[0].position() != games[1].position()
    assert pickle.dumps(games[0].view()) == pickle.dumps(games[1].view())


def test_moves_are_read_in_any_case():
    game = game_at(hand=[A, 2])
    game.play(" h1-c2\n")
    assert game.view()["centre"][1] == [A]


def test_after_a_forfeit_the_best_of_the_others_wins():
    game = game_at({"players": 3}, payoff=[5], others=[{"payoff": [5, 5, 5]}, {"payoff": [6, 6]}])
    game.forfeit(0)
    assert (game.result.winner, game.result.ending, game.result.scores) == (2, "forfeit", (95, 85, 230))
    assert Game.from_position(game.position(), game.rules).result == game.result
    with pytest.raises(IllegalMove, match="over"):
        game.forfeit(1)
    with pytest.raises(InputError, match="whose view"):
        game.view()


def test_a_seat_must_exist():
    with pytest.raises(InputError, match="largest that works is 1"):
        Game(seed=0).view(2)


def changed(data, path, value):
    data = parent = copy.deepcopy(data)
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    return data


POSITION = position_with(hand=[2, 3], payoff=[7, 8], centre=[2], others=[{"hand": [4]}])


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["players", 0, "hand"], [2], "7 cards of rank 3 where the deck has 8"),
        (["players", 1, "hand"], [4, K], "9 cards of rank 13 where the deck has 8"),
        (["players", 0, "hand"], [2] * 6, r"players\[0\]: hand holds 6 cards.*at most 5"),
        (["players", 0, "hand"], [2, 14], "14 is too large"),
        (["players", 0, "hand"], [2, True], "whole number"),
        (["players", 0, "payoff"], [7] * 21, "at most 20"),
        (["players", 1, "discards"], [[]], "discards must be a list of 4"),
        (["players"], POSITION["players"][:1], "players must be a list of 2"),
        (["centre", 0], [2, A], "has a 2 where a 1 or a king belongs"),
        (["centre", 0], [K, 2], "starts with a king"),
        (["centre", 0], list(range(1, 13)), "at most 11"),
        (["set_aside"], [5], "must be empty"),
        (["stock"], "many", "stock must be a list"),
        (["stock"], [5] * 300, "at most 255"),
        (["to_move"], 2, "to_move = 2 is too large"),
        (["to_move"], None, "no pay-off pile is empty"),
        (["turn"], 2000, "largest that works is 1999"),
        (["forfeit"], 1, "forfeit"),
        (["center"], [], "did you mean 'centre'"),
        (["format"], 2, "newer than this release"),
    ],
)
def test_a_position_that_does_not_add_up_is_refused_with_the_cause(path, value, cause):
    with pytest.raises(InputError, match=cause):
        Game.from_position(changed(POSITION, path, value))


@pytest.mark.parametrize(("cards", "cause"), [({"hand": []}, "empty hand"), ({"payoff": []}, "game is over")])
def test_a_position_in_which_nobody_can_move_is_refused(cards, cause):
    with pytest.raises(InputError, match=cause):
        game_at(**cards)


def paths_in(data, path=()):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(min(len(data), 2)):
            yield (*path, key)
            yield from paths_in(data[key], (*path, key))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(0, 14) | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=5,
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.data(), JSON, st.booleans())
def test_damaged_json_is_refused_or_gives_a_whole_game(data, value, as_view):
    original = dict(Game.from_position(POSITION).view()) if as_view else POSITION
    damaged = changed(original, data.draw(st.sampled_from(list(paths_in(original)))), value)
    try:
        game = Game.sample(damaged, seed=0) if as_view else Game.from_position(damaged)
    except InputError:
        return
    assert cards_of(game.position()) == deck(game.rules)
    assert game.legal_moves()


@pytest.mark.parametrize("rules", [Rules(), Rules.load("skipbo", players=4)], ids=["classic", "skipbo"])
def test_sampled_worlds_differ_and_are_whole_and_match_the_view(rules):
    view = game_at(
        rules, centre=[[A, K], 5], discards=[[9, K]], others=[{"discards": [[4]]}], to_move=1
    ).view()
    worlds = [Game.sample(view, seed=seed) for seed in range(100)]
    positions = [world.position() for world in worlds]
    assert all(world.view() == view for world in worlds)
    assert all(cards_of(position) == deck(rules) for position in positions)
    assert len({tuple(position["players"][view["seat"]]["payoff"]) for position in positions}) == 100
    assert len({tuple(position["players"][view["seat"] - 1]["hand"]) for position in positions}) > 90
    assert Game.sample(view, seed=0).position() == positions[0]


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["stock_size"], 3, "the view accounts for 2. cards, but the deck has 104"),
        (["players", 1, "discards", 0], [K] * 9, "cards of rank 13 where the deck has 8"),
        (["hand"], [2], "hand_size is 2"),
    ],
)
def test_a_view_that_does_not_add_up_is_refused(path, value, cause):
    view = game_at(hand=[2, 3], payoff=[7] * 8, others=[{"payoff": [8] * 8}]).view()
    with pytest.raises(InputError, match=cause):
        Game.sample(changed(view, path, value), seed=0)
