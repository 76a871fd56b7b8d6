"""Spreading games over cores or a cluster. The games never depend on how they were spread."""

import uuid
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue
from typing import Any, Self

from spite.agents.base import DEFAULT_MOVE_TIMEOUT
from spite.arena.batch import Batch
from spite.arena.setup import Setup
from spite.arena.streaks import Streaks
from spite.jit.decorators import announcing_compiles
from spite.support.errors import InputError
from spite.support.values import real_number, whole_number
from spite.workers.chunks import Chunk
from spite.workers.pools import Pool, Processes, Threads

MAX_JOBS = 1024

# Long enough to dwarf the cost of a chunk, short enough for a lively bar and little loss at Ctrl-C.
_CHUNK_SECONDS = 0.25
_MOST_CHUNK_GAMES = 30_000
_GROWTH = 3  # A chunk is at most this many times the games that its speed is estimated from.
_RUNNING_PER_WORKER = 2  # One in play and one waiting, so that no worker idles.
_AHEAD_PER_WORKER = 16  # Bounds the finished chunks that wait in memory for an earlier one.
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Order:
    """Games to be played. Each range starts and ends on a whole deal."""

    setup: Setup
    ranges: Sequence[range]


class _Chunker:
    """Cuts an order into chunks, sized by how fast its games have been."""

    def __init__(self, order: Order, blank: Chunk, pool: Pool) -> None:
        self.pool, self.streaks = pool, Streaks(order.setup)
        self._ranges, self._step, self._blank = order.ranges, order.setup.schedule.step, blank
        self._games, self._seconds = 0, 0.0

    def chunks(self) -> Iterator[Chunk]:
        left = sum(map(len, self._ranges))
        for games in self._ranges:
            while games:
                size = min(self._size(left), len(games))
                yield replace(self._blank, games=games[:size])
                games, left = games[size:], left - size

    def learn(self, games: int, seconds: float) -> None:
        self._games += games
        self._seconds += seconds

    def _size(self, left: int) -> int:
        timely = self._games * _CHUNK_SECONDS / self._seconds if self._seconds else 0
        # Smaller towards the end, so that the workers finish together.
        share = max(left / (_RUNNING_PER_WORKER * self.pool.size), timely / 16)
        size = int(min(timely, share, _GROWTH * self._games, _MOST_CHUNK_GAMES))
        return max(size - size % self._step, self._step)


@dataclass(eq=False)
class _Sent:
    order: int
    chunker: _Chunker
    future: Any = None
    batch: Batch | None = None


class Workers:
    """Threads, processes or a cluster, kept warm inside a ``with`` block."""

    def __init__(
        self,
        *,
        jobs: int | None = None,
        cluster: str | None = None,
        move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    ) -> None:
        self._jobs = job_count(jobs)
        self._cluster = cluster
        self._move_timeout = real_number("move_timeout", move_timeout, 0.001, 1_000_000)
        self._owner = uuid.uuid4().hex
        self._pools: dict[type, Pool] = {}
        self._started: tuple[Setup, Chunk] | None = None
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        self._cleanup.enter_context(announcing_compiles())
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def start(self, setup: Setup) -> None:
        """Compile and start the agents, so that one that cannot start is an error before any game."""
        blank = self._blank(setup)
        self._started = setup, blank
        if self._cluster or not self._needs_processes(setup):
            self._await(self._pool(setup), blank)
            return
        # Here rather than in each process, which then finds the compiled code in the cache.
        trial = replace(blank, owner=uuid.uuid4().hex, setup=setup)
        with closing(Threads(trial.owner, 1)) as thread:
            self._await(thread, trial)

    def _await(self, pool: Pool, chunk: Chunk) -> None:
        finished: SimpleQueue[Any] = SimpleQueue()
        future = pool.submit(chunk)
        future.add_done_callback(finished.put)
        self._next(finished)
        pool.result(future)

    def play(self, orders: Sequence[Order]) -> Iterator[tuple[int, Batch]]:
        """Each order's index with its games, in order. Only a few chunks are played ahead of the reader.

        After too many forfeits in a row, it yields the games up to there and raises TooManyForfeits.
        """
        upcoming = self._chunks(orders)
        sent: deque[_Sent] = deque()
        finished: SimpleQueue[_Sent] = SimpleQueue()
        while True:
            while self._has_room(sent) and (following := next(upcoming, None)):
                sent.append(self._send(*following, finished))
            if not sent:
                return
            if (batch := sent[0].batch) is None:
                self._collect(self._next(finished))
                continue
            first = sent.popleft()
            batch, error = first.chunker.streaks.follow(batch)
            yield first.order, batch
            if error:
                raise error

    def _chunks(self, orders: Sequence[Order]) -> Iterator[tuple[int, _Chunker, Chunk]]:
        for index, order in enumerate(orders):
            chunker = _Chunker(order, self._blank(order.setup), self._pool(order.setup))
            for chunk in chunker.chunks():
                yield index, chunker, chunk

    @staticmethod
    def _has_room(sent: deque[_Sent]) -> bool:
        workers = sent[-1].chunker.pool.size if sent else 1
        running = sum(each.batch is None for each in sent)
        return running < _RUNNING_PER_WORKER * workers and len(sent) < _AHEAD_PER_WORKER * workers

    @staticmethod
    def _send(order: int, chunker: _Chunker, chunk: Chunk, finished: SimpleQueue[_Sent]) -> _Sent:
        sent = _Sent(order, chunker, chunker.pool.submit(chunk))
        sent.future.add_done_callback(lambda _: finished.put(sent))
        return sent

    @staticmethod
    def _collect(sent: _Sent) -> None:
        sent.batch, seconds = sent.chunker.pool.result(sent.future)
        sent.future = None  # It refers back to `sent`, and would hold the rows until a garbage collection.
        assert sent.batch is not None
        sent.chunker.learn(len(sent.batch.rows), seconds)

    def _next(self, finished: SimpleQueue[Any]) -> Any:
        while True:
            try:
                return finished.get(timeout=_POLL_SECONDS)
            except Empty:
                for pool in self._pools.values():
                    pool.check()

    def _blank(self, setup: Setup) -> Chunk:
        """A chunk of no games."""
        if self._started and self._started[0] is setup:
            return self._started[1]
        travels = self._cluster or self._needs_processes(setup)
        payload = _packed(setup) if travels else setup
        return Chunk(self._owner, uuid.uuid4().hex, payload, range(0), self._move_timeout)

    def _needs_processes(self, setup: Setup) -> bool:
        return setup.in_python and self._jobs > 1

    def _pool(self, setup: Setup) -> Pool:
        if self._cluster:
            from spite.workers.cluster import Cluster

            return self._opened(Cluster, self._cluster)
        return self._opened(Processes if self._needs_processes(setup) else Threads, self._jobs)

    def _opened(self, kind: type, where: int | str) -> Pool:
        if kind not in self._pools:
            self._pools[kind] = pool = kind(self._owner, where)
            self._cleanup.callback(pool.close)
        return self._pools[kind]


def all_cores() -> int:
    """The cores that this process may use, allowing for its affinity and its container's quota."""
    from joblib import cpu_count

    return int(cpu_count())


def job_count(jobs: int | None) -> int:
    if jobs is None or jobs == -1:  # As in joblib.
        return all_cores()
    return whole_number("jobs", jobs, 1, MAX_JOBS)


def _packed(setup: Setup) -> bytes:
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(setup))
    except Exception as error:  # Pickling runs the agent's own code.
        raise InputError(
            f"the agents cannot be sent to other processes ({error}); "
            "open files and connections inside the agent, or use one job"
        ) from None
