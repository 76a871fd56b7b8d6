"""The JSON Schema of an export: levels.schema.json, and the parts that follow from declarations."""

from pathlib import Path
from typing import Any

from spite.agents.levels.dials import Dial
from spite.engine.rules import FIELDS, FIRST_FIELDS
from spite.support.files import read_json
from spite.support.parameters import Parameter

_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string"}


def schema_of(dial: Dial) -> dict[str, Any]:
    schema = read_json(Path(__file__).with_name("levels.schema.json"))
    schema["$defs"]["level"]["properties"]["agent"] = {"const": dial.agent}
    schema["$defs"] |= {
        "rules": _object({name: _value(each) for name, each in FIELDS.items()})
        | {"required": list(FIRST_FIELDS)},
        "params": _object({each.name: _value(each) for each in dial.parameters}),
        "settings": _object({name: {"type": "integer", "minimum": 0} for name in list(dial.points)[1:]}),
    }
    return schema


def _object(fields: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "required": list(fields), "additionalProperties": False, "properties": fields}


def _value(declared: Parameter) -> dict[str, Any]:
    limits = {"minimum": declared.low, "maximum": declared.high, "enum": list(declared.choices) or None}
    return {"type": _TYPES[declared.type]} | {
        key: limit for key, limit in limits.items() if limit is not None
    }
