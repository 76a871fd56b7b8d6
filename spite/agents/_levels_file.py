"""Reading an export of levels, and naming the field that is wrong. levels.schema.json describes it."""

import base64
import hashlib
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from spite._errors import InputError, unknown
from spite._files import MEGABYTE, check_format, known_fields, located, plain_name, read_json
from spite._rules import FIELDS, KING, Rules
from spite._values import choice, real_number, whole_number
from spite.agents._exported import ALGORITHM, WEIGHT, ExportedLevel, Numbers
from spite.agents._levels import Level
from spite.agents._parameters import Parameter, Value
from spite.agents._skill import SKILL, Dial, skill_settings
from spite.agents.network._evaluation import OUTPUT_MAX, WEIGHTS
from spite.agents.network._lanes import UNITS
from spite.agents.network._weights import NETWORK_SHAPE
from spite.agents.search._minds import BUDGET, HANDICAPS

LEVELS_FORMAT = 1
LEVEL_AGENT = "skilled"
SCHEMA_FILE = Path(__file__).with_name("levels.schema.json")

_MAX_BYTES = 32 * MEGABYTE
_MAX_COST = 1_000_000
_SETTINGS = {each.name: each for each in (*BUDGET, *HANDICAPS)}
_FILE_FIELDS = ("format", "reference", "levels", "algorithm", "dial", "discard_costs", "network")
_NOTES = ("$schema", "provenance", "conformance")  # Play does not need them, so they may be cut out.


def exported_level(path: Path, name: str) -> ExportedLevel:
    """The named level of a file. The whole file is checked."""
    document = read_json(path, _MAX_BYTES)
    with located(path):
        levels = levels_in(document)
        if not name.strip():
            first = next(iter(levels))
            raise InputError(f"say which level is meant, as in {path}:{first}; it has {', '.join(levels)}")
        spellings = {plain_name(each): each for each in levels}
        found = name if name in levels else spellings.get(plain_name(name))
        if found is None:
            raise unknown("level", name, levels)
    levels[found]._origin = (str(path.resolve()), found)
    return levels[found]


def levels_in(document: Any) -> dict[str, ExportedLevel]:
    if not isinstance(document, dict) or not {"format", "levels"} & {plain_name(key) for key in document}:
        raise InputError("not a file of `spite export`, since it has neither format nor levels")
    # The versions come first, since a newer file may well have fields that are unknown here.
    check_format(document.get("format", LEVELS_FORMAT), LEVELS_FORMAT)
    if (algorithm := whole_number("algorithm", document.get("algorithm", ALGORITHM))) != ALGORITHM:
        raise InputError(
            f"algorithm is {algorithm}, and this release plays {ALGORITHM}; use the release that made it"
        )
    fields = _table("", document, _FILE_FIELDS, _NOTES)
    if not isinstance(fields["reference"], str):
        raise InputError(f"reference must be text, not {fields['reference']!r:.60}")
    if not isinstance(fields["levels"], dict) or not fields["levels"]:
        raise InputError(f"levels must be an object with at least one level, not {fields['levels']!r:.60}")
    numbers = numbers_in(fields, _weights(fields["network"]))
    return {
        name: ExportedLevel(name, _level(f"levels.{name}", level, numbers.dial), numbers)
        for name, level in fields["levels"].items()
    }


def numbers_in(fields: Mapping[str, Any], weights: bytes) -> Numbers:
    return Numbers(_dial(fields["dial"]), _costs(fields["discard_costs"]), weights)


def _table(place: str, value: Any, needed: Collection[str], optional: Collection[str] = ()) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{place} must be an object with {', '.join(needed)}, not {value!r:.60}")
    fields = known_fields(value, (*needed, *optional), f"field in {place}:" if place else "field")
    for name in needed:
        if name not in fields:
            raise InputError(f"{place}.{name} is missing".lstrip("."))
    return fields


def _list(place: str, value: Any, length: int) -> list[Any]:
    if not isinstance(value, list) or len(value) != length:
        raise InputError(f"{place} must be a list of {length}, not {value!r:.60}")
    return value


