"""The games that describe tuned levels: against other players, on equal piles, and move by move."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from spite.agents.base import Agent
from spite.agents.naming import load_agent
from spite.agents.plans import Judge
from spite.engine.rules import Rules
from spite.support.display import Records
from spite.tuning.blunders import count_mistakes
from spite.tuning.calibration import LEAST_GAMES, games_for
from spite.tuning.goals import Goal
from spite.tuning.measuring import Request, StoredMatches
from spite.tuning.task import Task
from spite.tuning.tuned_agent import OnParameter

OTHER_PLAYERS = ("random", "greedy", "lookahead", "learned")

# As shares of the games that confirm an even match, and at least.
_MATCH_GAMES = (1 / 20, 200)
_JUDGED_GAMES = (1 / 200, 10)


@dataclass(frozen=True)
class Evidence:
    task: Task
    matches: StoredMatches
    levels: Sequence[Agent]  # Those of the task's goals, easiest first.
    reference: Agent

    def cross_play(self) -> Records:
        """Each level under its own rules, against weaker and stronger players."""
        others = [load_agent(name) for name in OTHER_PLAYERS]
        levels = zip(self.task.goals, self.levels, strict=True)
        pairings = [(level, other, goal.rules) for goal, level in levels for other in others]
        return self._records("cross-play", pairings)

    def equal_piles(self) -> tuple[Records, Records]:
        """On each size of pile: the levels against the reference, and each against the next easier one."""
        agents, goals = self.levels, self.task.goals
        piles = [replace(goals[0].rules, payoff=size) for size in _piles(goals)]
        against_reference = [(level, self.reference, rules) for rules in piles for level in agents]
        neighbours = [(harder, easier, rules) for rules in piles for easier, harder in pairwise(agents)]
        return self._records("equal piles", against_reference), self._records("neighbours", neighbours)

    def mistakes(self, goal: Goal, level: Agent, judge: Judge) -> dict[str, int]:
        self.matches.announce(f"{goal.name}: judging its moves")
        games = min(_games(self.task, *_JUDGED_GAMES), self.task.method.most_judged_games)
        request = Request(f"{goal.name}: judged", self.reference, level, goal.rules, games)
        return count_mistakes(self.matches.record(request), judge)

    def _records(self, stage: str, pairings: Sequence[tuple[Agent, Agent, Rules]]) -> Records:
        self.matches.announce(stage)
        games = _match_games(self.task)
        requests = [
            Request(f"{stage}: {a.name} against {b.name} on piles of {rules.payoff}", a, b, rules, games)
            for a, b, rules in pairings
        ]
        return [
            {"payoff": rules.payoff, "level": level.name, "opponent": opponent.name, **measured.fields()}
            for (level, opponent, rules), measured in zip(
                pairings, self.matches.measure(requests), strict=True
            )
        ]


def evidence_games(task: Task) -> float:
    levels = len(task.goals)
    return (levels * len(OTHER_PLAYERS) + len(_piles(task.goals)) * (2 * levels - 1)) * _match_games(task)


def _match_games(task: Task) -> float:
    share, least = _MATCH_GAMES
    may_be_slow = isinstance(task.tuned[0], OnParameter)
    return min(_games(task, share, LEAST_GAMES if may_be_slow else least), task.method.most_match_games)


def _games(task: Task, share: float, least: int) -> int:
    return max(round(share * games_for(0.5, task.method.sample_reach * task.tolerance)), least)


def _piles(goals: Iterable[Goal]) -> list[int]:
    """The smallest, a middle and the largest of the levels' sizes."""
    sizes = sorted({goal.rules.payoff for goal in goals})
    return sorted({sizes[0], sizes[len(sizes) // 2], sizes[-1]})
