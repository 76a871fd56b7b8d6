"""Reading people's games: CSV files with a row a game, or the data folder of the table."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from spite.agents.base import Agent
from spite.engine.game import Game
from spite.engine.rules import Rules
from spite.saved_games.saved import ADAPTS, HUMAN, TOOK_OVER_AT, person, points_of
from spite.saved_games.store import store_path, stored_games
from spite.support.errors import InputError, located, shown, suggestion
from spite.support.fields import known_fields, plain_name
from spite.support.files import MEGABYTE, read_text
from spite.support.progress import notice
from spite.support.values import whole_number
from spite.tuning.task.goals import level_name
from spite.tuning.task.playtest_rows import (
    FORMAT_COLUMN,
    PLAYTEST_COLUMNS,
    PlaytestRow,
    playtest_row,
    unguarded,
)

MAX_BYTES = 50 * MEGABYTE

_SUFFIXES = (".csv", ".tsv", ".txt")  # Of the files that are read from a folder.
_SEPARATORS = ",;\t|"
_MOST_TITLE_LINES = 50
# Each column with its usual headings.
_HEADINGS = {
    "opponent": ("opponent",),
    "result": ("result",),
    "player": ("player", "player_id"),
    "payoff": ("payoff", "pay_off"),
}
_NEEDED = ("opponent", "result")

_POINTS = {
    **dict.fromkeys(("win", "won", "w", "victory"), 1.0),
    **dict.fromkeys(("loss", "lost", "lose", "l", "defeat"), 0.0),
    **dict.fromkeys(("draw", "drawn", "d", "tie", "tied"), 0.5),
}
# People leave when they are losing, so a log without these games would flatter them.
_QUIT = re.compile(
    "(rage_?)?quit(ted)?|(abandon|resign|forfeit|surrender|abort|disconnect)(ed)?|resignation|conceded?"
    "|left|(gave|give)_up|unfinished|incomplete|dnf|timed?_?out"
)
# What databases, spreadsheets and programs write for a value that is not there.
_NO_VALUE = r"[-\u2013\u2014?.]*|[(<\[#]?(null|none|nil|nan|n/?a|undefined|unknown)[)>\]]?|\\n"
_EMPTY = re.compile(_NO_VALUE, re.IGNORECASE)
# To take one real player for many strangers does little harm, while the reverse misleads the whole fit.
_NO_ID = re.compile(rf"{_NO_VALUE}|\(?(guest|anon|anonymous|not set)\)?|-1|[-0]+")


class LoggedGame(NamedTuple):
    place: str  # Where it stands, for messages.
    opponent: str
    points: float  # The player's, from 0 for a loss to 1 for a win.
    was_quit: bool
    player: str  # Empty if unknown.
    rules: Rules | int | None  # The rules, or only the size of the piles.
    playtest: PlaytestRow | None = None
    agent: Agent | None = None  # The built-in one that a game at the table was against, whatever its name.


def is_table_folder(path: Path) -> bool:
    return path.is_dir() and store_path(path).exists()


def games_in_files(paths: Iterable[Path], columns: Mapping[str, str]) -> list[LoggedGame]:
    """The games of CSV files, and of folders of them. Of a playtest's game, only its latest row is kept."""
    games, latest, repeats = [], dict[tuple[str, str], LoggedGame](), 0
    for path in {file.resolve(): file for each in paths for file in _files_at(each)}.values():
        for game in _csv_games(path, columns):
            if game.playtest is None:
                games.append(game)
                continue
            key = (game.player, game.playtest.game)
            repeats += key in latest
            latest[key] = max(latest.get(key, game), game, key=_recency)
    if repeats:
        notice(f"Left out {repeats:,} of the rows, whose games were sent more than once.")
    # In an order of their own, so that a run does not depend on that of the files.
    return games + sorted(latest.values(), key=lambda game: (game.opponent, game.player, _recency(game)))


def _recency(game: LoggedGame) -> tuple[int, int, str]:
    assert game.playtest
    return game.playtest.revision, len(game.playtest.moves), game.playtest.game


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(each for each in path.glob("[!.]*") if each.suffix.lower() in _SUFFIXES)
    if not files:
        raise InputError(
            f"{path}: holds neither the table's games nor a file that ends in {', '.join(_SUFFIXES)}"
        )
    return files


def with_quits_judged(games: Iterable[LoggedGame]) -> Iterator[LoggedGame]:
    """A game that was quit counts as one at the table does, if its moves are there."""
    for game in games:
        if game.was_quit and game.playtest and game.playtest.moves:
            yield game._replace(points=_winning_chance(game.playtest.last_state()))
        else:
            yield game


