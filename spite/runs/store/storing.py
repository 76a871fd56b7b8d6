"""Playing a run into its folder, so that whatever happens the same call can finish it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from spite.arena.batch import Batch
from spite.arena.schedule import Schedule
from spite.arena.setup import Setup
from spite.runs.folder import remove_leftovers
from spite.runs.manifest import reading_fields
from spite.runs.run import Claim, Fields
from spite.runs.store.parts import DETAILS, GAMES, MAX_GAMES, DamagedPart, Part, list_parts, remove_outgrown
from spite.runs.store.positions import store_positions
from spite.runs.store.replay import can_play_again
from spite.runs.store.spot_check import spot_check
from spite.runs.store.stored import StoredGames, describe
from spite.support.errors import InputError
from spite.support.progress import notice
from spite.support.values import whole_number
from spite.workers.workers import Workers

# Games are written after a twentieth of the time played so far, within these bounds, so a crash loses little.
_SECONDS_BETWEEN_WRITES = (0.5, 4.0)
_SHARE_OF_TIME = 0.05
# They go into the last part until it reaches one of these limits, so a long run makes few files.
_MOST_PART_SECONDS = 1800
_MOST_PART_GAMES = 100_000
_MOST_PART_RECORDS = 1000

# Only built-in agents' games can be played again from the manifest, so some of any other's are recorded.
_RECORDS_A_TABLE, _RECORDS_A_RUN = 200, 10_000


def games_per_table(games: object, schedule: Schedule) -> int:
    """The games asked for, rounded up to whole rotations with a notice."""
    asked = whole_number("games", games, 1, MAX_GAMES // len(schedule.tables) - schedule.players)
    if (whole := schedule.whole(asked)) != asked:
        notice(
            f"Rounding {asked:,} games up to {whole:,}, so that every agent gets every seat equally often."
        )
    return whole


def game_limit(games: object, schedule: Schedule) -> int:
    """A limit on the games of a table, rounded down to whole rotations."""
    asked = whole_number("games", games, schedule.step, MAX_GAMES // len(schedule.tables))
    return asked - asked % schedule.step


def games_claim(setup: Setup, games: int, workers: Workers | None, **settings: Any) -> Claim:
    """For a run of ``games`` a table. The ``settings`` are further fixed fields.

    ``workers`` is None if ``check_resumable`` has been called already.
    """

    def resume(folder: Path) -> Fields:
        run = StoredGames.open(folder)
        if workers is not None:
            check_resumable(run, setup, games, workers)
        if (kept := max(games, _games_begun(run))) > games:
            notice(f"{folder} already has more games than were asked for; keeping {kept:,} a table.")
        return {"games": kept, "record": _games_recorded(run, setup)}

    return Claim(settings | describe(setup), {"games": games, "record": recording(setup).record}, resume)


def ready_for_games(folder: Path, setup: Setup) -> StoredGames:
    """Of a folder that has been claimed."""
    store_positions(folder, setup.positions)
    for name in (GAMES, DETAILS):
        (folder / name).mkdir(exist_ok=True)
        remove_leftovers(folder / name)
    return StoredGames.open(folder)


def check_resumable(run: StoredGames, setup: Setup, games: int, workers: Workers) -> None:
    """Refuse to go on with a run whose games do not fit its manifest, or would now go another way."""
    parts, tables = list_parts(run.folder), len(run.schedule.tables)
    with reading_fields(run.folder):
        whole_number("record", run.manifest["record"], 0)
        if parts and parts[-1].games.stop > max(run.planned, games * tables):
            raise InputError(f"the folder holds more games than it says, in {parts[-1].path.name}")
    if sum(len(part.games) for part in parts) < max(games, _games_begun(run)) * tables:
        spot_check(workers, setup, run)


def recording(setup: Setup) -> Setup:
    """With some games recorded, if the user asked for none and they could not be replayed otherwise."""
    if setup.record or all(map(can_play_again, setup.agents)):
        return setup
    share = max(_RECORDS_A_RUN // len(setup.schedule.tables), 1)
    return replace(setup, record=setup.schedule.whole(min(_RECORDS_A_TABLE, share)))


def _games_begun(run: StoredGames) -> int:
    """The games a table that it takes to include all the stored ones."""
    ends = [part.games.stop for part in list_parts(run.folder) if part.games.stop <= run.planned]
    return run.schedule.whole(run.schedule.nth_at_table(max(ends) - 1) + 1) if ends else 0


def _games_recorded(run: StoredGames, setup: Setup) -> int:
    """How many of each table's first games will have their moves, if the run goes on with this setup."""
    recorded = whole_number("record", run.manifest["record"], 0)
    if recorded >= (begun := _games_begun(run)):
        return max(recording(setup).record, begun)
    if setup.record > recorded:
        notice(f"{run.folder} has games that were not recorded. To record those too, choose another folder.")
    return recorded


