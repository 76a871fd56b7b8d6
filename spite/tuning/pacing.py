"""The search for one level, which includes keeping it from winning by running the stock down.

``pace`` makes a level play the cards that it would hoard, which sends them back to the stock. That costs
strength, and more skill has to make up for it, so a level gets no more pace than it needs.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import isotonic_regression

from spite.agents.base import Agent
from spite.agents.levels.dials import MAX_PACE
from spite.tuning.calibration import Calibration
from spite.tuning.goals import Goal
from spite.tuning.measuring import StoredMatches
from spite.tuning.problems import reversal_of
from spite.tuning.task import Task
from spite.tuning.tuned_agent import OnSkill, TunedAgent

_COMFORT = 0.88  # The share of the limit to aim below, since the choice rests on few games.
_PACE_SHARES = (0.25, 0.5, 1.0)  # Of the most that the target allows.
_LEAST_PACE = 20  # Less would hardly change a decision.
_HEADROOM = 1.5  # Tolerances by which full skill must beat the target at that pace.
_CURVE_SKILLS = np.linspace(0, 1, 51)


@dataclass
class LevelSearch:
    """The calibrations of one level, by pace. Only a built-in dial has any pace but 0."""

    task: Task
    matches: StoredMatches
    goal: Goal
    reference: Agent
    tuned: TunedAgent

    def __post_init__(self) -> None:
        self._name = self.goal.name + f" on {self.tuned.agent.name}" * self.tuned.is_substitute
        self.pace = 0
        self._tried = {0: self._at_pace(0)}
        self._paces: list[dict[str, Any]] = []  # The games near the target that the choice rests on.

    @property
    def calibration(self) -> Calibration:
        return self._tried[self.pace]

    def agent(self, value: float, pace: int) -> Agent:
        return self.tuned.agent.with_params(**self.tuned.params(self.goal, value, pace))

    def surveyed_in_reach(self) -> bool:
        self.calibration.survey()
        return self.calibration.can_reach()

    def choose_pace(self) -> None:
        """After a survey without pace: the first pace that is well below the limit, or else the best."""
        if not isinstance(self.tuned, OnSkill):
            return
        self.calibration.approach()
        paces = self._paces_to_try()
        while self._stock_share(self.pace) > _COMFORT * self.task.stock_limit and (pace := next(paces, None)):
            calibration = self._at_pace(pace)
            calibration.survey()
            if calibration.can_reach():
                calibration.approach()
                self._tried[pace] = calibration
                self.pace = min(self._tried, key=self._stock_share)
        self._paces = [{"pace": pace, **each.points[-1].fields()} for pace, each in self._tried.items()]

    def course(self) -> dict[str, Any]:
        """The games that led to the level, and the curve through those at its own pace."""
        reversal = reversal_of(self.calibration)
        return {
            "pace": self.pace,
            "points": [point.fields() for point in self.calibration.points],
            "curve": self._curve(is_monotone=not reversal),
            "paces": self._paces,
            "reversal": reversal,
        }

    def _curve(self, *, is_monotone: bool) -> list[list[float]]:
        """A user's dial need not be smooth, so its curve only joins the values that were played."""
        if isinstance(self.tuned, OnSkill):
            rates = self.calibration.curve.win_rate_at(_CURVE_SKILLS)
            return list(np.column_stack([_CURVE_SKILLS, rates]).round(5).tolist())
        profile = self.calibration.profile
        rates, games = np.array([(rate.mean, rate.games) for rate in profile.rates.values()]).T
        if is_monotone:
            rates = isotonic_regression(rates, weights=games, increasing=profile.rising).x
        return [[value, round(rate, 5)] for value, rate in zip(profile.rates, rates.tolist(), strict=True)]

    def _stock_share(self, pace: int) -> float:
        return self._tried[pace].points[-1].measured.stock_share

    def _paces_to_try(self) -> Iterator[int]:
        most = self._most_pace()
        yield from (round(share * most) for share in _PACE_SHARES if share * most >= _LEAST_PACE)

    def _most_pace(self) -> int:
        """The pace at which full skill is only just strong enough."""
        goal, task = self.goal, self.task
        headroom = max(_HEADROOM * task.tolerance, task.method.least_headroom)
        calibration = task.method.calibration(
            self.matches,
            f"{self._name}, most pace",
            lambda place: [(self.reference, self.agent(1.0, _pace_at(place)), goal.rules)],
            max(goal.target - headroom, goal.target / 2),
            task.tolerance,
        )
        calibration.survey()
        calibration.approach()
        return _pace_at(calibration.guess)

    def _at_pace(self, pace: int) -> Calibration:
        return self.task.method.calibration(
            self.matches,
            f"{self._name}, pace {pace}" if pace else self._name,
            lambda value: [(self.reference, self.agent(value, pace), self.goal.rules)],
            self.goal.target,
            self.task.tolerance,
            self.tuned.range,
            rising=False if isinstance(self.tuned, OnSkill) else None,
        )


def _pace_at(place: float) -> int:
    """Pace as a dial that gets stronger from 0 to 1, and is finest where a little matters most."""
    return round(MAX_PACE * (1 - place) ** 2)
