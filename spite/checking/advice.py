"""``spite advise``: what an agent would do in a position."""

import math
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from spite.agents.base import Agent, Fault, History, Player
from spite.agents.history import card_moved, history_entry
from spite.agents.naming import AgentLike, load_agent
from spite.agents.plans import Judge, Plan, can_rank
from spite.checking.positions import game_at
from spite.engine.board import board_text
from spite.engine.game import Game
from spite.engine.moves import NOTATION, parse_move
from spite.engine.play import FORESEEN
from spite.engine.position import View
from spite.engine.rules import RulesLike
from spite.jit.decorators import announcing_compiles
from spite.support.display import for_json
from spite.support.errors import IllegalMove, InputError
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
    if can_rank(agent):
        return Advice(agent.name, view, tuple(Judge(agent).ranked(view, seed=seed, limit=limit)))
    return Advice(agent.name, view, (_played(agent, game, seed),))


def _played(agent: Agent, game: Game, seed: int) -> Plan:
    with closing(agent.new_player()) as player:
        try:
            moves = tuple(play_plan(player, game, seed))
        except Fault as fault:
            raise Fault(f"{agent.name}: {fault}", fault.output) from fault
    won = game.result is not None and game.result.ending == "payoff"
    return Plan(moves, math.nan, "wins" if won else "open")


def play_plan(player: Player, game: Game, seed: int, *, whole_turn: bool = False) -> list[str]:
    """Have a player move in ``game`` until it reveals a card, or for its whole turn. Return its moves."""
    seat, plan = game.view()["seat"], list[str]()
    with player.seated():
        try:
            player.start(game.rules, seat, seed)
            history: History = []
            while True:
                move = parse_move(player.move_in(game, history))
                plan.append(NOTATION[move])
                history = [history_entry(seat, move, card_moved(game, move))]
                revealed = game.play_number(move) != FORESEEN
                if game.to_move != seat or (revealed and not whole_turn):
                    return plan
        except (Fault, IllegalMove) as error:
            output = player.dismiss()
            raise Fault(str(error), getattr(error, "output", "") or output) from error
