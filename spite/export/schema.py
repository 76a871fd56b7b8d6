"""The JSON Schema of an export: levels.schema.json, and the parts that follow from declarations."""

from pathlib import Path

from spite.agents.levels.dials import DIAL_PARAMETERS
from spite.engine.rules import FIELDS
from spite.engine.scoring import MAX_POINTS, PARTS, Scoring
from spite.support.fields import Json
from spite.support.files import read_json
from spite.support.migrations import ALWAYS_STORED_RULES
from spite.support.parameters import Parameter

_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string"}


def schema_of(document: Json) -> Json:
    schema = read_json(Path(__file__).with_name("levels.schema.json"))
    definitions, level = schema["$defs"], schema["$defs"]["level"]
    rules = _object({name: _value(each) for name, each in FIELDS.items()})
    definitions["rules"] = rules | {"required": list(ALWAYS_STORED_RULES)}
    if "dial" not in document:  # Its levels only name their agent.
        _leave_out(schema, "algorithm", "dial", "discard_costs", "conformance", "evaluation", "network")
        _leave_out(level, "settings")
        del definitions["case"]
        definitions["params"] = {"type": "object"}
        return schema
    _leave_out(schema, "evaluation" if "network" in document else "network")
    _leave_out(level, "folder", "data_files", "fingerprint")
    level["properties"]["agent"] = {"const": next(iter(document["levels"].values()))["agent"]}
    definitions |= {
        "params": _object({each.name: _value(each) for each in DIAL_PARAMETERS}),
        "settings": _object({name: {"type": "integer", "minimum": 0} for name in list(document["dial"])[1:]}),
    }
    return schema


def _leave_out(schema: Json, *fields: str) -> None:
    schema["required"] = [name for name in schema["required"] if name not in fields]
    for name in fields:
        del schema["properties"][name]


def _object(fields: Json) -> Json:
    return {"type": "object", "required": list(fields), "additionalProperties": False, "properties": fields}


def _value(declared: Parameter) -> Json:
    if isinstance(declared, Scoring):
        points = {"type": "integer", "minimum": 0, "maximum": MAX_POINTS}
        numbers = {"type": "array", "items": points, "minItems": len(PARTS), "maxItems": len(PARTS)}
        return {"anyOf": [{"enum": list(declared.choices)}, numbers]}
    limits = {"minimum": declared.low, "maximum": declared.high, "enum": list(declared.choices) or None}
    return {"type": _TYPES[declared.type]} | {
        key: limit for key, limit in limits.items() if limit is not None
    }
