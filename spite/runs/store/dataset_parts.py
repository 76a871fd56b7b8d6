"""The stored rows of a dataset: Parquet parts in ``rows``, each named by the games that it holds."""

import json
import re
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from spite.arena.dataset_loop import TEACHER
from spite.engine.state import BY_FORFEIT, NOBODY
from spite.jit.decorators import Array
from spite.runs.store.array_parquet import parquet_of
from spite.runs.store.parts import DamagedPart
from spite.support.errors import located
from spite.support.fields import check_format
from spite.support.files import write_atomically
from spite.workers.dataset_chunks import Columns, DatasetBatch

ROWS = "rows"
_FORMAT = 1
_NAME = re.compile(r"(\d{12})-(\d{12})\.parquet")
_COUNTS = ("wins", "draws", "forfeits")
# A part ends at whichever comes first. The time bounds what a crash loses.
_PART_ROWS, _PART_SECONDS = 100_000, 10.0
_MOST_WRITERS = 8


def list_parts(folder: Path) -> dict[range, Path]:
    """In order, by their games."""
    found = ((_NAME.fullmatch(path.name), path) for path in sorted((folder / ROWS).glob("*.parquet")))
    return {range(int(name[1]), int(name[2]) + 1): path for name, path in found if name}


def counts_of(path: Path) -> Counter[str]:
    """A part's rows, and the teacher's wins, the draws and the forfeits among its games."""
    try:
        footer = pq.read_metadata(path)
        about = json.loads(footer.metadata[b"spite"])
        version = about["format"]
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError):
        raise DamagedPart(f"{path} is damaged") from None
    with located(path):
        check_format(version, _FORMAT)
    return Counter({"rows": footer.num_rows, **{name: about[name] for name in _COUNTS}})


def read_part(path: Path) -> Columns:
    """It must have rows."""
    try:
        table = pq.ParquetFile(path, page_checksum_verification=True).read()
    except (pa.ArrowException, OSError):
        raise DamagedPart(f"{path} is damaged; delete it, and make the dataset again to restore it") from None
    return {name: _to_numpy(table[name].combine_chunks()) for name in table.column_names}


def _to_numpy(column: Any) -> Array:
    if pa.types.is_nested(column.type):
        return _to_numpy(column.flatten()).reshape(len(column), -1)
    return column.to_numpy(zero_copy_only=False, writable=True)


@contextmanager
def storing(folder: Path, jobs: int) -> Iterator[Callable[[DatasetBatch], None]]:
    """A function that stores batches. Those still in memory are written on the way out, also at Ctrl-C."""
    threads = min(jobs, _MOST_WRITERS)
    with ThreadPoolExecutor(threads) as pool:
        writer = _Writer(folder, pool, threads)
        try:
            yield writer.add
        finally:
            writer.end_part()
            writer.wait(0)


class _Writer:
    """One thread could not keep up with many workers, so several parts are written side by side."""

    def __init__(self, folder: Path, pool: ThreadPoolExecutor, threads: int) -> None:
        self._folder, self._pool, self._threads = folder, pool, threads
        self._held: list[DatasetBatch] = []
        self._writes: deque[Future[None]] = deque()
        self._began = time.monotonic()

    def add(self, batch: DatasetBatch) -> None:
        if not len(batch.rows):
            return
        if self._held and self._held[-1].games.stop != batch.games.start:
            self.end_part()
        self._held.append(batch)
        rows = sum(len(each.columns["game"]) for each in self._held)
        if rows >= _PART_ROWS or time.monotonic() - self._began >= _PART_SECONDS:
            self.end_part()
            self.wait(self._threads)

    def end_part(self) -> None:
        held, self._held, self._began = self._held, [], time.monotonic()
        if held:
            self._writes.append(self._pool.submit(_write_part, self._folder, held))

    def wait(self, most_left: int) -> None:
        while len(self._writes) > most_left:
            self._writes.popleft().result()


def _write_part(folder: Path, batches: Sequence[DatasetBatch]) -> None:
    games = DatasetBatch.join(batches).rows
    decided = games[games["winner"] != NOBODY]
    about = {
        "format": _FORMAT,
        "wins": int((decided["agents"][np.arange(len(decided)), decided["winner"]] == TEACHER).sum()),
        "draws": len(games) - len(decided),
        "forfeits": int((games["ending"] == BY_FORFEIT).sum()),
    }
    columns = {name: np.concatenate([each.columns[name] for each in batches]) for name in batches[0].columns}
    name = f"{games['game'][0]:012}-{games['game'][-1]:012}.parquet"
    write_atomically(folder / ROWS / name, parquet_of(columns, {"spite": json.dumps(about)}))
