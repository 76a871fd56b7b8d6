"""Keeping an agent's ``os._exit`` from ending the program that runs it."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn


@contextmanager
def exits_raised() -> Iterator[None]:
    """In this thread, ``os._exit`` raises SystemExit. Other threads and forked processes exit as ever."""
    real_exit, guarded = os._exit, {(os.getpid(), threading.get_ident())}

    def _exit(status: int) -> NoReturn:
        if (os.getpid(), threading.get_ident()) in guarded:
            raise SystemExit(f"os._exit({status})")
        real_exit(status)

    os._exit = _exit
    try:
        yield
    finally:
        guarded.clear()
        if os._exit is _exit:
            os._exit = real_exit
