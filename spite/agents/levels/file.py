"""Reading an export of levels, and naming the field that is wrong. levels.schema.json describes it."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from spite.agents.handwritten import HANDWRITTEN_WEIGHTS
from spite.agents.levels.dials import DIALS, SKILLED, Points, skill_settings
from spite.agents.levels.exported import ALGORITHM, ExportedLevel, LevelData
from spite.agents.levels.level import Level
from spite.engine.rules import FIELDS, FIRST_FIELDS, KING, Rules
from spite.network.architecture import Architecture
from spite.network.registry import architecture_of
from spite.search.settings import SEARCH_SETTINGS
from spite.support.errors import InputError, located, unknown
from spite.support.fields import check_format, fields_of, list_of, plain_name
from spite.support.files import MEGABYTE, read_json
from spite.support.parameters import Parameter, Value
from spite.support.values import choice, real_number, whole_number

LEVELS_FORMAT = 1

_MAX_BYTES = 32 * MEGABYTE
_MAX_COST = 1_000_000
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
    fields = fields_of(document, _FILE_FIELDS, _NOTES)
    if not isinstance(fields["reference"], str):
        raise InputError(f"reference must be text, not {fields['reference']!r:.60}")
    if not isinstance(fields["levels"], dict) or not fields["levels"]:
        raise InputError(f"levels must be an object with at least one level, not {fields['levels']!r:.60}")
    network, weights = _network(fields["network"])
    numbers = level_data_in(fields, weights)
    return {
        name: ExportedLevel(name, _level(f"levels.{name}", level, numbers.dial, network), numbers)
        for name, level in fields["levels"].items()
    }


def level_data_in(fields: Mapping[str, Any], weights: bytes) -> LevelData:
    """``weights`` are the network's, and empty where ``fields`` hold an evaluation instead."""
    judged_by = weights or _evaluation(fields["evaluation"])
    return LevelData(_dial(fields["dial"]), _costs(fields["discard_costs"]), judged_by)


def _evaluation(value: Any) -> dict[str, int]:
    return {name: int(weight) for name, weight in _params("evaluation", value, HANDWRITTEN_WEIGHTS).items()}


def _level(place: str, value: Any, dial: Points, network: Architecture) -> Level:
    fields = fields_of(value, ("rules", "agent", "params", "target", "measured", "settings"), place=place)
    agent = choice(
        f"{place}.agent", fields["agent"], [name for name in DIALS if DIALS[name].network is network]
    )
    rule_fields = fields_of(
        fields["rules"], FIRST_FIELDS, list(FIELDS)[len(FIRST_FIELDS) :], f"{place}.rules"
    )
    with located(f"{place}.rules"):
        rules = Rules(**rule_fields)
    params = _params(f"{place}.params", fields["params"], DIALS[agent].parameters)
    _check_measured(f"{place}.measured", fields["measured"])
    _check_settings(place, fields["settings"], params, dial)
    return Level(rules, real_number(f"{place}.target", fields["target"], 0, 1), params, agent)


def _params(place: str, value: Any, declared: Sequence[Parameter]) -> dict[str, Value]:
    fields = fields_of(value, [each.name for each in declared], place=place)
    with located(place):
        return {each.name: each.check(fields[each.name]) for each in declared}


def _check_measured(place: str, value: Any) -> None:
    fields = fields_of(value, ("win_rate", "interval", "games"), place=place)
    real_number(f"{place}.win_rate", fields["win_rate"], 0, 1)
    whole_number(f"{place}.games", fields["games"], 0)
    for end in list_of(f"{place}.interval", fields["interval"], 2):
        real_number(f"{place}.interval", end, 0, 1)


def _setting(place: str, name: str, value: Any) -> int:
    declared = SEARCH_SETTINGS[name]
    return whole_number(place, value, *((0, 1) if declared.type is bool else (declared.low, declared.high)))


def _check_settings(place: str, value: Any, params: Mapping[str, Value], dial: Points) -> None:
    """A port plays from the settings and this package from the params, so the two must agree."""
    settings = fields_of(value, list(dial)[1:], place=f"{place}.settings")
    for name, expected in skill_settings(params, dial).items():
        if (found := _setting(f"{place}.settings.{name}", name, settings[name])) != expected:
            raise InputError(
                f"{place}.params (skill = {params['skill']}, sharp = {str(params['sharp']).lower()}, "
                f"pace = {params['pace']}) give {name} = {expected}, but {place}.settings.{name} is {found}; "
                "undo the edit, or tune and export again"
            )


def _dial(value: Any) -> Points:
    fields = fields_of(value, SKILLED.points, SEARCH_SETTINGS, "dial")
    listed = fields["skill"] if isinstance(fields["skill"], list) else []
    skills = [real_number("dial.skill", skill) for skill in listed]
    if skills[:1] != [0] or skills[-1] != 1 or any(a >= b for a, b in pairwise(skills)):
        raise InputError(f"dial.skill must be a list that rises from 0 to 1, not {fields['skill']!r:.60}")
    dial: dict[str, Sequence[float]] = {"skill": skills}
    for name in filter(fields.__contains__, SEARCH_SETTINGS):
        place = f"dial.{name}"
        dial[name] = [_setting(place, name, point) for point in list_of(place, fields[name], len(skills))]
    return dial


def _costs(value: Any) -> list[list[int]]:
    return [
        [
            whole_number(f"discard_costs[{card}][{covered}]", cost, -_MAX_COST, _MAX_COST)
            for covered, cost in enumerate(list_of(f"discard_costs[{card}]", row, KING + 1))
        ]
        for card, row in enumerate(list_of("discard_costs", value, KING + 1))
    ]


def _network(value: Any) -> tuple[Architecture, bytes]:
    network = architecture_of(value if isinstance(value, dict) else {}, "network.")
    fields = fields_of(value, (*network.shape, "sha256", "weights"), place="network")
    try:
        weights = base64.b64decode(fields["weights"], validate=True)
    except (ValueError, TypeError):
        raise InputError("network.weights is damaged: it is not base64") from None
    with located("network.weights is damaged"):
        network.record(weights)
    if hashlib.sha256(weights).hexdigest() != fields["sha256"]:
        raise InputError("network.weights does not match network.sha256; one of them is damaged")
    return network, weights
