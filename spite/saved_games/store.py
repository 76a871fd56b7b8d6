"""The SQLite file of saved games. Every change is one transaction, so a killed server loses nothing."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from platformdirs import user_data_path

from spite.saved_games.rows import checked_step, is_corruption, reading_game, saved_game
from spite.saved_games.saved import DamagedGame, NewGame, NoSuchGame, OutOfDate, SavedGame, Step
from spite.support.errors import InputError, SpiteError, located
from spite.support.fields import Json, check_format
from spite.support.files import PathLike, no_such_file
from spite.support.progress import notice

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
_GAMES = "SELECT * FROM games LEFT JOIN steps ON game = id AND number = moves"


def store_path(data: PathLike | None) -> Path:
    folder = user_data_path("spite-and-malice", appauthor=False) if data is None else Path(data).expanduser()
    return folder / FILE_NAME


class Store:
    """Any thread or process may use it: each call has a connection of its own."""

    def __init__(self, path: Path) -> None:
        """Open the file, or make it. One that is damaged, foreign or newer is refused and left alone."""
        self.path = path
        self.damaged: dict[int, str] = {}  # What is wrong with each game that was left out.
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
            db.execute(_GAMES + " LIMIT 0")

    def add(self, setup: NewGame, deal: Json) -> int:
        """Keep a new game, and return its id."""
        fields = vars(setup) | {
            "identity": _text(setup.identity),
            "rules": _text(setup.rules.to_dict()),
            "first": deal["to_move"],
            "updated": _now(),
        }
        with self._connection() as db:
            game = db.execute(
                """INSERT INTO games (player, opponent, identity, target, rules, seed, daily, first, updated)
                VALUES (:player, :opponent, :identity, :target, :rules, :seed, :daily, :first, :updated)""",
                fields,
            ).lastrowid
            assert game is not None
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

    def replace_opponent(self, game: int, identity: Json) -> None:
        """Another agent goes on with a game, which then says nothing about any level's target."""
        with self._connection() as db:
            db.execute(
                "UPDATE games SET identity = ?, target = NULL WHERE id = ? AND result IS NULL",
                (_text(identity), game),
            )

    def game(self, game: int) -> SavedGame:
        with self._connection() as db:
            if saved := _read_game(db, game):
                return saved
        raise NoSuchGame(f"there is no game {game}")

    def games(self, daily: str | None = None) -> list[SavedGame]:
        """Every sound game, or those of one daily deal, in the order in which they were dealt."""
        games = []
        with self._connection() as db:
            for game in _ids(db, daily):
                try:
                    games.append(_read_game(db, game))
                except DamagedGame as damage:
                    self.report(game, damage)
        return [game for game in games if game and daily in (None, game.daily)]

    def report(self, game: int, damage: DamagedGame) -> None:
        if game not in self.damaged:
            notice(f"{self.path}: {damage}. It is left out, and stays in the file.")
        self.damaged[game] = str(damage)

    def steps(self, game: SavedGame, start: int = 0) -> list[Step]:
        """The steps from number ``start`` to the game's last."""
        wanted = range(max(start, 0), game.last.number + 1)
        with self._connection() as db, reading_game(game.id):
            rows = db.execute(
                "SELECT * FROM steps WHERE game = ? AND number BETWEEN ? AND ? ORDER BY number",
                (game.id, wanted.start, game.last.number),
            ).fetchall()
            if len(rows) != len(wanted):
                raise InputError("some of its moves are missing")
            return [checked_step(row, game.rules) for row in rows]

    @contextmanager
    def _connection(self, failure: type[SpiteError] = SpiteError) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path)) as db, db:
                db.row_factory = sqlite3.Row
                db.text_factory = bytes.decode  # Its own error for bad text is that of a locked file.
                yield db
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise failure(f"{self.path}: the saved games cannot be used: {error}") from None


def stored_games(data: PathLike | None) -> list[SavedGame]:
    """The sound games of a data folder. Only the default folder may lack its file."""
    path = store_path(data)
    if data is not None and not path.exists():
        raise no_such_file(path)
    return Store(path).games() if path.exists() else []


def _is_blank(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0] == 0


def _ids(db: sqlite3.Connection, daily: str | None) -> list[int]:
    try:
        rows = db.execute(
            "SELECT id FROM games WHERE :daily IS NULL OR daily = :daily ORDER BY id", {"daily": daily}
        )
        return [row[0] for row in rows]
    except sqlite3.DatabaseError as error:
        if not is_corruption(error):
            raise
    # A damaged page ends that scan, but the games after it can still be fetched one by one.
    return [row[0] for row in db.execute("SELECT DISTINCT game FROM steps ORDER BY game")]


def _read_game(db: sqlite3.Connection, game: int) -> SavedGame | None:
    with reading_game(game):
        row = db.execute(_GAMES + " WHERE id = ?", (game,)).fetchone()
        return saved_game(row) if row else None


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def _text(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"))
