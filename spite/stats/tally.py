"""Counting up games as they come, in memory that does not grow with their number."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from spite.arena.arena import Forfeit
from spite.arena.batch import Batch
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


@dataclass(frozen=True)
class _Sample:
    """The points and games of each of some deals at one table."""

    deals: Array
    points: Array
    games: Array | int


def _summed(kind: type[_Sums], samples: Sequence[_Sample]) -> _Sums:
    """A deal counts once, with the games of all the tables that played it."""
    if len(samples) == 1:
        return kind.of(samples[0].points, samples[0].games)
    _, places = np.unique(np.concatenate([each.deals for each in samples]), return_inverse=True)
    points = np.concatenate([each.points for each in samples])
    games = np.concatenate([np.broadcast_to(each.games, len(each.deals)) for each in samples])
    return kind.of(np.bincount(places, points), np.bincount(places, games).astype(np.int64))


@dataclass
class _Counts:
    """What is simply added up."""

    results: Array = field(default_factory=lambda: np.zeros((len(ENDINGS), 3), int))  # By ending and result.
    histograms: dict[str, Histogram] = field(default_factory=lambda: defaultdict(Histogram))
    moves: int = 0
    rivals_score: int = 0  # In a pairing, the other agent's total.
    forfeits: int = 0  # Its own.


@dataclass
class _SideAtTable(_Counts):
    samples: dict[str, _Sample] = field(default_factory=dict)  # By the field of Side that they go into.


@dataclass
class Side(_Counts):
    """Games from one agent's point of view."""

    wins: Rate = field(default_factory=Rate)
    clean_wins: Rate = field(default_factory=Rate)  # Leaving out the games that ended in a forfeit.
    starters_wins: Rate = field(default_factory=Rate)  # Of whoever moved first.
    margin: Margin = field(default_factory=Margin)

    def absorb(self, tables: Sequence[_SideAtTable]) -> None:
        for name in tables[0].samples:
            sums = getattr(self, name)
            setattr(self, name, sums + _summed(type(sums), [table.samples[name] for table in tables]))
        for table in tables:
            self.results += table.results
            for name, histogram in table.histograms.items():
                self.histograms[name].update(histogram)
            self.moves += table.moves
            self.rivals_score += table.rivals_score
            self.forfeits += table.forfeits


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
        counted = list(map(_Sides, tables))
        self.starters_wins += _summed(Rate, [each.starters_wins for each in counted])
        sides = defaultdict(list)
        for each in counted:
            for (agent, rival), side in each.sides():
                sides[agent, rival].append(side)
        for (agent, rival), at_tables in sides.items():
            (self.agents[agent] if rival is None else self.pairings[agent, rival]).absorb(at_tables)
        for games in tables:
            self.games += len(games.turns)
            if len(set(games.agents)) > 1:
                spread = Spread([(games.agents[slot], games.agents[rival]) for slot, rival in games.pairs])
                self.spreads.setdefault(games.agents, spread).add(games.points_of_pairs)

    def seconds_per_move(self, agent: int, opponent: int = -1) -> float:
        moves = self._timed_moves[agent, opponent]
        return self._nanoseconds[agent, opponent] / moves / 1e9 if moves else math.nan


class _Sides:
    """Makes the sides of a table, counting what they have in common only once."""

    def __init__(self, games: Outcomes) -> None:
        self._games = games
        self.starters_wins = self._sample(games.starters_points, games.games_a_deal)
        self._turns, self._moves = Histogram.of(games.turns), int(games.moves.sum(dtype=np.int64))
        self._clean = games.endings != BY_FORFEIT

    def sides(self) -> Iterator[tuple[tuple[int, int | None], _SideAtTable]]:
        """Each agent against each rival, and against the whole table, for which the rival is None."""
        agents = self._games.agents
        for agent in set(agents):
            slots = [slot for slot, each in enumerate(agents) if each == agent]
            yield (agent, None), (side := self._at_table(slots))
            if len(agents) == 2 and len(slots) == 1:  # Against its only rival: no need to count again.
                yield (agent, agents[1 - slots[0]]), side
        for slot, rival in self._games.pairs:
            if len(agents) > 2 or agents[slot] == agents[rival]:
                yield (agents[slot], agents[rival]), self._against(slot, rival)
            if len(agents) > 2 and agents[slot] != agents[rival]:
                yield (agents[rival], agents[slot]), self._against(rival, slot)

    def _at_table(self, slots: list[int]) -> _SideAtTable:
        everybody = range(len(self._games.agents))
        rivals = [[other for other in everybody if other != slot] for slot in slots]
        return self._side(slots, rivals, [self._games.points[slot] for slot in slots])

    def _against(self, slot: int, rival: int) -> _SideAtTable:
        return self._side([slot], [[rival]], [self._games.points_against(slot, rival)])

    def _sample(self, points: Array, games_a_deal: Array | int) -> _Sample:
        return _Sample(self._games.deals, self._games.by_deal(points), games_a_deal)

    def _side(self, slots: list[int], rivals: list[list[int]], points: list[Array]) -> _SideAtTable:
        games, total = self._games, sum(points)
        margins = list(map(games.margins, slots, rivals))
        wins = clean_wins = self._sample(total, games.games_a_deal * len(slots))
        if not self._clean.all():
            clean_wins = self._sample(total * self._clean, games.by_deal(self._clean) * len(slots))
        margin = self._sample(sum(margins), wins.games)
        samples = {
            "wins": wins,
            "clean_wins": clean_wins,
            "starters_wins": self.starters_wins,
            "margin": margin,
        }
        side = _SideAtTable(moves=self._moves * len(slots), samples=samples)
        for slot, its_rivals, its_points, its_margins in zip(slots, rivals, points, margins, strict=True):
            cells = games.endings * 3 + (its_points > 0) + (its_points == WIN)
            side.results += np.bincount(cells, minlength=side.results.size).reshape(side.results.shape)
            side.histograms["score"].update(Histogram.of(games.scores[slot]))
            side.rivals_score += int(games.scores[its_rivals[0]].sum(dtype=np.int64))
            side.histograms["margin"].update(Histogram.of(its_margins))
            side.histograms["turns"].update(self._turns)
            side.forfeits += int(np.count_nonzero(games.forfeited[slot]))
        return side
