"""What a worker does: play a chunk of games, in an arena that it keeps warm for the next chunk."""

import pickle
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

import numpy as np

from spite.arena.arena import Arena, Played, Stopped
from spite.arena.batch import Batch
from spite.arena.schedule import Schedule
from spite.arena.setup import Setup
from spite.jit.decorators import Array
from spite.support.errors import InputError

_SPARE_ARENAS = 8
_NANOSECONDS = 1e9


@dataclass(frozen=True)
class Chunk:
    owner: str  # Names the Workers that sent it.
    key: str  # Names the setup.
    setup: Setup | bytes  # Pickled for another process, which unpacks it only once.
    games: range
    move_timeout: float


@dataclass(eq=False)
class _OpenArena:
    owner: str
    key: str
    setup: Setup
    arena: Arena
    busy: bool = True


_lock = threading.Lock()
_open_arenas: list[_OpenArena] = []  # The most recently used comes last.
_dismissed: set[str] = set()
# Python agents may share their process's globals, such as `random`, so threads take turns with them.
_python_turns: dict[str, threading.Lock] = {}


def play_chunk(chunk: Chunk) -> tuple[Batch | None, float]:
    """The chunk's games and the seconds that they took. An empty chunk only starts the agents.

    Fewer games come back if too many in a row were forfeited.
    """
    with _arena_for(chunk) as seated:
        turn = _python_turns.setdefault(chunk.owner, threading.Lock())
        with turn if seated.setup.in_python else nullcontext():
            started = time.perf_counter()
            batch = _play(seated.arena, seated.setup, chunk.games) if chunk.games else None
            return batch, time.perf_counter() - started


def dismiss(owner: str, patience: float = 0.7) -> None:
    """Stop and close the arenas that this process holds for an owner, and refuse its further chunks."""
    with _lock:
        _dismissed.add(owner)
        _python_turns.pop(owner, None)
        theirs = [seated for seated in _open_arenas if seated.owner == owner]
        _open_arenas[:] = [seated for seated in _open_arenas if seated.owner != owner]
    for seated in theirs:
        if seated.busy:
            seated.arena.stop()
    deadline = time.monotonic() + patience
    while any(seated.busy for seated in theirs) and time.monotonic() < deadline:
        time.sleep(0.005)
    # Side by side, since each may have to wait for a bot to exit.
    closers = [threading.Thread(target=seated.arena.close) for seated in theirs]
    for closer in closers:
        closer.start()
    for closer in closers:
        closer.join()


@contextmanager
def _arena_for(chunk: Chunk) -> Iterator[_OpenArena]:
    seated = _take_idle(chunk) or _seat(chunk)
    try:
        yield seated
    finally:
        with _lock:
            seated.busy = False
            surplus = [each for each in _open_arenas if not each.busy and each.key != chunk.key][
                :-_SPARE_ARENAS
            ]
            for each in surplus:
                _open_arenas.remove(each)
        for each in surplus:
            each.arena.close()


def _take_idle(chunk: Chunk) -> _OpenArena | None:
    with _lock:
        if chunk.owner in _dismissed:
            raise Stopped("the games were stopped")
        for seated in _open_arenas:
            if seated.key == chunk.key and not seated.busy:
                seated.busy = True
                _open_arenas.remove(seated)
                _open_arenas.append(seated)
                return seated
    return None


def _seat(chunk: Chunk) -> _OpenArena:
    setup = chunk.setup if isinstance(chunk.setup, Setup) else _unpack(chunk.setup)
    arena = Arena(
        setup.rules,
        setup.agents,
        move_timeout=chunk.move_timeout,
        schedule=setup.schedule,
        positions=setup.positions,
    )
    with _lock:
        if chunk.owner not in _dismissed:
            _open_arenas.append(_OpenArena(chunk.owner, chunk.key, setup, arena))
            return _open_arenas[-1]
    arena.close()
    raise Stopped("the games were stopped")


def _unpack(packed: bytes) -> Setup:
    try:
        return pickle.loads(packed)
    except Exception as error:  # Unpickling runs the agent's own imports.
        raise InputError(f"a worker cannot load the agents: {type(error).__name__}: {error}") from None


def _play(arena: Arena, setup: Setup, games: range) -> Batch:
    """Table by table, so that each has its own timings."""
    schedule = setup.schedule
    batch, end = Batch(schedule.rows(games)), len(games)
    if len(schedule.tables) == 1:
        end = _play_table(arena, setup, batch.rows, batch)
    else:
        tables = schedule.table_of(batch.rows["game"])
        for table in dict.fromkeys(tables[: schedule.players * len(schedule.tables)].tolist()):
            places = np.flatnonzero(tables[:end] == table)
            rows = batch.rows.take(places)
            done = _play_table(arena, setup, rows, batch) if len(rows) else 0
            batch.rows.put(places, rows)
            if done < len(rows):
                end = int(places[done - 1]) + 1
    batch.forfeits.sort(key=lambda forfeit: forfeit.game)
    return batch.before(games.start + end)


def _play_table(arena: Arena, setup: Setup, rows: Array, batch: Batch) -> int:
    """Play rows of one table, note all but their results in ``batch``, and return how many were played."""
    schedule, numbers = setup.schedule, rows["game"]
    table = int(schedule.table_of(numbers[0]))
    recorded = set(numbers[: max(setup.record - schedule.nth_at_table(int(numbers[0])), 0)].tolist())
    done = 0
    while done == 0 or done % schedule.step:  # An arena that gives up early still finishes its deal.
        played = arena.play(rows[done : schedule.whole(done) or None], setup.seed, recorded)
        _note(played, table, schedule, batch)
        done += played.done
    return done


def _note(played: Played, table: int, schedule: Schedule, batch: Batch) -> None:
    batch.moves |= played.moves
    batch.forfeits += played.forfeits
    for agent in set(schedule.tables[table]):
        batch.timed_moves[table, agent] += int(played.timed_moves[agent])
        batch.nanoseconds[table, agent] += round(played.seconds[agent] * _NANOSECONDS)
