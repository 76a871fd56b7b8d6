"""The playtest page: the levels, the board and the files of playtest/ in one HTML file."""

import posixpath
import re
import zlib
from pathlib import Path

from spite.agents.levels.file import levels_in
from spite.export.module import IMPORT, script_of
from spite.saved_games.saved import SEATS
from spite.support.display import rendered
from spite.support.errors import InputError
from spite.support.fields import Json
from spite.support.files import write_atomically
from spite.tuning.task.playtest_rows import PLAYTEST_FORMAT, level_cells, levels_cell

_PACKAGE = Path(__file__).parents[1]
_EXPORT = re.compile(r"^export ((?:async )?\w+ (\w+))", re.MULTILINE)


def write_page(document: Json, path: Path) -> list[Path]:
    levels = levels_in(document)
    if crowded := {each.level.rules.players for each in levels.values()} - {SEATS}:
        raise InputError(f"the page has {SEATS} seats, and these levels are for {min(crowded)} players")
    named = [{"name": name, **level_cells(level)} for name, level in levels.items()]
    page = {"id": zlib.crc32(repr(named).encode()), "format": PLAYTEST_FORMAT, "levels": named}
    page["levelsCell"] = levels_cell(levels)
    linked: set[str] = set()
    # The first script touches no element, so that a program can play through it.
    games = _linked("export/playtest/host.js", linked) + _linked("export/playtest/results.js", linked)
    scripts = {
        "levels": script_of(document),
        "games": games,
        "screens": _linked("export/playtest/main.js", linked),
    }
    write_atomically(path, rendered("export/playtest/page.html", page=page, **scripts))
    return [path]


def _linked(name: str, linked: set[str]) -> str:
    """An ES module as a classic script, after those that it imports. Browsers load no modules from disk."""
    if name in linked:
        return ""
    linked.add(name)
    imported: list[str] = []

    def replaced(line: re.Match[str]) -> str:
        other = posixpath.normpath(f"{name}/../{line[2]}")
        imported.append(_linked(other, linked))
        return f'const {line[1]} = modules["{other}"];\n'

    source = IMPORT.sub(replaced, (_PACKAGE / name).read_text(encoding="utf-8"))
    exports, body = ", ".join(each for _, each in _EXPORT.findall(source)), _EXPORT.sub(r"\1", source)
    own = f'modules["{name}"] = (() => {{\n"use strict";\n{body}return {{ {exports} }};\n}})();\n'
    return "".join([*imported, own])
