"""A worker that runs its jobs in a lane of another process, and watches them from outside.

So an agent that hangs or crashes costs only its game.
"""

import threading
import time
from concurrent.futures import Future, wait
from contextlib import ExitStack
from typing import Any, NamedTuple

from spite.agents.bots.process import how_it_ended
from spite.arena.failures import AgentFailure, CannotStart, Stopped
from spite.arena.watch import ENDING, IDLE, MAKING, MOVING, STARTING, Breakdown, Breakdowns
from spite.jit.decorators import Record
from spite.support.errors import SpiteError
from spite.workers.jobs import Job
from spite.workers.process import Lane, Processes

_POLL_SECONDS = 0.05
_POLL_SECONDS_AMONG_MANY = 0.25  # Or the polling would cost as much as the games.
_LONGEST_POLL = 0.5  # After a longer one, as at Ctrl-Z, the agent has probably been suspended too.
_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT", "SIGXCPU")

# If a process with several lanes crashes or seizes up, nothing tells which game is to blame. They are all
# played again, in processes with this many times fewer lanes, until the culprit has one to itself.
_FEWER_LANES = 8
_may_be_alone = threading.Semaphore(4)  # An agent that always crashes would otherwise fill the memory.


class _Halt(NamedTuple):
    """A job that will never reply: the last state of its watch, and what the agent did."""

    watch: Record
    cause: str
    output: str


class ProcessWorker:
    """It takes a lane for its first job, and another whenever that one has died or had to be given up."""

    def __init__(self, processes: Processes) -> None:
        self._processes = processes
        self._lane: Lane | None = None
        self._changing_lanes, self._closed = threading.Lock(), False
        self._slow_starters: set[str] = set()  # They have used up their time for a first move once.

    def run(self, job: Job) -> Any:
        import cloudpickle

        breakdowns: Breakdowns = {}
        lanes = job.options.lanes
        with ExitStack() as afterwards:
            while True:
                lane = self._lane_among(lanes, job)
                reply = lane.ask(cloudpickle.dumps((job, breakdowns)))
                outcome = self._await(reply, lane, job)
                if isinstance(outcome, Future):
                    return outcome.result()
                self._leave()
                if outcome:
                    breakdowns |= _breakdowns_of(outcome, breakdowns, job)
                    continue
                if (lanes := max(lanes // _FEWER_LANES, 1)) == 1:
                    afterwards.enter_context(_may_be_alone)
                afterwards.callback(self._leave)

    def close(self) -> None:
        """Abandon any job in hand, and leave nothing running. Any thread may call this."""
        self._closed = True
        self._leave()

    def _lane_among(self, lanes: int, job: Job) -> Lane:
        if lanes > 1 and self._lane and self._lane.process.status() is not None:
            self._leave()  # Another game ended it.
        with self._changing_lanes:
            if self._closed:
                raise Stopped
            self._lane = self._lane or self._processes.lane(lanes, one_thread=job.one_thread)
            return self._lane

    def _leave(self) -> None:
        with self._changing_lanes:
            lane, self._lane = self._lane, None
        if lane:
            self._processes.leave(lane)

    def _await(self, reply: Future[Any], lane: Lane, job: Job) -> Future[Any] | _Halt | None:
        """Time each call that the watch shows. None if the job was lost with a process that it shared."""
        watch, call, waited, polled = lane.watch, -1, 0.0, time.monotonic()
        while not wait([reply], _POLL_SECONDS if job.options.lanes == 1 else _POLL_SECONDS_AMONG_MANY).done:
            status, before, polled = lane.process.status(), polled, time.monotonic()
            if self._closed:
                raise Stopped
            if status is not None:
                return None if lane.process.was_killed else _crash(lane, status, job)
            name, task = job.watched.get(int(watch["agent"])), int(watch["task"])
            if watch["calls"] != call or task == IDLE or name is None:
                call, waited = int(watch["calls"]), 0.0
                continue
            waited += 0.0 if watch["compiling"] else min(polled - before, _LONGEST_POLL)
            allowed = job.seconds_for(MOVING if task == STARTING and name in self._slow_starters else task)
            # The process goes on writing, so the copy holds only if that call is still under way after it.
            if waited > allowed and (seen := watch.copy())["calls"] == watch["calls"] == call:
                if task == STARTING:
                    self._slow_starters.add(name)
                start_up = ", its start-up included" if allowed > job.seconds_for(MOVING) else ""
                where = lane.give_up()
                return (
                    None
                    if where is None
                    else _Halt(seen, f"did not answer within {allowed:g} s{start_up}", where)
                )
        return reply


def _crash(lane: Lane, status: int, job: Job) -> _Halt | None:
    how, watch = how_it_ended(status), lane.watch.copy()
    if lane.process.lanes > 1 and not how.endswith(_FROM_OUTSIDE):
        return None
    name = job.watched.get(int(watch["agent"])) if watch["task"] != IDLE else None
    if how.endswith(_FROM_OUTSIDE) or name is None:
        during = f" while {name} was thinking" if name else ""
        raise SpiteError(f"a worker process died{during}: it {how}. It may have run out of memory")
    return _Halt(watch, f"ended its process, which {how}", lane.traceback())


def _breakdowns_of(halt: _Halt, earlier: Breakdowns, job: Job) -> Breakdowns:
    """What the job is told when it is run again. Raise if that would not help."""
    watch, cause, output = halt
    agent, game, moves = int(watch["agent"]), int(watch["game"]), int(watch["moves"])
    name, where = job.watched[agent], f"\n{output}" * bool(output)
    if watch["task"] == MAKING:
        raise CannotStart(f"{name}: cannot be started: it {cause}{where}", agent)
    if watch["task"] == ENDING:
        raise AgentFailure(f"{name} {cause}, in its end() after game {game}{where}", agent)
    if watch["batch_size"]:
        return dict.fromkeys(watch["batch"][: watch["batch_size"]].tolist())
    if (last := earlier.get(game)) and last.moves <= moves:
        raise AgentFailure(f"{name} {cause}, while game {game} was played again{where}", agent)
    logged = watch["log"][: watch["logged"]].tobytes()
    return {game: Breakdown(int(watch["seat"]), moves, logged, cause, output)}
