"""An agent's parameters as the coordinates that CMA-ES moves in. The origin is the agent as it starts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from spite.agents.base import Agent
from spite.agents.levels.dial_range import typed_range
from spite.support.errors import InputError, located
from spite.support.fields import known_fields
from spite.support.parameters import Parameter, Value, as_typed
from spite.support.values import real_number

# Names, or names with a range to keep to. None stands for the declared limit.
Chosen = str | Sequence[str] | Mapping[str, tuple[float | None, float | None] | None]

_LEAST_WHOLE_STEP = 0.6  # With a smaller first step, rounding would hide most changes to a whole number.
_NAME_A_RANGE = "name each with its range, as in --param depth=1:9 or --param greed=0.0:1.0"
_OPEN_SPAN = 4  # A range without an end counts as this many times the size of the starting value.


@dataclass(frozen=True)
class Axis:
    """One parameter, as a number: a switch is 0 or 1, and a choice is its place in the list."""

    parameter: Parameter
    start: float
    low: float
    high: float
    step: float  # The standard deviation that the search starts with.

    @property
    def bounds(self) -> tuple[float, float]:
        """In steps from the start. The first and the last whole number get as much room as the others."""
        room = 0.0 if self.parameter.type is float else 0.5
        return (self.low - room - self.start) / self.step, (self.high + room - self.start) / self.step

    def value_at(self, steps: float) -> Value:
        number = self.start + steps * self.step
        if self.parameter.type is float:
            digits = 3 - math.floor(math.log10(self.step))
            return float(min(max(round(number, digits), self.low), self.high))
        whole = int(min(max(round(number), self.low), self.high))
        return self.parameter.choices[whole] if self.parameter.choices else self.parameter.type(whole)


def axes_of(agent: Agent, chosen: Chosen, step: float) -> list[Axis]:
    """The ``chosen`` parameters, or without any, every number that is not marked ``tune=False``."""
    declared = {each.name: each for each in agent.parameters}
    names = [chosen] if isinstance(chosen, str) else chosen
    ranges = dict(names) if isinstance(names, Mapping) else dict.fromkeys(names)
    with located(agent.name):
        if agent.takes_any_params:
            return _of_program(agent, ranges, step)
        if not declared:
            raise InputError("it declares no parameters, so there is nothing to optimize")
        ranges = known_fields(ranges, declared, "parameter") or dict.fromkeys(_usual(agent.parameters))
        return [
            _axis(_narrowed(declared[name], agent.params[name], limits), step)
            for name, limits in ranges.items()
        ]


def _of_program(agent: Agent, ranges: Mapping[str, Any], step: float) -> list[Axis]:
    """A program declares nothing. A range gives a parameter its type, and by default its start."""
    given, axes = {each.name: each for each in agent.parameters}, []
    if not ranges and not given:
        raise InputError(f"a program declares no parameters; {_NAME_A_RANGE}")
    for name, limits in (ranges or dict.fromkeys(_usual(agent.parameters))).items():
        parameter = given.get(name)
        if isinstance(limits, tuple | list) and len(limits) == 2 and None not in limits:
            dial = typed_range((name, limits[0], limits[1]))
            start = parameter.default if parameter else dial.value_at(0.5)
            parameter = Parameter(name, dial.nearest(real_number(name, start)))
        elif parameter is None:
            raise InputError(f"it is given no value for {name}; {_NAME_A_RANGE}")
        axes.append(_axis(_narrowed(parameter, parameter.default, limits), step))
    return axes


def _usual(parameters: Sequence[Parameter]) -> list[str]:
    names = [each.name for each in parameters if each.tune and each.type in (int, float)]
    if not names:
        listed = ", ".join(each.name for each in parameters)
        raise InputError(f"none of its parameters is varied unless it is named; choose from {listed}")
    return names


def _narrowed(
    parameter: Parameter, start: Value, limits: tuple[float | None, float | None] | None
) -> Parameter:
    """The parameter with the range to search, and the nearest value in it to ``start`` as its default."""
    if limits is None:
        return replace(parameter, default=start)
    if parameter.type not in (int, float):
        raise InputError(f"{parameter.name} is not a number, so it takes no range")
    if not isinstance(limits, tuple | list) or len(limits) != 2:
        raise InputError(f"the range of {parameter.name} must be (low, high), not {limits!r:.60}")
    low, high = (
        declared if given is None else float(parameter.check(given))
        for given, declared in zip(limits, (parameter.low, parameter.high), strict=True)
    )
    if low is not None and high is not None and low > high:
        raise InputError(f"the range of {parameter.name} must rise, not run from {low:g} to {high:g}")
    inside = min(max(float(start), -math.inf if low is None else low), math.inf if high is None else high)
    return replace(parameter, default=parameter.type(inside), low=low, high=high)


def _axis(parameter: Parameter, step: float) -> Axis:
    start, low, high = _as_numbers(parameter)
    if low == high:
        raise InputError(f"{parameter.name} can only be {as_typed(parameter.default)}, so it cannot vary")
    size = step * (high - low if math.isfinite(high - low) else _OPEN_SPAN * (abs(start) or 1))
    return Axis(
        parameter, start, low, high, size if parameter.type is float else max(size, _LEAST_WHOLE_STEP)
    )


def _as_numbers(parameter: Parameter) -> tuple[float, float, float]:
    start = parameter.default
    if isinstance(start, bool):
        return start, 0, 1
    if isinstance(start, str):
        if not parameter.choices:
            raise InputError(f"{parameter.name} is free text, which cannot be optimized")
        return list(parameter.choices).index(start), 0, len(parameter.choices) - 1
    low, high = parameter.low, parameter.high
    if isinstance(start, int):
        low, high = (None if low is None else math.ceil(low)), (None if high is None else math.floor(high))
    return start, -math.inf if low is None else low, math.inf if high is None else high
