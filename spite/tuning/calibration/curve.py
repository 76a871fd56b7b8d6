"""A smooth, monotone curve of win rate against skill, fitted to noisy games."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import lsq_linear
from scipy.special import expit, logit

from spite.jit.decorators import Array

KNOTS = np.linspace(0, 1, 11)

_BEND = 0.1  # How much the rise in log odds is expected to change from one stretch to the next.
_LEAST_RISE = 1e-6  # Keeps the curve invertible.
_MOST_LOG_ODDS = 9.0
_ITERATIONS = 12


@dataclass(frozen=True)
class Curve:
    """The log odds of a win at the KNOTS, with straight lines between."""

    log_odds: Array

    @classmethod
    def fit(
        cls, skills: Sequence[float], win_rates: Sequence[float], games: Sequence[float], *, rising: bool
    ) -> "Curve":
        """Maximum likelihood with a penalty on bends, by iteratively reweighted least squares."""
        sign, stretches = 1 if rising else -1, len(KNOTS) - 1
        design, padded = _ramps(np.array(skills), sign), np.array(games) + 1
        rates = (np.multiply(win_rates, games) + 0.5) / padded  # Half a win more keeps a clean sweep finite.
        bends = np.diff(np.eye(len(KNOTS))[1:], axis=0) / _BEND
        lowest = [-np.inf] + [_LEAST_RISE] * stretches
        log_odds = logit(rates)
        for _ in range(_ITERATIONS):
            fitted = expit(log_odds)
            variance = fitted * (1 - fitted)
            weights, aims = np.sqrt(padded * variance), log_odds + (rates - fitted) / variance
            system = np.vstack([design * weights[:, None], bends])
            wanted = np.concatenate([aims * weights, np.zeros(len(bends))])
            rises = lsq_linear(system, wanted, bounds=(lowest, np.inf), method="bvls").x
            log_odds = np.clip(design @ rises, -_MOST_LOG_ODDS, _MOST_LOG_ODDS)
        return cls(_ramps(KNOTS, sign) @ rises)

    def win_rate_at(self, skill: Array) -> Array:
        return expit(np.interp(skill, KNOTS, self.log_odds))


def _ramps(skills: Array, sign: int) -> Array:
    """A column of ones, then for each stretch between two knots, how much of it lies below each skill."""
    ramps = np.clip((skills[:, None] - KNOTS[:-1]) / np.diff(KNOTS), 0, 1)
    return np.column_stack([np.ones(len(skills)), sign * ramps])
