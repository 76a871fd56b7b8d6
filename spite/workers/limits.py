"""Where the games of some agents are played, and how long each of them is waited for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from spite.agents.base import START_UP_SECONDS, Agent
from spite.arena.ledger import Ledger
from spite.arena.watch import MAKING, STARTING
from spite.support.timeouts import is_chosen
from spite.workers.options import Options

UNCHOSEN_SECONDS = 600.0  # For a move, if the user has set no limit.
# On top of a move's time. It is less than for making an agent, since one that hangs at once uses it all.
FIRST_MOVE_SECONDS = 20.0


@dataclass(frozen=True)
class Limits:
    own_process: bool  # Whether they play in a process that is killed if it is stuck, or else inline.
    move_timeout: float  # A bot is held to it by its own player.
    move_seconds: float  # The same for the watched agents.
    watched: Mapping[int, str]  # The names of the agents that run users' code.
    one_thread: bool  # Whether numerical libraries should start no threads of their own.
    lanes: int  # The jobs that share a process.
    retries: int
    ledger: Ledger | None = None

    @classmethod
    def of(cls, agents: Sequence[Agent], options: Options) -> "Limits":
        watched = {index: agent.name for index, agent in enumerate(agents) if agent.is_watched}
        move_timeout, remote = options.move_timeout, bool(options.cluster)
        side_by_side = options.concurrency > 1 or remote
        # In threads, these would hold the interpreter's lock against each other.
        contend = side_by_side and any(agent.in_python for agent in agents)
        # An object may be unable to travel, or count on the caller's variables or on a debugger.
        stays = any(agent.in_memory for agent in agents) and not remote and not is_chosen(move_timeout)
        # Sums of floats can depend on the number of threads, and the games must not depend on the jobs.
        one_thread = side_by_side or any(agent.is_batched for agent in agents)
        move_seconds = move_timeout if is_chosen(move_timeout) else UNCHOSEN_SECONDS
        own_process = contend or (bool(watched) and not stays)
        return cls(
            own_process, move_timeout, move_seconds, watched, one_thread, options.lanes, options.retries
        )

    def seconds_for(self, task: int) -> float:
        return self.move_seconds + {MAKING: START_UP_SECONDS, STARTING: FIRST_MOVE_SECONDS}.get(task, 0.0)
