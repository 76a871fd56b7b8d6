"""Games at several values of one dial."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from spite.agents.base import Agent
from spite.agents.levels.dial_range import SKILL, DialRange
from spite.engine.rules import Rules
from spite.stats.rates import Rate
from spite.tuning.calibration.curve import KNOTS, Curve
from spite.tuning.matches.measuring import Measured, Request, StoredMatches, games_for

_LEAST_GAMES = 20  # At one point.
# The most games at each tenth of a dial. A skill dial needs fewer, since its shape is known.
_SKILL_SURVEY, _OTHER_SURVEY = 100, 400

# The agent whose win rate counts, its opponent and the rules: one or more, for a value of the dial.
Pairings = Callable[[float], Sequence[tuple[Agent, Agent, Rules]]]


def survey_games(target: float, tolerance: float, *, on_skill: bool) -> float:
    most = _SKILL_SURVEY if on_skill else _OTHER_SURVEY
    return max(min(games_for(target, tolerance) / 4, most), _LEAST_GAMES)


@dataclass(frozen=True)
class Point:
    """Games at one value, on deals of their own."""

    stage: str
    value: float
    requests: Sequence[Request]  # By pairing.
    parts: Sequence[Measured]

    @property
    def rate(self) -> Rate:
        return sum((part.rate for part in self.parts), Rate())

    @property
    def measured(self) -> Measured:
        return Measured.total(self.parts)

    def fields(self) -> dict[str, Any]:
        return {"stage": self.stage, "skill": self.value, **self.measured.fields()}


@dataclass
class DialSample:
    matches: StoredMatches
    name: str
    pairings: Pairings
    dial: DialRange = SKILL
    rising: bool | None = False  # Whether the win rate rises with the value. None for a user's own dial.
    points: list[Point] = field(default_factory=list)

    @property
    def curve(self) -> Curve:
        """For a skill dial."""
        values, rates = [point.value for point in self.points], [point.rate for point in self.points]
        means, games = [rate.mean for rate in rates], [rate.games for rate in rates]
        return Curve.fit(values, means, games, rising=bool(self.rising))

    def rate_at(self, value: float) -> Rate:
        return sum((point.rate for point in self.points if point.value == value), Rate())

    def play_tenths(self, games: float) -> None:
        self.play("survey", self.dial.spaced(len(KNOTS)), games)

    def play(self, stage: str, values: Sequence[float], games: float, *, repeatable: bool = False) -> None:
        """Add a point at each value. A tournament can play a ``repeatable`` one again."""
        self.matches.announce(f"{self.name}: {stage}")
        requests = [
            self._requests(number, value, max(games, _LEAST_GAMES), repeatable)
            for number, value in enumerate(values, len(self.points))
        ]
        results = iter(self.matches.measure([request for each in requests for request in each]))
        for value, each in zip(values, requests, strict=True):
            self.points.append(Point(stage, value, each, [next(results) for _ in each]))

    def extend(self, games: float) -> None:
        """Add further deals to the last point."""
        last = self.points[-1]
        requests = [each.followed_by(games / len(last.requests)) for each in last.requests]
        parts = zip(last.parts, self.matches.measure(requests), strict=True)
        self.points[-1] = replace(last, requests=requests, parts=list(map(Measured.total, parts)))

    def _requests(self, number: int, value: float, games: float, repeatable: bool) -> list[Request]:
        pairings = self.pairings(value)
        return [
            Request(
                f"{self.name}, point {number}.{part} at {value}", *each, games / len(pairings), repeatable
            )
            for part, each in enumerate(pairings)
        ]
