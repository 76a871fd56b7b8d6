"""The dials, the built-in levels, and the rule that adapts a skill."""

import hashlib
from collections import Counter

import numpy as np
import pytest

import spite
from spite import Game, Rules
from spite.agents.levels.adaptive import FIRST_SKILL, next_skill
from spite.agents.levels.level import level_of
from spite.agents.plans import Judge
from spite.engine.moves import NOTATION
from spite.engine.state import one
from spite.runs.matches import Match, play_matches
from spite.search.tidiness import is_absurd
from spite.workers.workers import Workers

TENTHS = np.linspace(0, 1, 11)


def played(agent, opponent, games, payoff=20, *, record=False):
    match = Match(
        *map(spite.load_agent, (agent, opponent)), Rules(payoff=payoff), range(games // 2), 7, record
    )
    with Workers(jobs=1) as workers:
        return next(play_matches(workers, [match]))


def absurd_discards(agent):
    """For each of its discards in a few games, whether it is absurd."""
    result, found = played(agent, "casual", 6, record=True), []
    for row in result.batch.rows:
        game = Game(result.setup.rules, seed=7, deal=int(row["deal"]))
        for move in (NOTATION[each] for each in result.batch.moves[int(row["game"])]):
            if row["agents"][game.to_move] == 0 and "-D" in move:
                view, (card, pile) = game.view(), map(int, move[1:].split("-D"))
                tops = [cards[-1] if cards else 0 for cards in view["players"][view["seat"]]["discards"]]
                ranks = (sum(map(one, set(cards))) for cards in (view["hand"], tops))
                found.append(is_absurd(card, tops[pile - 1], *ranks))
            game.play(move)
    return found


def lapses(agent, games, payoff):
    """Its turns that miss a certain win, or needlessly allow a loss."""
    result, counts = played(agent, "casual", games, payoff=payoff, record=True), Counter()
    judge = Judge(spite.load_agent("learned"))
    for row in result.batch.rows:
        game, verdicts = Game(result.setup.rules, seed=7, deal=int(row["deal"])), set()
        for move in (NOTATION[each] for each in result.batch.moves[int(row["game"])]):
            if row["agents"][game.to_move] == 0:
                verdicts.add(judge.ranked(game.view(), limit=1)[0].verdict)
                if "-D" in move:
                    is_unsafe = judge.weigh(game.view(), [move]).verdict == "unsafe"
                    counts["missed win"] += "wins" in verdicts
                    counts["unsafe"] += is_unsafe and "open" in verdicts
                    verdicts = set()
            game.play(move)
    return counts


def signature(agents):
    games = [played(agent, "greedy", 10, record=True).batch.moves for agent in agents]
    return hashlib.sha256(b"".join(each[game] for each in games for game in range(10))).hexdigest()[:16]


@pytest.mark.parametrize(
    ("dial", "expected"),
    [
        ("graded", "ec61ba9b9f15d7a9"),
        ("compact", "6a4791831aecc4fc"),
        ("graded_1", "4bb5022caac604a7"),
        ("compact_1", "209e084da9a418eb"),
    ],
)
def test_a_dial_plays_the_same_games_for_ever(dial, expected):
    settings = [f"skill={skill}" for skill in (0, 0.15, 0.3, 0.7, 0.9, 1)] + ["sharp=true,pace=200"]
    assert signature(f"{dial}:{each}" for each in settings) == expected


def test_the_beginner_loses_to_greedy_but_plays_pay_off_cards_and_ends_games():
    result = played("beginner", "greedy", 2000, payoff=13)
    rows = result.batch.rows
    assert 0 < result.rate.mean < 0.05
    assert rows["left"][:, :2][rows["agents"][:, :2] == 0].mean() < 10
    assert result.summary.pairings[0]["by_stock"] < 0.02 * len(rows) and rows["turns"].mean() < 55


@pytest.mark.parametrize("name", ["beginner", "easy", "medium", "hard"])
def test_a_built_in_level_meets_its_target_and_seldom_ends_on_the_stock(name):
    level = level_of(spite.load_agent(name))
    result = played("casual", name, 1000, level.rules.payoff)
    assert result.rate.interval[0] - 0.005 < level.target < result.rate.interval[1] + 0.005
    assert result.summary.pairings[0]["by_stock"] <= 0.12 * result.rate.games


def test_only_a_level_as_it_was_tuned_counts_as_one():
    assert level_of(spite.load_agent("hard")).params["sharp"]
    for name in ("hard:skill=0.1", "hard:network=large", "graded"):
        assert level_of(spite.load_agent(name)) is None


def test_low_skill_has_lapses_unless_it_is_sharp():
    careless, sharp = (lapses(f"graded:skill=0,sharp={sharp}", 40, payoff=2) for sharp in ("false", "true"))
    assert careless["missed win"] > 0 and careless["unsafe"] > 0
    assert sharp["missed win"] == sharp["unsafe"] == 0


def test_casual_lies_between_greedy_and_lookahead_nearer_to_greedy():
    casual, lookahead = (played(agent, "greedy", 3000).rate for agent in ("casual", "lookahead"))
    assert 0.5 < casual.interval[0] < casual.interval[1] < (0.5 + lookahead.mean) / 2


@pytest.mark.parametrize(
    ("card", "covered", "hand", "tops", "expected"),
    [
        (13, 0, [13, 4], [0], True),
        (13, 5, [13], [5, 0], False),
        (4, 13, [4], [13, 2], True),
        (4, 13, [4], [13], False),
        (9, 3, [9], [3, 0], True),
        (9, 3, [9], [3, 9], True),
        (9, 3, [9], [3, 12], True),
        (9, 3, [9], [3, 8, 13], False),
        (3, 9, [3], [9, 3, 0], False),
    ],
)
def test_what_counts_as_absurd(card, covered, hand, tops, expected):
    assert is_absurd(card, covered, sum(map(one, hand)), sum(map(one, tops))) == expected


def test_no_dial_makes_absurd_discards():
    assert sum(absurd_discards("skilled")) > 10
    for dial in ("compact", "graded"):
        for skill in (0, 0.2, 0.5, 1):
            assert set(absurd_discards(f"{dial}:skill={skill}")) == {False}


@pytest.mark.slow
def test_the_large_network_is_stronger():
    assert played("graded:skill=1,network=large", "graded:skill=1", 2000).rate.interval[0] > 0.5


@pytest.mark.slow
@pytest.mark.parametrize("player", ["greedy", "lookahead"])
def test_an_adapted_skill_brings_a_player_to_the_target(player):
    rates = [played(player, f"graded:skill={skill:.1f}", 1000).rate.mean for skill in TENTHS]
    assert all(np.diff(rates) < 0.02), "the dial must rise all the way"
    chance = np.random.default_rng(0)
    for target in (0.5, 0.75):
        skills, met = [FIRST_SKILL] * 1000, []
        for games in range(60):
            met.append(np.interp(skills, TENTHS, rates))
            wins = (chance.random(len(skills)) < met[-1]).tolist()
            skills = [
                next_skill(*each, target=target, games=games) for each in zip(skills, wins, strict=True)
            ]
        assert np.mean(met[10:]) == pytest.approx(target, abs=0.05)
