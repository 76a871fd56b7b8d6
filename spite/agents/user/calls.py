"""Calling a user's Python code."""

import ctypes
import inspect
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from spite.agents.base import OUTPUT_KEPT, Fault, Postponed, TryLater
from spite.agents.compiled import raised
from spite.agents.user.event_loop import start_task
from spite.agents.user.opened import OpenedFiles
from spite.agents.user.process_state import WORD, Output, is_side_by_side

_SEED_ADVICE = "; take the argument seed32, which is the seed cut to 32 bits"


class _Interrupted(BaseException):
    """Raised inside an agent that is still thinking when its run is stopped."""


class Caller:
    """Calls one agent's code among its own ``modules``, and turns what it raises into a Fault."""

    def __init__(self, modules: AbstractContextManager[object], opened: OpenedFiles) -> None:
        self.output, self._modules, self._opened = Output(), modules, opened
        self._busy_thread: int | None = None
        self._task: Future[Any] | None = None

    def done_making(self) -> None:
        """Entrants take turns with their modules. One that has none need not hold up the games beside it."""
        if is_side_by_side() and not getattr(self._modules, "files", None):
            self._modules = nullcontext()

    def __call__(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        try:
            with self.output.catching(), self._opened.noting(), self._modules:
                try:
                    self._busy_thread = threading.get_ident()
                    answer = function(*args, **kwargs)
                    if inspect.iscoroutine(answer):
                        self._task = start_task(answer)
                        answer, error = self._task.result()
                        if error:
                            raise error
                    return answer
                finally:
                    self._busy_thread = self._task = None
        except (KeyboardInterrupt, Postponed, TryLater):
            raise
        except BaseException as error:
            raise self._fault(error) from error

    def interrupt(self) -> None:
        # An agent in an endless loop would otherwise keep its core, in a notebook for good.
        if thread := self._busy_thread:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Interrupted))
        if task := self._task:
            task.cancel()

    def _fault(self, error: BaseException) -> Fault:
        users_frames = error.__traceback__ and error.__traceback__.tb_next
        report = "".join(traceback.format_exception(type(error), error, users_frames))
        cause = raised(error)
        # The words of numpy's RandomState, and of scikit-learn.
        if any(limit in str(error) for limit in ("2**32", str(WORD - 1))):
            cause += _SEED_ADVICE
        return Fault(cause, (self.output.kept + report)[-OUTPUT_KEPT:].strip())
