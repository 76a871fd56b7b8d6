"""Where the games of some agents are played, and how long each of them is waited for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from spite.agents.base import START_UP_SECONDS, Agent
from spite.agents.onnx import OnnxAgent
from spite.agents.user.code import InMemory
from spite.agents.user.compiled import AuthoredCompiledAgent
from spite.agents.user.python import PythonAgent
from spite.arena.lineup import is_batched
from spite.arena.watch import MAKING, STARTING
from spite.support.timeouts import is_chosen

UNCHOSEN_SECONDS = 600.0  # For a move, if the user has set no limit.
# On top of a move's time. It is less than for making an agent, since one that hangs at once uses it all.
FIRST_MOVE_SECONDS = 20.0


class Place(Enum):
    HERE = auto()  # In the thread that asks.
    THREAD = auto()  # In another thread, which is left behind if it is stuck.
    PROCESS = auto()  # In another process, which is killed if it is stuck.


@dataclass(frozen=True)
class Limits:
    place: Place
    move_timeout: float  # A bot is held to it by its own player.
    move_seconds: float  # The same for the watched agents.
    watched: Mapping[int, str]  # The names of the agents that run users' code.
    # Those that do no harm in a thread that is left behind: they end when they next run any Python.
    harmless: frozenset[int]
    one_thread: bool  # Whether numerical libraries should start no threads of their own.

    @classmethod
    def of(cls, agents: Sequence[Agent], move_timeout: float, jobs: int, *, remote: bool = False) -> "Limits":
        watched = {index: agent.name for index, agent in enumerate(agents) if _runs_users_code(agent)}
        in_memory = [
            index for index in watched if isinstance(getattr(agents[index], "_code", None), InMemory)
        ]
        harmless = frozenset(index for index in in_memory if agents[index].in_python)
        if any(agent.in_python for agent in agents) and (jobs > 1 or remote):
            place = Place.PROCESS  # They would hold the interpreter's lock against each other.
        elif remote or not in_memory:
            place = Place.PROCESS if watched else Place.HERE
        else:
            # An object may be unable to travel, or count on the caller's variables or on a debugger.
            place = Place.HERE if harmless and not is_chosen(move_timeout) else Place.THREAD
        # Sums of floats can depend on the number of threads, and the games must not depend on the jobs.
        one_thread = jobs > 1 or remote or any(map(is_batched, agents))
        move_seconds = move_timeout if is_chosen(move_timeout) else UNCHOSEN_SECONDS
        return cls(place, move_timeout, move_seconds, watched, harmless, one_thread)

    def seconds_for(self, task: int) -> float:
        return self.move_seconds + {MAKING: START_UP_SECONDS, STARTING: FIRST_MOVE_SECONDS}.get(task, 0.0)


def _runs_users_code(agent: Agent) -> bool:
    return isinstance(agent, PythonAgent | AuthoredCompiledAgent | OnnxAgent)
