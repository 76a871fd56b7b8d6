"""The games of one table, arranged by slot rather than by seat."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

import numpy as np

from spite.arena.batch import Batch
from spite.arena.schedule import Schedule
from spite.engine.rules import MAX_DECK
from spite.engine.state import NOBODY
from spite.jit.decorators import Array
from spite.stats.rates import WIN


class Outcomes:
    """Whole deals of one table. Each array has a value a game, and each list has an array a slot."""

    def __init__(self, rows: Array, forfeiters: Array, schedule: Schedule, table: int) -> None:
        self.table, self.agents = table, schedule.tables[table]
        self.games_a_deal = schedule.games_a_deal(table)
        self.deals = rows["deal"][:: self.games_a_deal]  # The number of each.
        self.moves = int(rows["moves"].sum(dtype=np.int64))  # In all.
        self.turns, self.endings, winner, first = (
            np.ascontiguousarray(rows[name]) for name in ("turns", "ending", "winner", "first")
        )
        seats = list(np.ascontiguousarray(schedule.seats_of(rows["game"]).T, np.int8))
        self.scores = _by_slot(rows["scores"], seats)
        self.left = _by_slot(rows["left"], seats)
        self.forfeited = [forfeiters == seat for seat in seats]
        shared = (winner == NOBODY) * np.int16(WIN // len(seats))
        self.points = [(winner == seat) * np.int16(WIN) + shared for seat in seats]
        self.starters_points = self.by_deal((winner == first) * np.int16(WIN) + shared)  # By deal.

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """The slots that are compared: each agent's first, or two of an agent that is alone."""
        firsts = [slot for slot, agent in enumerate(self.agents) if self.agents.index(agent) == slot]
        return list(combinations(firsts, 2)) or [(0, 1)]

    def points_against(self, slot: int, rival: int) -> Array:
        """With two players the result itself; with more, who has fewer pay-off cards left."""
        if len(self.agents) == 2:
            return self.points[slot]
        own, theirs = (np.where(self.forfeited[each], MAX_DECK, self.left[each]) for each in (slot, rival))
        return (np.sign(theirs - own) + 1) * (WIN // 2)

    @property
    def points_of_pairs(self) -> Array:
        """For each of the ``pairs``, the first one's points in each deal."""
        return np.array([self.by_deal(self.points_against(*pair)) for pair in self.pairs])

    def margins(self, slot: int, rivals: list[int]) -> Array:
        """How many fewer pay-off cards a slot has left than the best of its rivals."""
        return np.minimum.reduce([self.left[rival] for rival in rivals]) - self.left[slot]

    def by_deal(self, values: Array) -> Array:
        """The sum over the games of each deal."""
        rotations = (values[start :: self.games_a_deal] for start in range(self.games_a_deal))
        return sum(rotations, np.int64(0))


def _by_slot(by_seat: Array, seats: list[Array]) -> list[Array]:
    columns = [np.ascontiguousarray(by_seat[:, seat]) for seat in range(len(seats))]
    return [sum(column * (held == seat) for seat, column in enumerate(columns)) for held in seats]


def outcomes_by_table(batch: Batch, schedule: Schedule) -> Iterator[Outcomes]:
    forfeiters = np.full(len(batch.rows), NOBODY, np.int8)
    if batch.forfeits:
        places = np.searchsorted(batch.rows["game"], [forfeit.game for forfeit in batch.forfeits])
        forfeiters[places] = [forfeit.seat for forfeit in batch.forfeits]
    if len(schedule.tables) == 1:
        yield Outcomes(batch.rows, forfeiters, schedule, 0)
        return
    for table, places in places_by_table(batch.rows, schedule):
        yield Outcomes(batch.rows.take(places), forfeiters[places], schedule, table)


def places_by_table(rows: Array, schedule: Schedule) -> Iterator[tuple[int, Array]]:
    """Each table that has any of the rows, with their places."""
    tables = schedule.table_of(rows["game"])
    order = np.argsort(tables, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(tables[order])) + 1)
    return ((int(tables[places[0]]), places) for places in groups if len(places))
