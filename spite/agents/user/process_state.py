"""What users' Python code shares with the rest of its process, and must give back as it found it.

That is the global random generators, the standard streams, and the means to end the process. In a process
that plays several games side by side, each game has generators and streams of its own instead.
"""

import os
import random
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NoReturn, TextIO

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

_side_by_side = False
# What stands in for each shared thing in one game. An async agent's task inherits it from the game's thread.
_stand_ins: ContextVar[dict[Any, Any]] = ContextVar("stand_ins")


def play_side_by_side() -> None:
    """Prepare a worker process for good, before it loads any agent that could import these functions."""
    global _side_by_side
    _side_by_side = True
    for module, kind in ((random, random.Random), (np.random, np.random.RandomState)):
        for name, function in list(vars(module).items()):
            if isinstance(getattr(function, "__self__", None), kind):
                setattr(module, name, _redirected(kind, name, function))
    # These three are plain functions, which reach numpy's generator by themselves.
    for name in ("seed", "sample", "ranf"):
        method = name if name == "seed" else "random_sample"
        setattr(np.random, name, _redirected(np.random.RandomState, method, getattr(np.random, name)))
    sys.stdout = sys.stderr = Output()


def is_side_by_side() -> bool:
    return _side_by_side


def _redirected(kind: type, name: str, shared: Callable[..., Any]) -> Callable[..., Any]:
    def function(*args: Any, **kwargs: Any) -> Any:
        own = _stand_ins.get({}).get(kind)
        return (getattr(own, name) if own else shared)(*args, **kwargs)

    return function


@contextmanager
def _standing_in(*things: object) -> Iterator[None]:
    outer = _stand_ins.set(_stand_ins.get({}) | {type(thing): thing for thing in things})
    try:
        yield
    finally:
        _stand_ins.reset(outer)


def cpu_time() -> float:
    """A clock for an agent's CPU time, with that of its own threads unless those of other games run too."""
    return time.thread_time() if _side_by_side else time.process_time()


@contextmanager
def holding_globals() -> Iterator[None]:
    """Keep other threads' agents out, and leave the global random generators as they were found."""
    if _side_by_side:
        with _standing_in(random.Random(), np.random.RandomState()), exits_raised():
            yield
        return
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


class Output:
    """Passes what an agent prints on to standard error, so that JSON stays clean, and keeps the end of it."""

    def __init__(self) -> None:
        self._stream, self.kept = sys.stderr, ""

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Stand in for both standard streams."""
        if _side_by_side:
            with _standing_in(self):
                yield
            return
        thread, streams = threading.get_ident(), (sys.stdout, sys.stderr)
        is_outermost = _outer_streams.setdefault(thread, streams) is streams  # One agent may ask another.
        self._stream, sys.stdout, sys.stderr = sys.stderr, self, self
        try:
            yield
        finally:
            if thread in _outer_streams:  # Or else they have been taken back.
                sys.stdout, sys.stderr = _outer_streams.pop(thread) if is_outermost else streams

    def write(self, text: str) -> int:
        keeper = _stand_ins.get({}).get(Output, self)
        keeper.kept = (keeper.kept + text)[-OUTPUT_KEPT:]
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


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
