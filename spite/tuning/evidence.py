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
from spite.tuning.calibration import confirmation_games
from spite.tuning.goals import Goal
from spite.tuning.measuring import Request, StoredMatches

OTHER_PLAYERS = ("random", "greedy", "lookahead", "learned")

# As shares of the games that confirm an even match, and at least.
_MATCH_GAMES = (1 / 20, 200)
_JUDGED_GAMES = (1 / 200, 10)
_MOST_JUDGED_GAMES = 400  # Judging runs in Python, on one core.


@dataclass(frozen=True)
class Evidence:
    matches: StoredMatches
    levels: Sequence[tuple[Goal, Agent]]  # Easiest first.
    reference: Agent
    tolerance: float

    def cross_play(self) -> Records:
        """Each level under its own rules, against weaker and stronger players."""
        others = [load_agent(name) for name in OTHER_PLAYERS]
        pairings = [(level, other, goal.rules) for goal, level in self.levels for other in others]
        return self._records("cross-play", pairings)

    def equal_piles(self) -> tuple[Records, Records]:
        """On each size of pile: the levels against the reference, and each against the next easier one."""
        agents = [level for _, level in self.levels]
        piles = [replace(self.levels[0][0].rules, payoff=size) for size in _piles(g for g, _ in self.levels)]
        against_reference = [(level, self.reference, rules) for rules in piles for level in agents]
        neighbours = [(harder, easier, rules) for rules in piles for easier, harder in pairwise(agents)]
        return self._records("equal piles", against_reference), self._records("neighbours", neighbours)

    def mistakes(self, goal: Goal, level: Agent, judge: Judge) -> dict[str, int]:
        self.matches.announce(f"{goal.name}: judging its moves")
        games = min(_games(_JUDGED_GAMES, self.tolerance), _MOST_JUDGED_GAMES)
        request = Request(f"{goal.name}: judged", self.reference, level, goal.rules, games)
        return count_mistakes(self.matches.record(request), judge)

    def _records(self, stage: str, pairings: Sequence[tuple[Agent, Agent, Rules]]) -> Records:
        self.matches.announce(stage)
        games = _games(_MATCH_GAMES, self.tolerance)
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


def evidence_games(goals: Sequence[Goal], tolerance: float) -> int:
    matches = len(goals) * len(OTHER_PLAYERS) + len(_piles(goals)) * (2 * len(goals) - 1)
    return matches * _games(_MATCH_GAMES, tolerance)


def _games(amount: tuple[float, int], tolerance: float) -> int:
    share, least = amount
    return max(round(share * confirmation_games(0.5, tolerance)), least)


def _piles(goals: Iterable[Goal]) -> list[int]:
    """The smallest, a middle and the largest of the levels' sizes."""
    sizes = sorted({goal.rules.payoff for goal in goals})
    return sorted({sizes[0], sizes[len(sizes) // 2], sizes[-1]})
