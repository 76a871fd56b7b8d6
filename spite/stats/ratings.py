"""Elo ratings from all the pairings: the Bradley-Terry model, with intervals that go by deals.

Each pairing gets one imagined win and one imagined loss, which keeps an unbeaten agent's rating finite.
The intervals come from the sandwich estimator, so they allow for draws, for shared deals, and for
pairings that are decided at the same table.
"""

import numpy as np

from spite.jit.decorators import Array
from spite.stats.rates import ELO_PER_LOGIT, WIN, Z
from spite.stats.tally import Tally

_MOST_STEPS = 200
_LONGEST_STEP = 1.0  # In logits. A full Newton step can overshoot on lopsided results.
_CLOSE_ENOUGH = 1e-10


def elo_ratings(tally: Tally, agents: int) -> tuple[Array, Array]:
    """Each agent's rating, averaging 0, and half the width of its 95% interval."""
    pairings = sorted((a, b) for a, b in tally.pairings if a < b)
    if not pairings:
        return np.zeros(agents), np.zeros(agents)
    rates = [tally.pairings[pairing].wins for pairing in pairings]
    design = _design(pairings, agents)
    games = np.array([rate.games + 2 for rate in rates])
    observed = np.array([rate.points / WIN + 1 for rate in rates]) / games
    strengths, inverse = _fit(design, games, observed)

    noise = np.zeros((agents, agents))
    seen = dict.fromkeys(pairings, 0.0)
    for spread in tally.spreads.values():
        at_table, covariance = _design(spread.pairings, agents), spread.covariance
        noise += at_table.T @ covariance @ at_table
        for pairing, variance in zip(spread.pairings, covariance.diagonal(), strict=True):
            seen[min(pairing), max(pairing)] += variance
    # Few or uniform deals understate the variance: raise it to what the win rate's own interval assumes.
    cautious = np.array([rate.games**2 / rate.effective_games for rate in rates]) * observed * (1 - observed)
    noise += design.T * np.maximum(cautious - list(seen.values()), 0) @ design
    errors = np.sqrt((inverse @ noise @ inverse).diagonal().clip(0))
    return strengths * ELO_PER_LOGIT, Z * errors * ELO_PER_LOGIT


def _design(pairings: list[tuple[int, int]], agents: int) -> Array:
    """The matrix that takes strengths to each pairing's difference."""
    design = np.zeros((len(pairings), agents))
    for row, (a, b) in zip(design, pairings, strict=True):
        row[a], row[b] = 1, -1
    return design


def _fit(design: Array, games: Array, observed: Array) -> tuple[Array, Array]:
    """Newton's method: the strengths in logits, and the inverse of the information about them."""
    strengths = np.zeros(design.shape[1])
    for _ in range(_MOST_STEPS):
        expected = 1 / (1 + np.exp(-design @ strengths))
        # Only differences are known, and the pseudo-inverse keeps the sum at 0.
        information = design.T * (games * expected * (1 - expected)) @ design
        inverse = np.linalg.pinv(information, rtol=1e-12, hermitian=True)
        step = inverse @ design.T @ (games * (observed - expected))
        longest = np.abs(step).max()
        strengths += step / max(longest / _LONGEST_STEP, 1)
        if longest < _CLOSE_ENOUGH:
            break
    return strengths - strengths.mean(), inverse
