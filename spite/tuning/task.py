"""All that decides a tuning run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from spite.agents.base import Agent
from spite.agents.levels.dials import GRADED, SKILLED
from spite.agents.naming import AgentLike, load_agent
from spite.support.errors import InputError
from spite.tuning.goals import Goal
from spite.tuning.method import FIRST, Method
from spite.tuning.observed import Observed
from spite.tuning.tuned_agent import TunedAgent

DEFAULT_REFERENCE = "casual"
DEFAULT_TOLERANCE = 0.005
TOLERANCES = (0.003, 0.2)


@dataclass(frozen=True, kw_only=True)
class Task:
    goals: Sequence[Goal]
    # Of each of these two, a second stands in if what was observed is beyond the first.
    tuned: Sequence[TunedAgent]
    references: Sequence[Agent]
    observed: Observed
    tolerance: float
    stock_limit: float
    seed: int
    method: Method

    def fields(self) -> dict[str, Any]:
        return {
            "reference": {"name": self.references[0].name, **self.references[0].identity()},
            **self.observed.fields(),
            "levels": {goal.name: self._level_fields(goal) for goal in self.goals},
            **{name: getattr(self, name) for name in ("tolerance", "stock_limit", "seed")},
            "method": self.method.number,
            **self.tuned[0].fields(),
        }

    def _level_fields(self, goal: Goal) -> dict[str, Any]:
        fields = {"target": goal.target, "rules": goal.rules.to_dict()}
        has_sharp = self.method is not FIRST and "sharp" in self.tuned[0].params(goal, 0, 0)
        return fields | {"sharp": goal.sharp} if has_sharp else fields


def references_for(given: AgentLike | None, observed: Observed, method: Method) -> list[Agent]:
    if given is not None:
        agent = load_agent(given)
        dials = [(each.name, each.type, each.low, each.high) for each in agent.parameters]
        if observed.opponents and ("skill", float, 0, 1) not in dials:
            raise InputError(
                f"{agent.name} has no parameter skill from 0.0 to 1.0 to fit to what was observed; "
                "leave the reference out"
            )
        return [agent]
    if not observed.opponents:
        return [load_agent(DEFAULT_REFERENCE)]
    # A spread of players needs room on both sides of the typical one.
    dials_to_try = [SKILLED] if method is FIRST else [GRADED] if observed.games else [SKILLED, GRADED]
    return [load_agent(dial.agent) for dial in dials_to_try]
