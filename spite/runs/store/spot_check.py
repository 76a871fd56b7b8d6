"""Noticing a changed agent in a tournament that was stored without probes, by playing some games again."""

import time
from collections.abc import Iterable
from contextlib import suppress

from spite.arena.failures import TooManyForfeits
from spite.arena.setup import Setup
from spite.engine.state import BY_FORFEIT
from spite.jit.decorators import Array
from spite.runs.probes import PROBES
from spite.runs.store.stored import StoredGames
from spite.support.errors import InputError
from spite.workers.workers import Order, Workers

_MOST_GAMES = 120
_SECONDS = 3.0
_TELLING = 2  # One deal may go another way by chance, if an agent now and then looks at the clock.

Deals = dict[range, Array]  # The rows of each deal, by its games.


def spot_check(workers: Workers, setup: Setup, run: StoredGames) -> None:
    """Refuse to add to the run if its agents now repeat themselves, but not the stored games."""
    names = [agent.name for agent in setup.agents if agent.needs_probe]
    if not names or (run.folder / PROBES).exists() or not (batch := next(run.batches(), None)):
        return
    step = run.schedule.step
    stored = {batch.games[at : at + step]: batch.rows[at : at + step] for at in range(0, _MOST_GAMES, step)}
    with suppress(TooManyForfeits):
        first = _replayed(workers, setup, filter(None, stored))
        changed = _differing(first, stored)
        if len(changed) >= _TELLING and not _differing(_replayed(workers, setup, reversed(first)), first):
            raise InputError(
                f"{run.folder} holds a different run: play has changed since, for game {changed[0].start} "
                f"now goes another way. Has a file changed that {' or '.join(names)} reads? "
                "Choose another folder"
            )


def _replayed(workers: Workers, setup: Setup, deals: Iterable[range]) -> Deals:
    played: Deals = {}
    began = time.monotonic()
    for _, batch in workers.play([Order(setup, list(deals), afresh=True)]):
        played[batch.games] = batch.rows
        if len(played) > _TELLING and time.monotonic() - began > _SECONDS:
            break
    return played


def _differing(new: Deals, old: Deals) -> list[range]:
    """Without those that hold a forfeit, which a busy machine may have caused."""
    return [
        deal
        for deal, rows in new.items()
        if BY_FORFEIT not in (*rows["ending"], *old[deal]["ending"]) and (rows != old[deal]).any()
    ]
