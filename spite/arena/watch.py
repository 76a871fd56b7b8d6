"""A record of what an arena is waiting for, which another thread or process can read while it is stuck."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from mmap import mmap

import numpy as np
from numba.core import event

from spite.agents.observer import BATCH_GAMES
from spite.jit.decorators import Record, helper

# What an agent is being asked to do. STARTING covers its `start` and the first move after it was made.
IDLE, MAKING, STARTING, MOVING, ENDING = range(5)

_MOST_MOVES = 2**16
_TRACEBACK_BYTES = 2**14

WATCH = np.dtype(
    [
        ("calls", "i8"),  # Goes up with every call of an agent.
        ("task", "i8"),
        ("agent", "i8"),
        ("game", "i8"),
        ("seat", "i8"),
        ("moves", "i8"),  # Made so far in that game.
        ("logged", "i8"),  # How many of them are in the log.
        ("batch_size", "i8"),  # The games that the call is for, if it is for many.
        ("compiling", "i8"),
        ("batch", "i8", (BATCH_GAMES,)),
        ("log", "u1", (_MOST_MOVES,)),
        ("traceback", f"S{_TRACEBACK_BYTES}"),  # Where a process was when it crashed or was killed.
    ],
    align=True,
)
_CALLS, _TASK, _AGENT, _GAME, _SEAT, _MOVES, _LOGGED, _BATCH_SIZE = range(8)


@dataclass(frozen=True)
class Breakdown:
    """An agent hung or crashed its process. Its game is played again, as far as the move that never came."""

    seat: int
    moves: int
    logged: bytes  # Its first moves. Any others were made by agents that repeat themselves.
    cause: str
    output: str


# By game. None says that the game was in a batch that failed, and is to be played alone.
Breakdowns = dict[int, Breakdown | None]


@helper
def note_plan(watch: Record, loop: Record, seat: int) -> None:
    """``Watch.call`` for the fast loop, which is about to ask this seat for a plan."""
    watch["calls"] += 1
    watch["task"], watch["agent"], watch["seat"] = MOVING, loop["agents"][seat], seat
    watch["game"], watch["moves"], watch["batch_size"] = loop["game"], loop["moves"], 0


class Watch(event.Listener):
    def __init__(self, memory: mmap | None = None, number: int = 0) -> None:
        """The one of that ``number`` among those in the ``memory``."""
        own = memoryview(bytearray(WATCH.itemsize) if memory is None else memory)[number * WATCH.itemsize :]
        self.is_shared = memory is not None  # Or else nobody reads it.
        self.record: Record = np.frombuffer(own, WATCH, 1)[0]
        # Several times quicker to write to than the record's fields.
        self._words = own.cast("q")
        self._log = self.record["log"].data

    def begin(self, game: int) -> None:
        words = self._words
        words[_GAME], words[_MOVES], words[_LOGGED] = game, 0, 0

    def call(self, task: int, agent: int = 0, seat: int = 0) -> None:
        words = self._words
        words[_CALLS] += 1
        words[_TASK], words[_AGENT], words[_SEAT], words[_BATCH_SIZE] = task, agent, seat, 0

    def call_again(self) -> None:
        self._words[_CALLS] += 1

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For a wait that is not the agent's doing."""
        task, self._words[_TASK] = self._words[_TASK], IDLE
        try:
            yield
        finally:
            self._words[_TASK] = task

    def call_for(self, task: int, agent: int, games: Sequence[int]) -> None:
        self.call(task, agent)
        self.record["batch"][: len(games)] = games
        self._words[_BATCH_SIZE] = len(games)

    def note(self, moves: bytearray) -> None:
        """Bring the log up to date with all the moves of the game."""
        words, logged = self._words, min(len(moves), _MOST_MOVES)
        self._log[words[_LOGGED] : logged] = moves[words[_LOGGED] : logged]
        words[_MOVES], words[_LOGGED] = len(moves), logged

    @contextmanager
    def noting_compiles(self) -> Iterator[None]:
        """The time that numba takes to compile is not held against an agent."""
        with event.install_listener("numba:compiler_lock", self):
            yield

    def on_start(self, _: object) -> None:
        self.record["compiling"] += 1

    def on_end(self, _: object) -> None:
        self.record["compiling"] = max(self.record["compiling"] - 1, 0)
