"""Finding the value of a dial at which a win rate meets its target, by sequential trials.

A trial plays one value on fresh deals, and looks at the result as it grows. It ends as soon as its whole
interval is within the tolerance, which confirms the value, or as soon as another value looks much better.

Numbers of games are in *units*. One unit gives a 95% interval as wide as the tolerance, so no trial can
confirm in less.
"""

from dataclasses import dataclass, field, replace

from spite.stats.rates import Rate, Z
from spite.tuning.calibration.profile import CLEAR, Profile, standard_error
from spite.tuning.calibration.sampling import DialSample, survey_games
from spite.tuning.matches.measuring import games_for

CONFIRMATION = "confirmation"
USUAL_UNITS = 3.5  # For a whole calibration.

_ROUGH_TOLERANCE = 0.04  # That of the approach.
_LEAST_GAMES = 40  # Between two looks at a trial.
_MAX_TRIALS = 80
_MOST_UNITS = 16  # In one trial. They confirm a value that misses by up to three quarters of the tolerance.
# The most that is spent on whether the target is in range: so many units or, if that is more, games.
_RANGE_UNITS, _RANGE_GAMES = 2, 2000
_RANGE_SLACK = 0.25  # Tolerances by which a target may lie beyond the range.
_QUOTED_GAMES = 400  # Behind each figure of a refusal, unless the tolerance is too wide to need so many.
_RECHECK_GROWTH = 3  # A refusal is checked with this many times the games that it rests on,
_MOST_RECHECKS = 3  # and so often, if each check changes the picture.

# These four gave the fewest games in simulations.
_FIRST_LOOK = 0.25  # As a share of the longest trial so far.
_GROWTH = 0.5  # Between looks, as a share of the trial so far, up to half a unit.
_GAIN_TOLERANCES = 0.45  # Another value must promise to come nearer by this,
_GAIN_ERRORS = 1.5  # and by this many standard errors.


@dataclass(kw_only=True)
class Calibration(DialSample):
    """Call ``survey``, ``can_reach``, ``approach`` if the last point's games are wanted, and ``confirm``."""

    target: float
    tolerance: float
    # Values whose trial ran to its end in vain, each with the tolerance of that trial.
    _failed: set[tuple[float, float]] = field(default_factory=set)
    _rechecked: set[float] = field(default_factory=set)

    def survey(self) -> None:
        self.play_tenths(survey_games(self.target, self.tolerance, on_skill=self.rising is not None))

    def can_reach(self) -> bool:
        """False only if the target is clearly beyond the dial's range, and further games agree."""
        if self._reaches(1) and self._reaches(-1):
            return True
        self._recheck(self.extremes())
        return self._reaches(1) and self._reaches(-1)

    def approach(self) -> None:
        """Come near the target, so that the last point shows what games there are like."""
        if self.tolerance < _ROUGH_TOLERANCE:
            self._search(_ROUGH_TOLERANCE)
        else:
            self.play("search", [self.guess], max(self._unit, _LEAST_GAMES))

    def confirm(self) -> None:
        """Go on until it ``is_confirmed``, or there is no hope of that."""
        for _ in range(_MOST_RECHECKS):
            if self._search(self.tolerance):
                self.points[-1] = replace(self.points[-1], stage=CONFIRMATION)
                return
            self._recheck(self.profile.bracket or self.extremes())

    @property
    def is_confirmed(self) -> bool:
        return self.points[-1].stage == CONFIRMATION

    @property
    def attempts(self) -> int:
        """How many values were given enough games to be confirmed."""
        return max(sum(each.rate.games > self._unit for each in self.points if each.stage != "range"), 1)

    @property
    def quoted_games(self) -> int:
        """Enough for a figure in a refusal."""
        return min(_QUOTED_GAMES, games_for(0.5, self.tolerance / 2))

    @property
    def profile(self) -> Profile:
        values = sorted({point.value for point in self.points})
        return Profile({value: self.rate_at(value) for value in values}, self.target)

    @property
    def guess(self) -> float:
        """The best value so far."""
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

    def extremes(self) -> tuple[float, float]:
        """The values with the lowest and the highest win rate."""
        if self.rising is None:
            means = {value: rate.mean for value, rate in self.profile.rates.items()}
            return min(means, key=means.__getitem__), max(means, key=means.__getitem__)
        return (self.dial.low, self.dial.high) if self.rising else (self.dial.high, self.dial.low)

    @property
    def _unit(self) -> int:
        return games_for(self.target, self.tolerance)

    @property
    def _range_games(self) -> int:
        return max(_RANGE_UNITS * self._unit, min(_MOST_UNITS * self._unit, _RANGE_GAMES))

    def _reaches(self, side: int) -> bool:
        """Whether some value may give the target or more (1), or the target or less (-1)."""
        while True:
            value = self.extremes()[side > 0]
            rate = self.rate_at(value)
            spare = side * (rate.mean - self.target) + _RANGE_SLACK * self.tolerance
            if abs(spare) > CLEAR * standard_error(rate) or rate.games >= self._range_games:
                return spare > -Z * standard_error(rate)  # In doubt, the trials decide.
            self.play("range", [value], rate.games)

    def _recheck(self, values: tuple[float, float]) -> None:
        """Play fresh games at the values on which a refusal would rest, since one sample may be lucky."""
        for value in sorted(set(values) - self._rechecked):
            self._rechecked.add(value)
            games = min(_RECHECK_GROWTH * self.rate_at(value).games, self._range_games)
            self.play("range", [value], max(games, self.quoted_games))

    def _search(self, tolerance: float) -> bool:
        """Whether a trial came within the tolerance. It is then the last point."""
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
        is_far = rate.games > 0 and abs(rate.mean - self.target) - CLEAR * standard_error(rate) > tolerance
        return is_far or (value, tolerance) in self._failed

    def _is_within(self, rate: Rate, tolerance: float) -> bool:
        return all(abs(end - self.target) <= tolerance for end in rate.interval)

    def _trial(self, value: float, tolerance: float) -> bool:
        unit = games_for(self.target, tolerance)
        longest = max(point.rate.games for point in self.points)
        first_look = max(min(_FIRST_LOOK * longest, unit / 2), _LEAST_GAMES)
        self.play("search", [value], first_look, repeatable=tolerance == self.tolerance)
        while not self._is_within(rate := self.points[-1].rate, tolerance):
            if rate.games >= _MOST_UNITS * unit:
                self._failed.add((value, tolerance))
            if self._is_ruled_out(value, tolerance) or self._is_outdone(tolerance):
                return False
            self.extend(max(_GROWTH * min(rate.games, max(unit, rate.games / 4)), _LEAST_GAMES))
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
