"""Calling users' Python code, which shares this process's streams and global random generators."""

import ctypes
import io
import random
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TextIO

import numpy as np

from spite.agents.base import OUTPUT_KEPT, Fault
from spite.agents.compiled import raised
from spite.agents.user.exits import exits_raised
from spite.agents.user.opened import OpenedFiles, noting, start_noting

WORD = 2**32
_SEED_ADVICE = "; take the argument seed32, which is the seed cut to 32 bits"

# The global random generators and the standard streams belong to one game at a time.
_one_game_at_a_time = threading.RLock()
_outer_streams: dict[int | None, tuple[TextIO, TextIO]] = {}  # By thread, while an agent runs in it.


@contextmanager
def holding_globals() -> Iterator[None]:
    """Keep other threads' agents out, and leave the global random generators as they were found."""
    with (lock := _one_game_at_a_time), exits_raised():
        states = random.getstate(), np.random.get_state()
        try:
            yield
        finally:
            if lock is _one_game_at_a_time:
                random.setstate(states[0])
                np.random.set_state(states[1])


def take_back_globals(thread: threading.Thread) -> None:
    """Let other games go on, although this thread may never come back from its agent."""
    global _one_game_at_a_time
    if streams := _outer_streams.pop(thread.ident, None):
        sys.stdout, sys.stderr = streams
        _one_game_at_a_time = threading.RLock()


def seed_global_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(divmod(seed, WORD))


class _Output(io.TextIOBase):
    """Passes what an agent prints on to standard error, so that JSON stays clean, and keeps the end of it."""

    def __init__(self) -> None:
        self.stream, self.kept = sys.stderr, ""

    def write(self, text: str) -> int:
        self.kept = (self.kept + text)[-OUTPUT_KEPT:]
        return self.stream.write(text)

    def flush(self) -> None:
        self.stream.flush()

    def fileno(self) -> int:
        return self.stream.fileno()


class _Interrupted(BaseException):
    """Raised inside an agent that is still thinking when its run is stopped."""


class Caller:
    """Calls one agent's code among its own ``modules``, and turns what it raises into a Fault."""

    def __init__(self, modules: AbstractContextManager[object], opened: OpenedFiles) -> None:
        start_noting()
        self.output, self._modules, self._opened = _Output(), modules, opened
        self._busy_thread: int | None = None

    def __call__(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        thread, streams = threading.get_ident(), (sys.stdout, sys.stderr)
        outermost = _outer_streams.setdefault(thread, streams) is streams
        self.output.stream = sys.stderr
        sys.stdout = sys.stderr = self.output
        outer = noting.set(self._opened)
        try:
            with self._modules:
                try:
                    self._busy_thread = thread
                    return function(*args, **kwargs)
                finally:
                    self._busy_thread = None
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise self._fault(error) from error
        finally:
            noting.reset(outer)
            if thread in _outer_streams:
                sys.stdout, sys.stderr = _outer_streams.pop(thread) if outermost else streams

    def interrupt(self) -> None:
        # An agent in an endless loop would otherwise keep its core, in a notebook for good.
        if thread := self._busy_thread:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Interrupted))

    def _fault(self, error: BaseException) -> Fault:
        users_frames = error.__traceback__ and error.__traceback__.tb_next
        report = "".join(traceback.format_exception(type(error), error, users_frames))
        cause = raised(error)
        # The words of numpy's RandomState, and of scikit-learn.
        if any(limit in str(error) for limit in ("2**32", str(WORD - 1))):
            cause += _SEED_ADVICE
        return Fault(cause, (self.output.kept + report)[-OUTPUT_KEPT:].strip())
