"""The games that describe tuned levels: turn by turn, against other players, and on equal piles."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from spite.agents.base import Agent
from spite.agents.naming import load_agent
from spite.engine.rules import Rules
from spite.runs.matches import play_matches
from spite.support.display import Records
from spite.support.fields import Json
from spite.tuning.matches.measuring import Request, StoredMatches, games_for
from spite.tuning.matches.turns import turns_seen
from spite.tuning.task.goals import Goal
from spite.tuning.task.task import Task
from spite.tuning.task.tuned_agent import OnParameter

OTHER_PLAYERS = ("random", "greedy", "lookahead", "learned")

_SHARE = 1 / 20  # Of the games that confirm an even match, for each of these.
_LEAST_GAMES, _MOST_GAMES = 200, 1000
_RECORDED_GAMES = 100
_LEAST_IF_SLOW = 40  # A user's own agent may be.


@dataclass(frozen=True)
class Evidence:
    task: Task
    matches: StoredMatches
    levels: Sequence[tuple[Goal, Agent]]  # Easiest first.
    reference: Agent

    def turns(self) -> dict[str, Json]:
        """By level, how its turns look in games against the reference."""
        self.matches.announce("odd turns")
        games = min(_match_games(self.task), _RECORDED_GAMES)
        requests = [
            Request(f"turns: {goal.name}", level, self.reference, goal.rules, games, repeatable=True)
            for goal, level in self.levels
        ]
        matches = [replace(request.match(self.task.seed), record=True) for request in requests]
        results = play_matches(self.matches.workers, matches)
        return {goal.name: turns_seen(result) for (goal, _), result in zip(self.levels, results, strict=True)}

    def cross_play(self) -> Records:
        """Each level under its own rules, against weaker and stronger players."""
        others = [load_agent(name) for name in OTHER_PLAYERS]
        pairings = [(level, other, goal.rules) for goal, level in self.levels for other in others]
        return self._records("cross-play", pairings)

    def equal_piles(self) -> tuple[Records, Records]:
        """On each size of pile: the levels against the reference, and each against the next easier one."""
        goals, agents = zip(*self.levels, strict=True)
        piles = [replace(goals[0].rules, payoff=size) for size in _piles(goals)]
        against_reference = [(level, self.reference, rules) for rules in piles for level in agents]
        neighbours = [(harder, easier, rules) for rules in piles for easier, harder in pairwise(agents)]
        return self._records("equal piles", against_reference), self._records("neighbours", neighbours)

    def _records(self, stage: str, pairings: Sequence[tuple[Agent, Agent, Rules]]) -> Records:
        self.matches.announce(stage)
        games = _match_games(self.task)
        purposes = (
            f"{stage}: {a.name} against {b.name} on piles of {rules.payoff}" for a, b, rules in pairings
        )
        requests = [
            Request(purpose, *each, games, repeatable=True)
            for purpose, each in zip(purposes, pairings, strict=True)
        ]
        return [
            {"payoff": each.rules.payoff, "level": each.agent.name, "opponent": each.opponent.name}
            | measured.fields()
            for each, measured in zip(requests, self.matches.measure(requests), strict=True)
        ]


def evidence_games(task: Task) -> float:
    levels = len(task.goals)
    return (levels * len(OTHER_PLAYERS) + len(_piles(task.goals)) * (2 * levels - 1)) * _match_games(task)


def _match_games(task: Task) -> float:
    least = _LEAST_IF_SLOW if isinstance(task.tuned, OnParameter) else _LEAST_GAMES
    return min(max(round(_SHARE * games_for(0.5, task.tolerance)), least), _MOST_GAMES)


def _piles(goals: Iterable[Goal]) -> list[int]:
    """The smallest, a middle and the largest of the levels' sizes."""
    sizes = sorted({goal.rules.payoff for goal in goals})
    return sorted({sizes[0], sizes[len(sizes) // 2], sizes[-1]})
