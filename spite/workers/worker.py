"""A worker runs one job at a time, and keeps its arena warm for the next."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

from spite.agents.user.process_state import take_back_globals
from spite.arena.arena import Arena
from spite.arena.failures import Stopped
from spite.arena.setup import Setup
from spite.arena.watch import Breakdowns, Watch
from spite.workers.limits import Limits

Answer = TypeVar("Answer")
_SECONDS_TO_STOP = 0.5


class OpenArena:
    """The arena that a worker used last. Any thread may stop or close it."""

    def __init__(self, watch: Watch | None = None) -> None:
        self.watch = watch
        self._key = ""
        self._open: tuple[Setup, Arena] | None = None
        self._stopped = False

    def get(
        self, key: str, load: Callable[[], Setup], limits: Limits, *, lazily: bool = False
    ) -> tuple[Setup, Arena]:
        """The arena of this key, which is opened for the setup from ``load`` unless it is open already."""
        opened = self._open if key == self._key else None
        if opened is None and not self._stopped:
            self.close()
            setup = load()
            arena = Arena(
                setup.rules,
                setup.agents,
                move_timeout=limits.move_timeout,
                retries=limits.retries,
                schedule=setup.schedule,
                positions=setup.positions,
                watch=self.watch,
                lazily=lazily,
            )
            self._key, self._open = key, (opened := (setup, arena))
        if opened is None or self._stopped:
            self.close()
            raise Stopped("the games were stopped")
        opened[1].supervisor.ledger = limits.ledger
        return opened

    def stop(self) -> None:
        self._stopped = True
        if opened := self._open:
            opened[1].stop()

    def close(self) -> None:
        opened, self._open = self._open, None
        if opened:
            opened[1].close()


# A job is run again, with one more breakdown, each time that an agent hangs or crashes in it.
Job = Callable[[OpenArena, Breakdowns], Answer]


class Reply(NamedTuple):
    """What came of a job in another process."""

    answer: Any = None
    error: BaseException | None = None


class Worker(Protocol):
    def run(self, job: Job[Answer], limits: Limits) -> Answer: ...

    def close(self) -> None:
        """Abandon any job in hand, and leave nothing running. Any thread may call this."""


class InlineWorker:
    """It runs its jobs in the thread that asks, and so cannot end one that is stuck."""

    def __init__(self) -> None:
        self._arena = OpenArena()
        self._busy = threading.Lock()
        self._thread = threading.current_thread()

    def run(self, job: Job[Answer], limits: Limits) -> Answer:
        with self._busy:
            self._thread = threading.current_thread()
            return job(self._arena, {})

    def close(self) -> None:
        if self._busy.locked():
            self._arena.stop()
        if not self._busy.acquire(timeout=_SECONDS_TO_STOP):
            take_back_globals(self._thread)
        else:
            self._busy.release()
        self._arena.close()
        self._arena.stop()
