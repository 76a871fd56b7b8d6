"""Turning what was typed on a command line or saved in a file into a checked value."""

import sys
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from spite.support.errors import InputError, shown, suggestion
from spite.support.fields import plain_name

MAX_SEED = 2**63 - 1

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def _parsed(value: object) -> object:
    if isinstance(value, str):
        for convert in (int, float):
            try:
                return convert(value)
            except ValueError:
                continue
    return value


def _check_range(name: str, value: float, low: float | None, high: float | None) -> None:
    if low is not None and value < low:
        raise InputError(f"{name} = {_printed(value)} is too small; the smallest that works is {low}")
    if high is not None and value > high:
        raise InputError(f"{name} = {_printed(value)} is too large; the largest that works is {high}")


def _printed(number: float) -> str:
    return shown(number) if type(number) is int else str(number)


def _is_finite(number: Any) -> bool:
    return abs(number) <= sys.float_info.max  # Unlike math.isfinite, this takes a huge whole number too.


def whole_number(name: str, value: object, low: float | None = None, high: float | None = None) -> int:
    number = _parsed(value)
    if isinstance(number, float) and number.is_integer():
        number = int(number)
    if isinstance(number, bool) or not isinstance(number, Integral):
        raise InputError(f"{name} must be a whole number, not {shown(value)}")
    _check_range(name, int(number), low, high)
    return int(number)


def real_number(name: str, value: object, low: float | None = None, high: float | None = None) -> float:
    number = _parsed(value)
    if isinstance(number, bool) or not isinstance(number, Real) or not _is_finite(number):
        raise InputError(f"{name} must be a number, not {shown(value)}")
    _check_range(name, number, low, high)  # type: ignore[arg-type]
    return float(number)


def truth(name: str, value: object) -> bool:
    word = plain_name(str(value))
    if word not in _TRUTH:
        raise InputError(f"{name} must be true or false, not {shown(value)}")
    return _TRUTH[word]


def choice(name: str, value: object, choices: Collection[str]) -> str:
    for option in choices:
        if plain_name(str(value)) == plain_name(option):
            return option
    raise InputError(f"{name} cannot be {shown(value)}; {suggestion(str(value), choices)}")


def seed_number(value: object, name: str = "seed") -> int:
    return whole_number(name, value, 0, MAX_SEED)
