"""Intervals rise with the result, and allow for deals that several tables share."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from spite.arena.batch import Batch
from spite.arena.schedule import Schedule
from spite.stats.outcomes import outcomes_by_table
from spite.stats.rates import WIN, Margin, Rate, elo_of, win_rate_of
from spite.stats.ratings import elo_ratings, shared_noise
from spite.stats.sprt import STRONGER, UNDECIDED, Hypotheses, PairedTest
from spite.stats.summary import Summary
from spite.stats.tally import Tally
from spite.support.display import percent


def rate_of(counts):
    """From the deals at each result, evenly from all lost to all won."""
    return Rate.of(np.repeat(np.linspace(0, 2 * WIN, len(counts)).astype(int), counts), 2)


def better_results(counts):
    for place in np.flatnonzero(counts[:-1]):
        yield [count - (each == place) + (each == place + 1) for each, count in enumerate(counts)]


@pytest.mark.parametrize(("results", "deals", "most"), [(3, 10, 5), (3, 50, 9), (3, 1000, 9), (5, 20, 3)])
def test_a_better_result_never_lowers_a_bound(results, deals, most):
    for rest in product(range(most + 1), repeat=results - 1):
        for counts in ([*rest, deals - sum(rest)], [deals - sum(rest), *rest]):
            for better in better_results(counts):
                assert np.all(np.subtract(rate_of(better).interval, rate_of(counts).interval) >= 0), counts


def tally_of(schedule, wins):
    """``wins`` says of each game whether the table's first agent won it."""
    rows = schedule.rows(range(len(wins)))
    seats = schedule.seats_of(rows["game"])
    rows["winner"] = np.where(wins, seats[:, 0], seats[:, 1])
    tally, tables = Tally(schedule), list(outcomes_by_table(Batch(rows), schedule))
    tally.add_deals(tables)
    tally.shared_noise = shared_noise(tally, 1 + max(map(max, schedule.tables)), [tables])
    return tally


def test_the_lower_bound_of_a_rating_rises_to_a_sweep():
    lows = []
    for losses in range(12):
        wins = np.ones(100, bool)
        wins[: 2 * losses : 2] = False
        elos, errors = elo_ratings(tally_of(Schedule(((0, 1),)), wins), 2)
        lows.append(elos[0] - errors[0])
    assert lows == sorted(lows, reverse=True)


@pytest.mark.parametrize("deals", [5, 30, 1000])
def test_the_interval_of_a_lead_is_students(deals):
    leads = np.random.default_rng(deals).integers(-20, 30, deals)
    expected = stats.ttest_1samp(leads / 2, 0).confidence_interval()
    assert np.ptp(Margin.of(leads, 2).interval) == pytest.approx(np.ptp(expected), rel=0.003)
    assert np.mean(Margin.of(leads, 2).interval) == pytest.approx(leads.mean() / 2)


def test_intervals_allow_for_deals_that_decide_every_table():
    """One agent meets five equals, and the deal alone says whether it wins both games against all."""
    schedule, rng = (
        Schedule(tuple((0, other) for other in range(1, 6)), same_deals=True),
        np.random.default_rng(1),
    )
    won = rng.random(400) < 0.5
    tally = tally_of(schedule, np.repeat(won, 10))
    assert tally.agents[0].wins.interval == pytest.approx(tally.pairings[0, 1].wins.interval)
    _, errors = elo_ratings(tally, 6, anchor=1)
    assert errors[0] == pytest.approx(
        np.ptp([elo_of(end) for end in tally.pairings[0, 1].wins.interval]) / 2, 0.02
    )
    assert errors[1] == 0
    assert errors[2:].max() < errors[0] / 5  # Their luck cancels.


@pytest.mark.slow
def test_ratings_on_the_same_deals_cover_the_truth():
    truth, rng = np.array([0, 60, -40, 120]), np.random.default_rng(2)
    schedule = Schedule(((1, 0), (2, 0), (3, 0)), same_deals=True)
    chances, covered = np.array([win_rate_of(elo) for elo in truth[1:]])[:, None], []
    for _ in range(400):
        luck = np.where(rng.random((100, 3, 2)) < 0.8, rng.random((100, 1, 1)), rng.random((100, 3, 2)))
        elos, errors = elo_ratings(tally_of(schedule, (luck < chances).ravel()), 4)
        covered.append(abs(elos - truth + truth.mean()) <= errors)
    assert np.mean(covered, axis=0) == pytest.approx(0.955, abs=0.03)


@pytest.mark.slow
def test_the_test_against_a_third_agent_keeps_its_error_rates():
    rng = np.random.default_rng(3)

    def verdict(lead):
        test = PairedTest(Hypotheses(0, 70, alpha=0.05, beta=0.1), 2)
        chances = np.array([win_rate_of(150 + lead), win_rate_of(150)])[:, None]
        while test.decision == UNDECIDED:
            luck = np.where(rng.random((50, 2, 2)) < 0.7, rng.random((50, 1, 2)), rng.random((50, 2, 2)))
            test.add(2 * (luck < chances).sum(axis=2))
        return test.decision

    false_alarms = np.mean([verdict(0) == STRONGER for _ in range(300)])
    misses = np.mean([verdict(70) != STRONGER for _ in range(300)])
    assert 0.015 <= false_alarms <= 0.07
    assert 0.04 <= misses <= 0.125


def test_the_two_sides_of_a_pairing_add_up():
    for wins in range(2001):
        sides = (percent(wins / 2000), percent(1 - wins / 2000))
        assert sum(round(10 * float(side.removesuffix("%"))) for side in sides) == 1000


@pytest.mark.parametrize("deals", [1, 4, 5, 7, 12, 25])
def test_a_star_goes_with_intervals_that_leave_out_an_even_match(deals):
    for won, split in product(range(deals + 1), repeat=2):
        if (lost := deals - won - split) >= 0:
            wins = [True, True] * won + [True, False] * split + [False, False] * lost
            summary = Summary(tally_of(Schedule(((0, 1),)), wins), ["a", "b"])
            (pairing,), best = summary.pairings, summary.ratings[0]
            assert pairing["significant"] == (best["low"] > 0)
            assert pairing["significant"] == (not pairing["low"] <= 0.5 <= pairing["high"])


@pytest.mark.parametrize("games_a_deal", [2, 3, 6, 60])
def test_a_clear_result_is_significant_however_many_games_a_deal_has(games_a_deal):
    for share in (1, 0.75):
        rate = Rate.of(np.full(20, int(share * WIN * games_a_deal)), games_a_deal)
        assert rate.p_value() < 0.01 and rate.interval[0] > 0.6
