"""The module and the Python levels plan the same moves."""

from collections import Counter
from itertools import count

import numpy as np
import pytest
from javascript.exports import LEVELS, exported
from random_games import mixed_rules

from spite import Rules
from spite.engine.rules import PRESETS
from spite.export.benchmark import planned_in_node, turns_of
from spite.jit.native import new_record
from spite.network.learned.architecture import LEARNED, OUTPUT_MAX, WEIGHTS
from spite.network.weights import Weights

TABLES = [("classic", 3), ("traditional", 3), ("traditional", 6), ("skipbo", 4), ("skipbo", 5)]

# The rules of the numbered game of a level.
KINDS = {
    "presets": lambda level, number: [level.level.rules, *map(Rules.load, PRESETS)][number % 4],
    "more players": lambda _, number: Rules.load(TABLES[number % 5][0], players=TABLES[number % 5][1]),
    "end-games": lambda _, number: Rules.load(PRESETS[number % 3], payoff=1 + number % 4),
    "short stocks": lambda _, number: Rules(
        copies=2,
        wilds=4,
        players=2 + number % 3,
        payoff=1 + number // 3 % 2,
        hand=2 + number % 4,
        stock_out=("fewest", "fewest", "fewest", "draw", "play_on")[number % 5],
    ),
    "mixed rules": lambda _, number: mixed_rules(number),
}


def sample(level, kind, decisions, first_game=0):
    """The turns of one game after another, with at least so many decisions."""
    turns = []
    for turn in turns_of(level, ((KINDS[kind](level, number), number) for number in count(first_game))):
        turns.append(turn)
        decisions -= len(turn.plans)
        if decisions <= 0:
            return turns


def assert_same_plans(export, turns):
    for turn, answer in zip(turns, planned_in_node(export.module, turns), strict=True):
        assert answer["plans"] == turn.plans, turn.calls


def situations(turns):
    """How often the parts of the search that few decisions reach were in play."""
    seen = Counter()
    for turn in turns:
        for (_, view, seed, _), moves in zip(turn.calls, turn.plans, strict=True):
            sizes, seat = [player["payoff_size"] for player in view["players"]], view["seat"]
            seen["own last card"] += sizes[seat] == 1
            seen["rival's last card"] += sizes[(seat + 1) % len(sizes)] == 1
            seen["no stock"] += view["stock_size"] == 0
            seen["pass"] += moves[-1] == "pass"
            seen["long plan"] += len(moves) > 6
            seen["large seed"] += seed > 2**52
    return seen


def test_a_sample_of_every_level_and_kind_of_game(export):
    turns = [
        turn
        for place, level in enumerate(export.agents.values())
        for kind in KINDS
        for turn in sample(level, kind, 200, first_game=101 * place)
    ]
    assert min(situations(turns).values()) > 0
    assert_same_plans(export, turns)


@pytest.mark.slow
@pytest.mark.parametrize("name", LEVELS)
def test_100_000_decisions_over_all_levels(export, name):
    share, first_game = 100_000 / len(LEVELS) / len(KINDS), 10_000 * (1 + list(LEVELS).index(name))
    turns = [turn for kind in KINDS for turn in sample(export.agents[name], kind, share, first_game)]
    assert min(situations(turns).values()) > 0
    assert_same_plans(export, turns)


@pytest.mark.parametrize(
    ("dial", "decisions"),
    [
        ("compact", 80),
        ("skilled", 30),
        pytest.param("compact", 700, marks=pytest.mark.slow),
        pytest.param("skilled", 250, marks=pytest.mark.slow),
    ],
)
def test_the_other_dials(request, dial, decisions):
    export = request.getfixturevalue(dial)
    turns = [
        turn
        for place, level in enumerate(export.agents.values())
        for kind in KINDS
        for turn in sample(level, kind, decisions, first_game=decisions + 101 * place)
    ]
    assert_same_plans(export, turns)


def test_exact_checks_when_playing_the_whole_hand_would_end_the_game(export):
    rules = [Rules(copies=1, wilds=4, payoff=1, hand=hand, wild_starts=True) for hand in (1, 2, 3)]
    games = [(rules[seed % 3], seed) for seed in range(200)]
    assert_same_plans(export, list(turns_of(export.agents["sharp beginner"], games)))


def test_the_conformance_cases(export):
    cases = export.document["conformance"]
    plans = export.evaluate("given.map(({ level, view, seed }) => plan(level, view, seed))", cases)
    assert plans == [case["moves"] for case in cases]


@pytest.mark.parametrize("spread", [0, 2**15], ids=["all plans tie", "the sums wrap"])
def test_extreme_weights(tmp_path, export, spread):
    chance, record = np.random.default_rng(1), new_record(WEIGHTS)
    if spread:
        # Few values, since a module of random ones is slow to write.
        values = [-spread, spread - 1, *chance.integers(-spread, spread, 30)]
        record["hidden"] = np.resize(chance.choice(values, 10_007), record["hidden"].shape)
        record["output"] = chance.integers(-OUTPUT_MAX, OUTPUT_MAX + 1, record["output"].shape)
    extreme = exported({"master": ("classic", {"skill": 1.0})}, tmp_path, Weights.of(LEARNED, record, {}))
    assert_same_plans(extreme, sample(extreme.agents["master"], "mixed rules", 300))
