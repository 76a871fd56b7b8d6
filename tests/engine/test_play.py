"""Rules of play that other implementations got wrong, each at a position made for it."""

from collections import Counter

import pytest
from positions import A, J, K, Q, game_at, position_with

from spite import Game, IllegalMove, Rules

WITH_KINGS = [A, K, 3, 4, K, 6, 7, 8, 9, 10, J]


def test_a_discarded_king_stays_wild():
    game = game_at(hand=[K, 2], discards=[[5]], centre=[9], others=[{"hand": [7, 7]}])
    game.play("H13-D1")
    game.play("H7-D1")
    game.play("D1-C1")
    assert game.view()["centre"][0][-2:] == [9, K]
    assert game.view()["players"][0]["discards"][0] == [5]


@pytest.mark.parametrize("recycle", ["shuffle", "bottom", "when_empty"])
def test_the_kings_of_a_finished_stack_come_back_as_kings(recycle):
    game = game_at({"recycle": recycle}, hand=[K, 2], centre=[WITH_KINGS], stock_size=0)
    game.play("H13-C1")
    position = game.position()
    assert Counter(position["stock"] + position["set_aside"]) == Counter([*WITH_KINGS, K])
    assert position["centre"][0] == []


@pytest.mark.parametrize("recycle", ["shuffle", "bottom", "when_empty"])
def test_a_stack_is_recycled_before_the_draw_that_its_last_card_causes(recycle):
    game = game_at({"recycle": recycle}, hand=[Q], centre=[11], stock_size=0)
    game.play("H12-C1")
    assert (len(game.view()["hand"]), game.view()["stock_size"]) == (5, 7)


@pytest.mark.parametrize(
    ("recycle", "places"), [("shuffle", range(18)), ("bottom", range(12)), ("when_empty", range(7))]
)
def test_a_recycled_card_lands_anywhere_that_it_may(recycle, places):
    restocks = recycle == "when_empty"
    hand, stock = ([K], []) if restocks else ([K, 2], [5] * 6)
    position = position_with({"recycle": recycle}, hand=hand, centre=[11], stock=stock, stock_size=len(stock))
    landed = set()
    for seed in range(150):
        game = Game.from_position(position, seed=seed)
        game.play("H13-C1")
        landed |= {place for place, card in enumerate(game.position()["stock"]) if card == K}
    assert landed == set(places)


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("H1-C1", "C1 needs a 4, not an ace"),
        ("H13-C2", "a king cannot start a stack"),
        ("H4-C1", "the hand does not hold a 4"),
        ("D2-C1", "that discard pile is empty"),
        ("P-D1", "a pay-off card never goes to a discard pile"),
        ("D1-D2", "a discard never moves to another discard pile"),
        ("H1-C4", "the last centre space is C3"),
        ("H1-D4", "the last discard pile is D3"),
        ("D4-C1", "the last discard pile is D3"),
        ("pass", "a turn ends with a discard"),
        ("H14-C1", "not a move"),
        ("", "not a move"),
        (8, "not a move"),
        (None, "not a move"),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(move, reason):
    game = game_at({"discard_piles": 3}, hand=[A, K], discards=[[9]], centre=[3])
    before = game.position()
    with pytest.raises(IllegalMove, match=reason):
        game.play(move)
    assert game.position() == before


def test_the_last_payoff_card_wins_only_when_it_is_played():
    game = game_at(payoff=[2, A])
    game.play("P-C1")
    assert not game.over
    game.play("P-C1")
    assert (game.result.winner, game.result.ending, game.result.scores) == (0, "payoff", (400, 0))
    with pytest.raises(IllegalMove, match="the game is over"):
        game.play("pass")


def test_playing_out_the_hand_draws_a_new_one():
    game = game_at(hand=[A, 2, 3, 4, 5], stock=[7, 8, 9, 10, J])
    for rank in range(1, 6):
        game.play(f"H{rank}-C1")
    assert (game.to_move, game.view()["hand"]) == (0, [7, 8, 9, 10, J])


def test_discarding_the_last_hand_card_draws_nothing():
    game = game_at(hand=[9])
    game.play("H9-D1")
    assert (game.to_move, game.view(0)["hand"]) == (1, [])


@pytest.mark.parametrize("stock_size", [0, 1, 4, 5])
@pytest.mark.parametrize("stock_out", ["fewest", "draw", "play_on"])
@pytest.mark.parametrize("move", ["H1-C1", "H1-D1"])
def test_five_cards_are_due_from_a_short_stock(move, stock_out, stock_size):
    rules = {"stock_out": stock_out}
    game = game_at(rules, hand=[A], payoff=[9, 9], others=[{"hand": []}], stock_size=stock_size)
    game.play(move)
    if stock_size == 0 and stock_out != "play_on":
        assert (game.result.ending, game.result.winner) == ("stock", 0 if stock_out == "fewest" else -1)
    else:
        assert len(game.view()["hand"]) == stock_size
        assert game.legal_moves()
        assert ("pass" in game.legal_moves()) == (stock_size == 0)


def test_a_full_hand_needs_no_stock():
    game = game_at(hand=[9], stock_size=0)
    game.play("H9-D1")
    assert game.to_move == 1


def test_an_empty_hand_draws_as_soon_as_a_play_frees_cards():
    game = game_at("skipbo", hand=[], discards=[[Q]], centre=[11], others=[{"hand": []}], stock_size=0)
    game.play("D1-C1")
    assert [player["hand_size"] for player in game.view()["players"]] == [5, 0]


def test_only_passes_without_a_play_end_the_game():
    game = game_at("skipbo", hand=[], payoff=[9, A], others=[{"hand": []}], stock_size=0, passes=1)
    for move in ("P-C1", "pass", "pass"):
        game.play(move)
    assert not game.over
    game.play("pass")
    assert (game.result.ending, game.result.winner, game.result.scores) == ("stock", 0, (175, 0))


def test_the_turn_limit_comes_before_the_draw():
    rules = Rules(max_turns=8, stock_out="draw")
    game = game_at(rules, hand=[9], payoff=[4], others=[{"hand": []}], stock_size=0, turn=7)
    game.play("H9-D1")
    assert (game.result.ending, game.result.winner, game.result.turns) == ("limit", 0, 8)
