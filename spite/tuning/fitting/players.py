"""The skill of real players, fitted to their results by maximum likelihood.

Each player is taken to be the reference at some skill, and the skills to be normally distributed, with those
beyond an end of the dial counted as at that end. A player's own skill is never estimated but averaged over,
so a player with few games is no harm, and one with very many still counts as one person.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq, minimize_scalar
from scipy.special import ndtr, ndtri

from spite.jit.decorators import Array
from spite.stats.rates import Z
from spite.tuning.calibration.curve import Curve
from spite.tuning.task.observed import PlayerRecords

_SKILLS = np.linspace(0, 1, 201)
_EDGES = np.concatenate([[-np.inf], (_SKILLS[1:] + _SKILLS[:-1]) / 2, [np.inf]])
_SPREADS = (0.004, 0.5)  # The least is about one step of _SKILLS, and stands for none.
_PRECISION = 2e-4
_SLICES = 100


@dataclass(frozen=True)
class Players:
    skill: float  # The typical player's.
    interval: tuple[float, float]  # Its 95% interval.
    spread: float | None  # The standard deviation between players, if the log tells them apart.
    expected: list[float]  # By opponent, the win rate that the fit gives those who played it.

    def slices(self) -> Array:
        """The skills of a hundred typical players, weakest first."""
        return np.clip(self.skill + (self.spread or 0) * ndtri((np.arange(_SLICES) + 0.5) / _SLICES), 0, 1)


def fit_players(records: PlayerRecords, curves: Sequence[Curve]) -> Players:
    """``curves`` give the reference's win rate against each opponent, by its skill."""
    rates = np.array([curve.win_rate_at(_SKILLS) for curve in curves])
    logs = records.points @ np.log(rates) + (records.games - records.points) @ np.log1p(-rates)
    likelihoods = np.exp(logs - logs.max(axis=1, keepdims=True)) + np.finfo(float).tiny
    has_spread = bool((records.games.sum(axis=1) > 1) @ records.players > 1)

    def misfit(skill: float, spread: float) -> float:
        return float(-2 * records.players @ np.log(likelihoods @ _shares(skill, spread)))

    def best_spread(skill: float) -> float:
        return _least(lambda spread: misfit(skill, spread), _SPREADS) if has_spread else _SPREADS[0]

    def profile(skill: float) -> float:
        return misfit(skill, best_spread(skill))

    skill = _least(profile, (0, 1))
    spread, limit = best_spread(skill), profile(skill) + Z**2
    low, high = (
        end if profile(end) <= limit else brentq(lambda at: profile(at) - limit, skill, end, xtol=_PRECISION)
        for end in (0.0, 1.0)
    )
    beliefs = likelihoods * _shares(skill, spread)
    by_record = beliefs @ rates.T / beliefs.sum(axis=1, keepdims=True)
    games = np.maximum(records.players @ records.games, 1e-9)  # Without the quits, an opponent may have none.
    expected = records.players @ (records.games * by_record) / games
    return Players(round(skill, 3), (low, high), spread if has_spread else None, expected.tolist())


def _shares(skill: float, spread: float) -> Array:
    """The share of the players at each of _SKILLS."""
    return np.diff(ndtr((_EDGES - skill) / spread))


def _least(function: Callable[[float], float], bounds: tuple[float, float]) -> float:
    return float(minimize_scalar(function, bounds=bounds, method="bounded", options={"xatol": _PRECISION}).x)
