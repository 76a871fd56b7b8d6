"""What a search has measured so far.

A search is a pure function of its settings and of these measurements. It resumes by running again from
the start, and finds here what it would otherwise have to play.
"""

import json
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from spite.support.errors import InputError
from spite.support.files import MEGABYTE, parse_json, read_bytes, write_atomically
from spite.support.progress import notice

JOURNAL = "journal.jsonl"

_MAX_BYTES = 500 * MEGABYTE
_MAX_LINES = 1_000_000


class Journal:
    """Entries by key, a line each with a checksum. Only the holder of the folder may ``add``."""

    def __init__(self, folder: Path, rests_on_forfeits: Callable[[Any], bool] = lambda value: False) -> None:
        self._path = folder / JOURNAL
        data = read_bytes(self._path, _MAX_BYTES) if self._path.exists() else b""
        if data.count(b"\n") > _MAX_LINES:
            raise InputError(f"{self._path}: over the limit of {_MAX_LINES:,} lines")
        *lines, unfinished = data.split(b"\n")
        parsed = list(map(_parsed, lines))
        if damaged := [number for number, entry in enumerate(parsed, 1) if entry is None]:
            more = f" So do those of {len(damaged) - 1:,} more." * (len(damaged) > 1)
            notice(f"{self._path}: line {damaged[0]} is damaged, so its games count as not yet played.{more}")
        stored = {entry["key"]: entry["value"] for entry in parsed if entry}
        self.entries: dict[str, Any] = {
            key: each for key, each in stored.items() if not rests_on_forfeits(each)
        }
        if forfeited := len(stored) - len(self.entries):
            notice(f"{self._path}: {forfeited:,} of its lines rest on forfeits, and count as not yet played.")
        self._is_clean = not (unfinished or damaged or forfeited)

    def add(self, key: str, value: Any) -> None:
        line = _line(key, value)
        stored = json.loads(line)["value"]  # Just as a resumed run will find it.
        if self.entries.get(key) == stored:
            return
        if not self._is_clean:
            write_atomically(self._path, b"".join(_line(*entry) for entry in self.entries.items()))
            self._is_clean = True
        with self._path.open("ab") as file:
            file.write(line)
            file.flush()
            os.fsync(file.fileno())
        self.entries[key] = stored


def _checksum(key: str, value: Any) -> int:
    return zlib.crc32(json.dumps([key, value]).encode())


def _line(key: str, value: Any) -> bytes:
    return json.dumps({"key": key, "value": value, "crc32": _checksum(key, value)}).encode() + b"\n"


def _parsed(line: bytes) -> dict[str, Any] | None:
    try:
        entry = parse_json(line.decode())
        return entry if entry["crc32"] == _checksum(entry["key"], entry["value"]) else None
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
