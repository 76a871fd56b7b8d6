"""The generalised sequential probability ratio test that chess engine testers use, on deals."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from spite.jit.decorators import Array
from spite.stats.rates import ELO_PER_LOGIT, win_rate_of
from spite.support.errors import InputError
from spite.support.values import real_number

STRONGER, NOT_STRONGER, UNDECIDED = "stronger", "not stronger", "undecided"
# The test stops when luck has pushed the result one way, so the usual 1.96 standard errors hold the truth as
# seldom as 88% of the time. This many hold it about 95% of the time, or more often.
Z_AFTER_STOPPING = 2.4

_MOST_ELO = 1000
_RISKS = (1e-9, 0.49)
_EMPTY_COUNT = 0.001  # Leaves a result that has not come up yet possible.
_DEALS_PER_LOOK = 100  # The test looks again when the deals have grown by one part in this many.
_OFF_THE_POLE = 1 - 1e-15


@dataclass(frozen=True)
class Hypotheses:
    """That the lead is ``elo0``, or ``elo1``; and the chances of wrongly deciding on the second, or first."""

    elo0: float
    elo1: float
    alpha: float
    beta: float

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            limits = (-_MOST_ELO, _MOST_ELO) if name.startswith("elo") else _RISKS
            object.__setattr__(self, name, real_number(name, value, *limits))
        if self.elo0 >= self.elo1:
            raise InputError(f"elo1 = {self.elo1:g} must be above elo0 = {self.elo0:g}")

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, counts: Array, mean_of: Callable[[float], float] = win_rate_of) -> float:
        """The log-likelihood ratio. ``counts`` has the deals at each mean result, evenly from 0 to 1.

        ``mean_of`` gives the mean result that goes with a lead.
        """
        counts = np.maximum(counts, _EMPTY_COUNT)
        null, alternative = (
            _likeliest(counts / counts.sum(), mean_of(elo)) for elo in (self.elo0, self.elo1)
        )
        return float(counts @ np.log(alternative / null))


def _likeliest(shares: Array, mean: float) -> Array:
    """Of the distributions with this mean, the one under which the observed shares are likeliest."""
    from scipy.optimize import brentq

    gaps = np.arange(len(shares)) / (len(shares) - 1) - mean
    terms = list(zip(shares.tolist(), gaps.tolist(), strict=True))

    def slope(tilt: float) -> float:
        return sum(share * gap / (1 + tilt * gap) for share, gap in terms)

    tilt = brentq(slope, -_OFF_THE_POLE / gaps[-1], -_OFF_THE_POLE / gaps[0], xtol=1e-15)
    return shares / (1 + tilt * gaps)


class SequentialTest:
    """Takes deals in order and looks at fixed counts of them, so their batching cannot sway the decision."""

    def __init__(self, hypotheses: Hypotheses, games_a_deal: int) -> None:
        self.hypotheses = hypotheses
        self.deals = 0
        self.decision = UNDECIDED
        self.looks: list[tuple[int, float]] = []  # Deals and log-likelihood ratio.
        self._counts = np.zeros(2 * games_a_deal + 1, int)
        self._next_look = 1

    @property
    def llr(self) -> float:
        return self.looks[-1][1] if self.looks else 0.0

    def add(self, half_points: Array) -> None:
        """Count further deals, each as twice its wins plus its draws, until there is a decision."""
        while len(half_points) and self.decision == UNDECIDED:
            due = self._next_look - self.deals
            counted, half_points = half_points[:due], half_points[due:]
            self._count(counted)
            self.deals += len(counted)
            if self.deals == self._next_look:
                self._look()

    def _count(self, half_points: Array) -> None:
        self._counts += np.bincount(half_points.ravel(), minlength=len(self._counts))

    def _mean_of(self, lead: float) -> float:
        return win_rate_of(lead)

    def _look(self) -> None:
        self.looks.append((self.deals, self.hypotheses.llr(self._counts, self._mean_of)))
        self._next_look += max(self.deals // _DEALS_PER_LOOK, 1)
        lower, upper = self.hypotheses.bounds
        if not lower < self.llr < upper:
            self.decision = STRONGER if self.llr >= upper else NOT_STRONGER


class PairedTest(SequentialTest):
    """For two candidates that play the same deals against a third. Each deal is a row of both their results.

    What is tested is the difference between their results in a deal, in which the luck of the cards cancels.
    """

    def __init__(self, hypotheses: Hypotheses, games_a_deal: int) -> None:
        super().__init__(hypotheses, 2 * games_a_deal)
        self._most = 2 * games_a_deal  # Half points that one candidate can get from a deal.
        self._half_points = 0  # Of both.

    def _count(self, half_points: Array) -> None:
        self._half_points += int(half_points.sum())
        super()._count(half_points[:, 0] - half_points[:, 1] + self._most)

    def _mean_of(self, lead: float) -> float:
        """From the two win rates that are this many Elo apart, and add up to what has been seen."""
        both = (self._half_points + self._most) / (self._most * (self.deals + 1))  # With one even deal more.
        ratio = math.exp(lead / ELO_PER_LOGIT)  # Of their odds. The second one's odds solve a quadratic.
        a, b = ratio * (2 - both), (ratio + 1) * (1 - both)
        odds = (math.sqrt(b * b + 4 * a * both) - b) / (2 * a)
        return 0.5 + both / 2 - odds / (1 + odds)
