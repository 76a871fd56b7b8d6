"""The engine and its twin, move by move."""

import random
from collections import Counter

import pytest
from oracle import Oracle
from positions import cards_of, deck
from random_games import eager_move, mixed_rules

from spite import Game, IllegalMove, Result, Rules
from spite.engine.encoding import mask_of
from spite.engine.moves import NOTATION

SOURCES = ["P", *(f"H{rank}" for rank in range(1, 14)), "D1", "D2", "D3", "D4"]
EVERY_MOVE = ["pass", *(f"{source}-{kind}{n}" for source in SOURCES for kind in "CD" for n in range(1, 5))]

CORNERS = {
    "payoff: won",
    "limit: won",
    "limit: drawn",
    "stock under fewest: won",
    "stock under fewest: drawn",
    "stock under draw: drawn",
    "stock under play_on: won",
    "stock under play_on: drawn",
    "recycle shuffle",
    "recycle bottom",
    "recycle when_empty",
    "restock",
    "restock in a draw",
    "short draw",
    "new hand in a turn",
    "idle pass",
    "pass after a play",
    "pass with cards",
    "forced ace",
    "stock out after a turn",
    "blocked: won",
    "blocked: drawn",
}


def play_side_by_side(rules, seed):
    """Play one game on both, and return what happened in it."""
    game, chance, whole_deck = Game(rules, seed=seed), random.Random(seed), deck(rules)
    oracle = Oracle(rules, game.position())
    turns = 0
    while legal := oracle.legal_moves():
        assert game.result is None
        assert sorted(game.legal_moves()) == sorted(legal)
        assert [NOTATION[move] for move in mask_of(game.record["view"]).nonzero()[0]] == game.legal_moves()
        # Had the refusal changed anything, the positions below would differ.
        with pytest.raises(IllegalMove):
            game.play(chance.choice([move for move in EVERY_MOVE if move not in legal]))
        move = eager_move(sorted(legal), chance)
        turns = oracle.turn + 1
        game.play(move)
        position = game.position()
        oracle.play(move, position["stock"])
        assert position == oracle.position(), move
        assert cards_of(position) == whole_deck
        seat = chance.randrange(rules.players)
        assert game.view(seat) == oracle.view(seat)
        if not game.over and chance.random() < 0.2:
            assert Game.from_position(position, rules).view() == game.view()
            assert Game.sample(game.view(), seed=seed).view() == game.view()
    assert game.legal_moves() == []
    assert game.result == Result(
        oracle.winner, oracle.ending, tuple(oracle.scores()), tuple(oracle.left()), turns
    )
    assert Game.from_position(game.position(), rules).result == game.result
    return +oracle.events


@pytest.mark.parametrize(
    ("preset", "players"),
    [("classic", 2), ("classic", 3), *((name, n) for name in ("traditional", "skipbo") for n in range(2, 7))],
)
def test_presets(preset, players):
    rules = Rules.load(preset, players=players, max_turns=150)
    assert play_side_by_side(rules, seed=players)


def test_mixed_options_through_every_corner_of_the_rules():
    events = sum((play_side_by_side(mixed_rules(seed), seed) for seed in range(300)), Counter())
    assert set(events) == CORNERS


@pytest.mark.parametrize(
    "changes",
    [
        {"copies": 21, "wilds": 3, "payoff": 1, "hand": 15, "discard_piles": 1, "players": 6},
        {"copies": 20, "wilds": 15, "payoff": 126, "hand": 1},
        {"copies": 1, "wilds": 243, "payoff": 100, "hand": 15, "recycle": "when_empty"},
        {"copies": 1, "wilds": 243, "payoff": 2, "wild_starts": False, "discard_piles": 1},
    ],
    ids=["six-full-hands", "tallest-payoff", "hands-of-kings", "deep-discards"],
)
def test_the_limits(changes):
    assert play_side_by_side(Rules.load("traditional", max_turns=300, **changes), seed=1)


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["classic", "traditional", "skipbo"])
def test_many_more_games(preset):
    first = 1000 * len(preset)
    events = Counter()
    for seed in range(first, first + 15):
        events += play_side_by_side(Rules.load(preset), seed)
    assert events["payoff: won"] and events[f"recycle {Rules.load(preset).recycle}"]
    for seed in range(first, first + 200):
        play_side_by_side(mixed_rules(seed), seed)
