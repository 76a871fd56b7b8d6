"""``spite advise``: what an agent would do in a position."""

import math
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from spite.agents.base import Agent, Fault
from spite.agents.history import play_turn
from spite.agents.naming import AgentLike, load_agent
from spite.agents.plans import CannotRank, Judge, Plan
from spite.checking.positions import game_at
from spite.engine.board import board_text
from spite.engine.game import Game
from spite.engine.position import View
from spite.engine.rules import RulesLike
from spite.jit.decorators import announcing_compiles
from spite.support.display import for_json
from spite.support.errors import InputError
from spite.support.files import PathLike
from spite.support.values import seed_number, whole_number

STRONGEST = "master"

_REMARKS = {"wins": "  (wins)", "loses": "  (loses)", "unsafe": "  (the next player can then win)"}


@dataclass(frozen=True, repr=False)
class Advice:
    """An agent's ``plans`` for a ``view``, best first. One that cannot rank gives one plan, valued NaN."""

    agent: str
    view: View
    plans: tuple[Plan, ...]

    def to_dict(self) -> dict[str, Any]:
        plans = [for_json(vars(plan)) | {"moves": list(plan.moves)} for plan in self.plans]
        return {"agent": self.agent, "seat": self.view["seat"], "plans": plans}

    def __repr__(self) -> str:
        seat, first = self.view["seat"], self.plans[0]
        if math.isnan(first.value):
            lines = [f"{self.agent} gives no values. For seat {seat} it plays:", f"  {_described(first)}"]
        else:
            lines = [f"Plans of {self.agent} for seat {seat}, best first, valued in pay-off cards:"]
            lines += [f"{plan.value:+8.2f}  {_described(plan)}" for plan in self.plans]
        return "\n".join([board_text(self.view), "", *lines])


def _described(plan: Plan) -> str:
    return " ".join(plan.moves) + _REMARKS.get(plan.verdict, "")


@announcing_compiles()
def advise(
    position: Game | Mapping[str, Any] | PathLike,
    agent: AgentLike = STRONGEST,
    *,
    rules: RulesLike | None = None,
    payoff: int | None = None,
    limit: int = 5,
    seed: int = 0,
) -> Advice:
    """The best plans for the seat to move, from a game, a position, a view, or a JSON file of either.

    The agent is shown that seat's view only. ``rules`` default to the position's own, or else classic.
    """
    game = game_at(position, rules, payoff)
    if game.over:
        raise InputError("the game is over, so there is nothing to advise")
    agent, seed, view = load_agent(agent), seed_number(seed), game.view()
    limit = whole_number("limit", limit, 1)
    try:
        plans = Judge(agent).ranked(view, seed=seed, limit=limit)
    except CannotRank:
        plans = [_played(agent, game, seed)]
    return Advice(agent.name, view, tuple(plans))


def _played(agent: Agent, game: Game, seed: int) -> Plan:
    with closing(agent.new_player()) as player, player.seated():
        try:
            moves = tuple(play_turn(player, game, seed, one_plan=True))
        except Fault as fault:
            raise Fault(f"{agent.name}: {fault}", fault.output) from fault
    won = game.result is not None and game.result.ending == "payoff"
    return Plan(moves, math.nan, "wins" if won else "open")
