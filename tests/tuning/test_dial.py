from itertools import pairwise

import numpy as np
import pytest

import spite
from spite import Rules
from spite.agents.levels.dials import SKILLED, skill_settings
from spite.agents.plans import Judge
from spite.runs.matches import Match, play_matches
from spite.tuning.blunders import count_mistakes
from spite.workers.workers import Workers


def played(agent, opponent, games, *, payoff=20, record=False):
    agents = spite.load_agent(agent), spite.load_agent(opponent)
    with Workers(jobs=1) as workers:
        return next(
            play_matches(workers, [Match(*agents, Rules(payoff=payoff), range(games // 2), 7, record)])
        )


def mistakes(agent, games, payoff):
    result = played("casual", agent, games, payoff=payoff, record=True)
    return count_mistakes(result, Judge(spite.load_agent("learned")))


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


def test_low_skill_blunders_but_plays_its_pay_off_card():
    counts = mistakes("skilled:skill=0", 60, payoff=3)
    assert counts["blunders"] > counts["games"] / 2
    assert counts["missed_wins"] > 0
    assert counts["unsafe_turns"] > 0
    assert counts["passed_payoffs"] == 0


def test_a_sharp_level_misses_no_win_and_no_safe_turn_at_any_skill():
    counts = mistakes("skilled:skill=0,sharp=true", 60, payoff=2)
    assert counts["missed_wins"] == counts["unsafe_turns"] == 0


def test_the_judge_finds_no_fault_with_itself():
    counts = mistakes("learned", 10, payoff=5)
    assert counts["turns"] > 50
    assert counts["blunders"] == counts["missed_wins"] == counts["unsafe_turns"] == 0
