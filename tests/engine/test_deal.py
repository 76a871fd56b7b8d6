from collections import Counter

import numpy as np
import pytest
from positions import K, cards_of, deck
from random_games import mixed_rules, walk

from spite import Game, InputError, Rules
from spite.engine.chance import agent_seed
from spite.engine.seeds import practice_seed


def test_a_deal_gives_everybody_a_hand_and_a_pile():
    for seed in range(60):
        rules = mixed_rules(seed)
        position = Game(rules, seed=seed).position()
        assert cards_of(position) == deck(rules)
        assert not any(position["centre"])
        for player in position["players"]:
            assert (len(player["hand"]), len(player["payoff"])) == (rules.hand, rules.payoff)
            assert player["discards"] == [[]] * rules.discard_piles


def test_seed_and_deal_decide_the_cards():
    stocks = [Game(seed=seed, deal=deal).position()["stock"] for seed in range(4) for deal in range(4)]
    assert len(set(map(tuple, stocks))) == 16
    assert Game(seed=3, deal=3).position()["stock"] == stocks[-1]
    assert Game().position() != Game().position()


def test_numpy_random_between_moves_changes_nothing():
    quiet, disturbed = Game(seed=5), Game(seed=5)
    for number, move in enumerate(walk(quiet)):
        np.random.seed(number)
        np.random.random()
        disturbed.play(move)
    assert disturbed.position() == quiet.position()


def test_every_card_is_as_likely_in_every_place():
    rules, deals = Rules(copies=1, wilds=1, payoff=1, hand=1), 1300
    counts = Counter()
    for deal in range(deals):
        position = Game(rules, seed=0, deal=deal).position()
        dealt = [card for player in position["players"] for card in player["hand"] + player["payoff"]]
        counts.update(enumerate(position["stock"] + dealt))
    expected = deals / K
    chi_squared = sum((counts[place, card] - expected) ** 2 for place in range(K) for card in range(1, K + 1))
    assert chi_squared / expected < 230  # The 99.9% point: the mean is 156 for a fair shuffle.


@pytest.mark.parametrize("players", [2, 3, 6])
def test_the_highest_payoff_card_starts_alone(players):
    rules, starters = Rules.load("traditional", players=players), set()
    for seed in range(100):
        view = Game(rules, seed=seed).view()
        tops = [player["payoff_top"] for player in view["players"]]
        assert tops.pop(view["seat"]) > max(tops)
        starters.add(view["seat"])
    assert len(starters) == players


def test_a_tie_that_no_shuffle_can_settle_goes_to_the_lowest_seat():
    rules, ties = Rules(players=4, payoff=1), 0
    for seed in range(60):
        view = Game(rules, seed=seed).view()
        tops = [player["payoff_top"] for player in view["players"]]
        assert view["seat"] == tops.index(max(tops))
        ties += tops.count(max(tops)) > 1
    assert ties


def test_seat_0_starts_skipbo():
    assert {Game("skipbo", seed=seed).to_move for seed in range(20)} == {0}


@pytest.mark.parametrize("seed", [-(2**63), 2**63, 1.5, "x"])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(InputError, match="seed"):
        Game(seed=seed)


def test_a_practice_deal_is_not_that_of_the_tournament_seed_with_the_same_stream():
    seed = practice_seed(0, "dataset")
    assert seed < 0
    assert seed != practice_seed(0, "training")
    start = stream_start(seed, 0)
    # With a deal number this large, a tournament's seed reaches the very same stream.
    twin, deal = next(
        (twin, deal)
        for twin in range(100)
        if (deal := (start - stream_start(twin, 0)) * pow(STEP, -1, 2**64) % 2**64) < 2**63
    )
    assert stream_start(twin, deal) == start
    assert agent_seed(twin, deal, 0) == agent_seed(seed, 0, 0)
    practice, tournament = (Game(seed=s, deal=d).position()["stock"] for s, d in ((seed, 0), (twin, deal)))
    assert sum(a == b for a, b in zip(practice, tournament, strict=True)) < len(practice) / 4


STEP = 0x9E3779B97F4A7C15


def stream_start(seed, deal):
    """What `chance.stream` mixes last."""
    bits = (seed + STEP) % 2**64
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        bits = (bits ^ bits >> shift) * multiplier % 2**64
    return (bits + deal * STEP) % 2**64
