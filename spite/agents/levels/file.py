"""Reading an export of levels, and naming the field that is wrong. levels.schema.json describes it."""

import base64
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from spite.agents.agent_file import AgentFile
from spite.agents.base import Agent
from spite.agents.handwritten import HANDWRITTEN_WEIGHTS
from spite.agents.levels.dials import DIAL_PARAMETERS, DIALS, RETIRED_DIALS, Points, skill_settings
from spite.agents.levels.exported import ALGORITHM, ExportedLevel, LevelData, Network
from spite.agents.levels.level import Level
from spite.agents.levels.named import NamedLevel
from spite.engine.cards import KING
from spite.engine.rules import FIELDS, Rules
from spite.network.lanes import UNITS
from spite.network.registry import architecture_of
from spite.search.settings import BUDGET, HANDICAPS, SEARCH_SETTINGS
from spite.support import migrations
from spite.support.errors import InputError, located, unknown
from spite.support.fields import Json, check_format, fields_of, list_of, plain_name
from spite.support.files import MEGABYTE, read_json
from spite.support.parameters import Parameter, Value
from spite.support.values import choice, real_number, whole_number

LEVELS_FORMAT = 3

_MAX_BYTES = 32 * MEGABYTE
_MAX_COST = 1_000_000
_FILE_FIELDS = ("format", "reference", "levels")
_SEARCH_FIELDS = ("algorithm", "dial", "discard_costs")
_LEVEL_FIELDS = ("rules", "agent", "params", "target", "measured")
_DIAL_FIELDS = ("skill", *(each.name for each in (*BUDGET, *HANDICAPS)))
_NOTES = ("$schema", "provenance", "conformance")  # Play does not need them, so they may be cut out.


def _read_levels(path: Path) -> Mapping[str, ExportedLevel | NamedLevel]:
    document = read_json(path, _MAX_BYTES)
    with located(path):
        if _judged_by(document):
            return levels_in(document)
        levels = migrations.named_levels(_file_fields(document))["levels"]
        return {name: _named_level(f"levels.{name}", level) for name, level in levels.items()}


def level_names(path: Path) -> list[str]:
    """In the file's order. The whole file is checked."""
    return list(_read_levels(path))


def exported_level(path: Path, name: str, load: Callable[[AgentFile], Agent]) -> Agent:
    """The named level of a file. The whole file is checked. ``load`` finds an agent that it only names."""
    levels = _read_levels(path)
    with located(path):
        if not name.strip():
            first = next(iter(levels))
            raise InputError(f"say which level is meant, as in {path}:{first}; it has {', '.join(levels)}")
        spellings = {plain_name(each): each for each in levels}
        found = name if name in levels else spellings.get(plain_name(name))
        if found is None:
            raise unknown("level", name, levels)
    level = levels[found]
    if isinstance(level, NamedLevel):
        return level.played_by(load(level.saved), f"{path}:{found}").named(found)
    level.origin = (str(path.resolve()), found)
    return level


def _judged_by(document: Any) -> str | None:
    """The field that holds what its levels judge by, or None if they only name their agents."""
    fields = {plain_name(key): each for key, each in document.items()} if isinstance(document, dict) else {}
    if not {"format", "levels"} & fields.keys():
        raise InputError("not a file of `spite export`, since it has neither format nor levels")
    # The versions come first, since a newer file may well have fields that are unknown here.
    check_format(fields.get("format", 1), LEVELS_FORMAT)
    if (algorithm := whole_number("algorithm", fields.get("algorithm", ALGORITHM))) != ALGORITHM:
        raise InputError(
            f"algorithm is {algorithm}, and this release plays {ALGORITHM}; use the release that made it"
        )
    if "evaluation" in fields:
        return "evaluation"
    return "network" if fields.keys() & {*_SEARCH_FIELDS, "network"} else None


