"""Agents that run in the fast loop, and how they play outside it."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

from spite._errors import IllegalMove, InputError
from spite._jit import Record
from spite._native import address_of, entry_point, new_record
from spite._rules import Rules
from spite.agents._base import Agent, Fault, History, Player
from spite.agents._mind import MAX_PLAN, MIND, think
from spite.engine._game import Game
from spite.engine._moves import NOTATION
from spite.engine._play import FORESEEN
from spite.engine._position import View
from spite.engine._state import VIEW

EMPTY_PLAN = "made a plan of no moves"


class Mind:
    """A MIND ``record`` for one thread, which keeps alive all that its addresses point to."""

    def __init__(self, policy: Any, memory: Record = None, *, keeps: object = None) -> None:
        self.record = new_record(MIND)
        self.record["policy"] = entry_point(policy, VIEW, MIND)
        self.record["memory"] = 0 if memory is None else address_of(memory)
        self.memory = memory
        self._keeps = (policy, keeps)

    def plan(self, view: Record, seed: int) -> list[int]:
        self.record["seed"] = seed
        count = think(view, self.record)
        return self.record["plan"][: max(min(count, MAX_PLAN), 0)].tolist()


class CompiledAgent(Agent):
    """An agent whose policy is compiled. See ``_mind`` for the contract."""

    _in_python = False
    _cheats = False  # If true, whoever drives it sets its mind's `peeks_at`.

    @abstractmethod
    def _mind(self) -> Mind:
        """A fresh mind, compiled if need be."""

    def _player(self) -> Player:
        if self._cheats:
            raise InputError(f"{self.name} looks at the hidden cards, so it cannot play from a view")
        return PlanFollower(self._mind())


def raised(error: BaseException) -> str:
    """The cause of a forfeit by an exception, in one line."""
    message = str(error).strip().partition("\n")[0]
    return f"raised {type(error).__name__}" + (f": {message:.200}" if message else "")


class PlanFollower(Player):
    """Plays a mind from views alone: it follows a plan for as long as each view is the predicted one."""

    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        self.start(Rules(), 0, 0)

    def start(self, rules: Rules, seat: int, seed: int) -> None:
        self._rules, self._seed = rules, seed
        self._plan: list[int] = []
        self._predicted: Mapping[str, Any] | None = None

    def move(self, view: View, legal: list[str], history: History) -> str:
        if not self._plan or view != self._predicted:
            # Any world serves for the prediction, since a plan stops at the first card that it reveals.
            self._world = Game.sample(view, self._rules, seed=0)
            self._plan = self._new_plan()
        move = self._plan.pop(0)
        try:
            foreseen = self._world._play(move) == FORESEEN
        except IllegalMove as error:
            raise Fault(str(error)) from None
        self._predicted = self._world.view() if foreseen and self._plan else None
        return NOTATION[move]

    def _new_plan(self) -> list[int]:
        try:
            plan = self._mind.plan(self._world._record["view"], self._seed)
        except Exception as error:
            raise Fault(raised(error)) from error
        if not plan:
            raise Fault(EMPTY_PLAN)
        return plan
