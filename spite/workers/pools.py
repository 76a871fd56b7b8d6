"""Pools, which run jobs side by side, and the workers that they keep in this process."""

import threading
from collections import defaultdict
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import Any, Protocol

from spite.arena.failures import Stopped
from spite.workers.background import in_background, settle
from spite.workers.jobs import Job
from spite.workers.process import Processes
from spite.workers.process_worker import ProcessWorker
from spite.workers.worker import InlineWorker


class Pool(Protocol):
    size: int
    least_seconds: float  # A job that is any shorter costs more to send than to run.

    def submit(self, job: Job) -> Future[Any]: ...

    def tend(self) -> None:
        """Before each wait: send off any jobs that were held back, or raise if none will ever be run."""
        return None

    def close(self) -> None:
        """Abandon the jobs in hand, and leave nothing running."""


class Threads(Pool):
    least_seconds = 0.015

    def __init__(self, size: int) -> None:
        self.size, self._crew = size, Crew()
        self._waiting: SimpleQueue[tuple[Job, Future[Any]] | None] = SimpleQueue()
        for _ in range(size):
            in_background(self._serve)

    def _serve(self) -> None:
        for job, future in iter(self._waiting.get, None):
            settle(future, self._crew.run, job)

    def submit(self, job: Job) -> Future[Any]:
        self._waiting.put((job, future := Future[Any]()))
        return future

    def close(self) -> None:
        for _ in range(self.size):
            self._waiting.put(None)
        self._crew.close()


class Crew:
    """As many workers as threads have asked for at once. The one that was used last gets the next job."""

    def __init__(self) -> None:
        self._workers: list[InlineWorker | ProcessWorker] = []
        self._idle: dict[tuple[bool, bool], list[InlineWorker | ProcessWorker]] = defaultdict(list)
        self._processes: dict[bool, Processes] = defaultdict(Processes)
        self._lock, self._closed = threading.Lock(), False

    @property
    def is_idle(self) -> bool:
        with self._lock:
            return sum(map(len, self._idle.values())) == len(self._workers)

    def run(self, job: Job) -> Any:
        with self._lock:
            if self._closed:
                raise Stopped
            if not (idle := self._idle[job.own_process, job.one_thread]):
                idle.append(
                    ProcessWorker(self._processes[job.one_thread]) if job.own_process else InlineWorker()
                )
                self._workers += idle
            worker = idle.pop()
        try:
            return worker.run(job)
        finally:
            with self._lock:
                idle.append(worker)

    def close(self) -> None:
        """Side by side, since each worker may have to wait for a process to exit."""
        with self._lock:
            self._closed = True
        wait([in_background(worker.close) for worker in self._workers])