def missing_games(run: StoredGames, on_batch: Callable[[Batch], None]) -> list[range]:
    """Read the stored games, delete any damaged part, and return the games that are still to be played."""
    missing, reached = [], 0
    for batch in run.batches(_discard):
        missing.append(range(reached, batch.games.start))
        reached = batch.games.stop
        on_batch(batch)
    remove_outgrown(run.folder)
    return [games for games in (*missing, range(reached, run.planned)) if games]


def _discard(part: Part, damage: DamagedPart) -> None:
    notice(f"{damage}. Its games will be played again.")
    remove_outgrown(part.folder)  # Or a shorter part would take its place, unread.
    part.delete()


@contextmanager
def storing(run: StoredGames, on_part: Callable[[Batch], None]) -> Iterator[Callable[[Batch], None]]:
    """A function that stores batches. Those still in memory are written on the way out, also at Ctrl-C."""
    writer = _Writer(run, on_part)
    try:
        yield writer.add
    finally:
        writer.flush()
        remove_outgrown(run.folder)


class _Writer:
    def __init__(self, run: StoredGames, on_part: Callable[[Batch], None]) -> None:
        self._run, self._on_part = run, on_part
        self._last: list[Batch] = []  # The last part, while it may still grow.
        self._waiting: list[Batch] = []
        self._began = self._part_began = self._written = self._added = time.monotonic()
        self._longest_pause = 0.0  # Between two batches.

    def add(self, batch: Batch) -> None:
        if not len(batch.rows):
            return
        now = time.monotonic()
        self._longest_pause, self._added = max(self._longest_pause, now - self._added), now
        if (held := self._last + self._waiting) and held[-1].games.stop != batch.games.start:
            self._end_part()
        self._waiting.append(batch)
        if self._is_full(now):
            self._end_part()
        elif self._is_due(now):
            self.flush()

    def _is_full(self, now: float) -> bool:
        held = self._last + self._waiting
        return (
            now - self._part_began >= _MOST_PART_SECONDS
            or held[-1].games.stop - held[0].games.start >= _MOST_PART_GAMES
            or sum(len(batch.moves) for batch in held) >= _MOST_PART_RECORDS
        )

    def _is_due(self, now: float) -> bool:
        """Whether the next batch may come too late. Nothing is written between two batches."""
        shortest, longest = _SECONDS_BETWEEN_WRITES
        unwritten = now - self._written
        early = max((now - self._began) * _SHARE_OF_TIME, shortest)
        return unwritten >= early or unwritten + self._longest_pause >= longest

    def _end_part(self) -> None:
        self.flush()
        self._last, self._part_began = [], time.monotonic()

    def flush(self) -> None:
        if not self._waiting:
            return
        run, new, outgrown = self._run, Batch.join(self._waiting), self._last
        whole = Batch.join([*outgrown, new]) if outgrown else new
        Part(run.folder, whole.games).write(whole, run.names, run.rules.players)
        for batch in outgrown:
            with suppress(
                PermissionError
            ):  # Windows keeps a file that is being read, until `remove_outgrown`.
                Part(run.folder, batch.games).delete()
        self._last, self._waiting, self._written = [whole], [], time.monotonic()
        self._on_part(new)
