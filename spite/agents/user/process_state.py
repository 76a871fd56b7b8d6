"""What users' Python code shares with the rest of its process, and must give back as it found it.

That is the global random generators, the standard streams, and the means to end the process.
"""

import io
import os
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn, TextIO

import numpy as np

from spite.agents.base import OUTPUT_KEPT

WORD = 2**32

# The generators and the streams belong to one game at a time. A game that is given up keeps its lock for
# ever, so `take_back_globals` then puts a new one here.
_game_lock = threading.RLock()
_outer_streams: dict[int | None, tuple[TextIO, TextIO]] = {}  # By thread, while an agent runs in it.

_real_exit = os._exit
_cannot_exit: list[tuple[int, int]] = []  # Processes and threads.
_exit_lock = threading.Lock()


@contextmanager
def holding_globals() -> Iterator[None]:
    """Keep other threads' agents out, and leave the global random generators as they were found."""
    with (lock := _game_lock), exits_raised():
        states = random.getstate(), np.random.get_state()
        try:
            yield
        finally:
            if lock is _game_lock:
                random.setstate(states[0])
                np.random.set_state(states[1])


def take_back_globals(thread: threading.Thread) -> None:
    """Let other games go on after Ctrl-C, although this thread may never come back from its agent."""
    global _game_lock
    if streams := _outer_streams.pop(thread.ident, None):
        sys.stdout, sys.stderr = streams
        _game_lock = threading.RLock()


def seed_global_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(divmod(seed, WORD))


class Output(io.TextIOBase):
    """Passes what an agent prints on to standard error, so that JSON stays clean, and keeps the end of it."""

    def __init__(self) -> None:
        self._stream, self.kept = sys.stderr, ""

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Stand in for both standard streams."""
        thread, streams = threading.get_ident(), (sys.stdout, sys.stderr)
        is_outermost = _outer_streams.setdefault(thread, streams) is streams  # One agent may ask another.
        self._stream, sys.stdout, sys.stderr = sys.stderr, self, self
        try:
            yield
        finally:
            if thread in _outer_streams:  # Or else they have been taken back.
                sys.stdout, sys.stderr = _outer_streams.pop(thread) if is_outermost else streams

    def write(self, text: str) -> int:
        self.kept = (self.kept + text)[-OUTPUT_KEPT:]
        return self._stream.write(text)

    def flush(self) -> None:
        self._stream.flush()

    def fileno(self) -> int:
        return self._stream.fileno()


@contextmanager
def exits_raised() -> Iterator[None]:
    """In this thread, ``os._exit`` raises SystemExit. Other threads and forked processes exit as ever."""
    with _exit_lock:
        _cannot_exit.append(here := (os.getpid(), threading.get_ident()))
        os._exit = _exit
    try:
        yield
    finally:
        with _exit_lock:
            _cannot_exit.remove(here)
            if not _cannot_exit:
                os._exit = _real_exit


def _exit(status: int) -> NoReturn:
    if (os.getpid(), threading.get_ident()) in _cannot_exit:
        raise SystemExit(f"os._exit({status})")
    _real_exit(status)