def _csv_games(path: Path, columns: Mapping[str, str]) -> Iterator[LoggedGame]:
    """``columns`` gives the heading of each column that does not have its usual one."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: is a workbook; save the sheet of games as CSV")
    # Ids only have to differ, so a byte of some code page can stay an escape such as \xfc.
    text = read_text(path, MAX_BYTES, errors="backslashreplace")
    with located(path):
        start, separator, header, places = _header(text, known_fields(columns, _HEADINGS, "column"))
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
                named = {name: cells[index].strip() for name, index in places.items() if index < len(cells)}
                yield _game(f"{path}: line {line}", named)
            line = start + rows.line_num + 1
    except (InputError, csv.Error) as error:
        hint = "; check its quotes" if isinstance(error, csv.Error) else ""
        raise InputError(f"{path}: line {line}: {error}{hint}") from None


def _header(text: str, given: Mapping[str, str]) -> tuple[int, str, list[str], dict[str, int]]:
    """The first line that names the columns: its number, separator and cells, and each column's place."""
    names = {each: name for name, usual in _HEADINGS.items() if name not in given for each in usual}
    names |= {plain_name(str(heading)): name for name, heading in given.items()}
    for number, line in enumerate(islice(io.StringIO(text), _MOST_TITLE_LINES), 1):
        for separator in _SEPARATORS:
            cells = next(
                csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True)
            )
            plain = [plain_name(cell) for cell in cells]
            own = PLAYTEST_COLUMNS if FORMAT_COLUMN in plain else ()  # Other logs may use these headings too.
            found = [each if each in own else names.get(each, "") for each in plain]
            if set(_NEEDED) <= set(found):
                return number, separator, cells, _places(found, cells, given)
    raise InputError(
        f"no header names the columns {' and '.join(str(given.get(name, name)) for name in _NEEDED)}; "
        f"the file begins with {shown(text.strip().partition(chr(10))[0])}. "
        "Name other headings with --column, as in --column opponent=Difficulty --column result=Outcome"
    )


def _places(found: list[str], header: list[str], given: Mapping[str, str]) -> dict[str, int]:
    for name in _HEADINGS:
        if found.count(name) > 1:
            raise InputError(f"the header has two columns for {name}")
        if name in given and name not in found:
            raise InputError(
                f"no column is headed {shown(given[name])}; {suggestion(str(given[name]), header)}"
            )
    return {name: index for index, name in enumerate(found) if name}


def _game(place: str, cells: dict[str, str]) -> LoggedGame:
    if not cells.get("opponent"):
        raise InputError("the opponent is missing")
    piles = cells.get("payoff", "").replace(",", ".")  # A spreadsheet may write 13,00.
    payoff = None if _EMPTY.fullmatch(piles) else whole_number("payoff", piles)
    player = person(cells.get("player", ""))
    player = "" if _NO_ID.fullmatch(player) else player
    points, was_quit = _result(cells.get("result", ""))
    if FORMAT_COLUMN not in cells:
        return LoggedGame(place, cells["opponent"], points, was_quit, player, payoff)
    row = playtest_row(cells, None if was_quit else points)
    return LoggedGame(
        place, level_name(unguarded(cells["opponent"])), points, was_quit, player, row.rules, row
    )


def _result(cell: str) -> tuple[float, bool]:
    """The player's points, and whether they quit."""
    if (word := plain_name(cell)) in _POINTS:
        return _POINTS[word], False
    if _QUIT.fullmatch(word):
        return 0.0, True
    if _EMPTY.fullmatch(cell):
        raise InputError(
            "it has no result. If the player left the game, write quit, which counts as a loss. "
            "If the game is still going on, or its result was lost by accident, delete the row"
        )
    raise InputError(f"result must be win, loss, draw or quit, not {shown(cell)}")


def table_games(folder: Path) -> Iterator[LoggedGame]:
    """Those of a table's data folder, without those in which the person never moved or had help."""
    games = [each for each in stored_games(folder) if each.person_has_moved or each.was_played_out]
    unaided = [game for game in games if not game.hints and not game.is_practice]
    if helped := len(games) - len(unaided):
        notice(f"{folder}: left out {helped:,} of its games, for hints or a repeated deal.")
    for game in unaided:
        result = game.result if game.was_played_out else None
        points = points_of(result, HUMAN) if result else _winning_chance(game.game_at(game.last))
        agent = None if game.identity.keys() & {ADAPTS, TOOK_OVER_AT} else game.built_in
        player = person(game.player)
        yield LoggedGame(str(folder), game.opponent, points, not result, player, game.rules, agent=agent)


def _winning_chance(game: Game) -> float:
    """What a game counts for that the person left or resigned at this point.

    People leave when they are losing, so finished games alone flatter them. A loss would err the other way.
    """
    from spite.analysis.judge import own_judge  # Here, since few logs need the judge and its imports.

    chance = own_judge().chance(game)
    return chance if game.to_move == HUMAN else 1 - chance
