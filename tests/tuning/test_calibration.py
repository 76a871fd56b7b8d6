"""The search itself, on simulated games whose true win rate is known."""

import numpy as np
import pytest
from scipy.special import expit

from spite.stats.rates import WIN, Rate
from spite.tuning.calibration import MAX_ATTEMPTS, Calibration
from spite.tuning.curve import Curve
from spite.tuning.measuring import Measured


def falling(skill):
    return expit(2 - 5.5 * skill + 1.5 * skill**2 + 0.2 * np.sin(9 * skill))


class Coins:
    """Stands for the matches. The agent of a request is its true win rate."""

    def __init__(self, seed):
        self.random, self.purposes = np.random.default_rng(seed), []

    def announce(self, stage):
        pass

    def measure(self, requests):
        self.purposes += [request.purpose for request in requests]
        wins = [self.random.binomial(2, each.agent, int(each.games + 1) // 2) for each in requests]
        return [Measured(Rate.of(WIN * each, 2)) for each in wins]


def surveyed(truth, target, seed=0, tolerance=0.01):
    calibration = Calibration(
        Coins(seed), "test", lambda skill: [(truth(skill), None, None)], target, tolerance
    )
    calibration.survey()
    return calibration


def finished(truth, target, seed=0):
    calibration = surveyed(truth, target, seed)
    assert calibration.can_reach()
    calibration.approach()
    calibration.confirm()
    return calibration


def test_the_curve_is_monotone_whatever_the_games_say():
    random, skills = np.random.default_rng(0), np.linspace(0, 1, 11)
    for rates in (random.random(11), np.zeros(11), np.ones(11), skills):
        curve = Curve.fit(skills, rates, [50] * 11, rising=False)
        assert (np.diff(curve.win_rate_at(np.linspace(0, 1, 101))) < 0).all()
        assert 0 <= curve.skill_for(0.5) <= 1


def test_confirmed_levels_really_are_within_a_point():
    runs = [finished(falling, target, seed) for target in (0.75, 0.5, 0.2) for seed in range(15)]
    assert all(run.is_confirmed for run in runs)
    assert max(abs(falling(run.points[-1].skill) - run.target) for run in runs) < 0.01
    attempts = [sum(point.stage == "confirmation" for point in run.points) for run in runs]
    assert 1 < np.mean(attempts) < 1.6  # Some miss at first, and go on.
    assert all(len(set(run.matches.purposes)) == len(run.matches.purposes) for run in runs)  # No deal twice.


def test_most_games_are_spent_near_the_target():
    searching = [point for point in finished(falling, 0.5).points if point.stage != "confirmation"]
    near = [point for point in searching if abs(falling(point.skill) - 0.5) < 0.04]
    assert sum(p.measured.rate.games for p in near) > 0.8 * sum(p.measured.rate.games for p in searching)


@pytest.mark.parametrize(("end", "beyond"), [(0, 0.012), (1, -0.012), (0, 0.1)])
def test_a_target_just_beyond_an_end_is_out_of_reach(end, beyond):
    assert not surveyed(falling, falling(end) + beyond).can_reach()
    assert surveyed(falling, falling(end) - beyond).can_reach()


def test_a_target_that_the_dial_jumps_over_is_never_confirmed():
    run = finished(lambda skill: 0.6 if skill < 0.45 else 0.4, 0.5)
    assert not run.is_confirmed
    assert sum(point.stage == "confirmation" for point in run.points) == MAX_ATTEMPTS
