"""The agent whose settings the levels are: a built-in skill dial, or any agent with a parameter."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import mode
from typing import Any

from spite.agents.agent_file import write_agent_file
from spite.agents.base import Agent
from spite.agents.catalogue import BuiltIn
from spite.agents.levels.dial_range import SKILL, DialLike, DialRange, dial_range
from spite.agents.levels.dials import DIALS, GRADED, Dial
from spite.agents.levels.exported import ALGORITHM, numbers_of
from spite.agents.naming import AgentLike, load_agent
from spite.network.weights import Weights
from spite.support.errors import InputError
from spite.support.files import PathLike, write_atomically
from spite.support.parameters import Value
from spite.tuning.task.goals import Goal
from spite.tuning.task.playtest_rows import PlaytestRow

WEIGHTS_FILE = "levels.weights"
AGENT_FILE = "agent.toml"


@dataclass(frozen=True)
class TunedAgent:
    """Its levels differ in the parameter of ``range``. On a built-in dial, also in ``sharp`` and ``pace``."""

    agent: Agent = field(compare=False)
    range: DialRange
    built_in: Dial | None = None
    weights: Weights | None = None  # Of that dial's network.

    @classmethod
    def on_skill(cls, given: BuiltIn) -> "TunedAgent":
        dial, weights = DIALS[given.kind], given.weights()
        agent = BuiltIn(dial.agent)
        if weights:  # Any path makes the weights travel with the agent, whatever a worker has installed.
            agent = agent.with_params(weights=WEIGHTS_FILE).named(dial.agent).with_weights(weights)
        return cls(agent, SKILL, dial, weights)

    @property
    def is_skill(self) -> bool:
        return self.built_in is not None

    def params(self, goal: Goal, value: float, pace: int) -> dict[str, Value]:
        return {self.range.name: value, **({"sharp": goal.sharp, "pace": pace} if self.is_skill else {})}

    def level(self, goal: Goal, value: float, pace: int = 0) -> Agent:
        return self.agent.with_params(**self.params(goal, value, pace))

    def fields(self) -> dict[str, Any]:
        """All that decides its play, and all that an export needs beside the weights."""
        player = {"player": self.agent.identity()}
        if self.built_in is None:
            return player | {"own_dial": {"agent": self.agent.name, **asdict(self.range)}}
        numbers = numbers_of(self.built_in, self.weights).fields()
        return player | {"algorithm": ALGORITHM, **numbers, "own_dial": None}

    def save(self, folder: Path) -> None:
        if self.weights:
            write_atomically(folder / WEIGHTS_FILE, self.weights.data)
        elif not self.is_skill and self.agent.origin is not None:
            write_agent_file(self.agent, folder / AGENT_FILE, description="The agent that was tuned.")


def tuned_agent(
    given: AgentLike | None, dial: DialLike | None, weights: PathLike | None, rows: Sequence[PlaytestRow] = ()
) -> TunedAgent:
    """By default the dial that was played most in a playtest's ``rows``, or else ``graded``."""
    if given is None and dial is not None:
        raise InputError("a dial is a parameter of an agent; name that too, with --agent")
    played = [row.agent for row in rows if row.agent and row.agent.kind in DIALS]
    if played and given is None and weights is None:
        return TunedAgent.on_skill(mode(played))
    agent = load_agent(GRADED.agent if given is None else given)
    if isinstance(agent, BuiltIn) and agent.kind in DIALS and dial in (None, SKILL.name):
        changed = {name for name, _ in agent.params.items() - BuiltIn(agent.kind).params.items()}
        if changed <= {SKILL.name, "network", "weights"}:
            if weights is not None and "weights" not in agent.params:
                raise InputError(f"{agent.kind} has no network, so it takes no weights")
            return TunedAgent.on_skill(agent.with_params(weights=os.fspath(weights)) if weights else agent)
        dial = SKILL.name
    if weights is not None:
        raise InputError(f"weights are for a built-in skill dial; give {agent.name} its own as a parameter")
    return TunedAgent(agent, dial_range(agent, dial))
