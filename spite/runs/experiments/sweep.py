"""The ``[sweep]`` of an experiment: what each of its keys varies, and over which values."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from os import PathLike
from typing import Any

from spite.agents.base import Agent
from spite.engine.rules import FIELDS, PRESETS, preset_name
from spite.engine.scoring import as_word
from spite.support.errors import InputError, located, unknown
from spite.support.fields import known_fields, plain_name
from spite.support.values import real_number, seed_number

MAX_CELLS = 1000
_MOST_CELLS_COUNTED = 10**15
WHOLE_RULES = ("rules", "preset")

# A parameter with the name of one of the results' own columns gets a longer one.
_COLUMNS = (
    *("a", "b", "agent", "elo", "games", "wins", "draws", "losses"),
    *("low", "high", "score", "margin", "turns", "moves", "forfeits", "significant"),
)


@dataclass(frozen=True)
class Axis:
    """One key of a sweep. It sets ``field`` of the listed agents, or else a rule or the seed."""

    column: str
    field: str
    agents: tuple[int, ...] = ()
    values: tuple[Any, ...] = ()


def read_sweep(table: object, agents: Sequence[Agent], entrants: int) -> list[Axis]:
    """The axes of a sweep. Of the ``agents``, those after the first ``entrants`` are the opponents."""
    if not isinstance(table, Mapping):
        raise InputError("must be a table, with lines such as payoff = [13, 20, 26]")
    given, cells = [], 1
    for key, written in _flattened(table):
        with located(key):
            count, values = _values(written)
        given.append((key, values))
        cells *= count
        if cells > _MOST_CELLS_COUNTED:
            raise InputError(f"{key}: gives far more cells than the limit of {MAX_CELLS:,}")
    if cells > MAX_CELLS:
        raise InputError(f"{cells:,} cells are over the limit of {MAX_CELLS:,}")
    axes: list[Axis] = []
    for key, values in given:
        axis = _axis(key, agents, entrants)
        if any(other.field == axis.field and _overlap(other, axis) for other in axes):
            raise InputError(f"{key} is swept twice")
        with located(key):
            checked = [_checked(axis, value, agents) for value in values]
        axes.append(replace(axis, values=tuple(dict.fromkeys(checked))))
    return axes


def _overlap(one: Axis, other: Axis) -> bool:
    return one.agents == other.agents or bool(set(one.agents) & set(other.agents))


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads ``greedy.spare = [...]`` as a table within a table."""
    for key, value in table.items():
        is_range = isinstance(value, Mapping) and {"from", "to"} & {plain_name(str(name)) for name in value}
        if isinstance(value, Mapping) and not is_range:
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _values(written: Any) -> tuple[int, Iterable[Any]]:
    """How many values a key has, and those values. A range's are not made before they are counted."""
    if isinstance(written, Mapping):
        return _range(written)
    if isinstance(written, str) or not hasattr(written, "__len__"):
        return 1, [written]
    if isinstance(written, range):
        written = written[: _MOST_CELLS_COUNTED + 1]  # Or `len` could overflow.
    if not len(written):
        raise InputError("has no values")
    return len(written), written


def _range(table: Mapping[str, Any]) -> tuple[int, Iterable[Any]]:
    """Of ``{from = 0, to = 1, step = 0.1}``. Decimals keep 0.3 exact."""
    fields = {"step": 1} | known_fields(table, ("from", "to", "step"))
    if len(fields) < 3:
        raise InputError("a range needs both 'from' and 'to'")
    start, end, step = (_decimal(name, fields[name]) for name in ("from", "to", "step"))
    if not step or (end - start) / step < 0:
        raise InputError(f"steps of {step} do not lead from {start} to {end}")
    count = math.floor((end - start) / step) + 1
    numbers = (start + index * step for index in range(count))
    return count, (int(number) if number == int(number) else float(number) for number in numbers)


def _decimal(name: str, value: object) -> Decimal:
    number = real_number(name, value)
    return Decimal(value if isinstance(value, int) else repr(number))  # A float would round a long seed.


def _axis(key: str, agents: Sequence[Agent], entrants: int) -> Axis:
    """A key is a rule, the seed, ``AGENT.PARAMETER``, or a parameter of all the entrants that have it."""
    axes = {name: Axis(name, "rules") for name in WHOLE_RULES} | {name: Axis(name, name) for name in FIELDS}
    axes |= {f"rules.{name}": axis for name, axis in axes.items()}
    # An opponent is only swept under a name that no entrant has.
    for places in (range(entrants), range(entrants, len(agents))):
        found: dict[str, list[int]] = {}
        for place in places:
            for name in agents[place].params:
                found.setdefault(f"{agents[place].name}.{name}", []).append(place)
                if place < entrants:
                    found.setdefault(name, []).append(place)
        axes = {name: _of_agents(name, held, agents) for name, held in found.items()} | axes
    axes.setdefault("seed", Axis("seed", "seed"))
    axis = axes.get(key) or next((axes[name] for name in axes if plain_name(name) == plain_name(key)), None)
    if axis is None:
        raise unknown("rule or parameter", key, axes)
    return axis


def _of_agents(key: str, places: list[int], agents: Sequence[Agent]) -> Axis:
    owner = agents[places[0]].name if len(places) == 1 else "agents"
    return Axis(f"{owner}.{key}" if key in _COLUMNS else key, key.rpartition(".")[2], tuple(places))


def _checked(axis: Axis, value: Any, agents: Sequence[Agent]) -> Any:
    """The value as it will stand in the table, however it was spelt."""
    if axis.agents:
        return agents[axis.agents[0]].with_params(**{axis.field: value}).params[axis.field]
    if axis.field == "seed":
        return seed_number(value)
    if axis.field != "rules":
        return as_word(FIELDS[axis.field].check(value))
    if not isinstance(value, str | PathLike):
        raise InputError(f"must list presets or rules files, not {value!r:.60}")
    return preset if (preset := preset_name(str(value))) in PRESETS else str(value)
