"""How a worker process starts and ends. This module imports little, so that it takes effect at once."""

import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any


def hold_lifeline(lifeline: Any, owner: str) -> None:
    """Leave Ctrl-C to the parent, and exit when it closes its end of a pipe or is killed."""
    # Not SIG_IGN, which the programs that agents start would inherit.
    signal.signal(signal.SIGINT, lambda *_: None)
    threading.Thread(target=_exit_when_cut, args=(lifeline, owner), daemon=True).start()


def _exit_when_cut(lifeline: Any, owner: str) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv()
    try:
        # A worker that has not finished importing this has no bots to close.
        if dismiss := getattr(sys.modules.get("spite.tournament._chunks"), "dismiss", None):
            dismiss(owner, patience=0.3)
        sys.stdout.flush()
    finally:
        os._exit(0)
