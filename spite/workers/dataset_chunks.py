"""Chunks whose games come back with a row for each of the teacher's moves."""

import time

import numpy as np

from spite.arena.arena import Arena
from spite.arena.batch import Batch, Columns
from spite.arena.dataset_loop import TEACHER, WRITER, write_games
from spite.engine.encoding import observation_size
from spite.engine.moves import MOVES
from spite.engine.state import NOBODY
from spite.jit.native import address_of, new_record
from spite.search.searcher import searcher_of
from spite.workers.chunks import Chunk

_CHUNK_ROWS = 2**16  # A chunk comes back in part at this size, so that memory stays flat with any teacher.


class DatasetChunk(Chunk):
    """Its setup must record every game."""

    def play(self, arena: Arena) -> Batch:
        began, setup = time.perf_counter(), arena.setup
        # Any agent that may fail plays under the arena's referee, and its games are then gone through again.
        replays = any(agent.in_python or agent.is_watched for agent in setup.agents)
        played = super().play(arena) if replays else Batch(setup.schedule.rows(self.games))
        room = int(played.rows["moves"].sum()) if replays else _CHUNK_ROWS
        while not len((batch := _with_columns(arena, played, room, replays=replays)).rows):
            room *= 2
        if played.seconds or not replays:
            batch.seconds, batch.policy_seconds = time.perf_counter() - began, played.policy_seconds
        return batch


def _with_columns(arena: Arena, played: Batch, room: int, *, replays: bool) -> Batch:
    """As many whole deals of ``played`` as fit in ``room`` rows."""
    setup, rows, writer = arena.setup, played.rows, new_record(WRITER)
    planner = arena.lineup.planners.get(TEACHER)
    searcher = planner and searcher_of(planner)
    writer["searcher"], writer["replays"] = address_of(searcher.record) if searcher else 0, replays
    known = np.frombuffer(b"".join(played.moves[game] for game in played.games if replays), np.uint8)
    columns: Columns = {
        "seat": np.empty(room, np.int8),
        "observation": np.empty((room, observation_size(setup.rules.players)), np.uint8),
        "mask": np.empty((room, MOVES), np.uint8),
        "action": np.empty(room, np.int16),
        "value": np.empty(room, np.float32),
    }
    ends = np.zeros(len(rows), np.int64)
    work = arena.lineup.addresses, rows, known, ends
    done = write_games(arena.record, arena.loop, writer, work, tuple(columns.values()))
    arena.supervisor.check_not_stopped()
    done -= done % setup.schedule.step if done < len(rows) else 0
    counts = np.diff(ends[:done], prepend=0)
    columns = {name: column[: counts.sum()] for name, column in columns.items()}
    games, winners = (rows[name][:done].repeat(counts) for name in ("game", "winner"))
    outcomes = np.where(winners == NOBODY, 0, np.where(winners == columns["seat"], 1, -1)).astype(np.int8)
    columns = {"game": games, **columns, "mask": columns["mask"].view(np.bool_), "outcome": outcomes}
    return Batch(rows[:done], forfeits=played.forfeits, calls=played.calls, columns=columns)
