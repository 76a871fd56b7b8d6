"""The stored games of a run: Parquet parts in ``games``, each with a file of details beside it.

The details are written first and hold the part's checksum. So a part is whole, or it is noticed.
A part grows by writing a longer one from the same first game, and then deleting the shorter.
"""

import gzip
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from spite.arena.arena import Forfeit
from spite.arena.batch import Batch
from spite.arena.schedule import Schedule
from spite.engine.moves import NOTATION, parse_move
from spite.engine.state import ENDINGS
from spite.jit.decorators import Array
from spite.support.errors import InputError
from spite.support.fields import known_fields
from spite.support.files import write_atomically

GAMES, DETAILS = "games", "details"
MAX_GAMES = 10**12  # What the names have room for.

_NAME = re.compile(r"(\d{12})-(\d{12})\.parquet")
_TYPES = {"game": "i8", "deal": "i8", "first": "i4", "winner": "i4", "turns": "i4", "moves": "i4"}
_BY_SEAT = {"left": "left", "score": "scores"}  # From the stem of a column to the field of a row.


class DamagedPart(InputError):
    """A part that is not as it was written."""


@dataclass(frozen=True)
class Part:
    folder: Path
    games: range

    @property
    def path(self) -> Path:
        return self.folder / GAMES / f"{self._stem}.parquet"

    @property
    def _details(self) -> Path:
        return self.folder / DETAILS / f"{self._stem}.json.gz"

    @property
    def _stem(self) -> str:
        return f"{self.games.start:012}-{self.games.stop - 1:012}"

    def write(self, batch: Batch, names: Sequence[str], players: int) -> None:
        data = _parquet(batch.rows, names, players)
        details = {"crc32": zlib.crc32(data), **_details_of(batch)}
        write_atomically(self._details, gzip.compress(json.dumps(details).encode(), compresslevel=1, mtime=0))
        write_atomically(self.path, data)

    def read(self, schedule: Schedule) -> Batch:
        try:
            return self._batch(*self._checked(), schedule)
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError):
            raise DamagedPart(
                f"{self.path} is damaged: it does not fit its name, details or manifest"
            ) from None

    def _batch(self, data: bytes, details: dict[str, Any], schedule: Schedule) -> Batch:
        return Batch(
            _rows_from(
                pq.ParquetFile(pa.BufferReader(data), read_dictionary=["ending"]), schedule, self.games
            ),
            {int(game): bytes(map(parse_move, moves.split())) for game, moves in details["moves"].items()},
            [Forfeit(**forfeit) for forfeit in details["forfeits"]],
            Counter({(each["table"], each["agent"]): each["moves"] for each in details["timings"]}),
            Counter({(each["table"], each["agent"]): each["nanoseconds"] for each in details["timings"]}),
        )

    def delete(self) -> None:
        self.path.unlink(missing_ok=True)
        self._details.unlink(missing_ok=True)

    def _checked(self) -> tuple[bytes, dict[str, Any]]:
        try:
            data = self.path.read_bytes()
            details = json.loads(gzip.decompress(self._details.read_bytes()))
        except (FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error, ValueError):
            raise DamagedPart(f"{self.path} is damaged: {self._details} is missing or unreadable") from None
        except OSError as error:
            raise InputError(f"{error.filename}: cannot be read: {error.strerror}") from None
        if zlib.crc32(data) != details["crc32"]:
            raise DamagedPart(f"{self.path} is damaged: its checksum is wrong")
        return data, details


def list_parts(folder: Path) -> list[Part]:
    """In order. Of several from the same first game only the longest counts."""
    return list({part.games.start: part for part in _all_parts(folder)}.values())


def _all_parts(folder: Path) -> list[Part]:
    names = (_NAME.fullmatch(path.name) for path in sorted((folder / GAMES).glob("*.parquet")))
    return [Part(folder, range(int(name[1]), int(name[2]) + 1)) for name in names if name]


