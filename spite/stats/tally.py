"""Counting up games as they come, in memory that does not grow with their number."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from spite.arena.arena import Forfeit
from spite.arena.batch import Batch
from spite.arena.schedule import Schedule
from spite.engine.state import BY_FORFEIT, ENDINGS
from spite.jit.decorators import Array
from spite.stats.outcomes import Outcomes, outcomes_by_table
from spite.stats.rates import WIN, Rate

MOST_FORFEITS_LISTED = 1000
LOST, DRAWN, WON = range(3)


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


@dataclass
class Side:
    """Games from one agent's point of view."""

    wins: Rate = field(default_factory=Rate)
    clean_wins: Rate = field(default_factory=Rate)  # Leaving out the games that ended in a forfeit.
    starters_wins: Rate = field(default_factory=Rate)  # Of whoever moved first.
    results: Array = field(default_factory=lambda: np.zeros((len(ENDINGS), 3), int))  # By ending and result.
    histograms: dict[str, Histogram] = field(default_factory=lambda: defaultdict(Histogram))
    moves: int = 0
    rivals_score: int = 0  # In a pairing, the other agent's total.
    forfeits: int = 0  # Its own.

    def absorb(self, other: "Side") -> None:
        self.wins += other.wins
        self.clean_wins += other.clean_wins
        self.starters_wins += other.starters_wins
        self.results += other.results
        for name, histogram in other.histograms.items():
            self.histograms[name].update(histogram)
        self.moves += other.moves
        self.rivals_score += other.rivals_score
        self.forfeits += other.forfeits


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
        self.spreads: dict[int, Spread] = {}  # By table.
        self.starters_wins = Rate()
        self.forfeit_count = 0
        self.forfeits: list[Forfeit] = []  # The earliest ones.
        self._timed_moves: Counter[tuple[int, int]] = Counter()
        self._nanoseconds: Counter[tuple[int, int]] = Counter()

    def add(self, batch: Batch) -> None:
        self.games += len(batch.rows)
        self.forfeit_count += len(batch.forfeits)
        self.forfeits = sorted(self.forfeits + batch.forfeits, key=lambda each: each.game)[
            :MOST_FORFEITS_LISTED
        ]
        for (table, agent), moves in batch.timed_moves.items():
            for opponent in {-1, *self._opponents(table, agent)}:
                self._timed_moves[agent, opponent] += moves
                self._nanoseconds[agent, opponent] += batch.nanoseconds[table, agent]
        for outcomes in outcomes_by_table(batch, self.schedule):
            self._add_table(outcomes)

    def seconds_per_move(self, agent: int, opponent: int = -1) -> float:
        moves = self._timed_moves[agent, opponent]
        return self._nanoseconds[agent, opponent] / moves / 1e9 if moves else math.nan

    def _opponents(self, table: int, agent: int) -> set[int]:
        return set(self.schedule.tables[table]) - {agent} or {agent}

    def _add_table(self, games: Outcomes) -> None:
        agents, shared = games.agents, _Shared(games)
        self.starters_wins += shared.starters_wins
        for agent in set(agents):
            slots = [slot for slot, each in enumerate(agents) if each == agent]
            self.agents[agent].absorb(side := shared.side_at_table(slots))
            if len(agents) == 2 and len(slots) == 1:  # Against its only rival: no need to count again.
                self.pairings[agent, agents[1 - slots[0]]].absorb(side)
        for slot, rival in games.pairs:
            if len(agents) > 2 or agents[slot] == agents[rival]:
                self.pairings[agents[slot], agents[rival]].absorb(shared.side_against(slot, rival))
            if len(agents) > 2 and agents[slot] != agents[rival]:
                self.pairings[agents[rival], agents[slot]].absorb(shared.side_against(rival, slot))
        if len(set(agents)) > 1:
            spread = Spread([(agents[slot], agents[rival]) for slot, rival in games.pairs])
            points = np.array([games.by_deal(games.points_against(*pair)) for pair in games.pairs])
            self.spreads.setdefault(games.table, spread).add(points)


class _Shared:
    """Makes the sides of a table, counting what they have in common only once."""

    def __init__(self, games: Outcomes) -> None:
        self._games = games
        self.starters_wins = Rate.of(games.by_deal(games.starters_points), games.games_a_deal)
        self._turns, self._moves = Histogram.of(games.turns), int(games.moves.sum(dtype=np.int64))
        self._clean = games.endings != BY_FORFEIT

    def side_at_table(self, slots: list[int]) -> Side:
        """An agent in all the slots that it holds, against the whole table."""
        everybody = range(len(self._games.agents))
        rivals = [[other for other in everybody if other != slot] for slot in slots]
        return self._side(slots, rivals, [self._games.points[slot] for slot in slots])

    def side_against(self, slot: int, rival: int) -> Side:
        return self._side([slot], [[rival]], [self._games.points_against(slot, rival)])

    def _side(self, slots: list[int], rivals: list[list[int]], points: list[Array]) -> Side:
        games, total = self._games, sum(points)
        wins = clean_wins = Rate.of(games.by_deal(total), games.games_a_deal * len(slots))
        if not self._clean.all():
            clean_wins = Rate.of(games.by_deal(total * self._clean), games.by_deal(self._clean) * len(slots))
        side = Side(wins, clean_wins, self.starters_wins, moves=self._moves * len(slots))
        for slot, its_rivals, its_points in zip(slots, rivals, points, strict=True):
            cells = games.endings * 3 + (its_points > 0) + (its_points == WIN)
            side.results += np.bincount(cells, minlength=side.results.size).reshape(side.results.shape)
            side.histograms["score"].update(Histogram.of(games.scores[slot]))
            side.rivals_score += int(games.scores[its_rivals[0]].sum(dtype=np.int64))
            side.histograms["margin"].update(Histogram.of(games.margins(slot, its_rivals)))
            side.histograms["turns"].update(self._turns)
            side.forfeits += int(np.count_nonzero(games.forfeited[slot]))
        return side
