"""Why a level or a reference cannot be tuned, in words that say what can be had instead."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

from spite.agents.levels.dial_range import DialRange
from spite.stats.summary import rate_fields
from spite.support.display import interval_text, percent
from spite.support.errors import InputError
from spite.tuning.calibration.calibration import Calibration
from spite.tuning.matches.journal import Entry, TuningJournal
from spite.tuning.task.task import TOLERANCES


class NotTuned(InputError):
    """``result`` is the run, if any of its levels was confirmed."""

    def __init__(self, problems: Sequence[str], result: Any = None) -> None:
        super().__init__("\n".join(problems))
        self.result = result


def stop(journal: TuningJournal, problem: str) -> NoReturn:
    """Note why the run cannot finish, for whoever shows or exports it later."""
    journal.add(Entry.PROBLEMS, [problem])
    raise NotTuned([problem])


def out_of_reach(what: str, calibration: Calibration, player: str) -> str:
    low, high = _rates_text(calibration.dial, rates_at(calibration, calibration.extremes()))
    return (
        f"{what}, {percent(calibration.target)}, is out of reach: the possible range for {player} is "
        f"{low} to {high}{_if_not_monotone(calibration)}"
    )


def unconfirmed(what: str, calibration: Calibration, player: str) -> str:
    profile, dial, target = calibration.profile, calibration.dial, calibration.target
    if profile.bracket is None:
        return out_of_reach(what, calibration, player)
    nearest = profile.nearest()
    rates = " and ".join(_rates_text(dial, rates_at(calibration, sorted(nearest))))
    needed = math.ceil(100 * max(abs(end - target) for end in profile.rates[nearest[0]].interval)) / 100
    wider = f", or allow --tolerance {needed:g}" if calibration.tolerance < needed <= TOLERANCES[1] else ""
    return (
        f"no value of {dial.name} meets {what}, {percent(target)}: at the nearest ones {player} wins "
        f"{rates}{_if_not_monotone(calibration)}. Make one of these the target{wider}"
    )


def rates_at(calibration: Calibration, values: Iterable[float]) -> list[dict[str, Any]]:
    return [{"skill": value, **rate_fields(calibration.rate_at(value))} for value in values]


def reversal_of(calibration: Calibration) -> list[dict[str, Any]]:
    """Only a user's own dial can turn round."""
    return rates_at(calibration, calibration.profile.reversal() if calibration.rising is None else [])


def not_monotone(dial: DialRange, reversal: Sequence[Mapping[str, Any]]) -> str:
    first, second, third = _rates_text(dial, reversal)
    return f"the dial is not monotone: the reference wins {first}, {second} and {third}"


def _if_not_monotone(calibration: Calibration) -> str:
    reversal = reversal_of(calibration)
    return f", and {not_monotone(calibration.dial, reversal)}" if reversal else ""


def _rates_text(dial: DialRange, rates: Iterable[Mapping[str, Any]]) -> list[str]:
    return [
        f"{percent(each['win_rate'])} ({interval_text(each)}) at {dial.text(each['skill'])}" for each in rates
    ]
