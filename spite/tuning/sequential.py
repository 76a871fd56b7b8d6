"""Calibration by sequential trials.

A trial plays one value on fresh deals, and looks at the result as it grows. It ends as soon as its whole
interval is within the tolerance, which confirms the value, or as soon as another value looks much better.

Numbers of games are in *units*. One unit gives a 95% interval as wide as the tolerance, so no trial can
confirm in less.
"""

from dataclasses import dataclass, field, replace

from spite.tuning.calibration import CONFIRMATION, LEAST_GAMES, Calibration, games_for
from spite.tuning.profile import CLEAR, standard_error

ROUGH_TOLERANCE = 0.04  # That of the approach.

_MAX_TRIALS = 80
_MOST_UNITS = 16  # In one trial. They confirm a value that misses by up to three quarters of the tolerance.
# The most that is spent on whether the target is in range: so many units or, if that is more, games.
_RANGE_UNITS, _RANGE_GAMES = 2, 2000
_RANGE_MARGIN = 0.25  # Tolerances by which a target may lie beyond the range.
_QUOTED_GAMES = 400  # Behind each figure of a refusal, unless the tolerance is too wide to need so many.

_SKILL_SURVEY = 100  # The most games at each tenth of a skill dial, whose shape is known.
_OTHER_SURVEY = 400
_LEAST_IN_A_SURVEY = 20

# These four gave the fewest games in simulations.
_FIRST_LOOK = 0.25  # As a share of the longest trial so far.
_GROWTH = 0.5  # Between looks, as a share of the trial so far, up to half a unit.
_GAIN_TOLERANCES = 0.45  # Another value must promise to come nearer by this,
_GAIN_ERRORS = 1.5  # and by this many standard errors.


def survey_games(target: float, tolerance: float, *, on_skill: bool) -> float:
    most = _SKILL_SURVEY if on_skill else _OTHER_SURVEY
    return max(min(games_for(target, tolerance) / 4, most), _LEAST_IN_A_SURVEY)


@dataclass
class SequentialTrials(Calibration):
    usual_units = 3.5
    least_games = _LEAST_IN_A_SURVEY

    _failed: set[float] = field(default_factory=set)  # Values whose trial ran to its end in vain.

    @property
    def guess(self) -> float:
        profile = self.profile
        if profile.bracket is None or profile.line is None:
            # Either the target is near an extreme, or more games there will give a bracket.
            sides = set(map(profile.side, profile.rates))
            return self.extremes()[1 not in sides]
        low, high = profile.bracket
        sides = {profile.side(point.value) for point in self.points[-2:] if point.stage != "survey"}
        # Two clear misses on one side mean that the dial is far from straight here, so halve the bracket.
        is_stuck = sides in ({1}, {-1}) and self.points[-2].stage != "survey"
        return self.dial.nearest((low + high) / 2 if is_stuck else profile.line.crossing, high - low)

    @property
    def attempts(self) -> int:
        unit = games_for(self.target, self.tolerance)
        return max(sum(point.rate.games > unit for point in self.points if point.stage != "range"), 1)

    def survey(self) -> None:
        self._survey(survey_games(self.target, self.tolerance, on_skill=self.rising is not None))

    def can_reach(self) -> bool:
        if self._reaches(1) and self._reaches(-1):
            return True
        self._measure_for_quoting(self.extremes())
        return False

    def approach(self) -> None:
        if self.tolerance < ROUGH_TOLERANCE:
            self._search(ROUGH_TOLERANCE)
        else:
            self.play("search", [self.guess], max(games_for(self.target, self.tolerance), LEAST_GAMES))

    def confirm(self) -> None:
        if self._search(self.tolerance):
            self.points[-1] = replace(self.points[-1], stage=CONFIRMATION)
        else:
            self._measure_for_quoting(self.profile.bracket or self.extremes())

    def _reaches(self, side: int) -> bool:
        """Whether some value gives the target or more (1), or the target or less (-1)."""
        unit = games_for(self.target, self.tolerance)
        most = max(_RANGE_UNITS * unit, min(_MOST_UNITS * unit, _RANGE_GAMES))
        while True:
            value = self.extremes()[side > 0]
            rate = self.rate_at(value)
            spare = side * (rate.mean - self.target) + _RANGE_MARGIN * self.tolerance
            if abs(spare) > CLEAR * standard_error(rate) or rate.games >= most:
                return spare > 0
            self.play("range", [value], rate.games)

    def _measure_for_quoting(self, values: tuple[float, float]) -> None:
        games = min(_QUOTED_GAMES, games_for(0.5, self.tolerance / 2))
        self.play("range", [value for value in values if self.rate_at(value).games < games], games)

    def _search(self, tolerance: float) -> bool:
        """Whether a trial came within the tolerance. It is then the last point."""
        self._failed = set()
        for _ in range(_MAX_TRIALS):
            if (value := self._next_value(tolerance)) is None:
                break
            if self._trial(value, tolerance):
                return True
        return False

    def _next_value(self, tolerance: float) -> float | None:
        """The guess or, if that has failed, a neighbour. None if the dial jumps over the target."""
        profile = self.profile
        low, high = profile.bracket or self.extremes()
        middle = [self.dial.nearest((low + high) / 2, high - low)] if profile.bracket else []
        values = [self.guess, *middle, *profile.nearest(), low, high]
        return next((value for value in values if not self._is_ruled_out(value, tolerance)), None)

    def _is_ruled_out(self, value: float, tolerance: float) -> bool:
        rate = self.rate_at(value)
        if value in self._failed or not rate.games:
            return value in self._failed
        return abs(rate.mean - self.target) - CLEAR * standard_error(rate) > tolerance

    def _trial(self, value: float, tolerance: float) -> bool:
        unit = games_for(self.target, tolerance)
        longest = max(point.rate.games for point in self.points)
        self.play("search", [value], max(min(_FIRST_LOOK * longest, unit / 2), LEAST_GAMES))
        while not self._is_within(rate := self.points[-1].rate, tolerance):
            if rate.games >= _MOST_UNITS * unit:
                self._failed.add(value)
            if self._is_ruled_out(value, tolerance) or self._is_outdone(tolerance):
                return False
            self._extend(max(_GROWTH * min(rate.games, max(unit, rate.games / 4)), LEAST_GAMES))
        return True

    def _is_outdone(self, tolerance: float) -> bool:
        """Whether another value promises so much more than the last point's that a fresh start will pay."""
        last, profile = self.points[-1], self.profile
        if not (profile.bracket and profile.line) or self._next_value(tolerance) in (None, last.value):
            return False
        (low, high), line = profile.bracket, profile.line
        promised = abs(line.win_rate_at(self.dial.nearest(line.crossing, high - low)) - self.target)
        gain = abs(last.rate.mean - self.target) - promised
        return gain > max(_GAIN_TOLERANCES * tolerance, _GAIN_ERRORS * standard_error(last.rate))
