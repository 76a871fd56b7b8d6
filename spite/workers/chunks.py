"""A chunk of a run's games, and how a worker plays it."""

import json
import math
import pickle
import time
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from spite.arena.arena import Arena, Played
from spite.arena.batch import Batch
from spite.arena.loop import ROW
from spite.arena.probe import Probe, probe_files, probe_turns
from spite.arena.schedule import Schedule
from spite.arena.setup import Setup
from spite.arena.watch import Breakdowns
from spite.jit.decorators import Array
from spite.support.errors import InputError
from spite.workers.limits import Limits
from spite.workers.worker import OpenArena

# A chunk that is slower than expected comes back in part after this long, so that a crash loses little.
_MOST_SECONDS = 1.5
_NANOSECONDS = 1e9
SLOW_GAME = 0.05  # Seconds. Such games of users' agents are played one to a chunk, and go into the ledger.


class Outcome(NamedTuple):
    batch: Batch | None  # The first games of the chunk, in whole deals. None for a chunk of no games.
    seconds: float = 0.0  # 0 if nothing had to be played.
    batch_seconds: float = 0.0  # The part that policies took, which hardly depends on the number of games.


@dataclass(frozen=True)
class Chunk:
    owner: str  # Names the Workers that sent it.
    key: str  # Names the setup.
    setup: Setup | bytes  # Pickled for another process, which unpacks it only once.
    games: range  # Whole deals, or one game. With none, the agents are only started.
    limits: Limits
    seconds: float = math.inf  # How long it is expected to take.
    in_ledger: str = ""  # Names the setup there, if this is one game that the ledger is to be used for.

    def play(self, open_arena: OpenArena, breakdowns: Breakdowns) -> Outcome:
        setup, arena = open_arena.get(self.key, self.unpacked, self.limits, lazily=bool(self.games))
        if not self.games:
            return Outcome(None)
        if not (self.in_ledger and (ledger := self.limits.ledger)):
            return self._played(setup, arena, breakdowns)
        if kept := ledger.game(self.in_ledger, self.games.start):
            return Outcome(_from_json(kept, setup.schedule.rows(self.games)))
        outcome = self._played(setup, arena, breakdowns)
        if (batch := outcome.batch) and (outcome.seconds > SLOW_GAME or ledger.max_calls is not None):
            ledger.keep(self.in_ledger, self.games.start, _as_json(batch), forfeited=bool(batch.forfeits))
        return outcome

    def _played(self, setup: Setup, arena: Arena, breakdowns: Breakdowns) -> Outcome:
        # Stopping at a breakdown hands its game over at once, and not after all the others that may hang.
        ends = [setup.schedule.whole(game + 1) for game, breakdown in breakdowns.items() if breakdown]
        began = time.perf_counter()
        arena.breakdowns, arena.batch_seconds = breakdowns, 0.0
        arena.deadline = time.monotonic() + _MOST_SECONDS
        batch = _play(arena, setup, range(self.games.start, min([self.games.stop, *ends])))
        return Outcome(batch, time.perf_counter() - began, arena.batch_seconds)

    def unpacked(self) -> Setup:
        try:
            if isinstance(self.setup, Setup):
                return self.setup
            return (_shared_setup if self.limits.lanes > 1 else pickle.loads)(self.setup)
        except Exception as error:  # Unpickling runs the agent's own imports.
            raise InputError(f"a worker cannot load the agents: {type(error).__name__}: {error}") from None


_shared_setup = lru_cache(maxsize=2)(pickle.loads)  # One copy of a model serves all the lanes of a process.


def _as_json(batch: Batch) -> str:
    return json.dumps(
        {"row": {name: batch.rows[name].tolist() for name in ROW.names or ()}, **batch.details()}
    )


def _from_json(text: str, rows: Array) -> Batch:
    details = json.loads(text)
    for name, values in details["row"].items():
        rows[name] = values
    return Batch.from_details(rows, details)


@dataclass(frozen=True)
class ProbeChunk(Chunk):
    """Asks for the probe of one agent, in place of games."""

    agent: int = 0

    def play(self, open_arena: OpenArena, breakdowns: Breakdowns) -> Any:
        setup, arena = open_arena.get(self.key, self.unpacked, self.limits, lazily=True)
        # One that has hung or crashed its process is not asked again.
        probe = Probe() if breakdowns else probe_turns(arena, self.agent)
        files = probe_files(setup.agents[self.agent])
        return replace(probe, files=files.files, paths=files.paths)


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
            if len(places) and places[0] and time.monotonic() > arena.deadline:
                end = int(places[0])
                break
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
    # An arena that gives up early still finishes its deal.
    while done == 0 or (done % schedule.step and done < len(rows)):
        played = arena.play(rows[done : schedule.whole(done) or None], setup.seed, recorded)
        _note(played, table, schedule, batch)
        done += played.done
    return done


def _note(played: Played, table: int, schedule: Schedule, batch: Batch) -> None:
    batch.moves |= played.moves
    batch.calls |= played.calls
    batch.forfeits += played.forfeits
    for agent in set(schedule.tables[table]):
        batch.timed_moves[table, agent] += int(played.timed_moves[agent])
        batch.nanoseconds[table, agent] += round(played.seconds[agent] * _NANOSECONDS)
