"""Agents that run in the fast loop, and how they play outside it."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

from spite.agents.base import Agent, Fault, History, Player
from spite.engine.game import Game
from spite.engine.moves import NOTATION
from spite.engine.play import FORESEEN
from spite.engine.position import View
from spite.engine.rules import Rules
from spite.search.planner import Planner
from spite.support.errors import IllegalMove, InputError

EMPTY_PLAN = "made a plan of no moves"


class CompiledAgent(Agent):
    """An agent whose policy is compiled. See search/planner.py for the contract."""

    in_python = False

    @abstractmethod
    def new_planner(self) -> Planner:
        """A fresh planner, compiled if need be."""

    def new_player(self) -> Player:
        if self.cheats:
            raise InputError(f"{self.name} looks at the hidden cards, so it cannot play from a view")
        return PlanFollower(self.new_planner())


def raised(error: BaseException) -> str:
    """The cause of a forfeit by an exception, in one line."""
    message = str(error).strip().partition("\n")[0]
    return f"raised {type(error).__name__}" + (f": {message:.200}" if message else "")


class PlanFollower(Player):
    """Plays a planner from views alone: it follows a plan for as long as each view is the predicted one."""

    def __init__(self, planner: Planner) -> None:
        self._planner = planner
        self.start(Rules(), 0, 0)

    def start(self, rules: Rules, seat: int, seed: int) -> None:
        self._rules, self._seed = rules, seed
        self._plan: list[int] = []
        self._predicted: Mapping[str, Any] | None = None

    def move_in(self, game: Game, history: History) -> str:
        return self.move(game.view(), [], history)

    def move(self, view: View, legal: list[str], history: History) -> str:
        if not self._plan or view != self._predicted:
            # Any world serves for the prediction, since a plan stops at the first card that it reveals.
            self._world = Game.sample(view, self._rules, seed=0)
            self._plan = self._new_plan()
        move = self._plan.pop(0)
        try:
            foreseen = self._world.play_number(move) == FORESEEN
        except IllegalMove as error:
            raise Fault(str(error)) from None
        self._predicted = self._world.view() if foreseen and self._plan else None
        return NOTATION[move]

    def _new_plan(self) -> list[int]:
        try:
            plan = self._planner.plan(self._world.record["view"], self._seed)
        except Exception as error:
            raise Fault(raised(error)) from error
        if not plan:
            raise Fault(EMPTY_PLAN)
        return plan
