"""The calibration of the first release, with which the tunings that it began go on. It never changes.

Four rounds, each twice as long as the last, are played where a fitted curve crosses the target.
"""

from spite.tuning.calibration import CONFIRMATION, Calibration, games_for

MAX_ATTEMPTS = 6

# Games as shares of a confirmation's: at each tenth of the dial, and then in rounds at the best guess so far.
_SURVEY = 1 / 100
_APPROACH = (1 / 16, 1 / 8)
_CLOSE_IN = (1 / 4, 1 / 2)

_CLEAR = 1.7  # Half intervals from its target at which an end of the dial needs no more games.
_SKILL_DIGITS = 3


class FixedRounds(Calibration):
    usual_units = 8.2

    @property
    def guess(self) -> float:
        return round(self.curve.skill_for(self.target), _SKILL_DIGITS)

    def survey(self) -> None:
        self._survey(_SURVEY * self._confirming)

    def can_reach(self) -> bool:
        if all(self._end_allows(end) for end in (0.0, 1.0)):
            return True
        self.play("range", [0.0, 1.0], _APPROACH[-1] * self._confirming)  # So that the range can be quoted.
        return False

    def approach(self) -> None:
        for share in _APPROACH:
            self.play("search", [self.guess], share * self._confirming)

    def confirm(self) -> None:
        for share in _CLOSE_IN:
            self.play("search", [self.guess], share * self._confirming)
        for _ in range(MAX_ATTEMPTS):
            self.play(CONFIRMATION, [self.guess], self._confirming)
            if self.is_confirmed:
                return

    @property
    def _confirming(self) -> int:
        return games_for(self.target, self.tolerance / 2)

    def _end_allows(self, end: float) -> bool:
        enough = self._confirming
        while True:
            rate = self.rate_at(end)
            beyond = (self.target - rate.mean) * (1 if (end == 1) == self.rising else -1)
            low, high = rate.interval
            half = (high - low) / 2
            if abs(beyond) > _CLEAR * half or rate.games >= enough:
                return beyond <= half
            share = min(rate.games, enough - rate.games) / enough
            self.play("range", [end], share * enough)  # The rounding of this product decides the deals.
