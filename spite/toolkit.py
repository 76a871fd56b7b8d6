"""Compiled building blocks for agents that are written in plain Python. See docs/toolkit.md.

A ``view`` is the one that an agent is handed. A plain dict will do: it is read under its own ``rules``
field, or else under the classic rules.
"""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from spite.agents.base import Agent
from spite.agents.compiled import CompiledAgent
from spite.agents.current import current_agent
from spite.agents.plans import Judge, Plan
from spite.analysis.judge import own_judge
from spite.analysis.turns import is_play, turn_from
from spite.engine.cards import ACE, KING
from spite.engine.game import Game, rules_for
from spite.engine.loading import recent_view
from spite.engine.moves import NOTATION, parse_move
from spite.engine.play import FORESEEN
from spite.engine.state import IN_PLAY, NOBODY, VIEW
from spite.jit.decorators import Record
from spite.jit.native import address_of, new_record
from spite.search import rollouts as kernels
from spite.search.afterstate import CARD
from spite.search.forward_model import evaluates
from spite.search.planner import Planner
from spite.support.errors import InputError
from spite.support.fields import list_of
from spite.support.values import seed_number, whole_number

__all__ = [
    "Plan",
    "Rollouts",
    "evaluate",
    "loss",
    "move",
    "plans",
    "play_out",
    "rollouts",
    "sample",
    "unseen",
    "weigh",
]

MAX_WORLDS = 10_000_000
_WORLDS_AT_A_TIME = 64  # Ctrl-C is seen only between calls of a kernel.
_DRAW = 0.5


@dataclass(frozen=True)
class Rollouts:
    """An entry for each world, from the side of the view's seat.

    ``wins`` is 1, 0.5 for a draw, or 0; a game that was cut short goes to whoever leads. ``leads`` counts
    the pay-off cards ahead of the best of the others.
    """

    wins: np.ndarray
    leads: np.ndarray


def unseen(view: Mapping[str, Any]) -> dict[int, int]:
    """By rank, the cards that the mover cannot see: in the stock, other hands and under pay-off tops."""
    counts = recent_view(view, rules_for(view, None))[1].tolist()
    return {rank: counts[rank] for rank in range(ACE, KING + 1)}


def sample(view: Mapping[str, Any], *, seed: int) -> Game:
    """A game that the mover's view could have come from, with the hidden cards dealt at random."""
    return Game.sample(view, seed=seed)


def move(view: Mapping[str, Any], *, agent: Agent | str = "greedy", seed: int = 0) -> str:
    """The move that a built-in or other compiled agent makes in the mover's view."""
    planner, _ = _workspace(current_agent(agent), threading.get_ident())
    seen, _ = recent_view(view, rules_for(view, None))
    return NOTATION[planner.plan(seen, seed_number(seed))[0]]


def plans(
    view: Mapping[str, Any], *, agent: Agent | str = "lookahead", limit: int | None = None, seed: int = 0
) -> list[Plan]:
    """The plans that a searching agent weighs, best first. Each ends the turn or reveals a card."""
    limit = None if limit is None else whole_number("limit", limit, 1)
    return _judge(current_agent(agent), threading.get_ident()).ranked(
        view, seed=seed_number(seed), limit=limit
    )


def weigh(
    view: Mapping[str, Any], moves: Plan | Sequence[str] | str, *, agent: Agent | str = "lookahead"
) -> Plan:
    """Any moves as a plan, with the value that the agent's search gives it in ``plans``.

    Moves that stop short of a discard or a newly revealed card are finished as the agent would. An agent
    that samples worlds mixes their results into the values of ``plans``, but not into this one.
    """
    judge, world = _judge(current_agent(agent), threading.get_ident()), Game.sample(view, seed=0)
    made = turn_from(world, _notation(_checked_plan(world.clone(), moves)))
    rest = () if any(made.plans()) else judge.ranked(made.states[-1].view(), limit=1)[0].moves
    return judge.weigh(view, (*made.moves, *rest))


def loss(position: Game | Mapping[str, Any], moves: Plan | Sequence[str] | str) -> float:
    """The pay-off cards that moves cost, as ``spite analyse`` measures it. Noise can take it below zero.

    From a view they go as far as a plan does, and from a Game as far as the end of the turn. Moves that
    stop short are finished as the judge would.
    """
    if isinstance(position, Game):
        names = _notation(_parsed(moves))
        if ended := [move for move in names[:-1] if not is_play(move)]:
            raise InputError(f"{ended[0]} ends the turn, so no move can follow it")
        turn = turn_from(position, names)
    else:
        world = Game.sample(position, seed=0)
        turn = turn_from(world, _notation(_checked_plan(world.clone(), moves)))
    judge = own_judge()
    if not turn.moves or sum(len(plan.moves) for plan in turn.plans()) < len(turn.moves):
        turn = turn_from(turn.states[0], (*turn.moves, *judge.continuation(turn)[1]))
    return sum((decision.loss for decision in judge.decisions(turn)), 0.0)


