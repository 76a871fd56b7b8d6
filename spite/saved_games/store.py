"""The SQLite file of saved games. Every change is one transaction, so a killed server loses nothing."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from platformdirs import user_data_path

from spite.saved_games.rows import Remains, checked_step, error_code, is_damage, saved_game
from spite.saved_games.saved import (
    DamagedGame,
    NewGame,
    NoSuchGame,
    OutOfDate,
    SavedGame,
    Step,
    games_of,
    person,
)
from spite.support.errors import InputError, SpiteError, located
from spite.support.fields import Json, check_format
from spite.support.files import PathLike, no_such_file, writing_into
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
# A dropped game leaves its deal behind, so that its id never leads a forgotten tab to another game.
_NEXT_ID = (
    "SELECT 1 + max((SELECT coalesce(max(id), 0) FROM games), (SELECT coalesce(max(game), 0) FROM steps))"
)
_GAMES = "SELECT * FROM games LEFT JOIN steps ON game = id AND number = moves"
# The seed also finds a try whose date is damaged.
_IDS = """SELECT id FROM games WHERE :daily IS NULL OR daily = :daily
    OR seed IN (SELECT seed FROM games WHERE daily = :daily) ORDER BY id"""
# Checking every card of every game would make a long list slow, so that waits until a game is opened.
_HAS_GAPS = """SELECT count(*) FROM games WHERE id = ? AND moves + 1 != (
    SELECT count(*) FROM steps WHERE game = id AND json_valid(position) AND (number = 0 OR move IS NOT NULL)
)"""


def store_path(data: PathLike | None) -> Path:
    folder = user_data_path("spite-and-malice", appauthor=False) if data is None else Path(data).expanduser()
    return folder / FILE_NAME


class Store:
    """Any thread or process may use it: each call has a connection of its own."""

    def __init__(self, path: Path) -> None:
        """Open the file, or make it. One that is damaged, foreign or newer is refused and left alone."""
        self.path = path
        self.damaged: dict[int, str] = {}  # What is wrong with each game that was left out.
        # Each game with the row that it was read from, since the menu lists them all again and again.
        self._checked: dict[int, tuple[tuple[object, ...], SavedGame]] = {}
        with writing_into(path.parent), self._connection(InputError) as db, located(path):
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
        """Keep a new game, and return its id. An unfinished try at its daily deal is taken up instead."""
        fields = vars(setup) | {
            "identity": _text(setup.identity),
            "rules": _text(setup.rules.to_dict()),
            "first": deal["to_move"],
            "updated": _now(),
        }
        with self._connection() as db:
            db.execute("BEGIN IMMEDIATE")  # Another server may be dealing the same try.
            for earlier in games_of(setup.player, self._games(db, setup.daily) if setup.daily else []):
                if not earlier.result:
                    return earlier.id
            game = db.execute(_NEXT_ID).fetchone()[0]
            db.execute(
                """INSERT INTO games
                (id, player, opponent, identity, target, rules, seed, daily, first, updated) VALUES
                (:id, :player, :opponent, :identity, :target, :rules, :seed, :daily, :first, :updated)""",
                fields | {"id": game},
            )
            db.execute("INSERT INTO steps VALUES (?, 0, NULL, ?)", (game, _text(deal)))
        return game

    def advance(self, game: SavedGame, step: Step | None, result: Json | None) -> None:
        """Keep a game's next step, its result, or both, unless it has changed since it was read."""
        with self._connection() as db:
            _change(db, game, (step or game.last).number, result)
            if step:
                row = (game.id, step.number, step.move, _text(step.position))
                db.execute("INSERT INTO steps VALUES (?, ?, ?, ?)", row)

    def take_back(self, game: SavedGame) -> None:
        """Forget a game's last step, unless it has changed since it was read."""
        with self._connection() as db:
            _change(db, game, game.last.number - 1, None)
            db.execute("DELETE FROM steps WHERE game = ? AND number = ?", (game.id, game.last.number))

    def drop(self, game: SavedGame) -> None:
        """Forget a game, unless it has changed since it was read."""
        with self._connection() as db:
            _change(db, game, 0, None)
            db.execute("DELETE FROM games WHERE id = ?", (game.id,))
            db.execute("DELETE FROM steps WHERE game = ? AND number > 0", (game.id,))

    def rename(self, player: str, name: str) -> None:
        """Book all of a person's games to another name, which may already have some."""
        with self._connection() as db:
            db.execute("BEGIN IMMEDIATE")
            people = person(player), person(name)
            renamed = [(name, game) for game in _ids(db, None) if Remains.of(db, game).person in people]
            db.executemany("UPDATE games SET player = ? WHERE id = ?", renamed)

    def count_hint(self, game: int, position: Json) -> None:
        """The same hint, asked for again, counts once."""
        with self._connection() as db:
            db.execute("CREATE TABLE IF NOT EXISTS hinted (game, position, UNIQUE (game, position))")
            if db.execute("INSERT OR IGNORE INTO hinted VALUES (?, ?)", (game, _text(position))).rowcount:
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
            if not (saved := self._read(db, game)):
                raise NoSuchGame(f"there is no game {game}")
            same_deal = self._games(db, saved.daily) if saved.daily else []  # They decide its attempt.
        return next((each for each in same_deal if each.id == game), saved)

    def games(self, daily: str | None = None) -> list[SavedGame]:
        """Every sound game, or those of one daily deal, in the order in which they were dealt."""
        with self._connection() as db:
            return self._games(db, daily)

    def steps(self, game: SavedGame, start: int = 0) -> list[Step]:
        """The steps from number ``start`` to the game's last."""
        return list(self.steps_backwards(game, start))[::-1]

    def steps_backwards(self, game: SavedGame, start: int = 0) -> Iterator[Step]:
        """From the game's last step. Each is checked only when it is asked for."""
        with self._connection() as db, self._reading(game.id):
            rows = db.execute(
                """SELECT steps.* FROM steps JOIN games ON game = id
                WHERE id = ? AND updated = ? AND number >= ? ORDER BY number DESC""",
                (game.id, game.updated, start),
            ).fetchall()
        if not rows:
            raise OutOfDate
        with self._reading(game.id):
            if len(rows) != game.last.number + 1 - start:
                raise InputError("some of its moves are missing")
            yield from (checked_step(row, game.rules) for row in rows)

    def _games(self, db: sqlite3.Connection, daily: str | None) -> list[SavedGame]:
        games, damaged, tries = [], [], Counter[tuple[str, str]]()
        for game in _ids(db, daily):
            try:
                saved = self._read(db, game)
            except DamagedGame:
                damaged.append(Remains.of(db, game))
                continue
            if saved and saved.daily:
                tries[key := (person(saved.player), saved.daily)] += 1
                # A first try stays the first, even if it is damaged.
                lost = sum(map(Remains.of(db, game).may_repeat, damaged)) if damaged else 0
                saved = replace(saved, attempt=tries[key] + lost)
            games.append(saved)
        return [game for game in games if game and daily in (None, game.daily)]

    def _read(self, db: sqlite3.Connection, game: int) -> SavedGame | None:
        if game in self.damaged:
            raise DamagedGame(self.damaged[game])
        with self._reading(game):
            if not (row := db.execute(_GAMES + " WHERE id = ?", (game,)).fetchone()):
                return None
            known = self._checked.get(game)
            if not known or known[0] != tuple(row):
                known = tuple(row), saved_game(row)
                if db.execute(_HAS_GAPS, (game,)).fetchone()[0]:
                    raise InputError("some of its moves are missing or cannot be read")
                self._checked[game] = known
            return known[1]

    @contextmanager
    def _reading(self, game: int) -> Iterator[None]:
        """A game that turns out to be damaged is set aside."""
        try:
            yield
        except Exception as error:
            if not is_damage(error):
                raise
            self.damaged[game] = f"game {game} is damaged: {error}"
            notice(f"{self.path}: {self.damaged[game]}. It is left out, and stays in the file.")
            raise DamagedGame(self.damaged[game]) from None

    @contextmanager
    def _connection(self, failure: type[SpiteError] = SpiteError) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path)) as db, db:
                db.row_factory = sqlite3.Row
                db.text_factory = bytes.decode  # Its own error for bad text is that of a locked file.
                yield db
        except (sqlite3.Error, UnicodeDecodeError) as error:
            kind = SpiteError if error_code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR) else failure
            raise kind(f"{self.path}: the saved games cannot be used: {error}") from None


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
        return [row[0] for row in db.execute(_IDS, {"daily": daily})]
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
    # A damaged page ends that scan, but the games after it can still be fetched one by one.
    return [row[0] for row in db.execute("SELECT DISTINCT game FROM steps ORDER BY game")]


def _change(db: sqlite3.Connection, game: SavedGame, moves: int, result: Json | None) -> None:
    changed = db.execute(
        """UPDATE games SET moves = ?, result = ?, updated = ?
        WHERE id = ? AND moves = ? AND updated = ? AND result IS NULL""",
        (moves, result and _text(result), _now(), game.id, game.last.number, game.updated),
    )
    if changed.rowcount == 0:
        raise OutOfDate


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def _text(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"))
