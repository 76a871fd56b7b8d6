"""All that decides a tuning run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from spite.agents.base import Agent
from spite.agents.levels.dials import GRADED
from spite.agents.naming import AgentLike, load_agent
from spite.support.errors import InputError
from spite.tuning.task.goals import Goal
from spite.tuning.task.observed import Observed
from spite.tuning.task.tuned_agent import TunedAgent

METHOD = 2  # The way of searching. A run cannot go on with another than it began with.
DEFAULT_REFERENCE = "casual"
DEFAULT_STOCK_LIMIT = 0.12
DEFAULT_TOLERANCE = 0.005
TOLERANCES = (0.003, 0.2)


@dataclass(frozen=True, kw_only=True)
class Task:
    goals: Sequence[Goal]
    tuned: TunedAgent
    reference: Agent  # If anything was observed, its skill is yet to be fitted.
    observed: Observed
    tolerance: float
    stock_limit: float
    requires_stock_limit: bool  # The user gave it, so a level that is over it fails.
    seed: int

    def fields(self) -> dict[str, Any]:
        settings = ("tolerance", "stock_limit", "requires_stock_limit", "seed")
        return {
            "reference": {"name": self.reference.name, **self.reference.identity()},
            **self.observed.fields(),
            "levels": {
                goal.name: {"target": goal.target, "rules": goal.rules.to_dict()}
                | ({"sharp": goal.sharp} if self.tuned.is_skill else {})
                for goal in self.goals
            },
            **{name: getattr(self, name) for name in settings},
            "method": METHOD,
            **self.tuned.fields(),
        }


def reference_for(given: AgentLike | None, observed: Observed) -> Agent:
    if given is None:
        return load_agent(GRADED.agent if observed.opponents else DEFAULT_REFERENCE)
    agent = load_agent(given)
    dials = [(each.name, each.type, each.low, each.high) for each in agent.parameters]
    if observed.opponents and ("skill", float, 0, 1) not in dials:
        raise InputError(
            f"{agent.name} has no parameter skill from 0.0 to 1.0 to fit to what was observed; "
            "leave the reference out"
        )
    return agent
