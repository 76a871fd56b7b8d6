"""One agent's rating against opponents whose own are fixed, and whom it should play next."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spite.jit.decorators import Array
from spite.stats.rates import ELO_PER_LOGIT, Rate, Z

_FIRST_GAMES = 48
# A round has at most this many times the games before it, on which its choice of opponents rests.
_GROWTH = 3
_CAUTION = 0.8  # The share of the games that seem to be missing which a round plays.
_LEAST_GROWTH = 0.03
_OPPONENTS_A_ROUND = 3
_FOCUS = 3  # An opponent's share of a round goes by this power of what a game against it tells.
_FEWEST_EXPECTED = 5  # Wins and losses that a row needs for the chi-squared test to hold.
_FARTHEST = 4000.0  # In Elo.


@dataclass(frozen=True)
class Estimate:
    elo: float
    error: float  # Half the width of the 95% interval.
    fit: float  # The p-value of the test that this one rating explains every row.


def estimate(rates: Sequence[Rate], ratings: Sequence[float]) -> Estimate:
    """The likeliest rating, from the win rate against each opponent.

    Each row counts as its effective games, which allows for draws and for deals that are played twice.
    One imagined draw keeps the rating of an unbeaten agent finite.
    """
    from scipy.optimize import brentq
    from scipy.special import chdtrc

    rows = [
        (rate.effective_games, rate.mean, elo) for rate, elo in zip(rates, ratings, strict=True) if rate.games
    ]
    if not rows:
        return Estimate(math.nan, math.nan, math.nan)
    games, observed, opponents = np.array(rows).T
    observed = (observed * games.sum() + 0.5) / (games.sum() + 1)
    elo = brentq(lambda elo: games @ (observed - _expected(elo, opponents)), -_FARTHEST, _FARTHEST)
    expected = _expected(elo, opponents)
    information = games * expected * (1 - expected)
    testable = games * np.minimum(expected, 1 - expected) >= _FEWEST_EXPECTED
    misfit = ((games * (observed - expected)) ** 2 / information)[testable].sum()
    fit = chdtrc(testable.sum() - 1, misfit) if testable.sum() > 1 else 1.0
    return Estimate(float(elo), Z * ELO_PER_LOGIT / math.sqrt(information.sum()), float(fit))


def next_round(
    rates: Sequence[Rate], ratings: Sequence[float], precision: float, most: int, step: int = 2
) -> list[int]:
    """The games to add against each opponent, ``step`` at a time.

    There are none once the rating is within ``precision``, and never more than ``most`` in all.
    """
    played, found = sum(rate.games for rate in rates), estimate(rates, ratings)
    if found.error <= precision or (left := (most - played) // step * step) <= 0:
        return [0] * len(rates)
    games = _FIRST_GAMES
    if played:
        growth = _CAUTION * ((found.error / precision) ** 2 - 1)
        games = max(math.ceil(played * min(max(growth, _LEAST_GROWTH), _GROWTH)), games)
    expected = _expected(found.elo if played else 0.0, np.array(ratings))
    shares = (expected * (1 - expected)) ** _FOCUS
    shares[np.argsort(-shares)[_OPPONENTS_A_ROUND:]] = 0
    wanted = np.diff(np.round(min(games, left) * shares.cumsum() / shares.sum()), prepend=0).astype(int)
    return np.diff(np.minimum((wanted + -wanted % step).cumsum(), left), prepend=0).tolist()


def _expected(elo: float, opponents: Array) -> Array:
    return 1 / (1 + np.exp((opponents - elo) / ELO_PER_LOGIT))
