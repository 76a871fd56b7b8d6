"""The ways of tuning. A run stores the number of its method, and goes on with it in every later release."""

from dataclasses import dataclass

from spite.tuning.calibration import Calibration
from spite.tuning.fixed_rounds import FixedRounds
from spite.tuning.sequential import SequentialTrials


@dataclass(frozen=True, kw_only=True)
class Method:
    number: int
    calibration: type[Calibration]
    least_headroom: float  # The win rate by which full skill must beat a target at the most pace.
    sample_reach: float  # The samples that describe a level are shares of the games for this many tolerances.
    most_match_games: float
    most_judged_games: int  # Judging runs in Python, on one core.


FIRST = Method(
    number=1,
    calibration=FixedRounds,
    least_headroom=0,
    sample_reach=0.5,
    most_match_games=float("inf"),
    most_judged_games=400,
)
NEWEST = Method(
    number=2,
    calibration=SequentialTrials,
    least_headroom=0.03,
    sample_reach=1,
    most_match_games=1000,
    most_judged_games=100,
)
METHODS = {method.number: method for method in (FIRST, NEWEST)}
