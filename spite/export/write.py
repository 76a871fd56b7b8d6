"""Writing the levels of a tuning run to a file that a game can ship."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from spite.export.document import dial_of, document_of
from spite.export.module import write_module
from spite.export.schema import schema_of
from spite.jit.decorators import announcing_compiles
from spite.support.errors import InputError, located
from spite.support.fields import Json
from spite.support.files import PathLike, write_atomically, writing_into
from spite.tuning.tuning import Tuning

_LINE_LENGTH = 100


def export_levels(run: Tuning | PathLike, out: PathLike) -> list[Path]:
    """Write the levels of a finished tuning run, or of its folder, to ``out``, and return the files written.

    The name's ending chooses the format. A ``.json`` file gets its JSON Schema beside it, and a ``.mjs``
    JavaScript module its TypeScript declarations.
    """
    path = Path(out)
    if path.suffix.lower() not in _WRITERS:
        raise InputError(f"{path}: the name must end in {' or '.join(_WRITERS)}")
    if path.name.lower() == "manifest.json" and path.exists():
        raise InputError(f"{path}: is the manifest of a run, which would be lost; choose another name")
    tuning = Tuning(run) if isinstance(run, str | os.PathLike) else run
    with announcing_compiles():
        document = document_of(tuning._confirmed(), tuning._numbers(), tuning.reference, tuning._provenance())
    with located(f"{path}: cannot be written"), writing_into(path.parent):
        return _WRITERS[path.suffix.lower()](document, path)


def _write_json(document: Json, path: Path) -> list[Path]:
    schema = path.with_suffix(".schema.json")
    write_atomically(path, readable_json({"$schema": quote(schema.name), **document}) + "\n")
    write_atomically(schema, readable_json(schema_of(dial_of(document))) + "\n")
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
_WRITERS: dict[str, Callable[[Json, Path], list[Path]]] = {".json": _write_json, ".mjs": write_module}
