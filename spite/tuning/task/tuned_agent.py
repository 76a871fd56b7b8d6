"""The agent whose settings the levels are: a built-in skill dial, or any agent with a parameter."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from spite.agents.agent_file import write_agent_file
from spite.agents.base import Agent
from spite.agents.catalogue import BuiltIn
from spite.agents.levels.dial_range import SKILL, DialLike, DialRange, dial_range
from spite.agents.levels.dials import DIALS, Dial
from spite.agents.levels.exported import ALGORITHM, numbers_of
from spite.agents.naming import AgentLike, load_agent
from spite.network.weights import Weights
from spite.support.errors import InputError
from spite.support.files import PathLike, write_atomically
from spite.support.parameters import Value
from spite.tuning.task.goals import Goal

WEIGHTS_FILE = "levels.weights"
AGENT_FILE = "agent.toml"


@dataclass(frozen=True)
class OnSkill:
    """A built-in dial. Its levels have a ``skill``, and may be ``sharp`` and have a ``pace``."""

    dial: Dial
    weights: Weights | None
    range = SKILL

    @classmethod
    def of(cls, agent: BuiltIn) -> "OnSkill":
        return cls(DIALS[agent.kind], agent.weights())

    @property
    def agent(self) -> Agent:
        name = self.dial.agent
        if self.weights is None:
            return BuiltIn(name)
        # Any path makes the weights travel with the agent, whatever a worker has installed.
        return BuiltIn(name).with_params(weights=WEIGHTS_FILE).named(name).with_weights(self.weights)

    def params(self, goal: Goal, value: float, pace: int) -> dict[str, Value]:
        return {"skill": value, "sharp": goal.sharp, "pace": pace}

    def fields(self) -> dict[str, Any]:
        """All that decides its play, and all that an export needs beside the weights."""
        numbers = numbers_of(self.dial, self.weights).fields()
        return {"player": self.agent.identity(), "algorithm": ALGORITHM, **numbers, "own_dial": None}

    def save(self, folder: Path) -> None:
        if self.weights:
            write_atomically(folder / WEIGHTS_FILE, self.weights.data)


@dataclass(frozen=True)
class OnParameter:
    """Any agent, of which only the parameter of ``range`` changes."""

    agent: Agent
    range: DialRange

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


def tuned_agent(given: AgentLike, dial: DialLike | None, weights: PathLike | None) -> TunedAgent:
    agent = load_agent(given)
    if isinstance(agent, BuiltIn) and agent.kind in DIALS and dial in (None, SKILL.name):
        changed = {name for name, _ in agent.params.items() - BuiltIn(agent.kind).params.items()}
        if changed <= {SKILL.name, "network", "weights"}:
            if weights is not None and "weights" not in agent.params:
                raise InputError(f"{agent.kind} has no network, so it takes no weights")
            return OnSkill.of(agent if weights is None else agent.with_params(weights=os.fspath(weights)))
        dial = SKILL.name
    if weights is not None:
        raise InputError(f"weights are for a built-in skill dial; give {agent.name} its own as a parameter")
    return OnParameter(agent, dial_range(agent, dial))
