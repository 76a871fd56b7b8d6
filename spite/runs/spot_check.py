"""Noticing that play has changed although no version or hash says so, as after an edit to the engine."""

import time
from contextlib import suppress

from spite.arena.batch import Batch
from spite.arena.setup import Setup
from spite.arena.streaks import TooManyForfeits
from spite.runs.parts import DamagedPart, list_parts
from spite.runs.stored import StoredGames
from spite.support.errors import InputError
from spite.workers.workers import Order, Workers

_MOST_GAMES = 120
_SECONDS = 1.0


def spot_check(workers: Workers, setup: Setup, run: StoredGames) -> None:
    """Play a few of the stored games again, and refuse to add to the run if they come out otherwise."""
    for part in list_parts(run.folder)[:1]:
        with suppress(DamagedPart, TooManyForfeits):
            _compare(workers, setup, run, part.read(run.schedule))


def _compare(workers: Workers, setup: Setup, run: StoredGames, stored: Batch) -> None:
    schedule, first = setup.schedule, stored.games.start
    # Only compiled agents are sure to repeat themselves.
    repeatable = [not any(setup.agents[agent]._in_python for agent in table) for table in schedule.tables]
    starts = stored.games[: _MOST_GAMES : schedule.step]
    deals = [range(game, game + schedule.step) for game in starts if repeatable[schedule.table_of(game)]]
    deadline = time.monotonic() + _SECONDS
    for _, batch in workers.play([Order(setup, deals)]):
        if (batch.rows != stored.rows[batch.games.start - first : batch.games.stop - first]).any():
            raise InputError(
                f"{run.folder} holds a different run: play has changed since, for deal "
                f"{batch.rows['deal'][0]} now goes another way. Choose another folder"
            )
        if time.monotonic() > deadline:
            return
