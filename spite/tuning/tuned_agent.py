"""The agent whose settings the levels are: a built-in skill dial, or any agent with a parameter."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from spite.agents.agent_file import write_agent_file
from spite.agents.base import Agent
from spite.agents.catalogue import BuiltIn
from spite.agents.levels.dial_range import SKILL, DialLike, DialRange, dial_range
from spite.agents.levels.dials import DIALS, SKILLED, Dial
from spite.agents.levels.exported import ALGORITHM, numbers_of
from spite.agents.naming import AgentLike, load_agent
from spite.network.weights import Weights
from spite.support.errors import InputError
from spite.support.files import PathLike, write_atomically
from spite.support.parameters import Value
from spite.tuning.goals import Goal

WEIGHTS_FILE = "levels.weights"
AGENT_FILE = "agent.toml"


@dataclass(frozen=True)
class OnSkill:
    """A built-in dial. Its levels have a ``skill``, and may be ``sharp`` and have a ``pace``."""

    dial: Dial
    weights: Weights | None
    is_substitute: bool = False  # It stands in for the manifest's dial, which could not reach the targets.
    range = SKILL

    @classmethod
    def of(cls, dial: Dial, weights: PathLike | None = None, *, is_substitute: bool = False) -> "OnSkill":
        if dial.network is None and weights is not None:
            raise InputError(f"{dial.agent} has no network, so it takes no weights")
        return cls(dial, Weights.read(dial.network, weights) if dial.network else None, is_substitute)

    @property
    def agent(self) -> Agent:
        return self._with_network(self.dial.agent)

    @property
    def judge(self) -> Agent:
        """The player without handicaps that judges the levels' moves."""
        return self._with_network("learned") if self.dial is SKILLED else BuiltIn("learned")

    def params(self, goal: Goal, value: float, pace: int) -> dict[str, Value]:
        return {"skill": value, "sharp": goal.sharp, "pace": pace}

    def fields(self) -> dict[str, Any]:
        """All that decides its play, and all that an export needs beside the weights."""
        numbers = numbers_of(self.dial, self.weights).fields()
        return {"player": self.agent.identity(), "algorithm": ALGORITHM, **numbers, "own_dial": None}

    def save(self, folder: Path) -> None:
        if self.weights:
            write_atomically(folder / weights_file(self.dial, self.is_substitute), self.weights.data)

    def _with_network(self, kind: str) -> Agent:
        if self.weights is None:
            return BuiltIn(kind)
        # Any path makes the weights travel with the agent, whatever a worker has installed.
        return BuiltIn(kind).with_params(weights=WEIGHTS_FILE).named(kind).with_weights(self.weights)


@dataclass(frozen=True)
class OnParameter:
    """Any agent, of which only the parameter of ``range`` changes."""

    agent: Agent
    range: DialRange
    is_substitute = False

    @property
    def judge(self) -> Agent:
        return BuiltIn("learned")

    def params(self, goal: Goal, value: float, pace: int) -> dict[str, Value]:
        return {self.range.name: value}

    def fields(self) -> dict[str, Any]:
        return {
            "player": self.agent.identity(),
            "own_dial": {"agent": self.agent.name, **asdict(self.range)},
        }

    def save(self, folder: Path) -> None:
        if self.agent.origin is not None:
            write_agent_file(self.agent, folder / AGENT_FILE, description="The agent that was tuned.")


TunedAgent = OnSkill | OnParameter


def weights_file(dial: Dial, is_substitute: bool) -> str:
    return f"{dial.agent}.weights" if is_substitute else WEIGHTS_FILE


def tuned_agent(given: AgentLike | None, dial: DialLike | None, weights: PathLike | None) -> TunedAgent:
    if given is None and dial is not None:
        raise InputError("a dial is a parameter of an agent; name that too, with --agent")
    agent = load_agent(SKILLED.agent if given is None else given)
    if isinstance(agent, BuiltIn) and agent._kind in DIALS and dial in (None, SKILL.name):
        changed = {name for name, _ in agent.params.items() - BuiltIn(agent._kind).params.items()}
        if changed <= {SKILL.name, "weights"}:
            return OnSkill.of(DIALS[agent._kind], weights or str(agent.params.get("weights", "")) or None)
        dial = SKILL.name
    if weights is not None:
        raise InputError(f"weights are for a built-in skill dial; give {agent.name} its own as a parameter")
    return OnParameter(agent, dial_range(agent, dial))
