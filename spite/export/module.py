"""Joining the player's source files and an export's data into one ES module, with its declarations.

The files share one scope in the module, so their top-level names must differ, and an import takes one line.
"""

import json
import posixpath
import re
from pathlib import Path
from typing import Any

from spite.agents.levels.file import levels_in
from spite.export.document import dial_of
from spite.export.weights import network_as_text
from spite.support.files import write_atomically

PLAYER = Path(__file__).with_name("player")

# The export writes data.js, and puts the twin of the levels' network in the place of network.js.
_ENTRY, _DATA, _NETWORK = "main.js", "data.js", "network.js"
_EXPORTS = "export { levels, plan };\n"
_FIRST_LINE = "// Computer opponents for Spite and Malice, written by `spite export`."
_ANY_NAME = "export type LevelName = string;"

_IMPORT = re.compile(r'^import \{[\w, ]+\} from "(\.[\w./]+\.js)";\n', re.MULTILINE)
_TYPE_IMPORT = re.compile(r"^/\*\* @import .*\*/\n", re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def write_module(document: dict[str, Any], path: Path) -> list[Path]:
    """Write the module, and beside it the declarations, under the name that TypeScript looks for."""
    levels_in(document)  # It refuses what the player could not play.
    declarations = path.with_suffix(".d.mts")
    write_atomically(path, module_text(document))
    write_atomically(declarations, _declarations(document))
    return [path, declarations]


def module_text(document: dict[str, Any]) -> str:
    sections = {_DATA: f"const DATA = {_literal(_data(document), indent=1)};\n"}
    _add_with_imports(_ENTRY, sections, dial_of(document).network.javascript)
    body = "".join(f"\n// ---- {name}\n\n{text}" for name, text in sections.items())
    return f"{_FIRST_LINE}\n// The data comes first, and then the player.\n\n{_EXPORTS}{body}"


def _add_with_imports(name: str, sections: dict[str, str], network: str) -> None:
    """Add a source file after those that it imports."""
    source = (PLAYER / name).read_text(encoding="utf-8")
    for relative in _IMPORT.findall(source):
        imported = posixpath.normpath(f"{name}/../{relative}")
        if (imported := network if imported == _NETWORK else imported) not in sections:
            _add_with_imports(imported, sections, network)
    for pattern in (_IMPORT, _TYPE_IMPORT, _EXPORT):
        source = pattern.sub("", source)
    sections[name] = source.replace("\n\n\n", "\n\n")


def _data(document: dict[str, Any]) -> dict[str, Any]:
    """See player/data.d.ts. No text of a user's is a key."""
    return {
        "first_line": _FIRST_LINE,
        "format": document["format"],
        "reference": document["reference"],
        "provenance": {key: document.get("provenance", {}).get(key) for key in ("version", "seed", "games")},
        "levels": list(document["levels"].items()),
        "discard_costs": document["discard_costs"],
        "network": network_as_text(document["network"]),
    }


def _declarations(document: dict[str, Any]) -> str:
    names = " | ".join(map(_literal, document["levels"]))
    source = (PLAYER / "public.d.ts").read_text(encoding="utf-8")
    return f"{_FIRST_LINE}\n\n" + source.replace(_ANY_NAME, f"export type LevelName = {names};")


def _literal(value: Any, indent: int | None = None) -> str:
    """JSON in ASCII is JavaScript. Without ``<`` it cannot end a page's script element either."""
    return json.dumps(value, indent=indent, allow_nan=False).replace("<", "\\u003c")
