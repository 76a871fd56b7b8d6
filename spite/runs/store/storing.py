"""Playing a run into its folder, so that whatever happens the same call can finish it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from spite.arena.batch import Batch
from spite.arena.schedule import Schedule
from spite.arena.setup import Setup
from spite.runs.manifest import reading_fields
from spite.runs.run import Claim, Fields
from spite.runs.store import game_rows
from spite.runs.store.notes import NOTES, write_notes
from spite.runs.store.parts import GAMES, MAX_GAMES, ignore, list_parts, missing_games
from spite.runs.store.replay import can_play_again
from spite.runs.store.spot_check import spot_check
from spite.runs.store.stored import StoredGames, describe
from spite.runs.store.writer import OnStored, PartWriter
from spite.support.errors import InputError
from spite.support.progress import Bar, notice
from spite.support.values import whole_number
from spite.workers.workers import Workers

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


def check_resumable(run: StoredGames, setup: Setup, games: int, workers: Workers) -> None:
    """Refuse to go on with a run whose games do not fit its manifest, or would now go another way."""
    parts, tables = list_parts(run.folder), len(run.schedule.tables)
    with reading_fields(run.folder):
        whole_number("record", run.manifest["record"], 0)
        if parts and parts[-1].games.stop > max(run.planned, games * tables):
            raise InputError(f"the folder holds more games than it says, in {parts[-1].path.name}")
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


def games_to_play(run: StoredGames, on_stored: OnStored = ignore) -> list[range]:
    return missing_games(run.folder / GAMES, run.planned, run.decode, on_stored)


def store_games(run: StoredGames, batches: Iterable[Batch], bar: Bar, on_stored: OnStored = ignore) -> None:
    def stored(batch: Batch) -> None:
        if batch.calls:  # This also tells a later command that the table is due, should this one be killed.
            (run.folder / NOTES).mkdir(exist_ok=True)
        on_stored(batch)

    encode = partial(game_rows.encode, run.names, run.rules.players)
    try:
        PartWriter(run.folder / GAMES, encode, game_rows.share_of_part, stored).store(batches, bar)
    finally:
        if (run.folder / NOTES).is_dir():
            write_notes(run)
