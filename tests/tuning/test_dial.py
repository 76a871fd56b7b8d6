from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import spite
from spite import Game, Rules
from spite.agents.levels.dials import SKILLED, skill_settings
from spite.agents.plans import Judge
from spite.engine.moves import NOTATION
from spite.runs.matches import Match, play_matches
from spite.workers.workers import Workers


def played(agent, opponent, games, *, payoff=20, record=False):
    agents = spite.load_agent(agent), spite.load_agent(opponent)
    with Workers(jobs=1) as workers:
        return next(
            play_matches(workers, [Match(*agents, Rules(payoff=payoff), range(games // 2), 7, record)])
        )


def lapses(agent, games, payoff):
    """Its turns that miss a certain win, needlessly allow a loss, or end while the pay-off card fits."""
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
                    counts["passed pay-off card"] += any(each[0] == "P" for each in game.legal_moves())
                    verdicts = set()
            game.play(move)
    return counts


def test_the_lowest_skill_wins_under_a_fifth_against_greedy():
    assert played("skilled:skill=0", "greedy", 2000).rate.interval[1] < 0.2


def test_full_skill_is_learned():
    full, learned = (played(agent, "greedy", 40).batch.rows for agent in ("skilled:skill=1", "learned"))
    assert np.array_equal(full, learned)


@pytest.mark.slow
def test_the_win_rate_rises_all_the_way_without_a_jump():
    rates = [played(f"skilled:skill={tenth / 10}", "casual", 2000).rate.mean for tenth in range(11)]
    assert all(0.01 < later - earlier < 0.2 for earlier, later in pairwise(rates)), rates
    assert played("skilled:skill=0.99", "casual", 2000).rate.mean == pytest.approx(rates[-1], abs=0.03)


def test_chance_alone_never_outweighs_playing_a_card():
    for skill in np.linspace(0, 1, 201):
        settings = skill_settings({"skill": skill, "sharp": False, "pace": 0}, SKILLED.points)
        assert settings["noise"] <= settings["haste"]
        assert settings["eager"]


def test_casual_lies_between_greedy_and_lookahead_nearer_to_greedy():
    casual, lookahead = (played(agent, "greedy", 3000).rate for agent in ("casual", "lookahead"))
    assert 0.5 < casual.interval[0] < casual.interval[1] < (0.5 + lookahead.mean) / 2


def test_low_skill_has_lapses_but_plays_its_pay_off_card():
    counts = lapses("skilled:skill=0", 40, payoff=3)
    assert counts["missed win"] > 0 and counts["unsafe"] > 0 and counts["passed pay-off card"] == 0


def test_a_sharp_level_misses_no_win_and_no_safe_turn_at_any_skill():
    counts = lapses("skilled:skill=0,sharp=true", 40, payoff=2)
    assert counts["missed win"] == counts["unsafe"] == 0
