"""Counting up games as they come, in memory that does not grow with their number."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from spite.arena.batch import Batch, Forfeit
from spite.arena.schedule import Schedule, Table
from spite.engine.state import BY_FORFEIT, ENDINGS
from spite.jit.decorators import Array
from spite.stats.outcomes import Outcomes, outcomes_by_table
from spite.stats.rates import WIN, Margin, Rate, Sums
from spite.stats.usage import Usage

MOST_FORFEITS_LISTED = 1000
LOST, DRAWN, WON = range(3)

_Sums = TypeVar("_Sums", bound=Sums)


class Histogram(Counter[int]):
    """How often each whole number came up."""

    @classmethod
    def of(cls, values: Array) -> "Histogram":
        lowest = int(values.min())
        counts = np.bincount(values - lowest)
        seen = np.flatnonzero(counts)
        return cls(dict(zip((seen + lowest).tolist(), counts[seen].tolist(), strict=True)))

    @property
    def mean(self) -> float:
        return sum(value * count for value, count in self.items()) / self.total() if self else math.nan

    def quantiles(self, shares: Sequence[float]) -> list[int]:
        """For each share, the smallest value that at least this share of the games do not exceed."""
        values = sorted(self)
        reached = np.cumsum([self[value] for value in values])
        return [values[place] for place in np.searchsorted(reached, np.multiply(shares, reached[-1]))]


class _Sample(NamedTuple):
    """The points and games of each of some deals."""

    deals: Array
    points: Array
    games: Array | int


def _summed(kind: type[_Sums], samples: Sequence[_Sample]) -> _Sums:
    """A deal counts once, with the games of all the samples that have it."""
    deals, points, games = zip(*samples, strict=True)
    if all(each is deals[0] for each in deals):  # At one table, where they line up already.
        return kind.of(sum(points), sum(games))
    _, places = np.unique(np.concatenate(deals), return_inverse=True)
    counts = np.concatenate(list(map(np.broadcast_to, games, map(len, deals))))
    return kind.of(np.bincount(places, np.concatenate(points)), np.bincount(places, counts).astype(np.int64))


def _starters_wins(tables: Iterable[Outcomes]) -> Rate:
    return _summed(Rate, [_Sample(each.deals, each.starters_points, each.games_a_deal) for each in tables])


class _Slot:
    """How one slot of a table fared against some ``rivals``, with these ``points`` for each game."""

    def __init__(self, games: Outcomes, slot: int, rivals: list[int], points: Array) -> None:
        margins, clean = games.margins(slot, rivals), games.endings != BY_FORFEIT
        self.table = games
        self.wins = self.clean_wins = _Sample(games.deals, games.by_deal(points), games.games_a_deal)
        if not clean.all():
            self.clean_wins = _Sample(games.deals, games.by_deal(points * clean), games.by_deal(clean))
        self.margin = _Sample(games.deals, games.by_deal(margins), games.games_a_deal)
        cells = games.endings * 3 + (points > 0) + (points == WIN)
        self.results = np.bincount(cells, minlength=len(ENDINGS) * 3).reshape(-1, 3)
        measures = {"score": games.scores[slot], "margin": margins, "turns": games.turns}
        self.histograms = {name: Histogram.of(values) for name, values in measures.items()}
        self.rivals_score = int(games.scores[rivals[0]].sum(dtype=np.int64))
        self.forfeits = int(np.count_nonzero(games.forfeited[slot]))


def _slots(games: Outcomes) -> Iterator[tuple[int, int | None, _Slot]]:
    """Each agent against the whole table, for which the rival is None, and then against each rival."""
    agents, against_all = games.agents, []
    for slot, agent in enumerate(agents):
        others = [other for other in range(len(agents)) if other != slot]
        against_all.append(_Slot(games, slot, others, games.points[slot]))
        yield agent, None, against_all[slot]
    other_way = [(rival, slot) for slot, rival in games.pairs if agents[slot] != agents[rival]]
    for slot, rival in games.pairs + other_way:
        if len(agents) == 2:  # Against its only rival: no need to count again.
            yield agents[slot], agents[rival], against_all[slot]
        else:
            yield agents[slot], agents[rival], _Slot(games, slot, [rival], games.points_against(slot, rival))


class Side:
    """Games from one agent's point of view."""

    def __init__(self) -> None:
        self.results = np.zeros((len(ENDINGS), 3), int)  # By ending and result.
        self.histograms: dict[str, Histogram] = defaultdict(Histogram)
        self.wins, self.margin = Rate(), Margin()
        self.clean_wins = Rate()  # Leaving out the games that ended in a forfeit.
        self.starters_wins = Rate()  # Of whoever moved first.
        self.moves = 0
        self.rivals_score = 0  # In a pairing, the other agent's total.
        self.forfeits = 0  # Its own.

    def add(self, slots: Sequence[_Slot]) -> None:
        """All that it held in some deals."""
        self.wins += _summed(Rate, [slot.wins for slot in slots])
        self.margin += _summed(Margin, [slot.margin for slot in slots])
        self.clean_wins += _summed(Rate, [slot.clean_wins for slot in slots])
        self.starters_wins += _starters_wins({slot.table for slot in slots})
        for slot in slots:
            self.results += slot.results
            for name, histogram in slot.histograms.items():
                self.histograms[name].update(histogram)
            self.moves += slot.table.moves
            self.rivals_score += slot.rivals_score
            self.forfeits += slot.forfeits

    @property
    def counts(self) -> dict[str, int]:
        lost, drawn, won = self.results.sum(axis=0).tolist()
        return {"games": self.wins.games, "wins": won, "draws": drawn, "losses": lost}


