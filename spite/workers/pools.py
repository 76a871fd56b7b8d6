"""The local places where chunks are played: threads for compiled agents and bots, processes for Python."""

import multiprocessing
import threading
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from multiprocessing.connection import wait
from queue import SimpleQueue
from typing import Any, Protocol

from spite.arena.batch import Batch
from spite.support.errors import SpiteError
from spite.workers.chunks import Chunk, dismiss, play_chunk
from spite.workers.lifetime import exit_with_parent, interrupts_blocked

_SECONDS_TO_EXIT = 1.0
_WORKER_DIED = "a worker process died: an agent may have crashed it, or it ran out of memory"


class Pool(Protocol):
    size: int

    def submit(self, chunk: Chunk) -> Any:
        """A future, which has ``add_done_callback``."""

    def result(self, future: Any) -> tuple[Batch | None, float]:
        """What ``play_chunk`` returned."""
        return future.result()

    def check(self) -> None:
        """Raise if the chunks that were submitted will never be played."""
        return None

    def close(self) -> None:
        """Abandon the chunks in hand, and leave nothing running."""


class Threads(Pool):
    """Daemon threads: unlike the library's pools, one that is stuck in an agent cannot block the exit."""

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


class Processes(Pool):
    """joblib's worker processes, which need no ``__main__`` guard and work in a notebook."""

    def __init__(self, owner: str, size: int) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        self.size = size
        self._their_end, self._parent_pipe = multiprocessing.Pipe(duplex=False)
        # The workers fill the cores already, so numerical libraries should not start threads as well.
        limits = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        self._executor = ProcessPoolExecutor(
            size, initializer=exit_with_parent, initargs=(self._their_end, owner), env=limits
        )

    def submit(self, chunk: Chunk) -> Future[Any]:
        try:
            with interrupts_blocked():
                return self._executor.submit(play_chunk, chunk)
        except BrokenExecutor:
            raise SpiteError(_WORKER_DIED) from None

    def result(self, future: Future[Any]) -> tuple[Batch | None, float]:
        try:
            return future.result()
        except BrokenExecutor:
            raise SpiteError(_WORKER_DIED) from None

    def close(self) -> None:
        workers = list(self._executor._processes.values())
        with suppress(OSError):
            self._parent_pipe.close()
        for worker in workers:
            wait([worker.sentinel], _SECONDS_TO_EXIT / len(workers))
        self._executor.shutdown(kill_workers=True)
        self._their_end.close()
