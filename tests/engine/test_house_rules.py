"""The house rules, one at a time. test_against_oracle.py mixes them."""

from collections import Counter
from pathlib import Path

import pytest
from positions import A, K, cards_of, deck, game_at
from random_games import walk

from spite import Game, IllegalMove, InputError, Rules

DESCENDING = Rules(discard_on="descending")
STUCK = {"hand": [2, 2, 3, 3, 4], "discards": [[9], [9], [10], [10]], "payoff": [7] * 3}


def hand_sizes(game):
    return [player["hand_size"] for player in game.view()["players"]]


@pytest.mark.parametrize(
    ("refill", "sizes"), [("turn_start", [1, 5]), ("turn_end", [5, 3]), ("when_empty", [1, 3])]
)
def test_who_draws_after_a_discard(refill, sizes):
    game = game_at(Rules(refill=refill), hand=[5, 6], others=[{"hand": [7, 8, 9]}])
    game.play("H5-D1")
    assert hand_sizes(game) == sizes


@pytest.mark.parametrize(
    ("rules", "move", "reason"),
    [
        (DESCENDING, "H5-D1", "D1 takes only an 8, a 9 or a king under these rules, not a 5"),
        (DESCENDING, "pass", "any card in the hand can be discarded"),
        (Rules(wild_discards=False), "H13-D2", "a king cannot be discarded"),
        (Rules(must_play="aces"), "H5-D2", "an ace fits a free centre space"),
    ],
)
def test_a_refusal_names_the_rule(rules, move, reason):
    with pytest.raises(IllegalMove, match=reason):
        game_at(rules, hand=[A, 5, K], discards=[[9]]).play(move)


def test_a_block_ends_the_game_for_the_leader_even_where_an_empty_stock_is_a_draw():
    rival = STUCK | {"payoff": [8] * 2}
    game = game_at(Rules.load(DESCENDING, stock_out="draw"), **STUCK, others=[rival])
    assert game.legal_moves() == ["pass"]
    game.play("pass")
    assert game.view()["passes"] == 1
    game.play("pass")
    assert (game.result.ending, game.result.winner) == ("blocked", 1)


def from_packs(game):
    return Counter(card for player in game.position()["players"] for card in player["payoff"])


@pytest.mark.parametrize(("players", "copies"), [(2, 4), (4, 8), (6, 12)])
def test_pay_off_piles_come_from_their_own_packs_in_deals_and_in_sampled_worlds(players, copies):
    rules = Rules.load("traditional", players=players, payoff=26, payoff_pack=True, max_turns=40)
    game = Game(rules, seed=players)
    assert set(from_packs(game).values()) == {copies}
    for seed, _ in enumerate(walk(game)):
        world = Game.sample(game.view(), seed=seed)
        assert world.view() == game.view()
        assert cards_of(world.position()) == deck(rules)
        assert max(from_packs(world).values()) <= copies


def test_a_view_that_no_deal_from_packs_gives_is_still_sampled():
    rules = Rules(payoff=26, payoff_pack=True)
    view = game_at(rules, hand=[5] * 5, payoff=6).view()
    assert Game.sample(view, seed=0).view() == view


@pytest.mark.parametrize("written", [[1, 50, 2], (1, 50, 2), "1/50/2", "[1, 50, 2]", ["1", 50.0, 2]])
def test_scoring_as_numbers(written):
    rules = Rules(scoring=written)
    assert rules.to_dict()["scoring"] == [1, 50, 2]
    assert Rules.load(rules.to_dict()) == rules
    game = game_at(rules, payoff=[A], others=[{"payoff": [9] * 3}])
    game.play("P-C1")
    assert game.result.scores == (20 + 50 + 2 * 3, 17)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"scoring": [5, 100]}, r"three whole numbers \[played, win, left\]"),
        ({"scoring": 5}, "three whole numbers"),
        ({"scoring": [1, 2.5, 3]}, "win must be a whole number"),
        ({"scoring": [0, 0, 1001]}, "the largest that works is 1000"),
        ({"payoff_pack": True, "wilds": 3}, "copies and wilds must be at least 4"),
        ({"payoff_pack": True, "payoff": 27}, "the largest payoff that fits is 26"),
    ],
)
def test_impossible_rules_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        Rules(**changes)


def test_the_example_files_differ_from_each_other():
    files = list((Path(__file__).parents[2] / "examples" / "rules").glob("*.toml"))
    assert len(set(map(Rules.load, files))) == len(files) > 0
