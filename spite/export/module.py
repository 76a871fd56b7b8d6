"""Joining the player's source files and an export's data into one JavaScript file, with its declarations.

The files share one scope there, so their top-level names must differ.
"""

import json
import posixpath
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spite.agents.levels.exported import Network
from spite.agents.levels.file import levels_in
from spite.export.weights import network_as_text
from spite.support.fields import Json
from spite.support.files import write_atomically

PLAYER = Path(__file__).with_name("player")
SCRIPT_GLOBAL = "SpiteLevels"

# The export writes data.js, and puts the levels' own evaluation in the place of evaluation.js.
_DATA, _EVALUATION = "data.js", "evaluation.js"
_LIBRARY, _BOT = ("levels.js", "adaptive.js", "game/game.js"), "main.js"
_EXPORTS = "{ levels, nextSkill, plan, newGame, legalMoves, makeMove, viewOf, forfeit, resultOf }"
_MARK, _MARK_WITHIN = "written by `spite export`", 200
_FIRST_LINE = f"// Computer opponents for Spite and Malice, {_MARK}."
_ANY_NAME = "export type LevelName = string;"

IMPORT = re.compile(r'^import (\{[\w,\s]+\}) from "(\.[\w./]+\.js)";\n', re.MULTILINE)
_TYPES_ONLY = re.compile(r"^ */\*\* @(import .*|type \{.*\} )\*/\n", re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def write_module(document: Json, path: Path) -> list[Path]:
    """Write an ES module, and beside it the declarations, under the name that TypeScript looks for."""
    text = f"export {_EXPORTS};\n{_joined(document, (*_LIBRARY, _BOT))}"
    return _write({path: text, path.with_suffix(".d.mts"): _declarations(document)})


def write_script(document: Json, path: Path) -> list[Path]:
    exports = f"typeof import({_literal(f'./{path.name}')})"
    declarations = f"{_declarations(document)}\ndeclare global {{\n  const {SCRIPT_GLOBAL}: {exports};\n}}\n"
    return _write({path: script_of(document), path.with_suffix(".d.ts"): declarations})


def script_of(document: Json) -> str:
    """A classic script, which defines one global. It has no bot, which would need ``import.meta``."""
    return (
        f'globalThis.{SCRIPT_GLOBAL} = (() => {{\n"use strict";\n{_joined(document, _LIBRARY)}\n'
        f"return Object.freeze({_EXPORTS});\n}})();\n"
        f'if (typeof module === "object") module.exports = globalThis.{SCRIPT_GLOBAL};\n'
    )


def may_be_replaced(path: Path) -> bool:
    """A game's own sources may well have a levels.js or an index.html."""
    start = path.read_bytes()[:_MARK_WITHIN] if path.is_file() else b""
    return not start or _MARK.encode() in start


def _write(texts: dict[Path, str]) -> list[Path]:
    for path, text in texts.items():
        write_atomically(path, f"{_FIRST_LINE}\n\n{text}")
    return list(texts)


def _joined(document: Json, entries: Sequence[str]) -> str:
    """The data, and then those source files with all that they import."""
    weights = next(iter(levels_in(document).values())).numbers.weights  # This checks the whole document.
    if isinstance(weights, Network):
        evaluation, data = "learned/network.js", _data(document, network_as_text(weights))
    else:
        evaluation, data = "handwritten.js", _data(document, {"WEIGHTS": weights})
    sections = {_DATA: "".join(f"const {name} = {text};\n" for name, text in data.items())}
    for entry in entries:
        _add_with_imports(entry, sections, evaluation)
    return "".join(f"\n// ---- {name}\n\n{text}" for name, text in sections.items())


def _add_with_imports(name: str, sections: dict[str, str], evaluation: str) -> None:
    """Add a source file after those that it imports."""
    source = (PLAYER / name).read_text(encoding="utf-8")
    for _, relative in IMPORT.findall(source):
        imported = posixpath.normpath(f"{name}/../{relative}")
        if (imported := evaluation if imported == _EVALUATION else imported) not in sections:
            _add_with_imports(imported, sections, evaluation)
    for pattern in (IMPORT, _TYPES_ONLY, _EXPORT):
        source = pattern.sub("", source)
    sections[name] = source.replace("\n\n\n", "\n\n")


def _data(document: Json, weights: Json) -> dict[str, str]:
    """The source of each constant of player/data.d.ts. No text of a user's is a key."""
    provenance = {key: document.get("provenance", {}).get(key) for key in ("version", "seed", "games")}
    return {
        "FIRST_LINE": _literal(_FIRST_LINE),
        "ABOUT": _literal({"format": document["format"], "reference": document["reference"], **provenance}),
        "LEVELS": _literal(list(document["levels"].items()), indent=1),
        "DIAL": _literal(document["dial"]),
        "DISCARD_COSTS": _literal(document["discard_costs"]),
        **{name: _literal(value) for name, value in weights.items()},
    }


def _declarations(document: Json) -> str:
    names = " | ".join(map(_literal, document["levels"]))
    source = (PLAYER / "public.d.ts").read_text(encoding="utf-8")
    return source.replace(_ANY_NAME, f"export type LevelName = {names};")


def _literal(value: Any, indent: int | None = None) -> str:
    """JSON in ASCII is JavaScript. Without ``<`` it cannot end a page's script element either."""
    return json.dumps(value, indent=indent, allow_nan=False).replace("<", "\\u003c")
