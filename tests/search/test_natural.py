"""No level of a built-in dial makes an odd turn, as the plain Python of analysis/odd_turns.py judges it."""

from collections import Counter

import pytest
from positions import position_with
from random_games import mixed_rules

import spite
from spite import Game, Rules
from spite.analysis.odd_turns import ODD_TURNS, odd_turns
from spite.analysis.turns import turn_from
from spite.engine.moves import NOTATION
from spite.runs.matches import Match, play_matches
from spite.tuning.matches.evidence import turns_by_game
from spite.workers.workers import Workers

SKILLS = (0, 0.1, 0.25, 0.4, 0.6, 0.8, 1)
TABLES = [("classic", 2), ("traditional", 2), ("skipbo", 2), ("traditional", 3), ("skipbo", 4)]
ODDLESS = {"payoff": 9, "others": [{"payoff": 9}]}  # Neither pay-off card is near an empty centre.


def odd_in(games):
    """The odd turns of each agent under its rules, on the deal with its number."""
    casual, found = spite.load_agent("casual"), []
    matches = [
        Match(spite.load_agent(agent), casual, rules, range(number, number + 1), record=True)
        for number, (agent, rules) in enumerate(games)
    ]
    with Workers(jobs=1) as workers:
        for result in play_matches(workers, matches):
            assert not result.batch.forfeits
            found += [each for turns in turns_by_game(result) for each in odd_turns(turns)]
    return found


def kinds(moves, rules="classic", **position):
    game = Game.from_position(position_with(rules, **ODDLESS | position))
    return [kind for kind, _ in odd_turns([turn_from(game, moves.split())])]


def plans(agent, **position):
    view = Game.from_position(position_with(**ODDLESS | position)).record["view"]
    planner = spite.load_agent(agent).new_planner()
    return {" ".join(NOTATION[move] for move in planner.plan(view, seed)) for seed in range(30)}


@pytest.mark.parametrize("dial", ["graded", "compact"])
@pytest.mark.parametrize("mixes", [100, pytest.param(750, marks=pytest.mark.slow)])
def test_no_skill_makes_an_odd_turn_under_any_rules(dial, mixes):
    tables = [Rules.load(preset, players=players) for preset, players in TABLES] * len(SKILLS)
    rules = [*tables, *map(mixed_rules, range(mixes))]
    games = [(f"{dial}:skill={SKILLS[at % len(SKILLS)]}", each) for at, each in enumerate(rules)]
    assert [f"{kind}: {turn.moves} from {turn.states[0]}" for kind, turn in odd_in(games)] == []


def test_an_agent_without_natural_play_makes_every_kind():
    counts = Counter(kind for kind, _ in odd_in([("skilled:skill=0.4", Rules())] * 15))
    assert counts.keys() == ODD_TURNS.keys()


@pytest.mark.parametrize(
    ("moves", "position", "expected"),
    [
        ("H13-D1", {"hand": [5, 13]}, ["king"]),
        ("H13-D1", {"hand": [13, 13]}, []),
        ("H13-D1", {"hand": [5, 13], "others": [{"payoff": [9]}]}, ["king"]),
        ("H1-D1", {"hand": [1, 5]}, ["ace"]),
        ("H1-D1", {"hand": [1, 1]}, []),
        ("H1-D1", {"hand": [1, 5], "centre": [2, 2, 2]}, []),
        ("H1-D1", {"hand": [1, 5], "others": [{"payoff": [9]}]}, []),
        ("H5-D1", {"hand": [5], "centre": [8]}, ["short"]),
        ("H8-D1", {"hand": [5, 8], "centre": [7]}, ["short"]),
        ("H5-D1", {"hand": [5], "discards": [[8]], "centre": [7]}, ["short"]),
        ("H5-D1", {"hand": [5, 13], "centre": [7]}, []),
        ("H5-D1", {"hand": [5, 7, 8], "centre": [6]}, []),
        ("H5-D1", {"hand": [5, 12], "centre": [11, 2, 2], "payoff": 1}, ["short"]),
        ("H5-D1", {"hand": [1, 5], "payoff": 13}, ["short"]),
        ("H5-D1", {"hand": [5], "payoff": 13}, []),
    ],
)
def test_what_counts_as_odd(moves, position, expected):
    assert kinds(moves, **position) == expected


def test_the_rules_or_the_result_excuse_an_odd_turn():
    only_a_king = {"hand": [5, 13], "discards": [[2], [2], [2], [2]]}
    assert kinds("H13-D1", {"discard_on": "descending"}, **only_a_king) == []
    no_stock = {"hand": [8], "centre": [7], "stock_size": 0}
    ahead, behind = [3, 9], [3, 3, 3, 9]
    full_hand = {"payoff": [4, 4, 9], "hand": [6, 6, 6, 7, 7]}
    assert kinds("H8-D1", **no_stock, payoff=ahead, others=[full_hand | {"hand": [6]}]) == []
    assert kinds("H8-D1", **no_stock, payoff=behind, others=[full_hand]) == []
    assert kinds("H8-D1", **no_stock, payoff=ahead, others=[full_hand]) == ["short"]


@pytest.mark.parametrize(("rivals_card", "stalls"), [(9, 2), (2, 0), (13, 0)])
def test_a_stall_is_odd_from_the_third_turn_on(rivals_card, stalls):
    game = Game.from_position(position_with(hand=[1, 5], payoff=9, others=[{"payoff": rivals_card}]))
    assert len(list(odd_turns([turn_from(game, ["H5-D1"])] * 4))) == stalls


@pytest.mark.parametrize("agent", ["beginner", "easy", "hard", "compact:skill=0"])
def test_a_level_sees_the_obvious_and_wastes_nothing(agent):
    assert plans(agent, hand=[1, 2, 3, 12, 13], payoff=3) <= {"H1-C1 H2-C1 P-C1", "H1-C1 H13-C1 P-C1"}
    assert not any("H13" in plan for plan in plans(agent, hand=[7, 7, 11, 11, 13], centre=[2, 2, 2]))
    assert all(plan.startswith("H7-D") for plan in plans(agent, hand=[7, 7, 7, 10, 11], centre=[2, 2, 2]))
