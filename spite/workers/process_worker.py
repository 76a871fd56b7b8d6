"""A worker that runs its jobs in a lane of another process, and ends a call that takes too long."""

import threading
from contextlib import ExitStack, suppress
from queue import Empty
from typing import Any

from spite.agents.bots.process import how_it_ended
from spite.arena.failures import Stopped
from spite.arena.watch import IDLE, Breakdowns
from spite.support.errors import SpiteError
from spite.workers.limits import Limits
from spite.workers.process import Lane, Processes
from spite.workers.watching import CallTimer, Halt, breakdowns_of
from spite.workers.worker import Answer, Job, Reply

_POLL_SECONDS = 0.05
_POLL_SECONDS_AMONG_MANY = 0.25  # Or the polling would cost as much as the games.
_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT", "SIGXCPU")

# If a process with several lanes crashes or seizes up, nothing tells which game is to blame. They are all
# played again, in processes with this many times fewer lanes, until the culprit has one to itself.
_FEWER_LANES = 8
_may_be_alone = threading.Semaphore(4)  # An agent that always crashes would otherwise fill the memory.


class ProcessWorker:
    """It takes a lane for its first job, and another whenever that one has died or had to be given up."""

    def __init__(self, processes: Processes) -> None:
        self.processes = processes
        self._lane: Lane | None = None
        self._changing_lanes = threading.Lock()
        self._timer = CallTimer()
        self._closed = False

    def run(self, job: Job[Answer], limits: Limits) -> Answer:
        breakdowns: Breakdowns = {}
        lanes = limits.lanes
        with ExitStack() as afterwards:
            while True:
                outcome = self._await(self._send(job, breakdowns, limits, lanes), limits)
                if isinstance(outcome, Reply):
                    if outcome.error:
                        raise outcome.error
                    return outcome.answer
                self._leave()
                if outcome:
                    breakdowns |= breakdowns_of(outcome, breakdowns, limits)
                    continue
                if (lanes := max(lanes // _FEWER_LANES, 1)) == 1:
                    afterwards.enter_context(_may_be_alone)
                afterwards.callback(self._leave)

    def _send(self, job: Job[Any], breakdowns: Breakdowns, limits: Limits, lanes: int) -> Lane:
        import cloudpickle

        message = cloudpickle.dumps((job, breakdowns))
        if lanes > 1 and self._lane and self._lane.process.status() is not None:
            self._leave()  # Another game ended it.
        with self._changing_lanes:
            if self._closed:
                raise Stopped("the games were stopped")
            self._lane = lane = self._lane or self.processes.lane(lanes, one_thread=limits.one_thread)
        lane.send(message)
        return lane

    def _await(self, lane: Lane, limits: Limits) -> Reply | Halt | None:
        """None if the job was lost with a process that it shared."""
        self._timer.restart()
        while not self._closed:
            with suppress(Empty):
                return lane.replies.get(
                    timeout=_POLL_SECONDS if limits.lanes == 1 else _POLL_SECONDS_AMONG_MANY
                )
            if (status := lane.process.status()) is not None and not self._closed:
                return None if lane.process.was_killed else _crash(lane, status, limits)
            if halt := self._timer.overdue(lane.watch, limits):
                where = lane.give_up()
                return None if where is None else halt._replace(output=where)
        raise Stopped("the games were stopped")

    def _leave(self) -> None:
        with self._changing_lanes:
            lane, self._lane = self._lane, None
        if lane:
            self.processes.leave(lane)

    def close(self) -> None:
        self._closed = True
        self._leave()


def _crash(lane: Lane, status: int, limits: Limits) -> Halt | None:
    how, watch = how_it_ended(status), lane.watch.copy()
    if lane.process.lanes > 1 and not how.endswith(_FROM_OUTSIDE):
        return None
    name = limits.watched.get(int(watch["agent"])) if watch["task"] != IDLE else None
    if how.endswith(_FROM_OUTSIDE) or name is None:
        during = f" while {name} was thinking" if name else ""
        raise SpiteError(f"a worker process died{during}: it {how}. It may have run out of memory")
    return Halt(watch, f"ended its process, which {how}", lane.traceback())
