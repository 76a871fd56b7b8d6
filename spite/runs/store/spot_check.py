"""Noticing that play has changed although no version or hash says so, as after a model was retrained."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from spite.arena.setup import Setup
from spite.arena.streaks import TooManyForfeits
from spite.engine.state import BY_FORFEIT
from spite.jit.decorators import Array
from spite.runs.store.parts import DamagedPart, list_parts
from spite.runs.store.stored import StoredGames
from spite.support.errors import InputError
from spite.workers.workers import Order, Workers

_MOST_GAMES = 120
_SECONDS = 1.0  # The check ends then, if every table has had its _TELLING deals.
_MOST_SECONDS = 10.0
_TELLING = 2  # One deal may go another way by chance, if an agent now and then looks at the clock.
_DEALS_REPEATED = 6
_REPEATS = 3

Deals = dict[range, Array]  # The rows of each deal, by its games.


def spot_check(workers: Workers, setup: Setup, run: StoredGames) -> None:
    """Play a few of the stored games again, and refuse to add to the run if they come out otherwise.

    An agent that does not even repeat itself, such as one with a generator of its own, is not refused.
    """
    stored, table_of = _first_deals(run), setup.schedule.table_of
    with suppress(TooManyForfeits):
        changed = _changed_deals(workers, setup, stored)
        for table in dict.fromkeys(table_of(deal.start) for deal in changed):
            deals = [deal for deal in changed | stored if table_of(deal.start) == table]
            agents = [setup.agents[agent] for agent in dict.fromkeys(setup.schedule.tables[table])]
            outside = [agent.name for agent in agents if agent.in_python]
            if not outside or _is_sure(
                workers, setup, {deal: stored[deal] for deal in deals[:_DEALS_REPEATED]}
            ):
                why = f" Has a file changed that {' or '.join(outside)} reads?" if outside else ""
                raise InputError(
                    f"{run.folder} holds a different run: play has changed since, for deal "
                    f"{stored[deals[0]]['deal'][0]} now goes another way.{why} Choose another folder"
                )


def _first_deals(run: StoredGames) -> Deals:
    """Without those that hold a forfeit, which a busy machine may have caused."""
    deals: Deals = {}
    step, left = run.schedule.step, _MOST_GAMES
    for part in list_parts(run.folder):
        with suppress(DamagedPart):
            rows = part.read(run.schedule).rows[: run.schedule.whole(left)]
            deals |= {part.games[at : at + step]: rows[at : at + step] for at in range(0, len(rows), step)}
        if (left := left - len(part.games)) <= 0:
            break
    return {deal: rows for deal, rows in deals.items() if BY_FORFEIT not in rows["ending"]}


def _replayed(workers: Workers, setup: Setup, deals: Sequence[range]) -> Iterator[tuple[range, Array]]:
    for _, batch in workers.play([Order(setup, deals)]):
        yield batch.games, batch.rows


def _differs(rows: Array, stored: Array) -> bool:
    return BY_FORFEIT not in rows["ending"] and bool((rows != stored).any())


def _changed_deals(workers: Workers, setup: Setup, stored: Deals) -> Deals:
    changed: Deals = {}
    due = Counter(dict.fromkeys((setup.schedule.table_of(deal.start) for deal in stored), _TELLING))
    began = None
    for deal, rows in _replayed(workers, setup, list(stored)):
        began = began or time.monotonic()  # Starting the workers does not count.
        if _differs(rows, stored[deal]):
            changed[deal] = rows
        due -= Counter([setup.schedule.table_of(deal.start)])
        if time.monotonic() - began > (_MOST_SECONDS if due else _SECONDS):
            break
    return changed


def _is_sure(workers: Workers, setup: Setup, stored: Deals) -> bool:
    """Whether the agents play these deals the same way again and again, in any order, and not as stored."""
    first: Deals = {}
    for repeat in range(_REPEATS):
        for deal, rows in _replayed(workers, setup, sorted(stored, key=min, reverse=repeat % 2 == 0)):
            if (first.setdefault(deal, rows) != rows).any():
                return False
    return sum(_differs(first[deal], stored[deal]) for deal in stored) >= min(_TELLING, len(stored))