@dataclass
class Spread:
    """How the points of a table's pairings vary together from deal to deal."""

    pairings: list[tuple[int, int]]
    deals: int = 0
    sums: Array = 0
    products: Array = 0

    def add(self, points: Array) -> None:
        self.deals += points.shape[1]
        self.sums += points.sum(axis=1)
        self.products += points @ points.T

    @property
    def covariance(self) -> Array:
        """Of the pairings' total wins."""
        sums = self.sums.astype(float)
        return (self.products - np.outer(sums, sums) / self.deals) / WIN**2


class Tally:
    """All that the summaries need to know about the games added so far."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        self.games = 0
        self.agents: dict[int, Side] = defaultdict(Side)
        self.pairings: dict[tuple[int, int], Side] = defaultdict(Side)  # Both ways round.
        self.spreads: dict[Table, Spread] = {}
        self.shared_noise: Array | None = None  # If tables share deals: see ratings.shared_noise.
        self.starters_wins = Rate()
        self.forfeit_count = 0
        self.forfeits: list[Forfeit] = []  # The earliest ones.
        self.usage = Usage()
        self._timed_moves: Counter[tuple[int, int]] = Counter()
        self._nanoseconds: Counter[tuple[int, int]] = Counter()

    def add(self, batch: Batch) -> None:
        """Count games, as if no other table had their deals."""
        self.add_details(batch, self.schedule)
        for outcomes in outcomes_by_table(batch, self.schedule):
            self.add_deals([outcomes])

    def add_details(self, batch: Batch, schedule: Schedule) -> None:
        """Count the forfeits, calls and timings of a batch that was played on this schedule."""
        self.usage.add(batch)
        self.forfeit_count += len(batch.forfeits)
        self.forfeits = sorted(self.forfeits + batch.forfeits, key=lambda each: each.game)[
            :MOST_FORFEITS_LISTED
        ]
        for (table, agent), moves in batch.timed_moves.items():
            for opponent in {-1, *(set(schedule.tables[table]) - {agent} or {agent})}:
                self._timed_moves[agent, opponent] += moves
                self._nanoseconds[agent, opponent] += batch.nanoseconds[table, agent]

    def add_deals(self, tables: Sequence[Outcomes]) -> None:
        """Count all the games of some deals, at whichever tables they were played."""
        self.starters_wins += _starters_wins(tables)
        held = defaultdict(list)
        for games in tables:
            self.games += len(games.turns)
            for agent, rival, slot in _slots(games):
                held[self.agents[agent] if rival is None else self.pairings[agent, rival]].append(slot)
            if len(set(games.agents)) > 1:
                spread = Spread([(games.agents[slot], games.agents[rival]) for slot, rival in games.pairs])
                self.spreads.setdefault(games.agents, spread).add(games.points_of_pairs)
        for side, slots in held.items():
            side.add(slots)

    def seconds_per_move(self, agent: int, opponent: int = -1) -> float:
        moves = self._timed_moves[agent, opponent]
        return self._nanoseconds[agent, opponent] / moves / 1e9 if moves else math.nan
