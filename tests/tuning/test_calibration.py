"""The search itself, on simulated games whose true win rate is known."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.special import expit
from tuning.coins import Coins

from spite import Rules
from spite.agents.levels.dial_range import SKILL, DialRange
from spite.tuning.calibration.calibration import Calibration
from spite.tuning.calibration.curve import Curve
from spite.tuning.calibration.problems import reversal_of, unconfirmed
from spite.tuning.matches.measuring import games_for

RULES = Rules()
ANY, DEPTH = DialRange("knob", 0.0, 1.0), DialRange("depth", 1, 7, whole=True)
TARGETS = (0.75, 0.5, 0.2)


def falling(skill):
    return expit(2 - 5.5 * skill + 1.5 * skill**2 + 0.2 * np.sin(9 * skill))


def surveyed(truth, target, seed=0, *, tolerance=0.01, dial=SKILL):
    def pairings(value):
        return [(truth(value), None, RULES)]

    rising = False if dial is SKILL else None
    calibration = Calibration(Coins(seed), "test", pairings, dial, rising, target=target, tolerance=tolerance)
    calibration.survey()
    return calibration


def finished(truth, target, seed=0, **options):
    calibration = surveyed(truth, target, seed, **options)
    assert calibration.can_reach()
    if calibration.dial is SKILL:
        calibration.approach()
    calibration.confirm()
    return calibration


def games_of(run):
    return sum(point.rate.games for point in run.points)


def test_the_curve_is_monotone_whatever_the_games_say():
    random, skills = np.random.default_rng(0), np.linspace(0, 1, 11)
    for rates in (random.random(11), np.zeros(11), np.ones(11), skills):
        curve = Curve.fit(skills, rates, [50] * 11, rising=False)
        assert (np.diff(curve.win_rate_at(np.linspace(0, 1, 101))) < 0).all()
        assert np.isfinite(curve.log_odds).all()


def test_confirmed_levels_really_are_within_a_point_and_take_few_games():
    runs = [finished(falling, target, seed) for target in TARGETS for seed in range(6)]
    assert all(run.is_confirmed for run in runs)
    assert max(abs(falling(run.points[-1].value) - run.target) for run in runs) < 0.01
    assert np.mean([games_of(run) / games_for(run.target, 0.01) for run in runs]) < 5
    for run in runs:  # No deal is played twice.
        played = sorted(run.matches.deals, key=lambda each: (each[0], each[1].start))
        assert all(a[0] != b[0] or a[1].stop == b[1].start for a, b in pairwise(played))


@pytest.mark.parametrize(
    ("truth", "dial"),
    [
        (lambda knob: falling(1 - knob), ANY),
        (lambda knob: falling(min(300 * knob, 1)), ANY),
        (
            lambda knob: np.interp(
                knob, [0, 0.2, 0.3, 0.33, 0.6, 0.62, 1], [0.9, 0.9, 0.76, 0.53, 0.53, 0.2, 0.2]
            ),
            ANY,
        ),
        (lambda depth: [0.9, 0.755, 0.6, 0.505, 0.4, 0.197, 0.1][depth - 1], DEPTH),
    ],
    ids=["rising", "steep", "flat in places", "whole numbers"],
)
def test_a_users_dial_may_have_any_monotone_shape(truth, dial):
    for seed, target in enumerate(TARGETS):
        run = finished(truth, target, seed, tolerance=0.02, dial=dial)
        assert run.is_confirmed and not reversal_of(run)
        assert truth(run.points[-1].value) == pytest.approx(target, abs=0.02)


def test_a_dial_that_turns_round_is_noticed_and_still_used():
    run = finished(lambda knob: 0.1 + 0.8 * np.sin(np.pi * knob), 0.5, tolerance=0.02, dial=ANY)
    first, middle, last = (each["win_rate"] for each in reversal_of(run))
    assert run.is_confirmed and first < middle > last


def test_the_nearest_values_are_named_where_the_dial_jumps_over_the_target():
    run = finished(lambda depth: [0.9, 0.8, 0.54, 0.4, 0.3, 0.2, 0.1][depth - 1], 0.5, dial=DEPTH)
    text = unconfirmed("the target", run, "casual")
    assert not run.is_confirmed and games_of(run) < 2 * games_for(0.5, 0.01)
    assert "no value of depth meets" in text and "at depth 3 and" in text and "at depth 4." in text
    wider = float(text.rpartition("--tolerance ")[2])
    assert 0.04 < wider < 0.1
    run = finished(lambda knob: 0.6 if knob < 0.437 else 0.4, 0.5, tolerance=0.02, dial=ANY)
    assert not run.is_confirmed and run.profile.bracket == pytest.approx((0.437, 0.437), abs=0.001)


@pytest.mark.parametrize(("end", "beyond"), [(0, 0.012), (1, -0.012), (0, 0.1)])
def test_a_target_just_beyond_an_end_is_out_of_reach(end, beyond):
    run = surveyed(falling, falling(end) + beyond)
    if run.can_reach():  # In doubt, the trials decide.
        run.confirm()
    assert not run.is_confirmed
    assert surveyed(falling, falling(end) - beyond).can_reach()


def test_a_wide_tolerance_does_not_hide_that_a_target_is_out_of_reach():
    def weak(skill):
        return 0.9 - 0.7 * skill

    runs = [surveyed(weak, 0.95, seed, tolerance=0.05) for seed in range(30)]
    assert sum(run.can_reach() for run in runs) <= 1


@pytest.mark.parametrize("target", [0.97, 0.99, 0.13])
def test_a_target_within_reach_is_met_whatever_the_luck(target):
    def truth(skill):
        return np.interp(skill, [0, 0.1, 0.5, 1], [0.993, 0.93, 0.5, 0.13])

    assert all(finished(truth, target, seed, tolerance=0.005).is_confirmed for seed in range(25))


def test_a_refusal_is_checked_on_fresh_games():
    run = surveyed(falling, falling(0) - 0.01)
    run.matches.truth = lambda request: 0.6  # One sample that is far too low.
    run.play("range", [0.0], 200)
    run.matches.truth = lambda request: request.agent
    run.confirm()
    assert run.is_confirmed
