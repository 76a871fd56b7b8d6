"""Keeping an agent's ``os._exit`` from ending the program that runs it."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

_real_exit = os._exit
_guarded: list[tuple[int, int]] = []  # Processes and threads.
_lock = threading.Lock()


def _exit(status: int) -> NoReturn:
    if (os.getpid(), threading.get_ident()) in _guarded:
        raise SystemExit(f"os._exit({status})")
    _real_exit(status)


@contextmanager
def exits_raised() -> Iterator[None]:
    """In this thread, ``os._exit`` raises SystemExit. Other threads and forked processes exit as ever."""
    with _lock:
        _guarded.append(here := (os.getpid(), threading.get_ident()))
        os._exit = _exit
    try:
        yield
    finally:
        with _lock:
            _guarded.remove(here)
            if not _guarded:
                os._exit = _real_exit
