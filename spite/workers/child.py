"""A worker process, from the inside."""

import ctypes
import faulthandler
import gc
import mmap
import os
import pickle
import signal
import sys
import threading
import traceback
from contextlib import nullcontext, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

_PR_SET_PDEATHSIG = 1
_SECONDS_TO_EXIT = 0.5
_OBJECTS_PER_COLLECTION = 100_000


def main(settings: dict[str, Any]) -> None:
    """Reply to jobs until the parent closes its pipe or is killed."""
    requests, replies = _take_pipes(settings["keyboard"])
    _follow_parent()
    sys.argv = settings["argv"]
    watch_file = os.open(settings["watch"], os.O_RDWR | getattr(os, "O_TEMPORARY", 0))
    if sys.platform != "win32":
        Path(settings["watch"]).unlink()
    _serve(requests, replies, watch_file, announce=settings["first"])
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


def _serve(requests: IO[bytes], replies: IO[bytes], watch_file: int, *, announce: bool) -> None:
    # These imports take a second, so they come after all that has to hold from the start.
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    from spite.arena.watch import IDLE, WATCH, Watch
    from spite.jit.decorators import announcing_compiles
    from spite.workers.worker import OpenArena, Reply

    gc.freeze()
    gc.set_threshold(*thresholds)
    arena = OpenArena(watch := Watch(mmap.mmap(watch_file, WATCH.itemsize)))
    _write_tracebacks_to(watch_file, WATCH.fields["traceback"][1])  # type: ignore[index]
    jobs: SimpleQueue[bytes | None] = SimpleQueue()
    idle = threading.Event()
    threading.Thread(target=_listen, args=(requests, jobs, arena, idle), daemon=True).start()
    with (
        announcing_compiles() if announce else nullcontext(),
        watch.noting_compiles(),
        suppress(BrokenPipeError),
    ):
        for request in iter(jobs.get, None):
            idle.clear()
            try:
                job, breakdowns = pickle.loads(request)
                reply = Reply(job(arena, breakdowns))
            except BaseException as error:
                error.add_note("In a worker:\n" + "".join(traceback.format_tb(error.__traceback__)))
                reply = Reply(error=error)
            watch.call(IDLE)
            idle.set()
            pickle.dump(pickle.dumps(reply), replies)
            replies.flush()
    arena.close()


def _write_tracebacks_to(file: int, offset: int) -> None:
    os.lseek(file, offset, os.SEEK_SET)
    faulthandler.enable(file, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR2, file, all_threads=False)


def _listen(requests: IO[bytes], jobs: SimpleQueue[bytes | None], arena: Any, idle: threading.Event) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            jobs.put(pickle.load(requests))
    jobs.put(None)
    if not idle.is_set():
        arena.stop()
    if not idle.wait(_SECONDS_TO_EXIT):
        os._exit(1)
