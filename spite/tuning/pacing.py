"""Keeping a level from winning by running the stock down.

``pace`` makes a level play the cards that it would hoard, which sends them back to the stock. That costs
strength, and more skill has to make up for it, so a level gets no more pace than it needs.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from spite.agents.base import Agent
from spite.agents.levels.dials import MAX_PACE
from spite.tuning.calibration import Calibration
from spite.tuning.goals import Goal
from spite.tuning.measuring import StoredMatches

_COMFORT = 0.88  # The share of the limit to aim below, since the choice rests on few games.
_PACE_SHARES = (0.25, 0.5, 1.0)  # Of the most that the target allows.
_LEAST_PACE = 20  # Less would hardly change a decision.
_HEADROOM = 1.5  # Tolerances by which full skill must beat the target at that pace.


@dataclass
class LevelSearch:
    """The calibrations of one level, by pace."""

    matches: StoredMatches
    goal: Goal
    reference: Agent
    skilled: Agent
    tolerance: float

    def __post_init__(self) -> None:
        self.pace = 0
        self.tried = {0: self._at_pace(0)}
        self.trials: list[dict[str, Any]] = []  # By pace, the games near the target that the choice rests on.

    @property
    def calibration(self) -> Calibration:
        return self.tried[self.pace]

    def agent(self, skill: float, pace: int) -> Agent:
        return self.skilled.with_params(skill=skill, sharp=self.goal.sharp, pace=pace).named(self.goal.name)

    def choose_pace(self, limit: float) -> None:
        """After a survey without pace: the first pace that is well below the limit, or else the best."""
        self.calibration.approach()
        paces = self._paces()
        while self._stock_share(self.pace) > _COMFORT * limit and (pace := next(paces, None)):
            calibration = self._at_pace(pace)
            calibration.survey()
            if calibration.can_reach():
                calibration.approach()
                self.tried[pace] = calibration
                self.pace = min(self.tried, key=self._stock_share)
        self.trials = [{"pace": pace, **each.points[-1].fields()} for pace, each in self.tried.items()]

    def _stock_share(self, pace: int) -> float:
        return self.tried[pace].points[-1].measured.stock_share

    def _paces(self) -> Iterator[int]:
        most = self._most_pace()
        yield from (round(share * most) for share in _PACE_SHARES if share * most >= _LEAST_PACE)

    def _most_pace(self) -> int:
        """The pace at which full skill is only just strong enough."""
        goal = self.goal
        calibration = Calibration(
            self.matches,
            f"{goal.name}, most pace",
            lambda place: [(self.reference, self.agent(1.0, _pace_at(place)), goal.rules)],
            max(goal.target - _HEADROOM * self.tolerance, goal.target / 2),
            self.tolerance,
        )
        calibration.survey()
        calibration.approach()
        return _pace_at(calibration.skill)

    def _at_pace(self, pace: int) -> Calibration:
        goal = self.goal
        return Calibration(
            self.matches,
            f"{goal.name}, pace {pace}" if pace else goal.name,
            lambda skill: [(self.reference, self.agent(skill, pace), goal.rules)],
            goal.target,
            self.tolerance,
        )


def _pace_at(place: float) -> int:
    """Pace as a dial that gets stronger from 0 to 1, and is finest where a little matters most."""
    return round(MAX_PACE * (1 - place) ** 2)
