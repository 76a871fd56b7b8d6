"""Who sits where in each game of a run, and on which deal.

Games are numbered ``(round * tables + table) * seats + rotation``, so a longer run only appends. A table
lists its agents by *slot*; within a round, the slots rotate through the seats on one deal.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, cycle, islice, permutations

import numpy as np

from spite.arena.loop import ROW
from spite.jit.decorators import Array
from spite.support.errors import InputError

MAX_TABLES = 5000
_COPIED_GAMES = 500

Table = tuple[int, ...]


@dataclass(frozen=True)
class Schedule:
    tables: tuple[Table, ...]
    # Every table plays deals 0, 1, 2 and so on, and the agents' seeds come from the deal and the seat.
    same_deals: bool = False
    fixed_seats: bool = False  # The slots do not rotate, and so every game is a deal of its own.

    @classmethod
    def round_robin(cls, entrants: Sequence[int], players: int) -> "Schedule":
        """Every combination of the entrants. Too few are repeated to fill one table."""
        if len(entrants) < players:
            return cls._of([tuple(islice(cycle(entrants), players))])
        return cls._of(combinations(entrants, players))

    @classmethod
    def gauntlet(cls, entrants: Sequence[int], opponents: Sequence[int], players: int) -> "Schedule":
        """Each entrant against each opponent, who fills all the other seats."""
        return cls._of((one, *[other] * (players - 1)) for one in entrants for other in opponents)

    @classmethod
    def _of(cls, tables: Iterable[Table]) -> "Schedule":
        listed = list(islice(tables, MAX_TABLES + 1))
        if len(listed) > MAX_TABLES:
            raise InputError(f"these agents make more than the limit of {MAX_TABLES:,} tables")
        distinct: dict[Table, Table] = {}
        for table in listed:
            distinct.setdefault(tuple(sorted(table)), table)
        return cls(tuple(distinct.values()))

    @property
    def players(self) -> int:
        return len(self.tables[0])

    @property
    def step(self) -> int:
        """A run is only ever cut at a multiple of this many games, which keeps each deal whole."""
        return 1 if len(self.tables) == 1 and self.players == 2 and self.is_self_play(0) else self.players

    def is_self_play(self, table: int) -> bool:
        return len(set(self.tables[table])) == 1

    def games_a_deal(self, table: int) -> int:
        return 1 if self.fixed_seats or self.is_self_play(table) else self.players

    def whole(self, games: int) -> int:
        """A number of games, rounded up to whole rotations."""
        return games + -games % self.step

    def table_of(self, games: Array) -> Array:
        return games // self.players % len(self.tables)

    def nth_at_table(self, games: Array) -> Array:
        """How many games the same table has played before each of these."""
        return games // (self.players * len(self.tables)) * self.players + games % self.players

    def seats_of(self, games: Array) -> Array:
        """For each game, the seat of each slot."""
        return self._arranged(np.argsort(_seatings(self.players), axis=1), games)

    def rows(self, games: range) -> Array:
        """An array of ROW, ready to be played."""
        # The seatings repeat, and copying a stretch of them is quicker than working them all out.
        repeats = -(-_COPIED_GAMES // (len(self.tables) * len(_seatings(self.players))))
        stretch = repeats * len(self.tables) * len(_seatings(self.players))
        first = self._rows(games[:stretch])
        if len(games) <= stretch:
            return first
        copies = -(-len(games) // stretch)
        rows = np.tile(first.view(np.uint8), (copies, 1)).view(ROW)
        rows["game"] += np.arange(copies)[:, None] * stretch
        rows["deal"] += np.arange(copies)[:, None] * (self._deals(first["game"] + stretch) - first["deal"])
        return rows.ravel()[: len(games)]

    def _rows(self, games: range) -> Array:
        rows = np.zeros(len(games), ROW)
        rows["game"] = numbers = np.arange(games.start, games.stop)
        rows["table"] = table = self.table_of(numbers)
        slots = self._arranged(_seatings(self.players), numbers)
        rows["agents"][:, : self.players] = np.array(self.tables, np.int16)[table[:, None], slots]
        rows["deal"] = self._deals(numbers)
        return rows

    def _deals(self, games: Array) -> Array:
        table, rounds = self.table_of(games), games // (self.players * len(self.tables))
        a_round = np.array([self.players // self.games_a_deal(index) for index in range(len(self.tables))])
        if self.same_deals:
            earlier = rounds * a_round[table]
        else:
            earlier = rounds * a_round.sum() + (a_round.cumsum() - a_round)[table]
        return earlier + games % a_round[table]

    def _arranged(self, seatings: Array, games: Array) -> Array:
        in_use = 1 if self.fixed_seats else len(seatings)
        return seatings.take(self.nth_at_table(games) % in_use, axis=0)


@dataclass(frozen=True)
class Stretches(Schedule):
    """Tables that take turns of any length, as in a rating. Each plays its deals 0, 1, 2 and so on."""

    # In the order of play: a table, and which of its own games it plays.
    stretches: tuple[tuple[int, range], ...] = ()

    @property
    def games(self) -> int:
        return sum(len(own) for _, own in self.stretches)

    def split(self, games: range) -> Iterator[tuple[int, range, range]]:
        """Some games of the run by stretch: its table, their numbers in the run, and those at the table."""
        start = 0
        for table, own in self.stretches:
            wanted = slice(max(games.start - start, 0), max(games.stop - start, 0))
            if own[wanted]:
                yield table, range(start, start + len(own))[wanted], own[wanted]
            start += len(own)

    def table_of(self, games: Array) -> Array:
        return self._located(games)[0]

    def nth_at_table(self, games: Array) -> Array:
        return self._located(games)[1]

    def rows(self, games: range) -> Array:
        return self._rows(games)

    def _deals(self, games: Array) -> Array:
        return self.nth_at_table(games) // self.players

    def _located(self, games: Array) -> tuple[Array, Array]:
        tables, stops, lengths = np.array([(table, own.stop, len(own)) for table, own in self.stretches]).T
        place = np.searchsorted(lengths.cumsum(), games, side="right")
        return tables[place], games + (stops - lengths.cumsum())[place]


@cache
def _seatings(players: int) -> Array:
    """The slot in each seat, for the games of a table in turn.

    It matters who plays after whom, so the order round the table changes from deal to deal.
    """
    orders = [(0, *others) for others in permutations(range(1, players))]
    return np.array([np.roll(order, rotation) for order in orders for rotation in range(players)], np.int8)
