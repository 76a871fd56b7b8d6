"""What a part in ``rows`` holds: a row for each of a teacher's moves, with the results in its footer."""

import json
from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa

from spite.arena.batch import Batch, Columns
from spite.arena.dataset_loop import TEACHER
from spite.engine.state import BY_FORFEIT, NOBODY
from spite.jit.decorators import Array
from spite.runs.store.arrow import arrow_array, parquet_of
from spite.support.fields import Json
from spite.support.migrations import DATASET_PART_FORMAT

_COUNTS = ("wins", "draws", "forfeits")
_PART_ROWS = 2**15  # Few enough that a growing part is quickly written again.
_VALUES_AT_ONCE = 2**16  # Arrow's default takes a third longer over lists.


def share_of_part(batch: Batch) -> float:
    return len(batch.columns["game"]) / _PART_ROWS


def encode(batch: Batch) -> tuple[bytes, Json]:
    games = batch.rows
    decided = games[games["winner"] != NOBODY]
    about = {
        "format": DATASET_PART_FORMAT,
        "wins": int((decided["agents"][np.arange(len(decided)), decided["winner"]] == TEACHER).sum()),
        "draws": len(games) - len(decided),
        "forfeits": int((games["ending"] == BY_FORFEIT).sum()),
    }
    data = parquet_of(
        {name: arrow_array(column) for name, column in batch.columns.items()},
        {"spite": json.dumps(about)},
        compression="zstd",
        use_dictionary=False,
        write_statistics=["game"],
        write_batch_size=_VALUES_AT_ONCE,
    )
    return data, {}


def decode_counts(games: range, file: Any, details: Json) -> Counter[str]:
    """A part's games and rows, and the teacher's wins, the draws and the forfeits."""
    about = json.loads(file.metadata.metadata[b"spite"])
    return Counter(games=len(games), rows=file.metadata.num_rows, **{name: about[name] for name in _COUNTS})


def decode_columns(games: range, file: Any, details: Json) -> Columns:
    """None of them, if it has no rows."""
    table = file.read()
    return {name: _to_numpy(table[name].combine_chunks()) for name in table.column_names if len(table)}


def _to_numpy(column: Any) -> Array:
    if pa.types.is_nested(column.type):
        return _to_numpy(column.flatten()).reshape(len(column), -1)
    return column.to_numpy(zero_copy_only=False, writable=True)
