"""A bot's ``params``. It declares none, so each has the type of the value that it is given."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from spite.support.errors import InputError
from spite.support.fields import plain_name
from spite.support.files import parse_json


def as_sent(given: Mapping[str, Any], held: Mapping[str, Any]) -> dict[str, Any]:
    """The ``given`` values as JSON data, with each name spelt as it is among those ``held`` already."""
    return {_spelt(name, held): _as_json(name, value) for name, value in given.items()}


def from_text(typed: Mapping[str, str], held: Mapping[str, Any]) -> dict[str, Any]:
    """Values that were typed after an agent's name: JSON if they read as such, and otherwise text."""
    return {
        name: text if isinstance(held.get(_spelt(name, held)), str) else _read(text)
        for name, text in typed.items()
    }


def _spelt(name: str, held: Mapping[str, Any]) -> str:
    alike = (each for each in held if plain_name(each) == plain_name(name))
    return name if name in held else next(alike, name)


def _read(text: str) -> Any:
    for convert in (int, float, lambda text: {"true": True, "false": False}[text.lower()], parse_json):
        try:
            return convert(text)
        except (ValueError, KeyError):
            continue
    return text


def _as_json(name: str, value: Any) -> Any:
    try:
        data = json.loads(json.dumps(value, allow_nan=False, default=_from_numpy))
    except (TypeError, ValueError, RecursionError):
        data = None
    if _holds_null(data):  # An agent file could not store it.
        raise InputError(
            f"{name} must be a number, true or false, text, or a list or table of those, not {value!r:.60}"
        )
    return data


def _from_numpy(value: object) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else None


def _holds_null(data: Any) -> bool:
    parts = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return data is None or any(map(_holds_null, parts))
