"""Letting an agent work in a thread of its own, so that no request has to wait for it for long."""

import queue
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, Generic, Protocol, TypeVar

from spite.support.errors import SpiteError

MOVE_SECONDS = 60.0  # An agent that is silent for longer is given up, and started afresh.
_REQUEST_SECONDS = 0.5
_CLOSING_SECONDS = 2.0
_ANSWERS_KEPT = 64


class _Closable(Protocol):
    def interrupt(self) -> None: ...

    def close(self) -> None: ...


_Tool = TypeVar("_Tool", bound=_Closable)
_Answer = TypeVar("_Answer")


class Pending(Exception):
    """The answer is not there yet: ask again. The message is ``preparing`` or ``thinking``."""


class AgentFailed(SpiteError):
    """An agent gave no usable answer. Asking again starts it afresh."""


class _AgentThread(Generic[_Tool]):
    """One thread and its jobs. The thread is a daemon, since a stuck one may have to be left behind."""

    def __init__(self, make: Callable[[], _Tool]) -> None:
        self.jobs: queue.SimpleQueue[tuple[Callable[[_Tool], Any], Future[Any]] | None] = queue.SimpleQueue()
        self.tool: _Tool | None = None
        self.busy_since: float | None = None
        self.thread = threading.Thread(target=self._run, args=(make,), daemon=True)
        self.thread.start()

    def stop(self) -> None:
        self.jobs.put(None)
        if self.busy_since and (tool := self.tool):
            tool.interrupt()

    def _run(self, make: Callable[[], _Tool]) -> None:
        for job, answer in iter(self.jobs.get, None):
            try:
                self.tool = self.tool or make()  # Compiling is not on the clock.
                self.busy_since = time.monotonic()
                answer.set_result(job(self.tool))
            except BaseException as error:  # A user's agent may even call sys.exit.
                self._drop_tool()
                answer.set_exception(error)
            self.busy_since = None
        self._drop_tool()

    def _drop_tool(self) -> None:
        tool, self.tool = self.tool, None
        if tool:
            with suppress(Exception):
                tool.close()


class Worker(Generic[_Tool]):
    """Runs jobs one after another on a tool, which it makes on first use and again after a failure."""

    def __init__(self, name: str, make: Callable[[], _Tool]) -> None:
        self.name = name
        self._make = make
        self._lock = threading.Lock()
        self._answers: dict[Hashable, Future[Any]] = {}
        self._current = _AgentThread(make)

    def begin(self, job: Callable[[_Tool], _Answer]) -> Future[_Answer]:
        answer: Future[_Answer] = Future()
        self._current.jobs.put((job, answer))
        return answer

    def ask(self, question: Hashable, job: Callable[[_Tool], _Answer]) -> _Answer:
        """What ``job`` returns, or Pending. It runs once, however often the same question is asked."""
        with self._lock:
            if question not in self._answers:
                self._answers = dict(list(self._answers.items())[-_ANSWERS_KEPT:])
                self._answers[question] = self.begin(job)
            answer = self._answers[question]
        if not wait([answer], _REQUEST_SECONDS).done:
            self._give_up_if_stuck()
            raise Pending("thinking" if self._current.tool else "preparing")
        if error := answer.exception():
            with self._lock:
                self._answers.pop(question, None)
            cause = str(error) if isinstance(error, SpiteError) else f"{type(error).__name__}: {error}"
            raise AgentFailed(f"{self.name} failed: {cause}") from error
        return answer.result()

    def close(self) -> None:
        self._current.stop()
        if self._current.tool:
            self._current.thread.join(_CLOSING_SECONDS)

    def _give_up_if_stuck(self) -> None:
        with self._lock:
            stuck, since = self._current, self._current.busy_since
            if since is None or time.monotonic() - since < MOVE_SECONDS:
                return
            stuck.stop()
            self._current, self._answers = _AgentThread(self._make), {}
        raise AgentFailed(f"{self.name} failed: no move after {MOVE_SECONDS:g} seconds")
