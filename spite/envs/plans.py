"""The plans that the search weighs, each as the observation that it leads to."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from spite.agents.compiled import CompiledAgent
from spite.agents.naming import AgentLike, load_agent
from spite.engine.deal import clear_counters
from spite.engine.encoding import count_face_down, observation_size, write_observation
from spite.engine.moves import source_of
from spite.engine.play import play
from spite.engine.rules import Rules
from spite.engine.state import one
from spite.envs.stepping import SLOT, plan_in
from spite.jit.decorators import Array, Record, helper, kernel
from spite.jit.native import copy_record, new_record
from spite.search.afterstate import CARD
from spite.search.candidates import is_discard
from spite.search.planner import MAX_PLAN
from spite.search.searcher import searcher_of
from spite.search.state import LOST, WON, search_at
from spite.search.writing import write_candidate
from spite.support.errors import InputError

DEFAULT_SEARCH = "lookahead"
_PLANS_A_GAME, _MOVES_A_PLAN = 64, 8  # The first guess at the room needed.


class Plans(NamedTuple):
    """A row for each plan. A game's plans follow each other, and it has at least one."""

    observations: np.ndarray  # What the mover sees after the plan, without any card that it would reveal.
    games: np.ndarray
    values: np.ndarray  # The searching agent's own opinion, in pay-off cards.

    def best(self, scores: ArrayLike) -> np.ndarray:
        """For each game, the row of its plan with the highest score. Among equals the first wins."""
        scores, count = np.asarray(scores), len(self.games)
        if scores.shape not in ((count,), (count, 1)) or scores.dtype.kind not in "biuf":
            raise InputError(f"{count} plans need a number each, not {scores.dtype} of shape {scores.shape}")
        if np.isnan(scores := scores.ravel()).any():
            raise InputError(f"plan {np.isnan(scores).argmax()} has the score NaN")
        firsts = np.flatnonzero(np.diff(self.games, prepend=-1))
        highest = np.flatnonzero(scores == np.maximum.reduceat(scores, firsts)[self.games])
        return highest[np.searchsorted(highest, firsts)]


class Listing(NamedTuple):
    """The moves of some Plans. Those of plan ``i`` are ``moves[starts[i]:starts[i + 1]]``."""

    games: Array
    starts: Array
    moves: Array

    def moves_of(self, rows: Array) -> tuple[Array, Array, Array]:
        """All moves, and the places of the first and the last move of one plan for each game."""
        owners = np.where((rows >= 0) & (rows < len(self.games)), self.games.take(rows, mode="clip"), -1)
        for game in np.flatnonzero(owners != np.arange(len(rows))):
            own = np.flatnonzero(self.games == game)
            raise InputError(f"the plans of game {game} are rows {own[0]} to {own[-1]}, not {rows[game]}")
        return self.moves, self.starts[rows], self.starts[rows + 1] - 1


class PlanLister:
    """It keeps scratch space, so each thread needs its own."""

    def __init__(self, search: AgentLike, rules: Rules) -> None:
        agent = load_agent(search)
        planner = agent.new_planner() if isinstance(agent, CompiledAgent) else None
        if planner is None or searcher_of(planner) is not planner:
            raise InputError(f"{agent.name} cannot list plans; lookahead, learned and expert can")
        self._planner, self._width = planner, observation_size(rules.players)
        self._scratch = new_record(SLOT)  # Its hidden cards are blanks, so a plan reveals nothing in it.

    def plans(self, slots: Array) -> tuple[Plans, Listing]:
        room, done, listed = _PLANS_A_GAME * (len(slots) + 1), 0, 0
        observations, values = np.empty((room, self._width), np.uint8), np.empty(room, np.float32)
        starts, moves = np.zeros(room + 1, np.int64), np.empty(room * _MOVES_A_PLAN + MAX_PLAN, np.uint8)
        arrays: tuple[Array, ...] = observations, np.empty(room, np.int64), values, starts, moves
        while True:
            done, listed = _list_plans(self._planner.record, self._scratch, slots, arrays, (done, listed))
            if done == len(slots):
                break
            arrays = tuple(np.concatenate([full, full]) for full in arrays)
        *columns, starts, moves = arrays
        plans = Plans(*(column[:listed] for column in columns))
        return plans, Listing(plans.games.copy(), starts[: listed + 1], moves)


@kernel
def _list_plans(
    planner: Record, scratch: Record, slots: Array, arrays: tuple[Array, ...], so_far: tuple[int, int]
) -> tuple[int, int]:
    """Go on for as long as there is room. It takes and returns the numbers of whole games and their plans."""
    observations, owners, values, starts, moves = arrays
    search, (first, row) = search_at(planner["memory"]), so_far
    for index in range(first, len(slots)):
        view, listed = slots[index]["game"]["view"], row
        plan_in(slots[index], planner)
        for number in range(search["count"]):
            if not _is_a_choice(search, number):
                continue
            if row == len(owners) or starts[row] + MAX_PLAN > len(moves):
                return index, listed
            length = write_candidate(view, planner, number)
            for place in range(length):
                moves[starts[row] + place] = planner["plan"][place]
            _play_blind(view, planner, number, length, scratch["game"])
            count_face_down(scratch["game"]["view"], scratch["face_down"])
            write_observation(scratch["game"]["view"], scratch["face_down"], observations[row])
            owners[row], values[row] = index, search["candidates"][number]["value"] / CARD
            starts[row + 1] = starts[row] + length
            row += 1
    return len(slots), row


@helper
def _is_a_choice(search: Record, number: int) -> bool:
    """What is certain comes before any value, so only the plans with the best certainty are left to judge."""
    certainty = search["candidates"][search["best"]]["certainty"]
    if certainty in (WON, LOST):
        return number == search["best"]
    return search["candidates"][number]["certainty"] == certainty


@helper
def _play_blind(view: Record, planner: Record, number: int, length: int, game: Record) -> None:
    """Leave in ``game`` the mover's view after the plan, with only the cards that it holds already."""
    search = search_at(planner["memory"])
    candidate = search["candidates"][number]
    copy_record(game["view"], view)
    clear_counters(game)
    for place in range(length):
        play(game, int(np.int64(planner["plan"][place])))
    hand = search["tree"]["nodes"][candidate["node"]]["hand"]
    last_move = int(np.int64(candidate["last_move"]))
    game["view"]["seat"] = view["seat"]
    game["view"]["hand"] = hand - one(source_of(last_move)) if is_discard(last_move) else hand
