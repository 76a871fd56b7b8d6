"""Finding the value of a dial at which a win rate meets its target, and confirming it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from spite.agents.base import Agent
from spite.agents.levels.dial_range import SKILL, DialRange
from spite.engine.rules import Rules
from spite.stats.rates import Rate, Z
from spite.tuning.curve import KNOTS, Curve
from spite.tuning.measuring import Measured, Request, StoredMatches
from spite.tuning.profile import Profile

CONFIRMATION = "confirmation"
LEAST_GAMES = 40

_LEAST_VARIANCE = 0.05  # Near a target of 0 or 1, the normal approximation would ask for too few games.

# The agent whose win rate counts, its opponent and the rules: one or more, for a value of the dial.
Pairings = Callable[[float], Sequence[tuple[Agent, Agent, Rules]]]


def games_for(target: float, reach: float) -> int:
    """Enough for a 95% interval that reaches so far each way."""
    return math.ceil(max(target * (1 - target), _LEAST_VARIANCE) * (Z / reach) ** 2)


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
class Calibration(ABC):
    """The games played along one dial. Its steps are called in the order in which they stand here."""

    usual_units: ClassVar[float]  # Its games, as a multiple of the fewest whose interval fits the tolerance.
    least_games: ClassVar[int] = LEAST_GAMES  # At one point.

    matches: StoredMatches
    name: str
    pairings: Pairings
    target: float
    tolerance: float
    dial: DialRange = SKILL
    rising: bool | None = False  # Whether the win rate rises with the value. None for a user's own dial.
    points: list[Point] = field(default_factory=list)

    @abstractmethod
    def survey(self) -> None:
        """Play a few games at each tenth of the dial."""

    @abstractmethod
    def can_reach(self) -> bool:
        """Whether the target is in the dial's range. In doubt, this plays more games."""

    @abstractmethod
    def approach(self) -> None:
        """Come near the target, so that the last point shows what games there are like."""

    @abstractmethod
    def confirm(self) -> None:
        """Go on until it ``is_confirmed``, or there is no hope of that."""

    @property
    @abstractmethod
    def guess(self) -> float:
        """The best value so far."""

    @property
    def attempts(self) -> int:
        """How many values were given enough games to be confirmed."""
        return sum(point.stage == CONFIRMATION for point in self.points)

    @property
    def is_confirmed(self) -> bool:
        last = self.points[-1]
        return last.stage == CONFIRMATION and self._is_within(last.rate, self.tolerance)

    @property
    def profile(self) -> Profile:
        values = sorted({point.value for point in self.points})
        return Profile({value: self.rate_at(value) for value in values}, self.target)

    @property
    def curve(self) -> Curve:
        """For a skill dial."""
        rates = [point.rate for point in self.points]
        values = [point.value for point in self.points]
        return Curve.fit(
            values, [rate.mean for rate in rates], [rate.games for rate in rates], rising=bool(self.rising)
        )

    def rate_at(self, value: float) -> Rate:
        return sum((point.rate for point in self.points if point.value == value), Rate())

    def extremes(self) -> tuple[float, float]:
        """The values with the lowest and the highest win rate."""
        if self.rising is None:
            rates = self.profile.rates
            return min(rates, key=lambda value: rates[value].mean), max(
                rates, key=lambda value: rates[value].mean
            )
        return (self.dial.low, self.dial.high) if self.rising else (self.dial.high, self.dial.low)

    def _is_within(self, rate: Rate, tolerance: float) -> bool:
        return all(abs(end - self.target) <= tolerance for end in rate.interval)

    def _survey(self, games: float) -> None:
        values = self.dial.spaced(len(KNOTS))
        self.matches.replay(self._requests(0, values[0], games)[0])
        self.play("survey", values, games)

    def play(self, stage: str, values: Sequence[float], games: float) -> None:
        """Add a point at each value."""
        self.matches.announce(f"{self.name}: {stage}")
        requests = [self._requests(len(self.points) + n, value, games) for n, value in enumerate(values)]
        results = iter(self.matches.measure([request for each in requests for request in each]))
        for value, each in zip(values, requests, strict=True):
            self.points.append(Point(stage, value, each, [next(results) for _ in each]))

    def _extend(self, games: float) -> None:
        """Add further deals to the last point."""
        last = self.points[-1]
        requests = [each.followed_by(games / len(last.requests)) for each in last.requests]
        parts = zip(last.parts, self.matches.measure(requests), strict=True)
        self.points[-1] = replace(last, requests=requests, parts=list(map(Measured.total, parts)))

    def _requests(self, number: int, value: float, games: float) -> list[Request]:
        pairings, games = self.pairings(value), max(games, self.least_games)
        return [
            Request(f"{self.name}, point {number}.{part} at {value}", *pairing, games / len(pairings))
            for part, pairing in enumerate(pairings)
        ]
