"""What a searching agent thinks of a view, for Python."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from spite.agents.base import Agent
from spite.agents.compiled import CompiledAgent
from spite.engine.game import Game
from spite.engine.moves import NOTATION, parse_move
from spite.engine.play import FORESEEN
from spite.jit.decorators import Record
from spite.search.afterstate import CARD
from spite.search.finalists import FinalistsPlanner
from spite.search.montecarlo import SamplingPlanner
from spite.search.planner import Planner
from spite.search.sequential import SequentialPlanner
from spite.search.state import LOST, OPEN, SEARCH, UNSAFE, WON
from spite.search.writing import weigh_moves, write_candidate
from spite.support.errors import InputError

_VERDICTS = {LOST: "loses", UNSAFE: "unsafe", OPEN: "open", WON: "wins"}
_SAMPLERS = (SamplingPlanner, SequentialPlanner)


@dataclass(frozen=True)
class Plan:
    """Moves up to a discard or a newly revealed card.

    ``value`` is the expected lead at the end of the game, in pay-off cards, with a win counting five more.
    ``verdict`` is what is certain: "wins", "loses", "unsafe" (the next player can then finish with cards
    that lie open) or "open".
    """

    moves: tuple[str, ...]
    value: float
    verdict: str


class CannotRank(InputError):
    """The agent has no search that lists plans."""


class Judge:
    """A searching agent's opinions. It keeps its scratch space, so one serves many views in one thread."""

    def __init__(self, agent: Agent) -> None:
        planner = agent.new_planner() if isinstance(agent, CompiledAgent) and not agent.cheats else None
        if planner is None or not _searches(planner):
            raise CannotRank(f"{agent.name} does not rank plans; lookahead, expert and master do")
        self._planner = planner
        self._searcher = planner.searcher if isinstance(planner, _SAMPLERS) else planner

    def ranked(self, view: Mapping[str, Any], *, seed: int = 0, limit: int | None = None) -> list[Plan]:
        """The plans that the agent weighed, with the one that it plays first."""
        seen = Game.sample(view, seed=0).record["view"]
        self._planner.plan(seen, seed)
        if isinstance(self._planner, _SAMPLERS):
            return self._shortlist(self._planner)[:limit]
        return self._candidates(seen, limit)

    def weigh(self, view: Mapping[str, Any], moves: Sequence[str]) -> Plan:
        """The search's opinion of any whole plan, without handicaps or sampling."""
        world = Game.sample(view, seed=0)
        numbers, copy = [parse_move(move) for move in moves], world.clone()
        foreseen = [copy.play_number(move) == FORESEEN for move in numbers]
        if not numbers or foreseen != [True] * (len(numbers) - 1) + [False]:
            raise InputError("a plan goes exactly as far as a discard or a newly revealed card")
        self._searcher.record["plan"][: len(numbers)] = numbers
        with self._searcher.thorough() if isinstance(self._searcher, FinalistsPlanner) else nullcontext():
            weigh_moves(world.record["view"], self._searcher.record, len(numbers))
        return _plan(numbers, self._searcher.memory["candidates"][0])

    def _candidates(self, seen: Record, limit: int | None) -> list[Plan]:
        search, planner = self._searcher.memory, self._searcher.record
        candidates = search["candidates"][: search["count"]]
        plans = []
        for number in (-candidates["priority"]).argsort(kind="stable")[:limit]:
            length = write_candidate(seen, planner, number)
            plans.append(_plan(planner["plan"][:length], candidates[number]))
        return plans

    def _shortlist(self, sampler: SamplingPlanner | SequentialPlanner) -> list[Plan]:
        search = self._searcher.memory
        verdict = _VERDICTS[search["candidates"][search["best"]]["certainty"]]
        return [Plan(_notation(moves), float(value) / CARD, verdict) for moves, value in sampler.shortlist()]


def _notation(moves: Sequence[int]) -> tuple[str, ...]:
    return tuple(NOTATION[move] for move in moves)


def _plan(moves: Sequence[int], candidate: Record) -> Plan:
    return Plan(_notation(moves), int(candidate["value"]) / CARD, _VERDICTS[candidate["certainty"]])


def _searches(planner: Planner) -> bool:
    return isinstance(planner, _SAMPLERS) or (planner.memory is not None and planner.memory.dtype == SEARCH)
