"""What would bring a level's target within reach. Each remedy is played before it is offered."""

import math
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from spite.agents.base import Agent
from spite.agents.catalogue import BuiltIn
from spite.agents.levels.dials import GRADED
from spite.engine.rules import Rules
from spite.stats.rates import Rate
from spite.support.display import percent
from spite.support.errors import InputError
from spite.tuning.calibration.calibration import USUAL_UNITS, Calibration
from spite.tuning.matches.measuring import Request, games_for
from spite.tuning.task.goals import Goal
from spite.tuning.task.task import Task
from spite.tuning.task.tuned_agent import OnSkill

_PILES = (5, 13, 20, 26, 30)


def remedies(task: Task, goal: Goal, reference: Agent, calibration: Calibration) -> str:
    lowest, highest = calibration.extremes()
    rates = calibration.rate_at(lowest), calibration.rate_at(highest)
    is_too_hard = goal.target < (rates[0].mean + rates[1].mean) / 2
    # The inner end of the interval, rounded further in, so that the offer holds.
    nearest = math.ceil(100 * rates[0].interval[1]) if is_too_hard else math.floor(100 * rates[1].interval[0])
    offers = [f"--target {shlex.quote(f'{goal.name}={nearest / 100:g}')}"] if 0 < nearest < 100 else []
    for alternatives in (
        _other_dials(task, goal, float(is_too_hard)),
        _other_piles(task, goal, lowest if is_too_hard else highest),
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


def _other_dials(task: Task, goal: Goal, skill: float) -> Iterator[tuple[str, Agent, Rules]]:
    if isinstance(task.tuned, OnSkill):
        for agent in (small := BuiltIn(GRADED.agent), small.with_params(network="large")):
            if (other := OnSkill.of(agent)) != task.tuned:
                yield f"--agent {agent.name}", replace(task, tuned=other).level(goal, skill), goal.rules


def _other_piles(task: Task, goal: Goal, value: float) -> Iterator[tuple[str, Agent, Rules]]:
    """The nearest sizes first. On longer piles skill counts for more, and on shorter ones luck."""
    for size in sorted(set(_PILES) - {goal.rules.payoff}, key=lambda size: abs(size - goal.rules.payoff)):
        with suppress(InputError):  # The deck may be too small.
            rules = replace(goal.rules, payoff=size)
            yield f"--payoff {shlex.quote(f'{goal.name}={size}')}", task.level(goal, value), rules
