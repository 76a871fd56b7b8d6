"""The way into tournaments for a value network, which plays through the search."""

from abc import ABC, abstractmethod
from typing import Any, cast

import numpy as np

from spite.agents.base import Fault
from spite.agents.compiled import PlanFollower
from spite.agents.naming import AgentLike
from spite.engine.game import rules_for
from spite.engine.position import View
from spite.engine.rules import Rules
from spite.envs.plans import DEFAULT_SEARCH, PlanLister
from spite.envs.stepping import SLOT
from spite.jit.decorators import Record
from spite.search.planner import Planner


class ValuePolicy(ABC):
    """An agent that plays the plan whose outcome it values most. Write ``value_batch``.

    The plans are those that the agent ``search`` weighs. It is made once for many games.
    """

    search: AgentLike = DEFAULT_SEARCH
    _follower: PlanFollower | None = None
    _followers_rules: Rules | None = None

    @abstractmethod
    def value_batch(self, observations: np.ndarray) -> Any:
        """A number for each row, where more is better. The rows are the outcomes of one decision's plans."""

    def start(self, rules: Rules, seat: int, seed: int) -> None:
        if self._follower is None or self._followers_rules != rules:
            self._followers_rules = rules
            self._follower = PlanFollower(cast(Planner, _ValuePlanner(self, rules)))
        self._follower.start(rules, seat, seed)

    def move(self, view: View, legal: list[str], rules: Rules | None = None) -> str:
        if self._follower is None:
            ValuePolicy.start(self, rules_for(view, rules), view["seat"], 0)
        try:
            return cast(PlanFollower, self._follower).move(view, legal, [])
        except Fault as fault:
            raise fault.__cause__ or fault from None  # Whoever called reports it, as for any Python agent.

    def __getstate__(self) -> dict[str, Any]:
        # A planner is a set of addresses, which mean nothing to a copy.
        return {name: value for name, value in vars(self).items() if name != "_follower"}


class _ValuePlanner:
    def __init__(self, policy: ValuePolicy, rules: Rules) -> None:
        self._policy, self._lister = policy, PlanLister(policy.search, rules)
        self._slots = np.zeros(1, SLOT)

    def plan(self, view: Record, seed: int) -> list[int]:
        self._slots["seed"] = seed
        self._slots["game"]["view"].view(np.uint8)[:] = np.frombuffer(view.tobytes(), np.uint8)
        plans, listing = self._lister.plans(self._slots)
        row = plans.best(self._policy.value_batch(plans.observations))[0] if len(plans.games) > 1 else 0
        return listing.moves[listing.starts[row] : listing.starts[row + 1]].tolist()
