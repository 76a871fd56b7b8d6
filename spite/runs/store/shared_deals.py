"""Counting games whose deals were played at several tables, in one run or in several.

Such games are not independent, so all the games of a deal must reach the statistics together. The runs are
read side by side in the order of their deals, which keeps only about a part of each in memory.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from spite.arena.batch import Batch
from spite.arena.schedule import Schedule, Table
from spite.jit.decorators import Array
from spite.runs.store.parts import OnDamage, ignore
from spite.runs.store.stored import StoredGames
from spite.stats.outcomes import Outcomes, outcomes_by_table, places_by_table
from spite.stats.ratings import shared_noise
from spite.stats.tally import Tally

# A run, with its games of some deals. Their numbers rise, but need not be consecutive.
Piece = tuple[StoredGames, Batch]


def tally_of(runs: Sequence[StoredGames]) -> Tally:
    """The runs must number their agents alike. A game that several of them hold counts once."""
    tally = Tally(Schedule(tuple(dict.fromkeys(table for run in runs for table in run.schedule.tables))))
    for pieces in by_deal(runs):
        for run, batch in pieces:
            tally.add_details(batch, run.schedule)
        if tables := _outcomes(pieces):
            tally.add_deals(tables)
    # A second reading, since this needs each table's mean.
    tally.shared_noise = shared_noise(tally, len(runs[0].names), outcomes_by_deal(runs))
    return tally


def outcomes_by_deal(runs: Sequence[StoredGames]) -> Iterator[list[Outcomes]]:
    """All the tables of a few deals at a time."""
    return filter(None, map(_outcomes, by_deal(runs)))


def _outcomes(pieces: Sequence[Piece]) -> list[Outcomes]:
    filled = ((run, batch) for run, batch in pieces if len(batch.rows))
    return [games for run, batch in filled for games in outcomes_by_table(batch, run.schedule)]


def by_deal(runs: Sequence[StoredGames], on_damage: OnDamage = ignore) -> Iterator[list[Piece]]:
    """All the games of a few deals at a time, without those that an earlier run holds too."""
    for seed in dict.fromkeys(run.seed for run in runs):
        readers = [each for run in runs if run.seed == seed for each in _readers(run, on_damage)]
        while (behind := min(readers, key=lambda each: each.next_deal)).next_deal < math.inf:
            reached = behind.next_deal
            behind.read()
            if (horizon := min(each.next_deal for each in readers)) > reached:
                seen: dict[Table, list[Array]] = {}
                yield [(each.run, _unseen(each.run, each.take(horizon), seen)) for each in readers]


def _readers(run: StoredGames, on_damage: OnDamage) -> Iterator["_Reader"]:
    """On the same deals an agent against itself gets through them faster, so those tables are read apart."""
    schedule = run.schedule
    apart = np.array(
        [schedule.same_deals and schedule.is_self_play(each) for each in range(len(schedule.tables))]
    )
    for tables in (~apart, apart):
        if tables.any():
            yield _Reader(run, tables, on_damage)
            on_damage = ignore


class _Reader:
    """Hands out the games of some tables of a run, in the order of their deals."""

    def __init__(self, run: StoredGames, tables: Array, on_damage: OnDamage) -> None:
        self.run, self._tables, self._batches = run, tables, run.batches(on_damage)
        self.next_deal: float = 0  # No game that is still unread has a lower one.
        self._held = Batch(run.schedule.rows(range(0)))

    def read(self) -> None:
        if (batch := next(self._batches, None)) is None:
            self.next_deal = math.inf
            return
        schedule, end = self.run.schedule, batch.games.stop
        coming = schedule.rows(range(end, end + schedule.players * len(schedule.tables)))
        self.next_deal = int(coming["deal"][self._is_mine(coming)].min())
        self._held = Batch.join([self._held, _selected(batch, self._is_mine(batch.rows))])

    def take(self, horizon: float) -> Batch:
        """The games that have been read of the deals before this one."""
        held = self._held
        is_early = held.rows["deal"] < horizon
        self._held = _selected(Batch(held.rows, forfeits=held.forfeits, calls=held.calls), ~is_early)
        return _selected(held, is_early)

    def _is_mine(self, rows: Array) -> Array:
        return self._tables[self.run.schedule.table_of(rows["game"])]


def _unseen(run: StoredGames, batch: Batch, seen: dict[Table, list[Array]]) -> Batch:
    """Without the deals that the same agents have played already. Its own are added to those ``seen``."""
    deals, is_new = batch.rows["deal"], np.ones(len(batch.rows), bool)
    for table, places in places_by_table(batch.rows, run.schedule):
        earlier = seen.setdefault(tuple(sorted(run.schedule.tables[table])), [])
        if earlier:
            is_new[places] = ~np.isin(deals[places], np.concatenate(earlier))
        earlier.append(deals[places])
    return _selected(batch, is_new)


def _selected(batch: Batch, wanted: Array) -> Batch:
    """Without any moves, and with all the timings, which are only a sample anyway."""
    rows = batch.rows if wanted.all() else batch.rows.take(np.flatnonzero(wanted))
    games = set(rows["game"].tolist()) if batch.forfeits or batch.calls else ()
    forfeits = [each for each in batch.forfeits if each.game in games]
    calls = {game: each for game, each in batch.calls.items() if game in games}
    return Batch(rows, {}, forfeits, batch.timed_moves, batch.nanoseconds, calls)
