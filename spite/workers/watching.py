"""Watching a worker process from outside, so that an agent that hangs or crashes costs only its game."""

import time
from typing import NamedTuple

from spite.arena.failures import AgentFailure, CannotStart
from spite.arena.watch import ENDING, IDLE, MAKING, MOVING, STARTING, Breakdown, Breakdowns
from spite.jit.decorators import Record
from spite.workers.limits import Limits

_LONGEST_POLL = 0.5  # After a longer one, as at Ctrl-Z, the agent has probably been suspended too.


class Halt(NamedTuple):
    """A job that will never reply: the last state of its watch, and what the agent did."""

    watch: Record
    cause: str
    output: str = ""


class CallTimer:
    """Times the call of an agent that a watch shows, by being asked often."""

    def __init__(self) -> None:
        self._slow_starters: set[str] = set()  # They have used up their time for a first move once.
        self.restart()

    def restart(self) -> None:
        self._call, self._waited, self._asked = -1, 0.0, time.monotonic()

    def overdue(self, watch: Record, limits: Limits) -> Halt | None:
        before, self._asked = self._asked, time.monotonic()
        name, task = limits.watched.get(int(watch["agent"])), int(watch["task"])
        if watch["calls"] != self._call or task == IDLE or name is None:
            self._call, self._waited = int(watch["calls"]), 0.0
            return None
        self._waited += 0.0 if watch["compiling"] else min(self._asked - before, _LONGEST_POLL)
        allowed = limits.seconds_for(MOVING if task == STARTING and name in self._slow_starters else task)
        # The process goes on writing, so the copy holds only if the same call is still under way after it.
        if self._waited <= allowed or not (seen := watch.copy())["calls"] == watch["calls"] == self._call:
            return None
        if task == STARTING:
            self._slow_starters.add(name)
        start_up = ", its start-up included" if allowed > limits.move_seconds else ""
        return Halt(seen, f"did not answer within {allowed:g} s{start_up}")


def breakdowns_of(halt: Halt, earlier: Breakdowns, limits: Limits) -> Breakdowns:
    """What the job is told when it is run again. Raise if that would not help."""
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
    logged = watch["log"][: watch["logged"]].tobytes()
    return {game: Breakdown(int(watch["seat"]), moves, logged, cause, halt.output)}
