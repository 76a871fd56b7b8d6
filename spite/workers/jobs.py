"""A job is some work for an arena, with where it is to be done and how long each agent is waited for."""

import math
import pickle
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from spite.agents.base import START_UP_SECONDS
from spite.arena.arena import Arena
from spite.arena.ledger import Ledger
from spite.arena.setup import Setup
from spite.arena.watch import MAKING, STARTING
from spite.support.errors import InputError
from spite.workers.options import Options

UNCHOSEN_SECONDS = 600.0  # For a move, if the user has set no limit.
# On top of a move's time. It is less than for making an agent, since one that hangs at once uses it all.
FIRST_MOVE_SECONDS = 20.0

# It is done again, with one more of the arena's breakdowns, each time that an agent hangs or crashes in it.
Work = Callable[[Arena], Any]

_shared_setup = lru_cache(maxsize=2)(pickle.loads)  # One copy of a model serves all the lanes of a process.


@dataclass(frozen=True)
class Job:
    key: str  # A worker keeps its arena for as long as its jobs have the same one.
    setup: Setup | bytes  # Pickled for another process, which unpacks it only once.
    options: Options
    watched: Mapping[int, str]  # The names of the agents that run users' code.
    own_process: bool  # Whether they play in a process that is killed if it is stuck, or else inline.
    one_thread: bool  # Whether numerical libraries should start no threads of their own.
    ledger: Ledger | None = None
    work: Work = Arena.start
    seconds: float = math.inf  # How long it is expected to take.

    @classmethod
    def of(cls, setup: Setup, options: Options) -> "Job":
        agents, remote = setup.agents, bool(options.cluster)
        watched = {index: agent.name for index, agent in enumerate(agents) if agent.is_watched}
        side_by_side = options.concurrency > 1 or remote
        # In threads, these would hold the interpreter's lock against each other.
        contend = side_by_side and setup.in_python
        # An object may be unable to travel, or count on the caller's variables or on a debugger.
        stays = any(agent.in_memory for agent in agents) and not (remote or options.has_chosen_timeout)
        own_process = contend or (bool(watched) and not stays)
        # Sums of floats can depend on the number of threads, and the games must not depend on the jobs.
        one_thread = side_by_side or any(agent.is_batched for agent in agents)
        packed = _packed(setup) if remote or own_process else setup
        return cls(uuid.uuid4().hex, packed, options, watched, own_process, one_thread)

    def seconds_for(self, task: int) -> float:
        """How long a watched agent may take. A bot is held to ``move_timeout`` by its own player."""
        for_a_move = self.options.move_timeout if self.options.has_chosen_timeout else UNCHOSEN_SECONDS
        return for_a_move + {MAKING: START_UP_SECONDS, STARTING: FIRST_MOVE_SECONDS}.get(task, 0.0)

    def unpacked(self) -> Setup:
        if isinstance(self.setup, Setup):
            return self.setup
        try:
            return (_shared_setup if self.options.lanes > 1 else pickle.loads)(self.setup)
        except Exception as error:  # Unpickling runs the agent's own imports.
            raise InputError(f"a worker cannot load the agents: {type(error).__name__}: {error}") from None


def _packed(setup: Setup) -> bytes:
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(setup))
    except Exception as error:  # Pickling runs the agent's own code.
        raise InputError(
            f"the agents cannot be sent to other processes ({error}); "
            "open files and connections inside the agent, or use one job with no concurrency or move_timeout"
        ) from None
