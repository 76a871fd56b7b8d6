"""Finding the place on a dial at which a win rate meets its target, and confirming it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from spite.agents.base import Agent
from spite.engine.rules import Rules
from spite.stats.rates import Rate, Z
from spite.tuning.curve import KNOTS, Curve
from spite.tuning.measuring import Measured, Request, StoredMatches

MAX_ATTEMPTS = 6

# Games as shares of a confirmation's: at each knot, and then in rounds at the best guess so far.
_SURVEY = 1 / 100
_APPROACH = (1 / 16, 1 / 8)
_CLOSE_IN = (1 / 4, 1 / 2)
GAMES_IN_ALL = len(KNOTS) * _SURVEY + sum(_APPROACH) + sum(_CLOSE_IN) + 1

_LEAST_GAMES = 40
_LEAST_VARIANCE = 0.05  # Near a target of 0 or 1, the normal approximation would ask for too few games.
_CLEAR = 1.7  # Half intervals from its target at which an end of the dial needs no more games.
_SKILL_DIGITS = 3

# The agent whose win rate counts, its opponent and the rules: one or more, for a place on the dial.
Pairings = Callable[[float], Sequence[tuple[Agent, Agent, Rules]]]


def confirmation_games(target: float, tolerance: float) -> int:
    """Enough for a 95% interval that reaches half the tolerance each way."""
    return math.ceil(max(target * (1 - target), _LEAST_VARIANCE) * (2 * Z / tolerance) ** 2)


@dataclass(frozen=True)
class Point:
    stage: str
    skill: float
    requests: Sequence[Request]  # By pairing.
    parts: Sequence[Measured]

    @property
    def measured(self) -> Measured:
        return Measured.total(self.parts)

    def fields(self) -> dict[str, Any]:
        return {"stage": self.stage, "skill": self.skill, **self.measured.fields()}


@dataclass
class Calibration:
    """The games played along one dial. Every point has deals of its own."""

    matches: StoredMatches
    name: str
    pairings: Pairings
    target: float
    tolerance: float
    rising: bool = False  # Whether the win rate rises with skill. The reference's falls with a level's.
    points: list[Point] = field(default_factory=list)

    @property
    def curve(self) -> Curve:
        rates = [point.measured.rate for point in self.points]
        skills = [point.skill for point in self.points]
        return Curve.fit(
            skills, [rate.mean for rate in rates], [rate.games for rate in rates], rising=self.rising
        )

    @property
    def skill(self) -> float:
        """The best guess so far."""
        return round(self.curve.skill_for(self.target), _SKILL_DIGITS)

    @property
    def is_confirmed(self) -> bool:
        """Whether the whole interval of the last confirmation is within the tolerance."""
        last = self.points[-1]
        return last.stage == "confirmation" and all(
            abs(end - self.target) <= self.tolerance for end in last.measured.rate.interval
        )

    def survey(self) -> None:
        self._play("survey", [round(knot, _SKILL_DIGITS) for knot in KNOTS.tolist()], _SURVEY)

    def can_reach(self) -> bool:
        """After the survey. An end of the dial that is near the target gets games until it is clear."""
        if all(self._end_allows(end) for end in (0.0, 1.0)):
            return True
        self._play("range", [0.0, 1.0], _APPROACH[-1])  # So that the range can be quoted.
        return False

    def rate_at(self, skill: float) -> Rate:
        return sum((point.measured.rate for point in self.points if point.skill == skill), Rate())

    def approach(self) -> None:
        for share in _APPROACH:
            self._play("search", [self.skill], share)

    def confirm(self) -> None:
        """After the approach. A confirmation that misses joins the fit, and another follows on new deals."""
        for share in _CLOSE_IN:
            self._play("search", [self.skill], share)
        for _ in range(MAX_ATTEMPTS):
            self._play("confirmation", [self.skill], 1)
            if self.is_confirmed:
                return

    def _end_allows(self, end: float) -> bool:
        enough = confirmation_games(self.target, self.tolerance)
        while True:
            rate = self.rate_at(end)
            beyond = (self.target - rate.mean) * (1 if (end == 1) == self.rising else -1)
            low, high = rate.interval
            half = (high - low) / 2
            if abs(beyond) > _CLEAR * half or rate.games >= enough:
                return beyond <= half
            self._play("range", [end], min(rate.games, enough - rate.games) / enough)

    def _play(self, stage: str, skills: Sequence[float], share: float) -> None:
        self.matches.announce(f"{self.name}: {stage}")
        games = max(share * confirmation_games(self.target, self.tolerance), _LEAST_GAMES)
        requests = [self._requests(len(self.points) + n, skill, games) for n, skill in enumerate(skills)]
        results = iter(self.matches.measure([request for each in requests for request in each]))
        for skill, each in zip(skills, requests, strict=True):
            self.points.append(Point(stage, skill, each, [next(results) for _ in each]))

    def _requests(self, number: int, skill: float, games: float) -> list[Request]:
        pairings = self.pairings(skill)
        return [
            Request(f"{self.name}, point {number}.{part} at {skill}", *pairing, games / len(pairings))
            for part, pairing in enumerate(pairings)
        ]