def remove_outgrown(folder: Path) -> None:
    """Delete each part that a longer one has replaced."""
    for part in set(_all_parts(folder)) - set(list_parts(folder)):
        with suppress(PermissionError):  # Windows keeps a file that is being read.
            part.delete()


def games_table(rows: Array, names: Sequence[str], players: int, columns: Sequence[str] | None) -> Any:
    """Some rows as an Arrow table, just as their part would read."""
    file = pq.ParquetFile(pa.BufferReader(_parquet(rows, names, players)))
    if columns is not None:
        named = [columns] if isinstance(columns, str) else columns
        columns = list(known_fields(dict.fromkeys(named), file.schema.names, "column"))
    return file.read(columns)


def games_frame(tables: Iterable[Any]) -> Any:
    return pa.concat_tables(tables).to_pandas()


def _details_of(batch: Batch) -> dict[str, Any]:
    return {
        "moves": {game: " ".join(NOTATION[move] for move in moves) for game, moves in batch.moves.items()},
        "forfeits": [asdict(forfeit) for forfeit in batch.forfeits],
        "timings": [
            {"table": table, "agent": agent, "moves": moves, "nanoseconds": batch.nanoseconds[table, agent]}
            for (table, agent), moves in batch.timed_moves.items()
        ],
    }


# Arrow's own conversions from and to numpy import pandas, which takes longer than a small run.
def _numbers(values: Array, dtype: str = "i4") -> Any:
    values = np.ascontiguousarray(values, dtype)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)])


def _values(array: Any, dtype: str = "i4") -> Array:
    return np.frombuffer(array.buffers()[1], dtype)[array.offset : array.offset + len(array)]


def _labels(indices: Array, labels: Sequence[str]) -> Any:
    encoded = [label.encode(errors="replace") for label in labels]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    words = pa.StringArray.from_buffers(len(labels), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))
    return pa.DictionaryArray.from_arrays(_numbers(indices), words)


def _parquet(rows: Array, names: Sequence[str], players: int) -> bytes:
    columns = {name: _numbers(rows[name], _TYPES[name]) for name in ("game", "deal", "first", "winner")}
    columns["ending"] = _labels(rows["ending"], ENDINGS)
    columns |= {name: _numbers(rows[name], _TYPES[name]) for name in ("turns", "moves")}
    for seat in range(players):
        columns[f"agent_{seat}"] = _labels(rows["agents"][:, seat], names)
        columns |= {f"{stem}_{seat}": _numbers(rows[field][:, seat]) for stem, field in _BY_SEAT.items()}
    words = [name for name, column in columns.items() if isinstance(column, pa.DictionaryArray)]
    sink = pa.BufferOutputStream()
    pq.write_table(
        pa.Table.from_arrays(list(columns.values()), list(columns)),
        sink,
        store_schema=False,  # So that readers get plain strings rather than categories.
        use_dictionary=words,
        column_encoding={name: "DELTA_BINARY_PACKED" for name in columns if name not in words},
        write_statistics=["game", "deal"],
        write_page_checksum=True,
    )
    return sink.getvalue().to_pybytes()


def _rows_from(file: Any, schedule: Schedule, games: range) -> Array:
    rows = schedule.rows(games)
    fields = {name: rows[name] for name in ("first", "winner", "turns", "moves")}
    for seat in range(schedule.players):
        fields |= {f"{stem}_{seat}": rows[field][:, seat] for stem, field in _BY_SEAT.items()}
    table = file.read([*fields, "ending"], use_threads=False)
    if len(table) != len(games):
        raise ValueError("another number of games")
    for name, field in fields.items():
        field[:] = np.concatenate([_values(piece) for piece in table[name].chunks])
    rows["ending"] = np.concatenate([_ending_codes(piece) for piece in table["ending"].chunks])
    return rows


def _ending_codes(endings: Any) -> Array:
    return np.array([ENDINGS.index(word) for word in endings.dictionary.to_pylist()])[
        _values(endings.indices)
    ]
