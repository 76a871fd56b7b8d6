"""The parts of a run: Parquet files that each hold a range of games, with a file of details beside them.

The details are written first and hold the part's checksum. So a part is whole, or it is noticed.
A part grows by writing a longer one from the same first game, and then deleting the shorter.
"""

import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from spite.runs.folder import remove_leftovers
from spite.support import migrations
from spite.support.errors import InputError, located
from spite.support.fields import Json
from spite.support.files import MEGABYTE, count_values, read_bytes, write_atomically
from spite.support.progress import notice

GAMES, ROWS, DETAILS = "games", "rows", "details"  # Folders. A run has its parts in one of the first two.
MAX_GAMES = 10**12  # What the names have room for.
# A file of a few bytes can unpack to any size. The parts that we write are far below these.
_MAX_BYTES = 250 * MEGABYTE
_MAX_PART_GAMES = 1_000_000
_MAX_PART_VALUES = 250_000_000

_NAME = re.compile(r"(\d{12})-(\d{12})\.parquet")
_WORDS = {GAMES: ["ending"]}  # Columns that are read as numbers into a list of words.

_T = TypeVar("_T")
Decode = Callable[[range, Any, Json], _T]  # From a part's games, its ParquetFile and its details.


class DamagedPart(InputError):
    """A part that is not as it was written."""


@dataclass(frozen=True)
class Part:
    parts: Path  # The folder that holds it.
    games: range

    @property
    def path(self) -> Path:
        return self.parts / f"{self.games.start:012}-{self.games.stop - 1:012}.parquet"

    @property
    def _details(self) -> Path:
        return self.parts.parent / DETAILS / f"{self.path.stem}.json.gz"

    def write(self, data: bytes, details: Json) -> None:
        text = json.dumps({"crc32": zlib.crc32(data), **details})
        write_atomically(self._details, gzip.compress(text.encode(), compresslevel=1, mtime=0))
        write_atomically(self.path, data)

    def read(self, decode: Decode[_T]) -> _T:
        """Its games, and any more that a command which is still playing has added to it."""
        try:
            return self._decoded(decode)
        except DamagedPart:
            longest = _longest(self.parts).get(self.games.start, self)
            if longest == self:
                raise
            return longest.read(decode)

    def delete(self) -> None:
        self.path.unlink(missing_ok=True)
        self._details.unlink(missing_ok=True)

    def _decoded(self, decode: Decode[_T]) -> _T:
        try:
            data, details = self._checked()
            words = _WORDS.get(self.parts.name)
            file = pq.ParquetFile(
                pa.BufferReader(data), read_dictionary=words, page_checksum_verification=True
            )
            self._check_size(file.metadata)
            return decode(self.games, file, details)
        except InputError:
            raise
        except (pa.ArrowException, OSError, ValueError, LookupError, TypeError, AttributeError):
            raise DamagedPart(
                f"{self.path} is damaged: it does not fit its name, details or manifest"
            ) from None

    def _checked(self) -> tuple[bytes, Json]:
        try:
            data = read_bytes(self.path, _MAX_BYTES)
        except InputError:
            if self.path.exists():
                raise
            raise DamagedPart(f"{self.path} is gone") from None
        crc32 = zlib.crc32(data)
        try:
            details = self._read_details()
        except FileNotFoundError:
            details = migrations.part_details(pq.read_metadata(pa.BufferReader(data)).metadata or {}, crc32)
        if details is None:
            raise DamagedPart(f"{self.path} is damaged: {self._details} is missing or unreadable")
        if details["crc32"] != crc32:
            raise DamagedPart(f"{self.path} is damaged: its checksum is wrong")
        return data, details

    def _read_details(self) -> Json | None:
        try:
            with gzip.open(self._details) as file:
                data = file.read(_MAX_BYTES + 1)
            with located(self._details):
                if len(data) > _MAX_BYTES:
                    raise InputError(f"unpacks to more than the limit of {_MAX_BYTES // MEGABYTE} MB")
                count_values(text := data.decode())
            return json.loads(text)
        except (InputError, FileNotFoundError):
            raise
        except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError):
            return None
        except OSError as error:
            raise InputError(f"{self._details}: cannot be read: {error.strerror}") from None

    def _check_size(self, footer: Any) -> None:
        groups = map(footer.row_group, range(footer.num_row_groups))
        columns = [group.column(index) for group in groups for index in range(group.num_columns)]
        values = sum(column.num_values for column in columns)
        unpacked = sum(column.total_uncompressed_size for column in columns)
        for size, limit, what in (
            (len(self.games), _MAX_PART_GAMES, "games"),
            (values, _MAX_PART_VALUES, "values"),
            (unpacked, _MAX_BYTES, "bytes"),
        ):
            if size > limit:
                raise InputError(f"{self.path}: unpacks to more than the limit of {limit:,} {what}")


OnDamage = Callable[[Part, DamagedPart], None]


def ignore(*_: object) -> None:
    """For what needs no action, such as damage that has been reported already."""


def list_parts(folder: Path, name: str = GAMES) -> list[Part]:
    """In order. Of several from the same first game only the longest counts."""
    return list(_longest(folder / name).values())


def _longest(parts: Path) -> dict[int, Part]:
    return {part.games.start: part for part in _all_parts(parts)}


def _all_parts(parts: Path) -> list[Part]:
    names = (_NAME.fullmatch(path.name) for path in sorted(parts.glob("*.parquet")))
    return [Part(parts, range(int(name[1]), int(name[2]) + 1)) for name in names if name]


def remove_outgrown(parts: Path) -> None:
    """Delete each part that a longer one has replaced."""
    for part in set(_all_parts(parts)) - set(_longest(parts).values()):
        with suppress(PermissionError):  # Windows keeps a file that is being read.
            part.delete()


def whole_parts(parts: Path, decode: Decode[_T], on_damage: OnDamage) -> Iterator[tuple[range, _T]]:
    """The games of each part that is not damaged, in order, with what it holds."""
    reached = 0
    for part in _longest(parts).values():
        try:
            if part.games.start < reached:
                raise DamagedPart(f"{part.path} is damaged: it repeats games of another part")
            games, contents = part.read(lambda games, *stored: (games, decode(games, *stored)))
        except DamagedPart as damage:
            on_damage(part, damage)
        else:
            reached = games.stop
            yield games, contents


def missing_games(
    parts: Path, planned: int, decode: Decode[_T], on_stored: Callable[[_T], object] = ignore
) -> list[range]:
    """Make a folder ready for more parts, and return the games to be played: also those of damaged parts."""
    for folder in (parts, parts.parent / DETAILS):
        folder.mkdir(exist_ok=True)
        remove_leftovers(folder)
    missing, reached = [], 0
    for games, contents in whole_parts(parts, decode, _discard):
        missing.append(range(reached, games.start))
        reached = games.stop
        on_stored(contents)
    remove_outgrown(parts)
    return [games for games in (*missing, range(reached, planned)) if games]


def _discard(part: Part, damage: DamagedPart) -> None:
    notice(f"{damage}. Its games will be played again.")
    remove_outgrown(part.parts)  # Or a shorter part would take its place, unread.
    part.delete()
