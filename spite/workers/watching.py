"""Workers whose jobs run elsewhere, so that an agent that hangs or crashes costs only its game."""

import threading
import time
from abc import ABC, abstractmethod
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from spite.agents.user.calls import take_back_globals
from spite.arena.arena import Stopped
from spite.arena.failures import AgentFailure, CannotStart
from spite.arena.watch import ENDING, IDLE, MAKING, MOVING, STARTING, Verdict, Verdicts, Watch
from spite.jit.decorators import Record
from spite.support.errors import SpiteError
from spite.workers.limits import Limits
from spite.workers.worker import SECONDS_TO_STOP, Answer, Job, OpenArena, Worker

_POLL_SECONDS = 0.05
_LONGEST_POLL = 0.5  # After a longer one, as at Ctrl-Z, the agent has probably been suspended too.


class Reply(NamedTuple):
    answer: Any = None
    error: BaseException | None = None


class Halt(NamedTuple):
    """A job that will never reply: the last state of its watch, and what the agent did."""

    watch: Record
    cause: str
    output: str = ""


def reply_to(job: Job[Any], arena: OpenArena, verdicts: Verdicts) -> Reply:
    assert arena.watch is not None
    try:
        with arena.watch.noting_compiles():
            return Reply(job(arena, verdicts))
    except BaseException as error:
        return Reply(error=error)
    finally:
        arena.watch.call(IDLE)


class WatchedWorker(Worker, ABC):
    _watch: Record
    _replies: SimpleQueue[Reply]

    def __init__(self) -> None:
        self._closed = False
        self._slow_starters: set[str] = set()  # They have used up their time for a first move once.

    @abstractmethod
    def _send(self, job: Job[Any], verdicts: Verdicts, limits: Limits) -> None: ...

    @abstractmethod
    def _halt(self, watch: Record, cause: str, limits: Limits) -> Halt:
        """End the job in hand."""

    def _died(self, limits: Limits) -> Halt | None:
        return None

    def run(self, job: Job[Answer], limits: Limits) -> Answer:
        verdicts: Verdicts = {}
        while not self._closed:
            self._send(job, verdicts, limits)
            outcome = self._await(limits)
            if isinstance(outcome, Halt):
                verdicts = verdicts | _verdicts_on(outcome, verdicts, limits)
            elif outcome and outcome.error:
                raise outcome.error
            elif outcome:
                return outcome.answer
        raise Stopped("the games were stopped")

    def _await(self, limits: Limits) -> Reply | Halt | None:
        watch, calls, waited, now = self._watch, -1, 0.0, time.monotonic()
        while not self._closed:
            try:
                return self._replies.get(timeout=_POLL_SECONDS)
            except Empty:
                before, now = now, time.monotonic()
            if halt := self._died(limits):
                return halt
            name, task = limits.watched.get(int(watch["agent"])), int(watch["task"])
            if watch["calls"] != calls or task == IDLE or name is None:
                calls, waited = int(watch["calls"]), 0.0
                continue
            waited += 0.0 if watch["compiling"] else min(now - before, _LONGEST_POLL)
            allowed = limits.seconds_for(MOVING if task == STARTING and name in self._slow_starters else task)
            if waited > allowed and (seen := watch.copy())["calls"] == watch["calls"] == calls:
                if task == STARTING:
                    self._slow_starters.add(name)
                start_up = ", its start-up included" if allowed > limits.move_seconds else ""
                return self._halt(seen, f"did not answer within {allowed:g} s{start_up}", limits)
        return None


def _verdicts_on(halt: Halt, earlier: Verdicts, limits: Limits) -> Verdicts:
    watch, cause = halt.watch, halt.cause
    agent, game, moves = int(watch["agent"]), int(watch["game"]), int(watch["moves"])
    name, where = limits.watched[agent], f"\n{halt.output}" * bool(halt.output)
    if watch["task"] == MAKING:
        raise CannotStart(f"{name}: cannot be started: it {cause}{where}", agent)
    if watch["task"] == ENDING:
        raise AgentFailure(f"{name} {cause}, in its end() after game {game}{where}", agent)
    if watch["batch_size"]:
        return dict.fromkeys(watch["batch"][: watch["batch_size"]].tolist())
    if (last := earlier.get(game)) and last.moves <= moves:
        raise AgentFailure(f"{name} {cause}, while game {game} was played again{where}", agent)
    taped = watch["tape"][: watch["taped"]].tobytes()
    return {game: Verdict(int(watch["seat"]), moves, taped, cause, halt.output)}


class ThreadWorker(WatchedWorker):
    """For agents that have to stay in this process."""

    def __init__(self) -> None:
        super().__init__()
        self._start()

    def _start(self) -> None:
        watch = Watch()
        self._watch, self._arena, self._replies = watch.record, OpenArena(watch), SimpleQueue()
        self._jobs: SimpleQueue[tuple[Job[Any], Verdicts] | None] = SimpleQueue()
        self._thread = threading.Thread(
            target=_serve, args=(self._jobs, self._replies, self._arena), daemon=True
        )
        self._thread.start()

    def _send(self, job: Job[Any], verdicts: Verdicts, limits: Limits) -> None:
        self._jobs.put((job, verdicts))

    def _halt(self, watch: Record, cause: str, limits: Limits) -> Halt:
        has_ended = self._end_thread()
        self._start()
        if not has_ended and (agent := int(watch["agent"])) not in limits.harmless:
            raise SpiteError(
                f"{limits.watched[agent]} {cause} in game {watch['game']}, and cannot be stopped inside this "
                "process. Name every agent by its file, so that they play in a process that can be ended"
            )
        return Halt(watch, cause)

    def _end_thread(self) -> bool:
        self._jobs.put(None)
        if self._watch["task"] != IDLE:
            self._arena.stop()
        self._thread.join(SECONDS_TO_STOP)
        if self._thread.is_alive():
            self._arena.stop()
            take_back_globals(self._thread)
        self._arena.close()
        return not self._thread.is_alive()

    def close(self) -> None:
        self._closed = True
        self._end_thread()


def _serve(jobs: SimpleQueue[Any], replies: SimpleQueue[Reply], arena: OpenArena) -> None:
    for job, verdicts in iter(jobs.get, None):
        replies.put(reply_to(job, arena, verdicts))
