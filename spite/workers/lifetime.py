"""How a worker process starts and ends. This module imports little, so that it takes effect at once."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

_TRACKERS = ("multiprocessing.resource_tracker", "joblib.externals.loky.backend.resource_tracker")
_SECONDS_FOR_A_TRACKER = 0.3


@contextmanager
def interrupts_blocked() -> Iterator[None]:
    """Processes started inside do not see Ctrl-C until they call ``exit_with_parent``."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing.resource_tracker import ensure_running

    ensure_running()  # Now, because starting it unblocks the signal.
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


def end_trackers() -> None:
    """At exit, wait for the helper processes of process pools, which would otherwise end just after ours."""
    for name in reversed(_TRACKERS):
        # There is no public way to do this. Without it they still end, a moment later.
        if stop := getattr(getattr(sys.modules.get(name), "_resource_tracker", None), "_stop", None):
            stopper = threading.Thread(target=stop, daemon=True)
            with suppress(RuntimeError):  # Some versions of Python start no thread at exit.
                stopper.start()
                stopper.join(_SECONDS_FOR_A_TRACKER)


def exit_with_parent(parent_pipe: Any, owner: str) -> None:
    """Leave Ctrl-C to the parent, and exit when it closes its end of a pipe or is killed."""
    # Not SIG_IGN, which the programs that agents start would inherit.
    signal.signal(signal.SIGINT, lambda *_: None)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    threading.Thread(target=_exit_when_closed, args=(parent_pipe, owner), daemon=True).start()


def _exit_when_closed(parent_pipe: Any, owner: str) -> None:
    with suppress(EOFError, OSError):
        parent_pipe.recv()
    try:
        # A worker that has not finished importing this has no bots to close.
        if dismiss := getattr(sys.modules.get("spite.workers.chunks"), "dismiss", None):
            dismiss(owner, patience=0.3)
        sys.stdout.flush()
    finally:
        os._exit(0)
