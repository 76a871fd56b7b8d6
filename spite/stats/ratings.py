"""Elo ratings from all the pairings: the Bradley-Terry model, with intervals that go by deals.

Each pairing gets one imagined win and one imagined loss, which keeps an unbeaten agent's rating finite.
The intervals come from the sandwich estimator, so they allow for draws, for shared deals, and for
pairings that are decided at the same table.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from spite.jit.decorators import Array
from spite.stats.outcomes import Outcomes
from spite.stats.rates import ELO_PER_LOGIT, WIN, Rate, Z
from spite.stats.tally import Tally

_MOST_STEPS = 200
_LONGEST_STEP = 1.0  # In logits. A full Newton step can overshoot on lopsided results.
_CLOSE_ENOUGH = 1e-10
_UNDER_ONE = 1 - 1e-6  # Keeps rounding from putting a bound above that of the sweep.


def elo_ratings(tally: Tally, agents: int, anchor: int | None = None) -> tuple[Array, Array]:
    """Each agent's rating and half the width of its 95% interval. They average 0, or the anchor's is 0."""
    pairings = sorted((a, b) for a, b in tally.pairings if a < b)
    if not pairings:
        return np.zeros(agents), np.zeros(agents)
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
    unseen = np.array(list(map(_least_variance, rates))) - list(seen.values())
    noise = noise + design.T * np.maximum(unseen, 0) @ design

    if anchor is not None:
        linked = next((group for group in linked_groups(tally) if anchor in group), [])
        strengths[linked] -= strengths[anchor]
        inverse[linked] -= inverse[anchor]
    errors = np.sqrt((inverse @ noise @ inverse.T).diagonal().clip(0))
    return strengths * ELO_PER_LOGIT, Z * errors * ELO_PER_LOGIT


def _least_variance(rate: Rate) -> float:
    """Of a pairing's wins. Few or uniform deals understate it, so it is what the win rate's interval assumes.

    Next to a clean sweep it is raised further, until the pairing proves no more of a lead than the sweep.
    """
    games = rate.games + 2

    def lead_and_information(wins: float) -> tuple[float, float]:
        return abs(math.log((wins + 1) / (games - wins - 1))), (wins + 1) * (games - wins - 1) / games

    lead, information = lead_and_information(rate.points / WIN)
    variance = rate.games**2 / rate.effective_games * information / games
    sweep, sweeps_information = lead_and_information(rate.games)
    sweeps_error = math.sqrt(rate.games**2 / rate.effective_deals / games / sweeps_information)
    least_error = sweeps_error - (sweep - lead) / Z * _UNDER_ONE
    return max(variance, (max(least_error, 0) * information) ** 2)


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


def linked_groups(tally: Tally) -> list[list[int]]:
    """The agents that games link, directly or through others. Only ratings within a group compare."""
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
