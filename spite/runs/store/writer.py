"""Writing games into parts as they come, so that a crash loses little and a long run makes few files."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spite.arena.batch import Batch
from spite.runs.store.parts import Part, remove_outgrown
from spite.support.fields import Json

# Games are written after a twentieth of the time played so far, within these bounds.
_SECONDS_BETWEEN_WRITES = (0.5, 4.0)
_SHARE_OF_TIME = 0.05
_MOST_PART_SECONDS = 1800  # They go into the last part until it is full, or this old.


@dataclass(frozen=True)
class Layout:
    """How a kind of batch is stored."""

    encode: Callable[[Any], tuple[bytes, Json]]  # As Parquet and details.
    share_of_part: Callable[[Any], float]
    threads: int = 1  # The parts that may be written side by side.


@contextmanager
def writing_parts(
    parts: Path, layout: Layout, on_stored: Callable[[Batch], object] = lambda batch: None
) -> Iterator[Callable[[Batch], None]]:
    """A function that stores batches. Those still in memory are written on the way out, also at Ctrl-C."""
    with ThreadPoolExecutor(layout.threads) as pool:
        writer = _Writer(parts, layout, pool, on_stored)
        try:
            yield writer.add
        finally:
            writer.flush()
            writer.wait(0)
            remove_outgrown(parts)


class _Writer:
    def __init__(
        self, parts: Path, layout: Layout, pool: ThreadPoolExecutor, on_stored: Callable[[Batch], object]
    ) -> None:
        self._parts, self._layout, self._pool, self._on_stored = parts, layout, pool, on_stored
        self._last: list[Batch] = []  # The last part, while it may still grow.
        self._waiting: list[Batch] = []
        self._share = 0.0  # Of a part, that these two fill.
        self._writes: deque[Future[None]] = deque()
        self._began = self._part_began = self._written = self._added = time.monotonic()
        self._longest_pause = 0.0  # Between two batches.

    def add(self, batch: Batch) -> None:
        if not len(batch.rows):
            return
        now = time.monotonic()
        self._longest_pause, self._added = max(self._longest_pause, now - self._added), now
        if (held := self._last + self._waiting) and held[-1].games.stop != batch.games.start:
            self._end_part()
        self._waiting.append(batch)
        self._share += self._layout.share_of_part(batch)
        if self._share >= 1 or now - self._part_began >= _MOST_PART_SECONDS:
            self._end_part()
        elif self._is_due(now):
            self.flush()

    def _is_due(self, now: float) -> bool:
        """Whether the next batch may come too late. Nothing is written between two batches."""
        shortest, longest = _SECONDS_BETWEEN_WRITES
        unwritten = now - self._written
        early = max((now - self._began) * _SHARE_OF_TIME, shortest)
        return unwritten >= early or unwritten + self._longest_pause >= longest

    def _end_part(self) -> None:
        self.flush()
        self._last, self._share, self._part_began = [], 0.0, time.monotonic()

    def flush(self) -> None:
        if not self._waiting:
            return
        join, outgrown = self._waiting[0].join, self._last
        new = join(self._waiting)
        whole = join([*outgrown, new]) if outgrown else new
        if outgrown:
            self.wait(0)  # It must be there before it can be replaced.
        self._writes.append(self._pool.submit(self._write, whole, outgrown))
        self._last, self._waiting = [whole], []
        self.wait(self._layout.threads - 1)
        self._written = time.monotonic()
        self._on_stored(new)

    def _write(self, batch: Batch, outgrown: list[Batch]) -> None:
        Part(self._parts, batch.games).write(*self._layout.encode(batch))
        for shorter in outgrown:
            with suppress(PermissionError):  # Windows keeps a file that is being read.
                Part(self._parts, shorter.games).delete()

    def wait(self, most_left: int) -> None:
        while len(self._writes) > most_left:
            self._writes.popleft().result()
