"""A worker runs one job at a time, and keeps its arena warm for the next."""

import threading
from typing import Any

from spite.agents.user.process_state import take_back_globals
from spite.arena.arena import Arena
from spite.arena.failures import Stopped
from spite.arena.supervisor import ArenaSupervisor
from spite.arena.watch import Breakdowns, Watch
from spite.workers.jobs import Job

_SECONDS_TO_STOP = 0.5


class InlineWorker:
    """It runs its jobs in the thread that asks, and so cannot end one that is stuck."""

    def __init__(self, watch: Watch | None = None) -> None:
        self._watch, self._key = watch or Watch(), ""
        self._arena: Arena | None = None
        self._stopped = False
        self._busy, self.thread = threading.Lock(), threading.current_thread()

    def run(self, job: Job, breakdowns: Breakdowns | None = None) -> Any:
        with self._busy:
            self.thread = threading.current_thread()
            if job.key != self._key and not self._stopped:
                self.close_arena()
                supervisor = ArenaSupervisor(self._watch, job.options.move_timeout, job.options.retries)
                self._arena, self._key = Arena(job.unpacked(), supervisor), job.key
            if (arena := self._arena) is None or self._stopped:
                raise Stopped
            arena.supervisor.ledger, arena.breakdowns = job.ledger, breakdowns or {}
            return job.work(arena)

    def stop(self) -> None:
        """Abandon any job in hand, and refuse any other. Any thread may call this."""
        self._stopped = True
        if (arena := self._arena) and self._busy.locked():
            arena.stop()

    def is_idle_within(self, seconds: float) -> bool:
        if is_idle := self._busy.acquire(timeout=max(seconds, 0)):
            self._busy.release()
        return is_idle

    def close_arena(self) -> None:
        arena, self._arena, self._key = self._arena, None, ""
        if arena:
            arena.lineup.close()

    def close(self) -> None:
        """Stop, and leave nothing running. Any thread may call this."""
        self.stop()
        if not self.is_idle_within(_SECONDS_TO_STOP):
            take_back_globals(self.thread)
        self.close_arena()
