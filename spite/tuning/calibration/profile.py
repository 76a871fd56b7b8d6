"""What the games so far say about a dial: its direction, and where it crosses a target.

Nothing here assumes that the dial is smooth or monotone.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

import numpy as np
from scipy.special import expit, logit, ndtri

from spite.stats.rates import Rate

CLEAR = 3.0  # Standard errors from the target at which a value is taken to lie on that side of it.
_FALSE_ALARMS = 0.002  # The most that noise should look like a reversal, on a flat dial.
_BEND = 0.25  # A straight line is trusted to this share of a point's distance from the target.


def standard_error(rate: Rate) -> float:
    games = rate.effective_games
    share = (rate.mean * games + 2) / (games + 4)  # A clean sweep of a few games is no certainty.
    return math.sqrt(share * (1 - share) / games)


@dataclass(frozen=True)
class Line:
    """The log odds of a win, near the target."""

    crossing: float
    slope: float
    target: float

    def win_rate_at(self, value: float) -> float:
        return float(expit(logit(self.target) + self.slope * (value - self.crossing)))


@dataclass(frozen=True)
class Profile:
    rates: Mapping[float, Rate]  # By value, rising.
    target: float

    def miss(self, value: float) -> float:
        return self.rates[value].mean - self.target

    def side(self, value: float) -> int:
        """1 if the win rate there is clearly above the target, -1 if it is clearly below, and else 0."""
        error = math.sqrt(self.target * (1 - self.target) / self.rates[value].effective_games)
        return int(np.sign(self.miss(value))) * (abs(self.miss(value)) > CLEAR * error)

    @cached_property
    def rising(self) -> bool:
        values, rates = list(self.rates), [rate.mean for rate in self.rates.values()]
        return bool(np.cov(values, rates)[0, 1] > 0)

    @cached_property
    def bracket(self) -> tuple[float, float] | None:
        """Two values on opposite sides of the target, with none between them whose side is clear."""
        clear = [value for value in self.rates if self.side(value)]
        brackets = [(a, b) for a, b in pairwise(clear) if self.side(a) != self.side(b)]
        with_the_trend = [(a, b) for a, b in brackets if (self.side(b) > 0) == self.rising]
        return next(iter(with_the_trend or brackets), None)

    @cached_property
    def line(self) -> Line | None:
        """A fit to the values in the bracket. Those far from the target count for less."""
        if self.bracket is None:
            return None
        low, high = self.bracket
        inside = {value: rate for value, rate in self.rates.items() if low <= value <= high}
        places = (np.array(list(inside)) - low) / (high - low)
        games = np.array([rate.effective_games for rate in inside.values()])
        shares = (np.array([rate.mean for rate in inside.values()]) * games + 0.5) / (games + 1)
        misses = logit(shares) - logit(self.target)
        variance = 1 / (games * self.target * (1 - self.target))
        slope, start = misses[-1] - misses[0], misses[0]
        for _ in range(2):
            weights = (variance + (_BEND * (start + slope * places)) ** 2) ** -0.5
            slope, start = np.polyfit(places, misses, 1, w=weights)
        crossing = -start / slope if slope * misses[-1] > 0 and 0 < -start / slope < 1 else 0.5
        return Line(low + crossing * (high - low), slope / (high - low), self.target)

    def nearest(self) -> list[float]:
        """The value that came nearest to the target from each side, with any doubt counted against it."""
        ranked = sorted(
            self.rates, key=lambda value: abs(self.miss(value)) + standard_error(self.rates[value])
        )
        first_of_side = {self.miss(value) > 0: value for value in reversed(ranked)}
        return sorted(first_of_side.values(), key=ranked.index)

    def reversal(self) -> list[float]:
        """Three rising values over which the win rate clearly turns round, if there are any."""
        errors = {value: standard_error(rate) for value, rate in self.rates.items()}

        def change(a: float, b: float) -> float:
            return (self.rates[b].mean - self.rates[a].mean) / math.hypot(errors[a], errors[b])

        def clarity(values: tuple[float, float, float]) -> float:
            first, second = change(*values[:2]), change(*values[1:])
            return min(abs(first), abs(second)) if first * second < 0 else 0

        clearest = max(combinations(self.rates, 3), key=clarity, default=None)
        if clearest is None or clarity(clearest) < -ndtri(_FALSE_ALARMS / math.comb(len(self.rates), 2)):
            return []
        return list(clearest)
