"""Why a target cannot be met, and what would help. Each remedy is played before it is offered."""

import math
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from spite.agents.base import Agent
from spite.agents.catalogue import BuiltIn
from spite.agents.levels.dial_range import DialRange
from spite.agents.levels.dials import GRADED
from spite.engine.rules import Rules
from spite.stats.rates import Rate
from spite.stats.summary import rate_fields
from spite.support.display import interval_text, percent
from spite.support.errors import InputError
from spite.tuning.calibration.calibration import USUAL_UNITS, Calibration
from spite.tuning.matches.measuring import Request, games_for
from spite.tuning.task.goals import Goal
from spite.tuning.task.task import TOLERANCES
from spite.tuning.task.tuned_agent import TunedAgent

_PILES = (5, 13, 20, 26, 30)


def out_of_reach(what: str, calibration: Calibration, player: str) -> str:
    low, high = _rates_text(calibration.dial, _rates_at(calibration, calibration.extremes()))
    return (
        f"{what}, {percent(calibration.target)}, is out of reach: the possible range for {player} is "
        f"{low} to {high}{_if_not_monotone(calibration)}"
    )


def unconfirmed(what: str, calibration: Calibration, player: str) -> str:
    profile, dial, target = calibration.profile, calibration.dial, calibration.target
    if profile.bracket is None:
        return out_of_reach(what, calibration, player)
    nearest = profile.nearest()
    rates = " and ".join(_rates_text(dial, _rates_at(calibration, sorted(nearest))))
    needed = math.ceil(100 * max(abs(end - target) for end in profile.rates[nearest[0]].interval)) / 100
    wider = f", or allow --tolerance {needed:g}" if calibration.tolerance < needed <= TOLERANCES[1] else ""
    return (
        f"no value of {dial.name} meets {what}, {percent(target)}: at the nearest ones {player} wins "
        f"{rates}{_if_not_monotone(calibration)}. Make one of these the target{wider}"
    )


def _rates_at(calibration: Calibration, values: Iterable[float]) -> list[dict[str, Any]]:
    return [{"skill": value, **rate_fields(calibration.rate_at(value))} for value in values]


def reversal_of(calibration: Calibration) -> list[dict[str, Any]]:
    """Only a user's own dial can turn round."""
    return _rates_at(calibration, calibration.profile.reversal() if calibration.rising is None else [])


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


def remedies(tuned: TunedAgent, goal: Goal, reference: Agent, calibration: Calibration) -> str:
    lowest, highest = calibration.extremes()
    rates = calibration.rate_at(lowest), calibration.rate_at(highest)
    is_too_hard = goal.target < (rates[0].mean + rates[1].mean) / 2
    # The inner end of the interval, rounded further in, so that the offer holds.
    nearest = math.ceil(100 * rates[0].interval[1]) if is_too_hard else math.floor(100 * rates[1].interval[0])
    offers = [f"--target {shlex.quote(f'{goal.name}={nearest / 100:g}')}"] if 0 < nearest < 100 else []
    for alternatives in (
        _other_dials(tuned, goal, float(is_too_hard)),
        _other_piles(tuned, goal, lowest if is_too_hard else highest),
    ):
        for option, level, rules in alternatives:
            request = Request(f"{goal.name} with {option}", reference, level, rules, calibration.quoted_games)
            rate = _measured(request, calibration)
            if rate.interval[1] < goal.target if is_too_hard else rate.interval[0] > goal.target:
                offers.append(f"{option}, where the range extends to {percent(rate.mean, 0)}")
                break
    return f"Use {', or '.join(offers)}" if offers else "Choose another reference"


def _measured(request: Request, calibration: Calibration) -> Rate:
    """On more games while the target is within the interval, up to as many as a calibration takes."""
    rate, most = Rate(), USUAL_UNITS * games_for(calibration.target, calibration.tolerance)
    while True:
        rate += calibration.matches.measure([request])[0].rate
        if rate.games >= most or not rate.interval[0] <= calibration.target <= rate.interval[1]:
            return rate
        request = request.followed_by(rate.games)


def _other_dials(tuned: TunedAgent, goal: Goal, skill: float) -> Iterator[tuple[str, Agent, Rules]]:
    if tuned.is_skill:
        for agent in (small := BuiltIn(GRADED.agent), small.with_params(network="large")):
            if (other := TunedAgent.on_skill(agent)) != tuned:
                yield f"--agent {agent.name}", other.level(goal, skill), goal.rules


def _other_piles(tuned: TunedAgent, goal: Goal, value: float) -> Iterator[tuple[str, Agent, Rules]]:
    """The nearest sizes first. On longer piles skill counts for more, and on shorter ones luck."""
    for size in sorted(set(_PILES) - {goal.rules.payoff}, key=lambda size: abs(size - goal.rules.payoff)):
        with suppress(InputError):  # The deck may be too small.
            rules = replace(goal.rules, payoff=size)
            yield f"--payoff {shlex.quote(f'{goal.name}={size}')}", tuned.level(goal, value), rules
