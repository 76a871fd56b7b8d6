"""What a part in ``games`` holds: a row a game, with all the rest in its details."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from spite.arena.batch import Batch
from spite.arena.schedule import Schedule
from spite.engine.state import ENDINGS
from spite.jit.decorators import Array
from spite.runs.store.arrow import arrow_array, arrow_labels, int32_values, parquet_of
from spite.support.fields import Json, known_fields

_TYPES = {"game": "i8", "deal": "i8", "first": "i4", "winner": "i4", "turns": "i4", "moves": "i4"}
_BY_SEAT = {"left": "left", "score": "scores"}  # From the stem of a column to the field of a row.

# A part ends at whichever comes first.
_PART_GAMES, _PART_RECORDS, _PART_MOVES = 100_000, 1000, 5_000_000
_PART_CALLS, _PART_NOTES = 20_000, 5_000_000  # The second in characters.


def share_of_part(batch: Batch) -> float:
    moves = sum(map(len, batch.moves.values()))
    notes = [len(str(call.notes)) for calls in batch.calls.values() for call in calls]
    of_calls = max(len(notes) / _PART_CALLS, sum(notes) / _PART_NOTES)
    return max(len(batch.rows) / _PART_GAMES, len(batch.moves) / _PART_RECORDS, moves / _PART_MOVES, of_calls)


def encode(names: Sequence[str], players: int, batch: Batch) -> tuple[bytes, Json]:
    return _parquet(batch.rows, names, players), batch.details()


def decode(schedule: Schedule, games: range, file: Any, details: Json) -> Batch:
    return Batch.from_details(_rows_from(file, schedule, games), details)


def games_frame(
    schedule: Schedule, names: Sequence[str], stretches: Iterable[Array], columns: Sequence[str] | None
) -> Any:
    """Stretches of rows as one DataFrame, just as their parts would read."""
    stretches = chain([schedule.rows(range(0))], stretches)  # So that it has its columns even with no games.
    return pa.concat_tables(_table(rows, names, schedule.players, columns) for rows in stretches).to_pandas()


def _table(rows: Array, names: Sequence[str], players: int, columns: Sequence[str] | None) -> Any:
    file = pq.ParquetFile(pa.BufferReader(_parquet(rows, names, players)))
    if columns is not None:
        named = [columns] if isinstance(columns, str) else columns
        columns = list(known_fields(dict.fromkeys(named), file.schema.names, "column"))
    return file.read(columns)


def _parquet(rows: Array, names: Sequence[str], players: int) -> bytes:
    numbers = {name: arrow_array(rows[name].astype(dtype)) for name, dtype in _TYPES.items()}
    columns = {name: numbers[name] for name in ("game", "deal", "first", "winner")}
    columns |= {"ending": arrow_labels(rows["ending"], ENDINGS)} | numbers
    for seat in range(players):
        columns[f"agent_{seat}"] = arrow_labels(rows["agents"][:, seat], names)
        for stem, field in _BY_SEAT.items():
            columns[f"{stem}_{seat}"] = arrow_array(rows[field][:, seat].astype("i4"))
    words = [name for name, column in columns.items() if isinstance(column, pa.DictionaryArray)]
    return parquet_of(
        columns,
        {},
        use_dictionary=words,
        column_encoding={name: "DELTA_BINARY_PACKED" for name in columns if name not in words},
        write_statistics=["game", "deal"],
    )


def _rows_from(file: Any, schedule: Schedule, games: range) -> Array:
    if file.metadata.num_rows != len(games):
        raise ValueError("another number of games")
    rows = schedule.rows(games)
    fields = {name: rows[name] for name in ("first", "winner", "turns", "moves")}
    for seat in range(schedule.players):
        fields |= {f"{stem}_{seat}": rows[field][:, seat] for stem, field in _BY_SEAT.items()}
    table = file.read([*fields, "ending"], use_threads=False)
    for name, field in fields.items():
        field[:] = np.concatenate([int32_values(piece) for piece in table[name].chunks])
    rows["ending"] = np.concatenate([_ending_codes(piece) for piece in table["ending"].chunks])
    return rows


def _ending_codes(endings: Any) -> Array:
    codes = np.array([ENDINGS.index(word) for word in endings.dictionary.to_pylist()])
    return codes[int32_values(endings.indices)]
