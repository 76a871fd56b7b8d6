"""Elo ratings from all the pairings: the Bradley-Terry model, with intervals that go by deals.

Each pairing gets one imagined win and one imagined loss, which keeps an unbeaten agent's rating finite.
The intervals come from the sandwich estimator, so they allow for draws, for shared deals, and for
pairings that are decided at the same table.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from spite.jit.decorators import Array
from spite.stats.outcomes import Outcomes
from spite.stats.rates import ELO_PER_LOGIT, WIN, Z
from spite.stats.tally import Tally

_MOST_STEPS = 200
_LONGEST_STEP = 1.0  # In logits. A full Newton step can overshoot on lopsided results.
_CLOSE_ENOUGH = 1e-10


def elo_ratings(tally: Tally, agents: int, anchor: int | None = None) -> tuple[Array, Array]:
    """Each agent's rating and half the width of its 95% interval. They average 0, or the anchor's is 0.

    They are NaN for an agent that no games link to the anchor, or without one to the largest group.
    """
    pairings = sorted((a, b) for a, b in tally.pairings if a < b)
    if not pairings:  # Each agent has played only itself.
        alone = np.where(np.arange(agents) == (anchor or 0), 0.0, np.nan)
        return alone, alone
    rates = [tally.pairings[pairing].wins for pairing in pairings]
    design = _design(pairings, agents)
    games = np.array([rate.games + 2 for rate in rates])
    strengths, inverse = _fit(design, games, np.array([rate.points / WIN + 1 for rate in rates]) / games)

    noise = np.zeros((agents, agents))
    seen = dict.fromkeys(pairings, 0.0)
    for spread in tally.spreads.values():
        at_table, covariance = _design(spread.pairings, agents), spread.covariance
        noise += at_table.T @ covariance @ at_table
        for pairing, variance in zip(spread.pairings, covariance.diagonal(), strict=True):
            seen[min(pairing), max(pairing)] += variance
    if tally.shared_noise is not None:
        noise = tally.shared_noise
    unseen = np.array([rate.least_variance for rate in rates]) - list(seen.values())
    noise = noise + design.T * np.maximum(unseen, 0) @ design

    if anchor is not None:
        strengths, inverse = strengths - strengths[anchor], inverse - inverse[anchor]
    errors = np.sqrt((inverse @ noise @ inverse.T).diagonal().clip(0))
    groups = _linked_groups(tally)
    rated = max(groups, key=len) if anchor is None else next((each for each in groups if anchor in each), [])
    scale = np.where(np.isin(np.arange(agents), rated), ELO_PER_LOGIT, np.nan)
    return strengths * scale, Z * errors * scale


def shared_noise(tally: Tally, agents: int, deals: Iterable[Sequence[Outcomes]]) -> Array:
    """The covariance of the agents' total wins, when a deal may be played at several tables.

    ``deals`` gives the tally's games once more, with all the tables of a deal together.
    """
    noise = np.zeros((agents, agents))
    for tables in deals:
        numbers = np.unique(np.concatenate([games.deals for games in tables]))
        luck = np.zeros((len(numbers), agents))  # Each agent's wins in a deal, less those that it averages.
        for games in tables:
            if spread := tally.spreads.get(games.agents):
                surplus = (games.points_of_pairs - spread.sums[:, None] / spread.deals) / WIN
                places = np.searchsorted(numbers, games.deals)
                for (a, b), wins in zip(spread.pairings, surplus, strict=True):
                    luck[places, a] += wins
                    luck[places, b] -= wins
        noise += luck.T @ luck
    return noise


def _linked_groups(tally: Tally) -> list[list[int]]:
    """The agents that games link, directly or through others."""
    groups = {agent: {agent} for agent in tally.agents}
    for a, b in tally.pairings:
        if groups[a] is not groups[b]:
            joined = groups[a] | groups[b]
            groups |= dict.fromkeys(joined, joined)
    return [sorted(group) for agent, group in sorted(groups.items()) if agent == min(group)]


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
