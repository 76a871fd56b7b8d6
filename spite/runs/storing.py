"""Playing a run into its folder, so that whatever happens the same call can finish it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spite.arena.batch import Batch
from spite.arena.schedule import Schedule
from spite.arena.setup import Setup
from spite.runs.folder import remove_leftovers
from spite.runs.manifest import reading_fields
from spite.runs.parts import DETAILS, GAMES, MAX_GAMES, DamagedPart, Part, list_parts
from spite.runs.run import Fields, Run
from spite.runs.spot_check import spot_check
from spite.runs.stored import StoredGames, describe
from spite.support.errors import InputError
from spite.support.progress import notice
from spite.support.values import whole_number
from spite.workers.workers import Workers

# A part is written after a twentieth of the time played so far, within these bounds. A crash then loses
# little, and a long run does not make very many files.
_PART_SECONDS = (0.5, 30.0)
_SHARE_OF_TIME = 0.05
_MOST_PART_GAMES = 100_000
_MOST_PART_RECORDS = 2000


def games_per_table(games: object, schedule: Schedule, name: str = "games") -> int:
    """The games asked for, rounded up to whole rotations with a notice."""
    asked = whole_number(name, games, 1, MAX_GAMES // len(schedule.tables) - schedule.players)
    if (whole := schedule.whole(asked)) != asked:
        notice(
            f"Rounding {asked:,} games up to {whole:,}, so that every agent gets every seat equally often."
        )
    return whole


@contextmanager
def claimed_for_games(
    kind: type[Run], folder: Path, setup: Setup, games: int, workers: Workers, **settings: Any
) -> Iterator[StoredGames]:
    """Start or reopen a run of ``games`` a table. The ``settings`` are further fixed fields."""

    def resume() -> Fields:
        run = StoredGames.open(folder, kind._manifest_in(folder))
        kept = max(games, _games_begun(run))
        if sum(len(part.games) for part in list_parts(folder)) < kept * len(run.schedule.tables):
            spot_check(workers, setup, run)
        if kept > games:
            notice(f"{folder} already has more games than were asked for; keeping {kept:,} a table.")
        return {"games": kept, "record": _games_recorded(run, setup.record)}

    with kind._claimed(folder, settings | describe(setup), {"games": games, "record": setup.record}, resume):
        for name in (GAMES, DETAILS):
            (folder / name).mkdir(exist_ok=True)
            remove_leftovers(folder / name)
        yield StoredGames.open(folder)


def _games_begun(run: StoredGames) -> int:
    """The games a table that it takes to include all the stored ones."""
    ends = [part.games.stop for part in list_parts(run.folder) if part.games.stop <= run.planned]
    return run.schedule.whole(run.schedule.nth_at_table(max(ends) - 1) + 1) if ends else 0


def _games_recorded(run: StoredGames, asked: int) -> int:
    """How many of each table's first games will have their moves, if the run goes on with ``asked``."""
    with reading_fields(run.folder):
        recorded = whole_number("record", run.manifest["record"], 0)
    if recorded >= (begun := _games_begun(run)):
        return max(asked, begun)
    if asked > recorded:
        notice(f"{run.folder} has games that were not recorded. To record those too, choose another folder.")
    return recorded


def missing_games(run: StoredGames, on_batch: Callable[[Batch], None]) -> list[range]:
    """Read the stored games, delete any damaged part, and return the games that are still to be played."""
    missing, reached = [], 0
    for batch in run.batches(_discard):
        if batch.games.stop > run.planned:
            raise InputError(f"{run.folder}: holds more games than its manifest says")
        missing.append(range(reached, batch.games.start))
        reached = batch.games.stop
        on_batch(batch)
    return [games for games in (*missing, range(reached, run.planned)) if games]


def _discard(part: Part, damage: DamagedPart) -> None:
    notice(f"{damage}. Its games will be played again.")
    part.delete()


@contextmanager
def storing(run: StoredGames, on_part: Callable[[Batch], None]) -> Iterator[Callable[[Batch], None]]:
    """A function that stores batches. Those still in memory are written on the way out, also at Ctrl-C."""
    writer = _Writer(run, on_part)
    try:
        yield writer.add
    finally:
        writer.flush()


class _Writer:
    def __init__(self, run: StoredGames, on_part: Callable[[Batch], None]) -> None:
        self._run, self._on_part = run, on_part
        self._waiting: list[Batch] = []
        self._began = self._written = time.monotonic()

    def add(self, batch: Batch) -> None:
        if self._waiting and self._waiting[-1].games.stop != batch.games.start:
            self.flush()
        self._waiting.append(batch)
        if self._is_due():
            self.flush()

    def _is_due(self) -> bool:
        now, (shortest, longest) = time.monotonic(), _PART_SECONDS
        return (
            now - self._written >= min(max((now - self._began) * _SHARE_OF_TIME, shortest), longest)
            or sum(len(batch.rows) for batch in self._waiting) >= _MOST_PART_GAMES
            or sum(len(batch.moves) for batch in self._waiting) >= _MOST_PART_RECORDS
        )

    def flush(self) -> None:
        if self._waiting:
            run, batch = self._run, Batch.join(self._waiting)
            Part(run.folder, batch.games).write(batch, run.names, run.rules.players)
            self._waiting, self._written = [], time.monotonic()
            self._on_part(batch)