def _level(place: str, value: Any, dial: Dial) -> Level:
    fields = _table(place, value, ("rules", "agent", "params", "target", "measured", "settings"))
    choice(f"{place}.agent", fields["agent"], (LEVEL_AGENT,))
    rule_fields = _table(f"{place}.rules", fields["rules"], FIELDS)
    with located(f"{place}.rules"):
        rules = Rules(**rule_fields)
    params = _params(f"{place}.params", fields["params"], SKILL)
    _check_measured(f"{place}.measured", fields["measured"])
    _check_settings(place, fields["settings"], params, dial)
    return Level(rules, real_number(f"{place}.target", fields["target"], 0, 1), params)


def _params(place: str, value: Any, declared: Sequence[Parameter]) -> dict[str, Value]:
    fields = _table(place, value, [each.name for each in declared])
    with located(place):
        return {each.name: each.check(fields[each.name]) for each in declared}


def _check_measured(place: str, value: Any) -> None:
    fields = _table(place, value, ("win_rate", "interval", "games"))
    real_number(f"{place}.win_rate", fields["win_rate"], 0, 1)
    whole_number(f"{place}.games", fields["games"], 0)
    for end in _list(f"{place}.interval", fields["interval"], 2):
        real_number(f"{place}.interval", end, 0, 1)


def _setting(place: str, name: str, value: Any) -> int:
    declared = _SETTINGS[name]
    return whole_number(place, value, *((0, 1) if declared.type is bool else (declared.low, declared.high)))


def _check_settings(place: str, value: Any, params: Mapping[str, Value], dial: Dial) -> None:
    """A port plays from the settings and this package from the params, so the two must agree."""
    settings = _table(f"{place}.settings", value, _SETTINGS)
    for name, expected in skill_settings(params, dial).items():
        if (found := _setting(f"{place}.settings.{name}", name, settings[name])) != expected:
            raise InputError(
                f"{place}.params (skill = {params['skill']}, sharp = {str(params['sharp']).lower()}, "
                f"pace = {params['pace']}) give {name} = {expected}, but {place}.settings.{name} is {found}; "
                "undo the edit, or tune and export again"
            )


def _dial(value: Any) -> Dial:
    fields = _table("dial", value, ("skill", *_SETTINGS))
    listed = fields["skill"] if isinstance(fields["skill"], list) else []
    skills = [real_number("dial.skill", skill) for skill in listed]
    if skills[:1] != [0] or skills[-1] != 1 or any(a >= b for a, b in pairwise(skills)):
        raise InputError(f"dial.skill must be a list that rises from 0 to 1, not {fields['skill']!r:.60}")
    dial: dict[str, Sequence[float]] = {"skill": skills}
    for name in _SETTINGS:
        place = f"dial.{name}"
        dial[name] = [_setting(place, name, point) for point in _list(place, fields[name], len(skills))]
    return dial


def _costs(value: Any) -> list[list[int]]:
    return [
        [
            whole_number(f"discard_costs[{card}][{covered}]", cost, -_MAX_COST, _MAX_COST)
            for covered, cost in enumerate(_list(f"discard_costs[{card}]", row, KING + 1))
        ]
        for card, row in enumerate(_list("discard_costs", value, KING + 1))
    ]


def _weights(value: Any) -> bytes:
    fields = _table("network", value, (*NETWORK_SHAPE, "sha256", "weights"))
    for name, expected in NETWORK_SHAPE.items():
        if fields[name] != expected:
            raise InputError(f"network.{name} is {fields[name]!r:.60}, and this release plays {expected!r}")
    try:
        weights = base64.b64decode(fields["weights"], validate=True)
    except (ValueError, TypeError):
        raise InputError("network.weights is damaged: it is not base64") from None
    if len(weights) != WEIGHTS.itemsize:
        raise InputError(
            f"network.weights is damaged: it has {len(weights):,} bytes, not {WEIGHTS.itemsize:,}"
        )
    if hashlib.sha256(weights).hexdigest() != fields["sha256"]:
        raise InputError("network.weights does not match network.sha256; one of them is damaged")
    if np.abs(np.frombuffer(weights, WEIGHT)[-UNITS:].astype(int)).max() > OUTPUT_MAX:
        raise InputError(f"network.weights is damaged: an output weight is beyond {OUTPUT_MAX}")
    return weights
