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
from spite.support.display import percent
from spite.tuning.calibration.calibration import Calibration
from spite.tuning.calibration.problems import out_of_reach, remedies, reversal_of, unconfirmed
from spite.tuning.matches.measuring import StoredMatches
from spite.tuning.task.goals import Goal
from spite.tuning.task.task import Task

_COMFORT = 0.88  # The share of the limit to aim below, since the choice rests on few games.
_PACE_SHARES = (0.25, 0.5, 1.0)  # Of the most that the target allows.
_LEAST_PACE = 20  # Less would hardly change a decision.
# By how much full skill must beat the target at that pace: in tolerances, and at least.
_HEADROOM, _LEAST_HEADROOM = 1.5, 0.03
_CURVE_SKILLS = np.linspace(0, 1, 51)


@dataclass
class LevelSearch:
    """The calibrations of one level, by pace. Only a built-in dial has any pace but 0."""

    task: Task
    matches: StoredMatches
    goal: Goal
    reference: Agent

    def __post_init__(self) -> None:
        self.pace = 0
        self.problem = ""  # Why there is no such level.
        self._tried = {0: self._at_pace(0)}
        self._stock_shares: dict[int, dict[str, Any]] = {}  # By pace, from games near the target.
        self._what = f"the target of {self.goal.name} on piles of {self.goal.rules.payoff}"

    @property
    def calibration(self) -> Calibration:
        return self._tried[self.pace]

    @property
    def agent(self) -> Agent:
        """The level, once it is confirmed."""
        value = self.calibration.points[-1].value
        return self.task.tuned.level(self.goal, value, self.pace).named(self.goal.name)

    def survey(self) -> None:
        self.calibration.survey()
        if not self.calibration.can_reach():
            self.problem = self._refusal(in_range=False)

    def finish(self) -> None:
        """After a survey that found no problem."""
        paces = self._paces_in_reach()
        if self.task.tuned.is_skill:
            self._approach(0)
            while self._stock_share(self.pace) > _COMFORT * self.task.stock_limit and next(paces, None):
                self.pace = min(self._tried, key=self._stock_share)
        # The games that confirm a level say more about its endings than those that chose its pace.
        while not self.calibration.is_confirmed:
            self.calibration.confirm()
            if not self.calibration.is_confirmed:
                self.problem = self._refusal(in_range=self.calibration.profile.bracket is not None)
                return
            if self._breaks_stock_limit():
                self._note_stock_share(self.pace)
                self.pace = next(paces, None) or min(self._tried, key=self._stock_share)
        if self._breaks_stock_limit():
            self.problem = self._over_stock_limit()

    def course(self) -> dict[str, Any]:
        """The games that led to the level, and the curve through those at its own pace."""
        reversal = reversal_of(self.calibration)
        return {
            "pace": self.pace,
            "points": [point.fields() for point in self.calibration.points],
            "curve": self._curve(is_monotone=not reversal),
            "paces": list(self._stock_shares.values()),
            "reversal": reversal,
        }

    def _curve(self, *, is_monotone: bool) -> list[list[float]]:
        """A user's dial need not be smooth, so its curve only joins the values that were played."""
        if self.task.tuned.is_skill:
            rates = self.calibration.curve.win_rate_at(_CURVE_SKILLS)
            return list(np.column_stack([_CURVE_SKILLS, rates]).round(5).tolist())
        profile = self.calibration.profile
        rates, games = np.array([(rate.mean, rate.games) for rate in profile.rates.values()]).T
        if is_monotone:
            rates = isotonic_regression(rates, weights=games, increasing=profile.rising).x
        return [[value, round(rate, 5)] for value, rate in zip(profile.rates, rates.tolist(), strict=True)]

    def _refusal(self, *, in_range: bool) -> str:
        if in_range:
            return unconfirmed(self._what, self.calibration, self.reference.name)
        problem = out_of_reach(self._what, self.calibration, self.reference.name)
        return f"{problem}. {remedies(self.task.tuned, self.goal, self.reference, self.calibration)}"

    def _breaks_stock_limit(self) -> bool:
        share = self.calibration.points[-1].measured.stock_share
        return self.task.requires_stock_limit and share > self.task.stock_limit

    def _over_stock_limit(self) -> str:
        return (
            f"at {self._what}, at least {percent(self._stock_share(self.pace))} of the games end because "
            f"the stock runs out, which is over --stock-limit {self.task.stock_limit:g}. Raise the limit, "
            "or leave a larger stock with shorter piles or more cards"
        )

    def _approach(self, pace: int) -> None:
        self._tried[pace].approach()
        self._note_stock_share(pace)

    def _note_stock_share(self, pace: int) -> None:
        self._stock_shares[pace] = {"pace": pace, **self._tried[pace].points[-1].fields()}

    def _stock_share(self, pace: int) -> float:
        return self._stock_shares[pace]["stock_share"]

    def _paces_in_reach(self) -> Iterator[int]:
        """Rising paces, each once it has been played near the target."""
        most = self._most_pace() if self.task.tuned.is_skill else 0
        for pace in (round(share * most) for share in _PACE_SHARES if share * most >= _LEAST_PACE):
            calibration = self._at_pace(pace)
            calibration.survey()
            if calibration.can_reach():
                self._tried[pace] = calibration
                self._approach(pace)
                yield pace

    def _most_pace(self) -> int:
        """The pace at which full skill is only just strong enough."""
        goal, task = self.goal, self.task
        headroom = max(_HEADROOM * task.tolerance, _LEAST_HEADROOM)
        calibration = Calibration(
            self.matches,
            f"{goal.name}, most pace",
            lambda place: [(self.reference, task.tuned.level(goal, 1.0, _pace_at(place)), goal.rules)],
            target=max(goal.target - headroom, goal.target / 2),
            tolerance=task.tolerance,
        )
        calibration.survey()
        calibration.approach()
        return _pace_at(calibration.guess)

    def _at_pace(self, pace: int) -> Calibration:
        goal, task = self.goal, self.task
        return Calibration(
            self.matches,
            f"{goal.name}, pace {pace}" if pace else goal.name,
            lambda value: [(self.reference, task.tuned.level(goal, value, pace), goal.rules)],
            task.tuned.range,
            rising=False if task.tuned.is_skill else None,
            target=goal.target,
            tolerance=task.tolerance,
        )


def _pace_at(place: float) -> int:
    """Pace as a dial that gets stronger from 0 to 1, and is finest where a little matters most."""
    return round(MAX_PACE * (1 - place) ** 2)
