"""Letting an agent work in a thread of its own, so that no request has to wait for it for long."""

import queue
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, Generic, TypeVar

from spite.support.errors import SpiteError

_REQUEST_SECONDS = 0.5
_CLOSING_SECONDS = 2.0
_ANSWERS_KEPT = 64


class Tool:
    """What a worker's jobs are run on. One that ends by itself and holds only memory needs neither method."""

    def interrupt(self) -> None: ...

    def close(self) -> None: ...


_Tool = TypeVar("_Tool", bound=Tool)
_Answer = TypeVar("_Answer")


class Pending(Exception):
    """The answer is not there yet: ask again. The message is ``preparing`` or ``thinking``."""


class AgentFailed(SpiteError):
    """An agent gave no usable answer. Asking again starts it afresh."""


class Worker(Generic[_Tool]):
    """Runs jobs one after another on a tool, which it makes on first use and again after a failure."""

    def __init__(self, name: str, make: Callable[[], _Tool]) -> None:
        self._name, self._make = name, make
        self._lock = threading.Lock()
        self._answers: dict[Hashable, Future[Any]] = {}
        self._jobs: queue.SimpleQueue[tuple[Callable[[_Tool], Any], Future[Any]] | None] = queue.SimpleQueue()
        self._tool: _Tool | None = None
        self._busy_since: float | None = None
        self._thread = threading.Thread(target=self._run, daemon=True)  # A stuck one has to be left behind.
        self._thread.start()

    @property
    def busy_seconds(self) -> float:
        """How long its present job has taken."""
        since = self._busy_since
        return 0.0 if since is None else time.monotonic() - since

    def begin(self, job: Callable[[_Tool], _Answer]) -> Future[_Answer]:
        answer: Future[_Answer] = Future()
        self._jobs.put((job, answer))
        return answer

    def ask(self, question: Hashable, job: Callable[[_Tool], _Answer]) -> _Answer:
        """What ``job`` returns, or Pending. It runs once, however often the same question is asked."""
        with self._lock:
            if question not in self._answers:
                self._answers = dict(list(self._answers.items())[-_ANSWERS_KEPT:])
                self._answers[question] = self.begin(job)
            answer = self._answers[question]
        if not wait([answer], _REQUEST_SECONDS).done:
            raise Pending("thinking" if self._tool else "preparing")
        if error := answer.exception():
            with self._lock:
                self._answers.pop(question, None)
            cause = str(error) if isinstance(error, SpiteError) else f"{type(error).__name__}: {error}"
            raise AgentFailed(f"{self._name} failed: {cause}") from error
        return answer.result()

    def close(self) -> None:
        self._jobs.put(None)
        if tool := self._tool:
            if self._busy_since:
                tool.interrupt()
            self._thread.join(_CLOSING_SECONDS)

    def _run(self) -> None:
        for job, answer in iter(self._jobs.get, None):
            try:
                self._tool = self._tool or self._make()  # Compiling is not on the clock.
                self._busy_since = time.monotonic()
                answer.set_result(job(self._tool))
            except BaseException as error:  # A user's agent may even call sys.exit.
                self._drop_tool()
                answer.set_exception(error)
            self._busy_since = None
        self._drop_tool()

    def _drop_tool(self) -> None:
        tool, self._tool = self._tool, None
        if tool:
            with suppress(Exception):
                tool.close()
