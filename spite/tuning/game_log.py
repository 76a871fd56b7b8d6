"""Reading people's games: a CSV file with a row a game, or the data folder of the table."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from spite.engine.rules import Rules
from spite.support.errors import InputError, located, shown
from spite.support.fields import plain_name
from spite.support.files import MEGABYTE, read_text
from spite.support.progress import notice
from spite.support.values import whole_number

MAX_BYTES = 50 * MEGABYTE

_SEPARATORS = ",;\t|"
_MOST_TITLE_LINES = 50
_NEEDED = ("opponent", "result")
_COLUMNS = {name: name for name in (*_NEEDED, "player", "payoff")} | {
    "player_id": "player",
    "pay_off": "payoff",
}
_POINTS = {"win": 1.0, "won": 1.0, "loss": 0.0, "lost": 0.0, "draw": 0.5, "tie": 0.5}
_PERSON = 0  # The seat at the table.


class LoggedGame(NamedTuple):
    place: str  # Where it stands, for messages.
    opponent: str
    points: float  # The player's: 1, 0.5 or 0.
    player: str = ""  # Empty if unknown.
    rules: Rules | int | None = None  # The rules, or only the size of the piles.


def csv_games(path: Path) -> Iterator[LoggedGame]:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: is a workbook; save the sheet of games as CSV")
    text = read_text(path, MAX_BYTES)
    with located(path):
        start, separator, header = _header(text)
        columns = _columns(header)
    rows = csv.reader(
        islice(io.StringIO(text), start, None), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = start + 1  # Where the next row begins: a quoted cell may hold line breaks.
    try:
        for cells in rows:
            if "".join(cells).strip() and cells != header:
                if "".join(cells[len(header) :]).strip():
                    raise InputError(
                        f"it has more cells than the header; put quotes round a cell with {separator!r}"
                    )
                named = {name: cells[index].strip() for name, index in columns.items() if index < len(cells)}
                yield _game(f"{path}: line {line}", named)
            line = start + rows.line_num + 1
    except (InputError, csv.Error) as error:
        hint = "; check its quotes" if isinstance(error, csv.Error) else ""
        raise InputError(f"{path}: line {line}: {error}{hint}") from None


def _header(text: str) -> tuple[int, str, list[str]]:
    """The number of the first line that names the columns, its separator and its cells."""
    for number, line in enumerate(islice(io.StringIO(text), _MOST_TITLE_LINES), 1):
        for separator in _SEPARATORS:
            cells = next(
                csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True)
            )
            if set(_NEEDED) <= set(map(plain_name, cells)):
                return number, separator, cells
    raise InputError(
        f"no header names the columns {' and '.join(_NEEDED)}; "
        f"the file begins with {shown(text.strip().partition(chr(10))[0])}"
    )


def _columns(header: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, cell in enumerate(header):
        if (name := _COLUMNS.get(plain_name(cell))) and columns.setdefault(name, index) != index:
            raise InputError(f"the header has two columns for {name}")
    return columns


def _game(place: str, cells: dict[str, str]) -> LoggedGame:
    if not cells.get("opponent"):
        raise InputError("the opponent is missing")
    if (points := _POINTS.get(cells.get("result", "").lower())) is None:
        raise InputError(f"result must be win, loss or draw, not {shown(cells.get('result', ''))}")
    piles = cells.get("payoff", "").replace(",", ".")  # A spreadsheet may write 13,00.
    payoff = whole_number("payoff", piles) if piles else None
    return LoggedGame(place, cells["opponent"], points, _person(cells.get("player", "")), payoff)


def _person(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def table_games(folder: Path) -> Iterator[LoggedGame]:
    """Without the games in which a person had help: hints, or an earlier go at the deal."""
    games = import_module("spite").load_human_games(folder)  # The table is a package above this one.
    helped = (games["hints"] > 0) | (games["attempt"] > 1)
    if helped.any():
        notice(f"{folder}: left out {helped.sum():,} of its games, for hints or a repeated deal.")
    rules_of = cache(lambda text: Rules(**json.loads(text)))
    for game in games[~helped].itertuples():
        points = 0.5 if game.winner < 0 else float(game.winner == _PERSON)
        yield LoggedGame(str(folder), game.agent_1, points, _person(game.agent_0), rules_of(game.rules))
