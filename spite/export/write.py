"""Writing the levels of a tuning run to a file that a game can ship."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from spite.agents.levels.dials import DIALS
from spite.export.document import document_of
from spite.export.module import may_be_replaced, write_module, write_script
from spite.export.named import agent_fields
from spite.export.page import write_page
from spite.export.schema import schema_of
from spite.jit.decorators import announcing_compiles
from spite.support.errors import InputError, located
from spite.support.fields import Json
from spite.support.files import PathLike, write_atomically, writing_into
from spite.support.progress import notice
from spite.tuning.tuning import Tuning

_LINE_LENGTH = 100


def export_levels(run: Tuning | PathLike, out: PathLike) -> list[Path]:
    """Write the confirmed levels of a tuning run, or of its folder, to ``out``. Returns the files written.

    The name's ending chooses the format. A ``.json`` file gets its JSON Schema beside it. A ``.mjs``
    JavaScript module, or a classic ``.js`` script, gets its TypeScript declarations. An ``.html`` file is
    a page on which people play the levels.
    """
    path = Path(out)
    if path.suffix.lower() not in _WRITERS:
        raise InputError(f"{path}: the name must end in .json, .mjs, .js or .html")
    if path.suffix.lower() in (".js", ".html") and not may_be_replaced(path):
        raise InputError(f"{path}: was not written by `spite export`, and would be lost; choose another name")
    if path.name.lower() == "manifest.json" and path.exists():
        raise InputError(f"{path}: is the manifest of a run, which would be lost; choose another name")
    tuning = Tuning(run) if isinstance(run, str | os.PathLike) else run
    with announcing_compiles():
        document = _document(tuning, path)
    with located(f"{path}: cannot be written"), writing_into(path.parent):
        return _WRITERS[path.suffix.lower()](document, path)


def _document(tuning: Tuning, path: Path) -> Json:
    levels, numbers = tuning.confirmed.levels(), tuning.confirmed.data()
    if missing := tuning.found.missing:
        notice(f"Left out, since not confirmed: {', '.join(missing)}. `spite show` says why.")
    if numbers is None and path.suffix.lower() != ".json":
        raise InputError(
            f"{path}: JavaScript can be written only for levels on the skill of {', '.join(DIALS)}, and "
            f"these are settings of {tuning.found.agent}. Export {path.with_suffix('.json')}, which holds "
            "each level's parameters, and hand those to your own player"
        )
    document = document_of(levels, numbers, tuning.reference, tuning.confirmed.provenance())
    if numbers is None:
        for name, fields in document["levels"].items():
            fields |= agent_fields(tuning.agent(name), path)
    return document


def _write_json(document: Json, path: Path) -> list[Path]:
    schema = path.with_suffix(".schema.json")
    write_atomically(path, readable_json({"$schema": quote(schema.name), **document}) + "\n")
    write_atomically(schema, readable_json(schema_of(document)) + "\n")
    return [path, schema]


def readable_json(value: Any, indent: str = "") -> str:
    """Indented, but with a short value, or an item of a list, on one line."""
    flat, inner = json.dumps(value, allow_nan=False), indent + "  "
    if len(flat) <= _LINE_LENGTH or not isinstance(value, dict | list):
        return flat
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + json.dumps(item) for item in value) + f"\n{indent}]"
    lines = (f"{inner}{json.dumps(key)}: {readable_json(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


# By the ending of the file's name. Each returns the files that it wrote.
_WRITERS: dict[str, Callable[[Json, Path], list[Path]]] = {
    ".json": _write_json,
    ".mjs": write_module,
    ".js": write_script,
    ".html": write_page,
}
