"""The values that a dial can take."""

import math
from dataclasses import dataclass

from spite.agents.base import Agent
from spite.agents.levels.dials import DIALS
from spite.support.errors import InputError, located, shown
from spite.support.fields import known_fields
from spite.support.values import real_number

# NAME, NAME=LOW:HIGH, or (NAME, LOW, HIGH).
DialLike = str | tuple[str, float, float]

# The digits of a continuous dial's range that are usual, and the most, for where it is very steep.
_DIGITS, _MOST_DIGITS = 4, 8


@dataclass(frozen=True)
class DialRange:
    """The parameter ``name``, from ``low`` to ``high``."""

    name: str
    low: float
    high: float
    whole: bool = False

    def nearest(self, number: float, within: float = math.inf) -> float:
        """The nearest value of the dial, with digits enough to divide a stretch as narrow as ``within``."""
        if self.whole:
            return round(min(max(number, self.low), self.high))
        span = self.high - self.low
        step = min(span / 10**_DIGITS, max(within / 100, span / 10**_MOST_DIGITS))
        digits = -math.floor(math.log10(step) + 1e-9)
        return float(min(max(round(float(number), digits), self.low), self.high))

    def value_at(self, place: float) -> float:
        """``place`` runs from 0 to 1 along the dial."""
        return self.nearest(self.low + place * (self.high - self.low))

    def spaced(self, count: int) -> list[float]:
        """Evenly spaced values from end to end: ``count`` of them, if the dial has so many."""
        return list(dict.fromkeys(self.value_at(step / (count - 1)) for step in range(count)))

    def text(self, value: float) -> str:
        return f"{self.name} {value:.10g}"


SKILL = DialRange("skill", 0.0, 1.0)


def dial_range(agent: Agent, given: DialLike | None) -> DialRange:
    """The range that is asked for, within the one that the agent declares."""
    with located(agent.name):
        if given is None:
            raise InputError(_which_dial(agent))
        if agent.takes_any_params:
            return typed_range(given)
        name, ends = _parts(given)
        declared = {each.name: each for each in agent.parameters}
        if not declared:
            raise InputError("it declares no parameters, so it has no dial")
        (name,) = known_fields({name: None}, declared, "parameter")
        parameter = declared[name]
        if parameter.type not in (int, float):
            raise InputError(f"{name} is not a number, so it cannot be a dial")
        limits = (parameter.low, parameter.high)
        low, high = (limit if end is None else end for end, limit in zip(ends, limits, strict=True))
        dial = _range(name, low, high, parameter.type is int or all(isinstance(end, int) for end in ends))
        for end in (dial.low, dial.high, *(end for end in ends if end is not None)):
            parameter.check(end)
        return dial


def typed_range(given: DialLike) -> DialRange:
    """Of a parameter that nobody declares. Two whole numbers make it one of whole numbers."""
    name, (low, high) = _parts(given)
    return _range(name, low, high, isinstance(low, int) and isinstance(high, int))


def _which_dial(agent: Agent) -> str:
    numbers = [each.name for each in agent.parameters if each.type in (int, float)]
    choices = f"it has {', '.join(numbers)}" if numbers else "as in --dial depth=1:9"
    return (
        f"say which parameter sets its strength, with --dial NAME[=LOW:HIGH]: {choices}. "
        f"Only {', '.join(DIALS)} need none"
    )


def _parts(given: DialLike) -> tuple[str, list[float | None]]:
    parts: object = given
    if isinstance(given, str):
        name, has_range, limits = given.partition("=")
        parts = (name, *(limits.split(":") if has_range else (None, None)))
    if not isinstance(parts, tuple | list) or len(parts) != 3 or not str(parts[0]).strip():
        raise InputError(f"a dial is NAME or NAME=LOW:HIGH, not {shown(given)}")
    name = str(parts[0]).strip()
    return name, [typed_number(f"a limit of {name}", end) for end in parts[1:]]


def typed_number(name: str, given: object) -> float | None:
    """A whole number if it was written as one, since that tells 0:1 from 0.0:1.0. None if it is left out."""
    if given is None or not str(given).strip():
        return None
    number = real_number(name, given)
    return int(number) if str(given).strip().lstrip("+-").isdigit() else number


def _range(name: str, low: float | None, high: float | None, whole: bool) -> DialRange:
    if low is None or high is None:
        raise InputError(
            f"it declares no range for {name}; give one, as in {name}=1:9 for whole numbers or {name}=0.0:1.0"
        )
    low, high = sorted((low, high))
    # A declared limit of a whole number need not be one.
    low, high = (math.ceil(low), math.floor(high)) if whole else (float(low), float(high))
    if low >= high or not math.isfinite(high - low):
        raise InputError(f"the range of {name} must be finite, and hold more than one value")
    return DialRange(name, low, high, whole)
