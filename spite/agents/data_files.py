"""The files that an agent declares it reads, such as weights. Their contents are part of its identity."""

import hashlib
import os
import time
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from spite.support.errors import InputError, located
from spite.support.files import no_such_file

MAX_DATA_FILES = 10_000
_COARSEST_FILE_CLOCK = 2.0  # Seconds. A file that is younger may change again and keep its time stamps.


class DataFile(NamedTuple):
    name: str  # As it was declared.
    path: str
    digest: str


def declared_files(names: object, folder: Path) -> tuple[DataFile, ...]:
    """The files and folders of a ``data_files`` declaration, which are relative to ``folder``."""
    names = [names] if isinstance(names, str | os.PathLike) else names
    if not isinstance(names, list | tuple) or not all(isinstance(each, str | os.PathLike) for each in names):
        raise InputError(f"data_files must be a list of paths, not {names!r:.60}")
    with located("data_files"):
        return tuple(_declared(Path(name), folder.absolute()) for name in names)


def _declared(name: Path, folder: Path) -> DataFile:
    path = folder / name
    # A path from `Path(__file__).parent` must not tie the identity to the place of the project.
    shown = path.relative_to(folder) if path.is_relative_to(folder) else name
    return DataFile(shown.as_posix(), str(path), digest_of(path))


def digest_of(path: Path) -> str:
    """The SHA-256 of a file, or of all the files in a folder with their names."""
    try:
        return _folder_digest(path) if path.is_dir() else _file_digest(path)
    except FileNotFoundError:
        raise no_such_file(path) from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}") from None


def _folder_digest(folder: Path) -> str:
    files = []
    for file in folder.rglob("*"):
        parts = file.relative_to(folder).parts
        if file.is_file() and not any(part.startswith(".") or part == "__pycache__" for part in parts):
            files.append(parts)
        if len(files) > MAX_DATA_FILES:
            raise InputError(f"{folder}: holds more than the limit of {MAX_DATA_FILES:,} files")
    listing = [(parts, _file_digest(folder.joinpath(*parts))) for parts in sorted(files)]
    return hashlib.sha256(repr(listing).encode()).hexdigest()


def _file_digest(path: Path) -> str:
    status = path.stat()
    if not path.is_file():
        raise InputError(f"{path}: not an ordinary file")
    is_settled = time.time() - max(status.st_mtime, status.st_ctime) > _COARSEST_FILE_CLOCK
    read = _read_digest if is_settled else _read_digest.__wrapped__
    return read(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=MAX_DATA_FILES)
def _read_digest(path: Path, stamp: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
