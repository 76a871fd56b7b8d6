"""The chance of winning a match to a total of points, from the scores of single games.

A match is a series of games drawn from the stored ones. It ends with the game in which a total is reached.
If both players reach it in that game the higher total wins, and equal totals count as half a win.
The chance is exact for those scores: it is worked out for every pair of totals, from the end backwards.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import NormalDist

import numpy as np

from spite.engine.state import BY_FORFEIT
from spite.jit.decorators import Array
from spite.stats.outcomes import Outcomes
from spite.stats.rates import Z
from spite.support.errors import InputError

MAX_STEPS = 2000  # Of the largest number that divides every score. Time and memory go by its square.
_NEARLY_SURE = 1e-12
_UNKNOWN = (math.nan, math.nan, math.nan)
_FIELDS = ("match_to", "match_win_rate", "match_low", "match_high")
_NORMAL = NormalDist()


def match_fields(
    stretches: Iterable[Sequence[Outcomes]], points: int, z: float
) -> dict[tuple[int, int], dict[str, float]]:
    """For each pairing, both ways round. Each of the ``stretches`` has all the games of some deals.

    A pairing with a forfeit gets NaN, since that game's scores were not played for.
    """
    scores, deals, forfeited, first = defaultdict(list), defaultdict(list), set(), 0
    for tables in stretches:
        numbers = np.unique(np.concatenate([games.deals for games in tables]))
        for games in tables:
            for pair in games.pairs:
                slots = sorted(pair, key=games.agents.__getitem__)
                pairing = games.agents[slots[0]], games.agents[slots[1]]
                scores[pairing].append(np.stack([games.scores[slot] for slot in slots], axis=1))
                deals[pairing].append(
                    first + np.searchsorted(numbers, games.deals).repeat(games.games_a_deal)
                )
                if BY_FORFEIT in games.endings:
                    forfeited.add(pairing)
        first += len(numbers)
    fields = {}
    for a, b in scores:
        played = np.concatenate(scores[a, b]), np.concatenate(deals[a, b])
        chance, low, high = _UNKNOWN if (a, b) in forfeited else match_chance(*played, points, z)
        fields[b, a] = dict(zip(_FIELDS, (points, 1 - chance, 1 - high, 1 - low), strict=True))
        fields[a, b] = dict(zip(_FIELDS, (points, chance, low, high), strict=True))
    return fields


def match_chance(scores: Array, deals: Array, points: int, z: float = Z) -> tuple[float, float, float]:
    """The first player's chance, and its interval of ``z`` standard errors; NaN if nobody ever scores.

    ``scores`` has a row of both players' for each game, and ``deals`` numbers its deal, from 0.
    """
    counted = scores.any(axis=1)  # A game in which nobody scores changes nothing.
    if not counted.any():
        return _UNKNOWN
    scores, deals = scores[counted].astype(np.int64), deals[counted]
    step = int(np.gcd.reduce(scores, axis=None))
    if points > MAX_STEPS * step:
        raise InputError(f"a match to {points:,} is over the limit of {MAX_STEPS * step:,} for these scores")
    # The results are listed a second time with the players swapped, for the interval.
    width = int(scores.max()) + 1
    keys, places = np.unique(scores @ (width, 1), return_inverse=True)
    results = np.stack(np.divmod(keys, width), axis=1) // step
    match = _Match(np.concatenate([results, results[:, ::-1]]), -(-points // step))
    chance, *bounds = _estimate(match, places, deals, 0, z)
    # As in Agresti and Coull's interval, a few imagined deals keep a sweep from seeming certain.
    _, *cautious = _estimate(match, places, deals, z**2, z)
    return chance, min(chance, *bounds, *cautious), max(chance, *bounds, *cautious)


def _estimate(
    match: "_Match", places: Array, deals: Array, imagined_deals: float, z: float
) -> tuple[float, float, float]:
    """The chance, and its bounds by the delta method on the probit scale.

    ``places`` gives each game's result. The imagined deals have the same, half with the players swapped.
    """
    counts = np.bincount(places, minlength=match.results)
    games_a_deal = len(deals) / np.count_nonzero(np.bincount(deals))
    imagined = (counts + np.roll(counts, len(counts) // 2)) / (2 * len(deals)) * imagined_deals * games_a_deal
    games = len(deals) + imagined.sum()
    shares = (counts + imagined) / games
    chances = match.chances(shares)
    slopes = match.slopes(shares, chances)
    influence = (slopes - shares @ slopes) / games
    variance = (np.bincount(deals, influence[places]) ** 2).sum() + games_a_deal * imagined @ influence**2
    centre = _NORMAL.inv_cdf(min(max(chances[0, 0], _NEARLY_SURE), 1 - _NEARLY_SURE))
    half = z * math.sqrt(variance) / _NORMAL.pdf(centre)
    return float(chances[0, 0]), _NORMAL.cdf(centre - half), _NORMAL.cdf(centre + half)


class _Match:
    """A match to ``total``, whose games give one of the ``results``: rows of both players' scores."""

    def __init__(self, results: Array, total: int) -> None:
        self._own, self._theirs, self._total = results[:, 0], results[:, 1], total
        self.results = len(results)

    def chances(self, shares: Array) -> Array:
        """The first player's chance from each pair of totals, if the results come up in these shares."""
        chances = np.zeros((self._total, self._total))
        for own, theirs in reversed(list(self._diagonals())):
            chances[own, theirs] = self._after_a_game(chances, own, theirs) @ shares
        return chances

    def slopes(self, shares: Array, chances: Array) -> Array:
        """How fast the chance at the start rises with the share of each result."""
        visits, slopes = np.zeros_like(chances), np.zeros(len(shares))
        for own, theirs in self._diagonals():
            before = own[:, None] - self._own, theirs[:, None] - self._theirs
            came = np.where(np.minimum(*before) >= 0, visits[before[0].clip(0), before[1].clip(0)], 0)
            visits[own, theirs] = came @ shares + (own + theirs == 0)
            slopes += visits[own, theirs] @ self._after_a_game(chances, own, theirs)
        return slopes

    def _diagonals(self) -> Iterator[tuple[Array, Array]]:
        """The pairs of totals with one sum after another. Every game leads to a later sum."""
        for both in range(2 * self._total - 1):
            own = np.arange(max(both - self._total + 1, 0), min(both + 1, self._total))
            yield own, both - own

    def _after_a_game(self, chances: Array, own: Array, theirs: Array) -> Array:
        """For each of these pairs of totals, the chance after each result."""
        own, theirs, last = own[:, None] + self._own, theirs[:, None] + self._theirs, self._total - 1
        goes_on = np.maximum(own, theirs) <= last
        return np.where(
            goes_on, chances[own.clip(max=last), theirs.clip(max=last)], (np.sign(own - theirs) + 1) / 2
        )
