import numpy as np
import pytest
from scipy import optimize, stats

from spite.arena.batch import Batch
from spite.arena.schedule import Schedule
from spite.stats.rates import ELO_PER_LOGIT, WIN, Rate, elo_of, significant, win_rate_of
from spite.stats.ratings import elo_ratings
from spite.stats.sprt import STRONGER, UNDECIDED, Z_AFTER_STOPPING, Hypotheses, SequentialTest
from spite.stats.tally import Tally


def rate_of(counts):
    """From the deals at 0, 1/2, 1, 3/2 and 2 wins."""
    return Rate.of(np.repeat(np.arange(5) * WIN // 2, counts), 2)


def deal_chances(win_rate, luck):
    """With the chance ``luck`` the cards decide, for one agent in both games (above 0) or for one seat."""
    apart = np.array([(1 - win_rate) ** 2, 0, 2 * win_rate * (1 - win_rate), 0, win_rate**2])
    if luck >= 0:
        return (1 - luck) * apart + luck * np.array([1 - win_rate, 0, 0, 0, win_rate])
    return (1 + luck) * apart - luck * np.array([0, 0, 2 - 2 * win_rate, 0, 2 * win_rate - 1])


@pytest.mark.parametrize(
    ("counts", "elo", "error"),
    [((34, 54, 63, 64, 75), 55.58, 27.65), ((332, 433, 498, 333, 334), -8.64, 10.33)],
)
def test_large_samples_give_the_answers_of_fastchess(counts, elo, error):
    rate = rate_of(counts)
    low, high = map(elo_of, rate.interval)
    assert elo_of(rate.mean) == pytest.approx(elo, abs=0.005)
    assert (high - low) / 2 == pytest.approx(error, rel=0.01)


@pytest.mark.parametrize(
    ("counts", "bounds", "llr"),
    [((223, 9863, 21279, 10037, 246), (0.5, 2.5), -3.07), ((871, 26175, 55983, 26678, 821), (0, 2), -4.98)],
)
def test_likelihood_ratios_are_those_of_fastchess(counts, bounds, llr):
    hypotheses = Hypotheses(*bounds, 0.05, 0.05)
    assert hypotheses.llr(np.array(counts)) == pytest.approx(llr, abs=0.005)
    assert hypotheses.bounds == pytest.approx((-2.944, 2.944), abs=0.001)


@pytest.mark.parametrize("deals", [10, 50, 500])
def test_intervals_cover_the_truth(deals):
    rng, coverages = np.random.default_rng(deals), []
    for win_rate in (0.5, 0.6, 0.8, 0.95, 0.99, 0.999):
        for luck in (-0.9, -0.2, 0, 0.5, 1):
            samples = rng.multinomial(deals, deal_chances(win_rate, luck), 2000)
            distinct, repeats = np.unique(samples, axis=0, return_counts=True)
            low, high = np.array([rate_of(counts).interval for counts in distinct]).T
            coverages.append(repeats[(low <= win_rate) & (win_rate <= high)].sum() / 2000)
    assert min(coverages) >= 0.935
    assert 0.95 <= np.mean(coverages) <= 0.99


def test_sweeps_and_uniform_results_keep_a_width():
    exact = stats.binomtest(10, 10).proportion_ci()
    assert rate_of([0, 0, 0, 0, 10]).interval == pytest.approx((exact.low, 1), abs=0.02)
    assert rate_of([10, 0, 0, 0, 0]).interval == pytest.approx((0, 1 - exact.low), abs=0.02)
    assert rate_of([0, 0, 10, 0, 0]).interval == pytest.approx((0.35, 0.65), abs=0.01)


def test_holm_allows_for_the_number_of_comparisons():
    assert significant([0.04]) == [True]
    assert significant([0.04, 0.012, float("nan"), 0.03]) == [False, True, False, False]
    assert significant([0.04, 0.012, 0.02]) == [True, True, True]


def simulated(elos, players, rounds, rng):
    """The tally of a round robin in which each two agents' order follows the Bradley-Terry model."""
    schedule = Schedule.round_robin(range(len(elos)), players)
    rows = schedule.rows(range(rounds * players * len(schedule.tables)))
    form = (np.array(elos) / ELO_PER_LOGIT)[rows["agents"][:, :players]] + rng.gumbel(
        size=(len(rows), players)
    )
    rows["winner"], rows["left"][:, :players] = form.argmax(axis=1), (-form).argsort().argsort()
    tally = Tally(schedule)
    tally.add(Batch(rows))
    return tally


def test_ratings_maximise_the_likelihood():
    tally = simulated([200, 0, -50, -150], 2, 100, np.random.default_rng(1))

    def surprise(elos):
        results = ((side.wins.points / WIN + 1, elos[a] - elos[b]) for (a, b), side in tally.pairings.items())
        return sum(elos) ** 2 - sum(wins * np.log(win_rate_of(lead)) for wins, lead in results)

    best = optimize.minimize(surprise, np.zeros(4), method="Powell", options={"ftol": 1e-13}).x
    assert elo_ratings(tally, 4)[0] == pytest.approx(best, abs=0.1)


@pytest.mark.parametrize(("players", "rounds"), [(2, 10), (2, 100), (4, 50)])
def test_rating_intervals_cover_the_truth(players, rounds):
    truth, rng = np.array([150, 30, -60, -120]), np.random.default_rng(2)
    fits = [elo_ratings(simulated(truth, players, rounds, rng), 4) for _ in range(150)]
    assert 0.93 <= np.mean([abs(elos - truth) <= errors for elos, errors in fits]) <= 0.99


@pytest.mark.parametrize("rounds", [10, 20_000])
def test_an_unbeaten_agent_has_a_finite_rating_that_is_clearly_ahead(rounds):
    elos, errors = elo_ratings(simulated([9000, 0, -9000], 2, rounds, np.random.default_rng(3)), 3)
    assert np.isfinite([elos, errors]).all()
    assert elos[0] - errors[0] > 0 > elos[2] + errors[2]


def outcome(hypotheses, elo, rng):
    """Whether the verdict is "stronger", and whether the interval holds the truth."""
    test, chances, deals = SequentialTest(hypotheses, 2), deal_chances(win_rate_of(elo), 0.1), []
    while test.decision == UNDECIDED:
        deals.append(rng.choice(5, 100, p=chances))
        test.add(deals[-1])
    low, high = Rate.of(np.concatenate(deals)[: test.deals] * WIN // 2, 2).interval_at(Z_AFTER_STOPPING)
    return test.decision == STRONGER, low <= win_rate_of(elo) <= high


@pytest.mark.slow
def test_the_sequential_test_keeps_its_error_rates():
    hypotheses, rng = Hypotheses(0, 50, alpha=0.05, beta=0.1), np.random.default_rng(4)
    null, alternative = (np.mean([outcome(hypotheses, elo, rng) for _ in range(600)], 0) for elo in (0, 50))
    assert 0.025 <= null[0] <= 0.065
    assert 0.06 <= 1 - alternative[0] <= 0.12
    assert min(null[1], alternative[1]) >= 0.94
