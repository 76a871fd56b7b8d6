"""What a search has measured so far.

A search is a pure function of its settings and of these measurements. It resumes by running again from
the start, and finds here what it would otherwise have to play.
"""

import json
import os
import zlib
from pathlib import Path
from typing import Any

from spite.support.files import MEGABYTE, read_bytes, write_atomically
from spite.support.progress import notice

JOURNAL = "journal.jsonl"

_MAX_BYTES = 500 * MEGABYTE


class Journal:
    """Entries by key, a line each with a checksum. Only the holder of the folder may ``add``."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / JOURNAL
        self.entries: dict[str, Any] = {}
        data = read_bytes(self._path, _MAX_BYTES) if self._path.exists() else b""
        *lines, unfinished = data.split(b"\n")
        self._is_clean = not unfinished
        for number, line in enumerate(lines, 1):
            if (entry := _parsed(line)) is None:
                notice(f"{self._path}: line {number} is damaged, so its games count as not yet played.")
                self._is_clean = False
            else:
                self.entries[entry["key"]] = entry["value"]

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
        entry = json.loads(line)
        return entry if entry["crc32"] == _checksum(entry["key"], entry["value"]) else None
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
