"""Running jobs on an existing Dask cluster. Only jobs and rows travel, so no disk is shared."""

import asyncio
import logging
import pickle
import sys
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import partial
from itertools import accumulate
from typing import Any

from spite.support.errors import InputError, SpiteError, missing_extra
from spite.support.version import __version__
from spite.workers.background import in_background
from spite.workers.jobs import Job
from spite.workers.pools import Crew

_SECONDS_TO_CONNECT = 4
_SECONDS_TO_DISMISS = 0.6
_SECONDS_BETWEEN_COUNTS = 2.0
_SECONDS_FOR_A_FIRST_WORKER = 10.0
_SECONDS_FOR_A_NEW_WORKER = 60.0  # Long enough for one that died to be restarted.

# On each of the cluster's workers: a Crew for each client, with the most recently used last.
_crews: dict[str, Crew] = {}
_crews_lock = threading.Lock()
_SPARE_CREWS = 8  # A client that was killed never closes its own.


class Cluster:
    """A Pool of the threads of a cluster's workers. Dask hands a lost worker's jobs to another."""

    least_seconds = 0.2

    def __init__(self, address: str) -> None:
        self._owner, self._address = uuid.uuid4().hex, address
        self._client, self._log = _connect(address), logging.getLogger("distributed.client")
        self._mismatch, self._play = _remote_functions()
        self._held: list[tuple[Job, Future[Any]]] = []
        self._closed = False
        self._counted = self._staffed = time.monotonic()
        try:
            self.size = self._first_workers()
            self._refuse_other_releases()
        except BaseException:
            self._client.close()
            raise

    def submit(self, job: Job) -> Future[Any]:
        self._held.append((job, future := Future[Any]()))
        return future

    def tend(self) -> None:
        """A task costs Dask milliseconds, so short jobs share one, as long as no worker goes without."""
        self._check()
        held, self._held = self._held, []
        enough = min(self.least_seconds, sum(job.seconds for job, _ in held) / self.size)
        while held:
            totals = accumulate(job.seconds for job, _ in held)
            count = next((count for count, total in enumerate(totals, 1) if total >= enough), len(held))
            (jobs, futures), held = zip(*held[:count], strict=True), held[count:]
            packed = pickle.dumps([partial(_run, self._owner, job) for job in jobs])
            task = self._client.submit(self._play, packed, pure=False)
            task.add_done_callback(partial(self._hand_out, futures))

    def _hand_out(self, futures: Sequence[Future[Any]], task: Any) -> None:
        if self._closed:
            return
        try:
            outcomes = self._outcomes(task)
        except Exception as error:
            outcomes = [error] * len(futures)
        for future, outcome in zip(futures, outcomes, strict=True):
            if isinstance(outcome, OSError):
                outcome = SpiteError(f"a worker of the cluster failed: {outcome}")
            future.set_exception(outcome) if isinstance(outcome, Exception) else future.set_result(outcome)

    def _outcomes(self, task: Any) -> list[Any]:
        from distributed import KilledWorker

        try:
            outcomes = task.result()
        except KilledWorker:
            raise SpiteError("several workers died on the same games") from None
        except (CancelledError, OSError):
            raise self._lost() from None
        if isinstance(outcomes, str):
            raise InputError(outcomes)
        return outcomes

    def _check(self) -> None:
        if self._client.status != "running":
            raise self._lost()
        if (now := time.monotonic()) - self._counted < _SECONDS_BETWEEN_COUNTS:
            return
        self._counted = now
        if threads := self._threads():
            self.size, self._staffed = threads, now
        elif now - self._staffed > _SECONDS_FOR_A_NEW_WORKER:
            raise SpiteError(f"the cluster at {self._address} has lost all its workers")

    def close(self) -> None:
        self._closed = True
        with suppress(Exception):  # The cluster may be gone.
            dismissal = partial(self._client.run, _dismiss, self._owner, on_error="ignore")
            self._client.sync(dismissal, callback_timeout=_SECONDS_TO_DISMISS)
        with suppress(Exception):
            self._client.close(timeout=_SECONDS_TO_DISMISS)
        self._log.removeFilter(_nothing)

    def _lost(self) -> SpiteError:
        self._log.addFilter(_nothing)  # Closing makes Dask log a traceback of its attempt to reconnect.
        return SpiteError(f"the connection to the cluster at {self._address} was lost")

    def _threads(self) -> int:
        try:
            return sum(self._client.nthreads().values())
        except OSError:
            raise self._lost() from None

    def _first_workers(self) -> int:
        while not (threads := self._threads()):
            if time.monotonic() - self._staffed > _SECONDS_FOR_A_FIRST_WORKER:
                raise InputError(f"the cluster at {self._address} has no workers")
            time.sleep(0.2)
        return threads

    def _refuse_other_releases(self) -> None:
        # A worker that has just died gives an error here, and is the scheduler's to deal with.
        for worker, mismatch in self._client.run(self._mismatch, on_error="return").items():
            if mismatch and isinstance(mismatch, str):
                raise InputError(f"the worker {worker} {mismatch}")


def _nothing(_: logging.LogRecord) -> bool:
    return False


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(missing_extra("--cluster", "cluster")) from None
    try:
        _probe(address)
        with warnings.catch_warnings(action="ignore"):  # Of versions that do not decide the games.
            return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except OSError:
        raise InputError(f"no Dask scheduler answered at {address} within {_SECONDS_TO_CONNECT} s") from None
    except Exception as error:  # A malformed address, or whatever another kind of server makes Dask raise.
        raise InputError(
            f"{address} is not a Dask scheduler's address, such as tcp://host:8786: {error}"
        ) from None


def _probe(address: str) -> None:
    """Greet the scheduler within a time limit. A Client waits for ever on a port that is open but silent."""
    from distributed import Security
    from distributed.comm import connect

    async def greet() -> None:
        async with asyncio.timeout(_SECONDS_TO_CONNECT):
            (await connect(address, **Security().get_connection_args("client"))).abort()

    # A notebook's own thread has an event loop already.
    in_background(asyncio.run, greet()).result(_SECONDS_TO_CONNECT + 1)


def _crew_of(owner: str) -> Crew:
    with _crews_lock:
        _crews[owner] = crew = _crews.pop(owner, None) or Crew()
        for other in list(_crews)[:-_SPARE_CREWS]:
            if _crews[other].is_idle:
                in_background(_crews.pop(other).close)
    return crew


def _run(owner: str, job: Job) -> Any:
    return _crew_of(owner).run(job)


def _dismiss(owner: str) -> None:
    in_background(_crew_of(owner).close)


def _remote_functions() -> tuple[Callable[[], str], Callable[[bytes], Any]]:
    """Nested, so that they travel whole and also run on a worker with another release, or none."""
    wording = "spite {} on Python {}.{}"
    ours = wording.format(__version__, *sys.version_info)

    def mismatch() -> str:
        try:
            import spite
        except ImportError as error:
            return f"needs {ours}, and cannot import it: {error}"
        theirs = wording.format(spite.__version__, *sys.version_info)
        return "" if theirs == ours else f"has another version: {theirs}, where this is {ours}"

    def play_games(packed: bytes) -> Any:
        if problem := mismatch():  # Workers may join at any time.
            return f"a worker {problem}"
        outcomes = []
        for run in pickle.loads(packed):
            try:
                outcomes.append(run())
            except Exception as error:  # If an OSError were raised, it would look like the connection's own.
                outcomes.append(error)
        return outcomes

    return mismatch, play_games
