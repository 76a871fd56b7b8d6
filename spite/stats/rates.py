"""Win rates and their intervals, with the deal as the unit.

The games of one deal are not independent, so a deal counts as one sample whose value is its mean result.
How widely those values spread gives an effective number of games, and the interval is Agresti and Coull's
for that number. SciPy's binomial intervals take whole, independent trials only.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from spite.jit.decorators import Array

WIN = 60  # The points for a win. Any number of players can share them in a draw.
Z = NormalDist().inv_cdf(0.975)
SIGNIFICANCE = 0.05
ELO_PER_LOGIT = 400 / math.log(10)

# The spread starts as if from this many all-or-nothing deals, so that few or uniform results cannot
# collapse an interval. Three makes it agree with the rule of three when every deal is split.
_CAUTIOUS_DEALS = 3


@dataclass(frozen=True)
class Rate:
    """Sums over deals of their games and points. They are whole numbers, so the order of adding is moot."""

    deals: int = 0
    games: int = 0
    points: int = 0
    games_squared: int = 0
    points_squared: int = 0
    products: int = 0

    @classmethod
    def of(cls, points: Array, games: Array | int) -> "Rate":
        """From the points of each deal, and the games that it had."""
        points = points.astype(np.int64, copy=False)
        total, squared = int(points.sum()), int(points @ points)
        if isinstance(games, int):
            deals = len(points)
            return cls(deals, deals * games, total, deals * games**2, squared, total * games)
        deals = int(np.count_nonzero(games))
        return cls(deals, int(games.sum()), total, int(games @ games), squared, int(games @ points))

    def __add__(self, other: "Rate") -> "Rate":
        return Rate(*(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def mean(self) -> float:
        return self.points / (WIN * self.games) if self.games else math.nan

    @property
    def effective_games(self) -> float:
        """How many independent wins or losses would say as much."""
        games, points = self.games, self.points
        residuals = self.points_squared * games**2 - 2 * points * games * self.products
        residuals += points**2 * self.games_squared
        widest = points * (WIN * games - points) * self.games_squared  # If every deal were all or nothing.
        spread = residuals / widest if widest else 1.0
        cautious = (spread * self.deals + _CAUTIOUS_DEALS) / (self.deals - 1 + _CAUTIOUS_DEALS)
        return games**2 / self.games_squared / min(cautious, 1.0)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the mean."""
        if not self.games:
            return math.nan, math.nan
        trials = self.effective_games + Z**2
        centre = (self.mean * self.effective_games + Z**2 / 2) / trials
        half = Z * math.sqrt(centre * (1 - centre) / trials)
        return max(centre - half, 0.0), min(centre + half, 1.0)

    @property
    def p_value(self) -> float:
        """Two-sided, against an even match."""
        return math.erfc(abs(self.mean - 0.5) * math.sqrt(2 * self.effective_games))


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