def _file_fields(document: Any, needed: Sequence[str] = ()) -> Json:
    fields = fields_of(document, (*_FILE_FIELDS, *needed), _NOTES)
    _text("reference", fields["reference"])
    if not isinstance(fields["levels"], dict) or not fields["levels"]:
        raise InputError(f"levels must be an object with at least one level, not {fields['levels']!r:.60}")
    return fields


def levels_in(document: Any) -> dict[str, ExportedLevel]:
    """The levels of an export that holds all the numbers that they play from."""
    if not (judged_by := _judged_by(document)):
        raise InputError(f"its levels are not on one of the dials {', '.join(DIALS)}")
    fields = _file_fields(document, (*_SEARCH_FIELDS, judged_by))
    numbers = level_data_in(fields, _network(fields["network"]) if judged_by == "network" else None)
    return {
        name: ExportedLevel(name, _level(f"levels.{name}", level, numbers.dial), numbers)
        for name, level in fields["levels"].items()
    }


def level_data_in(fields: Mapping[str, Any], network: Network | None) -> LevelData:
    """Without a network, ``fields`` hold an evaluation."""
    judged_by = network or _params("evaluation", fields["evaluation"], HANDWRITTEN_WEIGHTS)
    return LevelData(_dial(fields["dial"]), _costs(fields["discard_costs"]), judged_by)


def _level(place: str, value: Any, dial: Points) -> Level:
    fields = fields_of(value, (*_LEVEL_FIELDS, "settings"), place=place)
    agent = choice(f"{place}.agent", fields["agent"], [*DIALS, *RETIRED_DIALS])
    params = _params(f"{place}.params", fields["params"], DIAL_PARAMETERS)
    _check_settings(place, fields["settings"], params, dial)
    return Level(*_goal(place, fields), params, agent)


def _named_level(place: str, value: Any) -> NamedLevel:
    fields = fields_of(value, _LEVEL_FIELDS, ("folder", "data_files", "fingerprint"), place)
    agent, folder, fingerprint = (
        _text(f"{place}.{name}", fields.get(name, "")) for name in ("agent", "folder", "fingerprint")
    )
    if not isinstance(params := fields["params"], dict):
        raise InputError(f"{place}.params must be an object, not {params!r:.60}")
    saved = AgentFile(agent, params=params, folder=folder, data_files=fields.get("data_files", ()))
    return NamedLevel(*_goal(place, fields), saved, fingerprint)


def _goal(place: str, fields: Json) -> tuple[Rules, float]:
    """A level's rules and target."""
    rules = fields_of(fields["rules"], migrations.ALWAYS_STORED_RULES, FIELDS, f"{place}.rules")
    _check_measured(f"{place}.measured", fields["measured"])
    target = real_number(f"{place}.target", fields["target"], 0, 1)
    with located(f"{place}.rules"):
        return Rules(**rules), target


def _text(place: str, value: Any) -> str:
    if not isinstance(value, str):
        raise InputError(f"{place} must be text, not {value!r:.60}")
    return value


def _params(place: str, value: Any, declared: Sequence[Parameter]) -> Json:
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
    fields = fields_of(value, _DIAL_FIELDS, SEARCH_SETTINGS, "dial")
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


def _network(value: Any) -> Network:
    shape = architecture_of(value if isinstance(value, dict) else {}, "network.").shape
    fields = fields_of(value, (*shape, "sha256", "weights"), place="network")
    try:
        numbers = base64.b64decode(fields["weights"], validate=True)
    except (ValueError, TypeError):
        raise InputError("network.weights is damaged: it is not base64") from None
    network = Network(
        fields["rows"], whole_number("network.units", fields["units"], 1, UNITS), fields["inputs"], numbers
    )
    with located("network.weights is damaged"):
        network.architecture.record(numbers, network.units)
    if network.sha256 != fields["sha256"]:
        raise InputError("network.weights does not match network.sha256; one of them is damaged")
    return network