def evaluate(game: Game, seat: int, *, agent: Agent | str = "lookahead") -> float:
    """A searching agent's value of a game for ``seat``, in pay-off cards, as if its turn had just ended.

    It uses only what that seat can see.
    """
    if not isinstance(game, Game):
        raise InputError("evaluate takes a Game; sample(view, seed=0) makes one from a view")
    planner, scratch = _workspace(current_agent(agent), threading.get_ident())
    if not evaluates(planner):
        raise InputError(f"{current_agent(agent).name} has no evaluation of its own; lookahead has")
    seat = whole_number("seat", seat, 0, game.rules.players - 1)
    return kernels.static_value(game.record, seat, scratch, planner.record) / CARD


def play_out(game: Game, *, agent: Agent | str = "greedy", turns: int | None = None, seed: int = 0) -> None:
    """Move ``game`` on, with a compiled agent in every seat, to its end or for so many ``turns``."""
    planner, _ = _workspace(current_agent(agent), threading.get_ident())
    planner.record["seed"] = seed_number(seed)
    if not kernels.play_out(game.record, planner.record, _turn_limit(turns)):
        raise InputError(f"{current_agent(agent).name} made an illegal move")


def rollouts(
    view: Mapping[str, Any],
    moves: Plan | Sequence[str] | str = (),
    *,
    agent: Agent | str | Sequence[Agent | str] = "greedy",
    worlds: int = 100,
    turns: int | None = None,
    seed: int = 0,
) -> Rollouts:
    """Make ``moves`` in each of many sampled worlds, and play on as ``play_out`` does.

    ``agent`` is any compiled one, or a list with one for each seat.
    The present turn counts as the first of ``turns``.
    A seed gives the same worlds whatever the moves are, so that plans can be compared world by world.
    """
    world = Game.sample(view, seed=0)
    seen, unseen = recent_view(view, world.rules)
    job = new_record(kernels.JOB)
    job["seed"], job["turns"], job["unseen"] = seed_number(seed), _turn_limit(turns), unseen
    plan = _checked_plan(world, moves)
    job["length"], job["plan"][: len(plan)] = len(plan), plan
    players = world.rules.players
    by_seat = [agent] * players if isinstance(agent, Agent | str) else list_of("agent", agent, players)
    agents = list(map(current_agent, by_seat))
    planners = [_workspace(each, threading.get_ident())[0] for each in agents]
    job["planners"][:players] = [address_of(planner.record) for planner in planners]
    results = np.zeros(whole_number("worlds", worlds, 1, MAX_WORLDS), kernels.ROLLOUT)
    for first in range(0, len(results), _WORLDS_AT_A_TIME):
        job["first_world"] = first
        if not kernels.roll_out(seen, world.record, job, results[first : first + _WORLDS_AT_A_TIME]):
            raise InputError(f"{agents[world.record['view']['seat']].name} made an illegal move")
    by_result = np.where(results["winner"] == NOBODY, _DRAW, results["winner"] == seen["seat"])
    by_lead = _DRAW + _DRAW * np.sign(results["lead"])
    return Rollouts(np.where(results["ending"] == IN_PLAY, by_lead, by_result), results["lead"].copy())


def _parsed(moves: Plan | Sequence[str] | str) -> list[int]:
    names = moves.moves if isinstance(moves, Plan) else moves.split() if isinstance(moves, str) else moves
    return [parse_move(name) for name in names]


def _notation(moves: Sequence[int]) -> list[str]:
    return [NOTATION[move] for move in moves]


def _checked_plan(world: Game, moves: Plan | Sequence[str] | str) -> list[int]:
    """The moves as numbers, once they have proved legal in every world by being so in this one."""
    plan = _parsed(moves)
    for index, move in enumerate(plan, 1):
        if world.play_number(move) != FORESEEN and index < len(plan):
            raise InputError(f"{NOTATION[move]} ends the turn or reveals a card, so no move can follow it")
    return plan


def _turn_limit(turns: int | None) -> int:
    return kernels.NO_LIMIT if turns is None else whole_number("turns", turns, 0, kernels.NO_LIMIT)


@lru_cache(maxsize=64)
def _judge(agent: Agent, thread: int) -> Judge:
    return Judge(agent)


@lru_cache(maxsize=64)
def _workspace(agent: Agent, thread: int) -> tuple[Planner, Record]:
    """A planner and a spare view. Making them costs more than most calls, so each thread keeps its own."""
    if not isinstance(agent, CompiledAgent) or agent.cheats:
        raise InputError(f"{agent.name} cannot be used here: it takes a compiled agent that plays fair")
    return agent.new_planner(), new_record(VIEW)
