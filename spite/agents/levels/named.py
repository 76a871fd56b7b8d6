"""A level of any agent. An export names the agent as an agent file does, and does not hold its code."""

import hashlib
import json
from dataclasses import dataclass

from spite.agents.agent_file import AgentFile
from spite.agents.base import Agent
from spite.agents.levels.level import Level
from spite.engine.rules import Rules
from spite.support.progress import notice


@dataclass(frozen=True)
class NamedLevel:
    rules: Rules
    target: float
    saved: AgentFile
    fingerprint: str  # Of the agent that was measured, or empty.

    def played_by(self, agent: Agent, place: str) -> Agent:
        """Mark the agent that was loaded from ``saved`` as this level."""
        if self.fingerprint and self.fingerprint != fingerprint_of(agent):
            notice(
                f"{place}: the code or the parameters of {self.saved.agent} have changed since it was tuned, "
                "so its measured win rate may no longer hold."
            )
        # This attribute is how `level_of` knows a level.
        vars(agent)["level"] = Level(self.rules, self.target, dict(agent.params), self.saved.agent)
        return agent


def fingerprint_of(agent: Agent) -> str:
    """A hash of all that decides an agent's play. It leaves paths out, so that a project can move."""
    params = {name: value for name, value in agent.params.items() if name not in agent.path_params()}
    hashes = {
        key: sorted(map(str, value.values())) if isinstance(value, dict) else value
        for key, value in agent.identity().items()
        if key not in ("agent", "params", "dial")
    }
    return hashlib.sha256(json.dumps([params, hashes], sort_keys=True).encode()).hexdigest()
