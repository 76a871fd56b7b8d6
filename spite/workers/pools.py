"""Pools, which play chunks side by side, and the workers that this process keeps for them."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, Protocol

from spite.arena.failures import Stopped
from spite.workers.chunks import Chunk, Outcome
from spite.workers.limits import Limits
from spite.workers.process import Processes
from spite.workers.process_worker import ProcessWorker
from spite.workers.worker import InlineWorker, Worker

_SPARE_WORKERS = 8  # Of other owners. On a cluster, an owner that was killed never dismisses its own.


class Pool(Protocol):
    size: int
    least_seconds: float  # A chunk that is any shorter costs more to send than to play.

    def submit(self, chunk: Chunk) -> Future[Outcome]: ...

    def flush(self) -> None:
        """Send off any chunks that were held back to travel together."""
        return None

    def check(self) -> None:
        """Raise if the chunks that were submitted will never be played."""
        return None

    def close(self) -> None:
        """Abandon the chunks in hand, and leave nothing running."""


class Threads(Pool):
    """Daemon threads: unlike the library's pools, one that is stuck in an agent cannot block the exit."""

    least_seconds = 0.015

    def __init__(self, owner: str, size: int) -> None:
        self._owner, self.size = owner, size
        self._waiting: SimpleQueue[tuple[Chunk, Future[Any]] | None] = SimpleQueue()
        for _ in range(size):
            threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self) -> None:
        for chunk, future in iter(self._waiting.get, None):
            try:
                future.set_result(play_chunk(chunk))
            except BaseException as error:
                future.set_exception(error)

    def submit(self, chunk: Chunk) -> Future[Any]:
        future: Future[Any] = Future()
        self._waiting.put((chunk, future))
        return future

    def close(self) -> None:
        for _ in range(self.size):
            self._waiting.put(None)
        dismiss(self._owner)


def new_worker(limits: Limits, beside: Worker | None = None) -> Worker:
    """It shares its processes with the one that it works ``beside``."""
    if not limits.own_process:
        return InlineWorker()
    return ProcessWorker(beside.processes if isinstance(beside, ProcessWorker) else Processes())


@dataclass(eq=False)
class _Kept:
    owner: str
    kind: tuple[bool, bool]
    worker: Worker
    busy: bool = True


_lock = threading.Lock()
_kept: list[_Kept] = []  # The most recently used comes last.
_dismissed: set[str] = set()


def play_chunk(chunk: Chunk) -> Outcome:
    kept = _take_worker(chunk)
    try:
        return kept.worker.run(chunk.play, chunk.limits)
    finally:
        with _lock:
            kept.busy = False
            surplus = [each for each in _kept if not each.busy and each.owner != chunk.owner][
                :-_SPARE_WORKERS
            ]
            _kept[:] = [each for each in _kept if each not in surplus]
        _close(surplus)


def dismiss(owner: str) -> None:
    """Close the workers that this process keeps for an owner, and refuse its further chunks."""
    with _lock:
        _dismissed.add(owner)
        theirs = [each for each in _kept if each.owner == owner]
        _kept[:] = [each for each in _kept if each.owner != owner]
    _close(theirs)


def _take_worker(chunk: Chunk) -> _Kept:
    kind = chunk.limits.own_process, chunk.limits.one_thread
    with _lock:
        if chunk.owner in _dismissed:
            raise Stopped("the games were stopped")
        alike = [each for each in _kept if (each.owner, each.kind) == (chunk.owner, kind)]
        if kept := next((each for each in reversed(alike) if not each.busy), None):
            _kept.remove(kept)
            kept.busy = True
        _kept.append(
            kept or _Kept(chunk.owner, kind, new_worker(chunk.limits, alike[0].worker if alike else None))
        )
        return _kept[-1]


def _close(workers: list[_Kept]) -> None:
    """Side by side, since each may have to wait for a process to exit."""
    closers = [threading.Thread(target=each.worker.close, daemon=True) for each in workers]
    for closer in closers:
        closer.start()
    for closer in closers:
        closer.join()
