"""Rows of the SQLite file as checked values. A row that makes no sense is a damaged game, and no more."""

import json
import sqlite3
from datetime import date, datetime
from typing import Any, NamedTuple

from spite.engine.loading import load_position
from spite.engine.moves import parse_move
from spite.engine.rules import Rules
from spite.engine.state import ENDINGS, NOBODY
from spite.saved_games.saved import COMPUTER, HUMAN, SEATS, SavedGame, Step, person
from spite.support import migrations
from spite.support.errors import InputError
from spite.support.fields import Json, fields_of, list_of
from spite.support.values import whole_number

_TYPES: dict[str, Any] = {
    "player": str,
    "opponent": str,
    "target": float | None,
    "seed": int,
    "daily": str | None,
    "first": int,
    "hints": int,
    "updated": str,
}
_MOST_POINTS = 2**31 - 1  # What a column of a tournament's games holds.


def error_code(error: Exception) -> int:
    """SQLite's primary code, which tells a damaged page from a locked file or a full disk."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_damage(error: Exception) -> bool:
    is_bad_value = isinstance(error, ValueError | TypeError | RecursionError)
    return is_bad_value or error_code(error) == sqlite3.SQLITE_CORRUPT


class Remains(NamedTuple):
    """Whose try at which deal a game was. What can no longer be read is None."""

    person: str | None
    daily: str | None
    deal: str | None  # Its first position.

    @classmethod
    def of(cls, db: sqlite3.Connection, game: int) -> "Remains":
        def text(query: str) -> str | None:
            try:
                (value,) = db.execute(query, (game,)).fetchone()
            except Exception as error:
                if not is_damage(error):
                    raise
                return None
            return value if isinstance(value, str) else None

        return cls(
            person(text("SELECT player FROM games WHERE id = ?") or "") or None,
            text("SELECT daily FROM games WHERE id = ?"),
            text("SELECT position FROM steps WHERE game = ? AND number = 0"),
        )

    def may_repeat(self, earlier: "Remains") -> bool:
        """An earlier try without a name could have been anyone's."""
        is_same_deal = earlier.daily == self.daily or earlier.deal == self.deal
        return is_same_deal and earlier.person in (None, self.person)


def saved_game(row: sqlite3.Row) -> SavedGame:
    """A row of ``games``, joined with its last step."""
    for name, kind in _TYPES.items():
        if not isinstance(row[name], kind):
            raise InputError(f"{name} cannot be {row[name]!r:.40}")
    if row["position"] is None:
        raise InputError(f"the position after {row['moves']} moves is missing")
    if datetime.fromisoformat(row["updated"]).tzinfo is None:
        raise InputError("the time of its last move is cut short")
    if row["daily"] is not None:
        date.fromisoformat(row["daily"])
    rules = Rules.load(_object(row, "rules"))
    result = None if row["result"] is None else _result(_object(row, "result"))
    # A finished game's positions are checked when it is reviewed, so that listing it needs no kernel.
    last = checked_step(row, rules) if result is None else _step(row)
    plain = {name: row[name] for name in ("id", *_TYPES)}
    identity = migrations.identity(_object(row, "identity"))
    return SavedGame(**plain, identity=identity, rules=rules, last=last, result=result)


def checked_step(row: sqlite3.Row, rules: Rules) -> Step:
    step = _step(row)
    load_position(step.position, rules)
    if step.number:
        parse_move(row["move"])
    return step


def _step(row: sqlite3.Row) -> Step:
    return Step(row["number"], row["move"], _object(row, "position"))


def _object(row: sqlite3.Row, column: str) -> Json:
    try:
        value = json.loads(row[column])
    except ValueError:
        value = None
    if not isinstance(value, dict):
        raise InputError(f"its {column} cannot be read")
    return value


def _result(result: Json) -> Json:
    fields_of(result, ("winner", "ending", "scores", "left", "turns"), place="result")
    if result["winner"] not in (HUMAN, COMPUTER, NOBODY) or result["ending"] not in ENDINGS:
        raise InputError("its result names no winner or no ending")
    for name in ("scores", "left"):
        for number in list_of(name, result[name], SEATS):
            whole_number(name, number, 0, _MOST_POINTS)
    whole_number("turns", result["turns"], 0, _MOST_POINTS)
    return result
