"""A worker process, from the inside."""

import ctypes
import faulthandler
import gc
import mmap
import os
import signal
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

_PR_SET_PDEATHSIG = 1
_MOST_FILES = 10_000  # macOS allows no more.
_OBJECTS_PER_COLLECTION = 100_000


def main(settings: dict[str, Any]) -> None:
    """Reply to jobs until the parent closes its pipe or is killed."""
    requests, replies = _take_pipes(settings["keyboard"])
    _follow_parent()
    sys.argv = settings["argv"]
    watch_file = os.open(settings["watch"], os.O_RDWR | getattr(os, "O_TEMPORARY", 0))
    if sys.platform != "win32":
        Path(settings["watch"]).unlink()
    _serve(requests, replies, watch_file, settings)
    gc.freeze()  # Collecting numba's objects would be most of the time that it takes to exit.


def _take_pipes(keyboard: list[int]) -> tuple[IO[bytes], IO[bytes]]:
    """Move the parent's pipes out of the reach of agents. What they print, also from C, goes to stderr."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(typed := keyboard[0] if keyboard else os.open(os.devnull, os.O_RDONLY), 0)
    os.close(typed)
    os.dup2(2, 1)
    return requests, replies


def _follow_parent() -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # Not SIG_IGN, which agents' programs would inherit.
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    if sys.platform == "linux":  # This works even if an agent is stuck with the interpreter's lock.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _serve(requests: IO[bytes], replies: IO[bytes], watch_file: int, settings: dict[str, Any]) -> None:
    # These imports take a second, so they come after all that has to hold from the start.
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    from spite.agents.user.process_state import play_side_by_side
    from spite.arena.watch import WATCH
    from spite.jit.decorators import announcing_compiles
    from spite.workers.lanes import serve

    gc.freeze()
    gc.set_threshold(*thresholds)
    if settings["lanes"] > 1:
        play_side_by_side()
        _allow_more_files()
    _write_tracebacks_to(watch_file, WATCH.fields["traceback"][1])  # type: ignore[index]
    with announcing_compiles() if settings["first"] else nullcontext():
        serve(mmap.mmap(watch_file, 0), requests, replies)


def _allow_more_files() -> None:
    """Each game may have a bot or a connection."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < (wanted := _MOST_FILES if hard < 0 else min(hard, _MOST_FILES)):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _write_tracebacks_to(file: int, offset: int) -> None:
    os.lseek(file, offset, os.SEEK_SET)
    faulthandler.enable(file, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR2, file, all_threads=False)
