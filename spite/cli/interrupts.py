"""Making sure that one Ctrl-C stops a command.

Python drops an exception that is raised in a finalizer, and some libraries drop one while they are imported.
"""

import _thread
import signal
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue

_SECONDS_BEFORE_REPEAT = 0.05  # For the main thread to leave the code that dropped the interrupt.


class _Interrupt(KeyboardInterrupt):
    """A subclass can be weakly referred to."""


@contextmanager
def heeding_interrupts() -> Iterator[None]:
    """Raise KeyboardInterrupt at Ctrl-C or SIGTERM, and again if it is dropped before it leaves the block."""
    dropped: SimpleQueue[bool] = SimpleQueue()  # The one queue that a finalizer may safely write to.

    def watched() -> _Interrupt:
        interrupt = _Interrupt()
        weakref.finalize(interrupt, dropped.put, True)
        return interrupt

    def stop(*_: object) -> None:
        raise watched()  # Not a local name, which its own traceback would keep alive.

    def repeat() -> None:
        while dropped.get():
            time.sleep(_SECONDS_BEFORE_REPEAT)
            _thread.interrupt_main(signal.SIGTERM)

    signal.signal(signal.SIGTERM, stop)  # As batch systems send.
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # A shell's background job ignores Ctrl-C.
        signal.signal(signal.SIGINT, stop)
    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        dropped.put(False)
