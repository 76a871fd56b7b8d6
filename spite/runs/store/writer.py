"""Writing games into parts as they come, so that a crash loses little and a long run makes few files."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from spite.arena.batch import Batch
from spite.runs.store.parts import Part, ignore, remove_outgrown
from spite.support.fields import Json
from spite.support.progress import Bar

# Games are written after a twentieth of the time played so far, within these bounds.
_SECONDS_BETWEEN_WRITES = (0.5, 4.0)
_SHARE_OF_TIME = 0.05
_MOST_PART_SECONDS = 1800  # They go into the last part until it is full, or this old.

OnStored = Callable[[Batch], object]


class PartWriter:
    """``encode`` gives a batch as Parquet and details. ``threads`` parts may be written side by side."""

    def __init__(
        self,
        parts: Path,
        encode: Callable[[Any], tuple[bytes, Json]],
        share_of_part: Callable[[Any], float],
        on_stored: OnStored = ignore,
        threads: int = 1,
    ) -> None:
        self._parts, self._encode, self._share_of_part = parts, encode, share_of_part
        self._on_stored, self._threads, self._pool = on_stored, threads, ThreadPoolExecutor(threads)
        self._last: list[Batch] = []  # The last part, while it may still grow.
        self._waiting: list[Batch] = []
        self._share = 0.0  # Of a part, that these two fill.
        self._writes: deque[Future[None]] = deque()
        self._began = self._part_began = self._written = self._added = time.monotonic()
        self._longest_pause = 0.0  # Between two batches.

    def store(self, batches: Iterable[Batch], bar: Bar) -> None:
        """Those still in memory are written on the way out, also at Ctrl-C."""
        with self._pool:
            try:
                for batch in batches:
                    self._add(batch)
                    bar.update(len(batch.rows))
            finally:
                self._flush()
                self._wait(0)
                remove_outgrown(self._parts)

    def _add(self, batch: Batch) -> None:
        if not len(batch.rows):
            return
        now = time.monotonic()
        self._longest_pause, self._added = max(self._longest_pause, now - self._added), now
        if (held := self._last + self._waiting) and held[-1].games.stop != batch.games.start:
            self._end_part()
        self._waiting.append(batch)
        self._share += self._share_of_part(batch)
        if self._share >= 1 or now - self._part_began >= _MOST_PART_SECONDS:
            self._end_part()
        elif self._is_due(now):
            self._flush()

    def _is_due(self, now: float) -> bool:
        """Whether the next batch may come too late. Nothing is written between two batches."""
        shortest, longest = _SECONDS_BETWEEN_WRITES
        unwritten = now - self._written
        early = max((now - self._began) * _SHARE_OF_TIME, shortest)
        return unwritten >= early or unwritten + self._longest_pause >= longest

    def _end_part(self) -> None:
        self._flush()
        self._last, self._share, self._part_began = [], 0.0, time.monotonic()

    def _flush(self) -> None:
        if not self._waiting:
            return
        join, grows = self._waiting[0].join, bool(self._last)
        new = join(self._waiting)
        whole = join([*self._last, new]) if grows else new
        if grows:
            self._wait(0)  # It must be there before it can be replaced.
        self._writes.append(self._pool.submit(self._write, whole, grows))
        self._last, self._waiting = [whole], []
        self._wait(self._threads - 1)
        self._written = time.monotonic()
        self._on_stored(new)

    def _write(self, batch: Batch, grows: bool) -> None:
        Part(self._parts, batch.games).write(*self._encode(batch))
        if grows:
            remove_outgrown(self._parts)

    def _wait(self, most_left: int) -> None:
        while len(self._writes) > most_left:
            self._writes.popleft().result()
