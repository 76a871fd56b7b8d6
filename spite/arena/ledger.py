"""What a run has paid for: the calls that count against its budget, and slow games as soon as they end.

Games are stored in order and in whole deals, so a finished one may have to wait long for others. Meanwhile
it is safe here. All the workers of a run write to its ledger, which is why it is a database.
"""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spite.agents.base import Postponed
from spite.arena.batch import Batch
from spite.jit.decorators import Array
from spite.support.errors import InputError, located
from spite.support.fields import check_format

LEDGER = "ledger.sqlite"
_FORMAT = 1
_SECONDS_FOR_A_TURN = 60.0
_TABLES = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS spent AS SELECT 0 AS calls;
    CREATE TABLE IF NOT EXISTS games (setup, game, forfeited, json, PRIMARY KEY (setup, game));
    PRAGMA user_version = {_FORMAT};
    COMMIT;
"""

_one_thread = threading.Lock()  # SQLite would make the others poll.


class OutOfCalls(Postponed):
    """The budget of calls is spent."""

    as_asked = True  # So the command has not failed.


@dataclass(frozen=True)
class Ledger:
    """Its file is made when there is first something to put in it."""

    path: Path
    max_calls: int | None = None

    def spend(self) -> None:
        """Count a call that is about to be made."""
        if self.max_calls is None:
            return
        if not self._change("UPDATE spent SET calls = calls + 1 WHERE calls < ?", self.max_calls):
            raise OutOfCalls(
                f"stopped at the budget of {self.max_calls:,} calls. "
                "The same command with the same --out goes on under a larger --max-calls"
            )

    def calls_left(self) -> int | None:
        return None if self.max_calls is None else max(self.max_calls - self._spent(), 0)

    def keep(self, setup: str, game: Batch) -> None:
        row = {name: game.rows[name].tolist() for name in game.rows.dtype.names}
        values = game.games.start, bool(game.forfeits), json.dumps({"row": row, **game.details()})
        self._change("INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?)", setup, *values)

    def game(self, setup: str, rows: Array) -> Batch | None:
        """The game of this one row, if it was kept."""
        text = self._value("SELECT json FROM games WHERE setup = ? AND game = ?", setup, int(rows["game"][0]))
        if text is None:
            return None
        for name, values in (details := json.loads(text))["row"].items():
            rows[name] = values
        return Batch.from_details(rows, details)

    def last_game(self, setup: str) -> int:
        """-1 if it has none."""
        last = self._value("SELECT max(game) FROM games WHERE setup = ?", setup)
        return -1 if last is None else last

    def drop_forfeits(self) -> None:
        if self.path.exists():
            self._change("DELETE FROM games WHERE forfeited")

    def drop_games(self) -> None:
        if self._spent():
            self._change("DELETE FROM games")
            self._change("VACUUM")
        else:
            self.path.unlink(missing_ok=True)

    def _spent(self) -> int:
        return self._value("SELECT calls FROM spent") or 0

    def _value(self, query: str, *values: object) -> Any:
        if not self.path.exists():
            return None
        with self._opened() as database:
            return next(database.execute(query, values), [None])[0]

    def _change(self, statement: str, *values: object) -> int:
        with self._opened() as database:
            return database.execute(statement, values).rowcount

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with _one_thread, located(self.path):
            try:
                with closing(
                    sqlite3.connect(self.path, timeout=_SECONDS_FOR_A_TURN, isolation_level=None)
                ) as database:
                    # What is written still outlasts a kill. Waiting for the disk would cost more than a call.
                    database.execute("PRAGMA synchronous = OFF")
                    if version := database.execute("PRAGMA user_version").fetchone()[0]:
                        check_format(version, _FORMAT)
                    else:
                        database.executescript(_TABLES)
                    yield database
            except sqlite3.Error as error:
                raise InputError(f"{error}. If it is damaged, delete it: the stored games stay") from None
