"""Win rates, margins and their intervals, with the deal as the unit.

The games of one deal are not independent, so a deal counts as one sample whose value is its mean result.
How widely those values spread gives an effective number of games, and the interval is Agresti and Coull's
for that number. SciPy's binomial intervals take whole, independent games only.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np

from spite.jit.decorators import Array

WIN = 60  # The points for a win. Any number of players can share them in a draw.
Z = NormalDist().inv_cdf(0.975)
SIGNIFICANCE = 0.05
ELO_PER_LOGIT = 400 / math.log(10)

# The spread starts as if from this many all-or-nothing deals, so that few or uniform results cannot
# collapse an interval. Three makes it agree with the rule of three when every deal is split.
_CAUTIOUS_DEALS = 3
_FEWEST_DEALS_FOR_A_MARGIN = 4
_UNDER_ONE = 1 - 1e-6  # Keeps rounding from putting a bound above that of the sweep.


@dataclass(frozen=True)
class Sums:
    """Sums over deals of their games and points. They are whole numbers, so the order of adding is moot."""

    deals: int = 0
    games: int = 0
    points: int = 0
    games_squared: int = 0
    points_squared: int = 0
    products: int = 0

    @classmethod
    def of(cls, points: Array, games: Array | int) -> Self:
        """From the points of each deal, and the games that it had."""
        points = points.astype(np.int64, copy=False)
        total, squared = int(points.sum()), int(points @ points)
        if isinstance(games, int):
            deals = len(points)
            return cls(deals, deals * games, total, deals * games**2, squared, total * games)
        deals = int(np.count_nonzero(games))
        return cls(deals, int(games.sum()), total, int(games @ games), squared, int(games @ points))

    def __add__(self, other: Self) -> Self:
        return type(self)(*(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the mean."""
        return self.interval_at(Z)

    def interval_at(self, z: float) -> tuple[float, float]:
        """The interval of the mean that reaches ``z`` standard errors either way."""
        raise NotImplementedError

    def _squared_distance(self, points: int, games: int) -> int:
        """Of the deals' points from ``points`` in ``games`` games, times the square of ``games``."""
        crossed = 2 * points * games * self.products
        return self.points_squared * games**2 - crossed + points**2 * self.games_squared


class Margin(Sums):
    """How many fewer pay-off cards a side has left at the end. Tables print it as its "lead"."""

    @property
    def mean(self) -> float:
        return self.points / self.games if self.games else math.nan

    def interval_at(self, z: float) -> tuple[float, float]:
        """Student's."""
        if self.deals < _FEWEST_DEALS_FOR_A_MARGIN:
            return math.nan, math.nan
        freedom = self.deals - 1
        variance = self._squared_distance(self.points, self.games) * self.deals / freedom / self.games**4
        half = z / Z * _student(freedom) * math.sqrt(variance)
        return self.mean - half, self.mean + half


def _student(freedom: int) -> float:
    """Student's counterpart of Z, by Fisher's series. Importing SciPy takes longer than a small run."""
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
    )
    return Z + sum(term / freedom**power for power, term in enumerate(terms, 1))


class Rate(Sums):
    """Its points are WIN for each win."""

    @property
    def mean(self) -> float:
        return self.points / (WIN * self.games) if self.games else math.nan

    @property
    def effective_deals(self) -> float:
        """The deals, or fewer if some have more games than others."""
        return self.games**2 / self.games_squared

    @property
    def effective_games(self) -> float:
        """How many independent wins or losses would say as much."""
        games, points = self.games, self.points
        widest = points * (WIN * games - points) * self.games_squared  # If every deal were all or nothing.
        spread = self._squared_distance(points, games) / widest if widest else 1.0
        cautious = (spread * self.deals + _CAUTIOUS_DEALS) / (self.deals - 1 + _CAUTIOUS_DEALS)
        return self.effective_deals / min(cautious, 1.0)

    def interval_at(self, z: float) -> tuple[float, float]:
        if not self.games:
            return math.nan, math.nan
        low, high = _agresti_coull(self.mean, self.effective_games, z)
        # Next to a clean sweep, a few split deals would count as many games, and so give a higher bound than
        # the sweep itself. Each bound is therefore held to that of all-or-nothing deals, with a split deal
        # counted as the square of its distance from the sweep. Elsewhere that is the looser of the two.
        whole = WIN**2 * self.games_squared
        lost, won = self._squared_distance(WIN, 1) / whole, self._squared_distance(0, 1) / whole
        low = min(low, _agresti_coull(1 - lost, self.effective_deals, z)[0])
        high = max(high, _agresti_coull(won, self.effective_deals, z)[1])
        if self.p_value(z) > SIGNIFICANCE:  # Or it could rule out an even match where the test does not.
            low, high = min(low, 0.5), max(high, 0.5)
        return max(low, 0.0), min(high, 1.0)

    def p_value(self, z: float = Z) -> float:
        """Two-sided, against an even match. It goes with their Elo's interval of ``z`` standard errors."""
        log_odds, error = self._tested_log_odds()
        return math.erfc(log_odds / (error * (z / Z)) / math.sqrt(2))

    @property
    def least_variance(self) -> float:
        """Of the wins. Few or uniform deals understate it, so it gives a rating the bound of the test."""
        log_odds, information = _log_odds(self.mean, self.games)
        tested, error = self._tested_log_odds()
        return ((error + (log_odds - tested) / Z) * information) ** 2

    def _tested_log_odds(self) -> tuple[float, float]:
        """With their error. Next to a clean sweep that is raised, until they prove no more than the sweep."""
        # A deal counts as two games at most, or one imagined loss would leave even a sweep in doubt.
        games = min(self.games, 2 * self.effective_deals)
        log_odds, information = _log_odds(self.mean, games)
        sweep, sweeps_information = _log_odds(1, games)
        error = games / math.sqrt(self.effective_games * (games + 2) * information)
        sweeps_error = games / math.sqrt(self.effective_deals * (games + 2) * sweeps_information)
        return log_odds, max(error, sweeps_error - (sweep - log_odds) / Z * _UNDER_ONE)


def _log_odds(mean: float, games: float) -> tuple[float, float]:
    """Of the side that is ahead, with one imagined win and one loss; and the information about them."""
    won, lost = mean * games + 1, (1 - mean) * games + 1
    return abs(math.log(won / lost)), won * lost / (won + lost)


def _agresti_coull(mean: float, games: float, z: float) -> tuple[float, float]:
    padded = games + z**2
    centre = (mean * games + z**2 / 2) / padded
    half = z * math.sqrt(centre * (1 - centre) / padded)
    return centre - half, centre + half


def elo_of(win_rate: float) -> float:
    if win_rate <= 0 or win_rate >= 1:
        return math.copysign(math.inf, win_rate - 0.5)
    return ELO_PER_LOGIT * math.log(win_rate / (1 - win_rate))


def win_rate_of(elo: float) -> float:
    return 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))


def significant(p_values: Sequence[float]) -> list[bool]:
    """Holm's method: the chance of even one false mark is at most 5%. A NaN is no comparison."""
    marks = [False] * len(p_values)
    ranked = sorted((p, index) for index, p in enumerate(p_values) if not math.isnan(p))
    for rank, (p, index) in enumerate(ranked):
        if p > SIGNIFICANCE / (len(ranked) - rank):
            break
        marks[index] = True
    return marks
