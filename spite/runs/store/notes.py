"""The table ``notes`` of a run: a row for each call that its games' details hold.

It is written anew from those, since all the files of a table must have the same columns.
"""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from spite.arena.batch import Batch
from spite.runs.store.parts import ignore
from spite.runs.store.stored import StoredGames
from spite.support.files import write_atomically

NOTES = "notes"
_OWN_COLUMNS = {
    "game": pa.int64(),
    "move": pa.int32(),
    "agent": pa.string(),
    "seconds": pa.float64(),
    "error": pa.string(),
}
_MOST_COLUMNS = 1000
_TYPES = {int: pa.int64(), float: pa.float64(), str: pa.string()}  # Each can hold those before it.


def write_notes(run: StoredGames) -> None:
    if not any(_batches(run)):  # The folder is the user's own.
        return
    kinds: dict[str, type] = {}
    for batch in _batches(run):
        for _, _, call in batch.calls_by_agent():
            for name, value in call.notes.items():
                kinds[name] = max(kinds.get(name, int), type(value), key=list(_TYPES).index)
    kinds = dict(list(kinds.items())[:_MOST_COLUMNS])
    schema = pa.schema(_OWN_COLUMNS | {_column(name): _TYPES[kind] for name, kind in kinds.items()})
    with pq.ParquetWriter(sink := pa.BufferOutputStream(), schema, compression="zstd") as writer:
        for batch in _batches(run):
            writer.write_table(pa.Table.from_pylist(list(_rows(run, batch, kinds)), schema))
    write_atomically(run.folder / NOTES / "calls.parquet", sink.getvalue().to_pybytes())


def _batches(run: StoredGames) -> Iterator[Batch]:
    return (batch for batch in run.batches(ignore) if batch.calls)


def _column(note: str) -> str:
    return f"note_{note}" if note in _OWN_COLUMNS else note


def _rows(run: StoredGames, batch: Batch, kinds: dict[str, type]) -> Iterator[dict[str, Any]]:
    for game, agent, call in batch.calls_by_agent():
        notes = {_column(name): kinds[name](value) for name, value in call.notes.items() if name in kinds}
        own = game, call.move, run.names[agent], call.seconds, call.error
        yield dict(zip(_OWN_COLUMNS, own, strict=True)) | notes
