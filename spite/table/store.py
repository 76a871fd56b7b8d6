"""The SQLite file of saved games. Every change is one transaction, so a killed server loses nothing."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from platformdirs import user_data_path

from spite.engine.rules import Rules
from spite.support.errors import InputError, SpiteError, located
from spite.support.fields import Json, check_format
from spite.support.files import PathLike
from spite.table.saved import NewGame, NoSuchGame, OutOfDate, SavedGame, Step

SCHEMA_VERSION = 1
FILE_NAME = "table.sqlite"

_SCHEMA = (
    """CREATE TABLE games (
        id INTEGER PRIMARY KEY,
        player TEXT NOT NULL,
        opponent TEXT NOT NULL,
        identity TEXT NOT NULL,
        target REAL,
        rules TEXT NOT NULL,
        seed INTEGER NOT NULL,
        daily TEXT,
        first INTEGER NOT NULL,
        moves INTEGER NOT NULL DEFAULT 0,
        hints INTEGER NOT NULL DEFAULT 0,
        updated TEXT NOT NULL,
        result TEXT
    )""",
    """CREATE TABLE steps (
        game INTEGER NOT NULL REFERENCES games (id),
        number INTEGER NOT NULL,
        move TEXT,
        position TEXT NOT NULL,
        PRIMARY KEY (game, number)
    )""",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)
_GAMES = "SELECT * FROM games JOIN steps ON game = id AND number = moves"


def store_path(data: PathLike | None) -> Path:
    folder = user_data_path("spite-and-malice", appauthor=False) if data is None else Path(data).expanduser()
    return folder / FILE_NAME


class Store:
    """Any thread or process may use it: each call has a connection of its own."""

    def __init__(self, path: Path) -> None:
        """Open the file, or make it. One that is damaged, foreign or newer is refused and left alone."""
        self.path = path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{path.parent}: cannot be used as a folder: {error.strerror}") from None
        with self._connection(InputError) as db, located(path):
            if _is_blank(db):
                db.execute("BEGIN IMMEDIATE")
                for statement in _SCHEMA if _is_blank(db) else ():  # Another server may have been quicker.
                    db.execute(statement)
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version == 0:
                raise InputError("not a file of saved games")
            check_format(version, SCHEMA_VERSION)
            db.execute(_GAMES + " LIMIT 1")

    def add(self, setup: NewGame, deal: Json) -> int:
        """Keep a new game, and return its id."""
        fields = vars(setup) | {
            "identity": _text(setup.identity),
            "rules": _text(setup.rules.to_dict()),
            "first": deal["to_move"],
            "updated": _now(),
        }
        with self._connection() as db:
            (game,) = db.execute(
                """INSERT INTO games (player, opponent, identity, target, rules, seed, daily, first, updated)
                VALUES (:player, :opponent, :identity, :target, :rules, :seed, :daily, :first, :updated)
                RETURNING id""",
                fields,
            ).fetchone()
            db.execute("INSERT INTO steps VALUES (?, 0, NULL, ?)", (game, _text(deal)))
        return game

    def advance(self, game: SavedGame, step: Step | None, result: Json | None) -> None:
        """Keep a game's next step, its result, or both, unless it has changed since it was read."""
        with self._connection() as db:
            changed = db.execute(
                """UPDATE games SET moves = ?, result = ?, updated = ?
                WHERE id = ? AND moves = ? AND result IS NULL""",
                ((step or game.last).number, result and _text(result), _now(), game.id, game.last.number),
            )
            if changed.rowcount == 0:
                raise OutOfDate
            if step:
                row = (game.id, step.number, step.move, _text(step.position))
                db.execute("INSERT INTO steps VALUES (?, ?, ?, ?)", row)

    def count_hint(self, game: int) -> None:
        with self._connection() as db:
            db.execute("UPDATE games SET hints = hints + 1 WHERE id = ? AND result IS NULL", (game,))

    def game(self, game: int) -> SavedGame:
        with self._connection() as db:
            row = db.execute(_GAMES + " WHERE id = ?", (game,)).fetchone()
            if row is None:
                raise NoSuchGame(f"there is no game {game}")
            return _saved_game(row)

    def games(self) -> list[SavedGame]:
        """Every game, in the order in which they were dealt."""
        with self._connection() as db:
            return [_saved_game(row) for row in db.execute(_GAMES + " ORDER BY id")]

    def steps(self, game: int, start: int = 0) -> list[Step]:
        with self._connection() as db:
            rows = db.execute(
                "SELECT * FROM steps WHERE game = ? AND number >= ? ORDER BY number", (game, start)
            )
            return [_step(row) for row in rows]

    @contextmanager
    def _connection(self, failure: type[SpiteError] = SpiteError) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path)) as db, db:
                db.row_factory = sqlite3.Row
                yield db
        except (sqlite3.Error, json.JSONDecodeError) as error:
            raise failure(f"{self.path}: the saved games cannot be used: {error}") from None


def _is_blank(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0] == 0


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def _text(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"))


def _step(row: sqlite3.Row) -> Step:
    return Step(row["number"], row["move"], json.loads(row["position"]))


def _saved_game(row: sqlite3.Row) -> SavedGame:
    plain = ("id", "player", "opponent", "target", "seed", "daily", "first", "hints", "updated")
    return SavedGame(
        **{name: row[name] for name in plain},
        identity=json.loads(row["identity"]),
        rules=Rules.load(json.loads(row["rules"])),
        last=_step(row),
        result=row["result"] and json.loads(row["result"]),
    )
