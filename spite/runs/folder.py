"""The folder of a run: choosing it and locking it."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from spite.support.errors import InputError, SpiteError
from spite.support.files import PathLike, writing_into
from spite.support.progress import notice

RUNS = Path("runs")
_LOCK = ".lock"


def safe_name(text: str, length: int = 60) -> str:
    """A piece of a file name, which cannot lead out of its folder."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:length].strip("-") or "run"


def chosen_folder(out: PathLike | None, label: str, *, announce: bool = True) -> Path:
    """The folder ``out``, or without one a new folder under ``runs``."""
    if out is not None:
        return Path(out)
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{safe_name(label)}"
    with writing_into(RUNS):
        for number in count(1):
            folder = RUNS / (stem if number == 1 else f"{stem}-{number}")
            with suppress(FileExistsError):
                folder.mkdir()
                break
    if announce:
        notice(f"Writing to {folder}")
    return folder


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a folder for one command, and say how to go on if that is stopped."""
    lock = FileLock(folder / _LOCK, blocking=False)
    with writing_into(folder):
        try:
            lock.acquire()
        except Timeout:
            raise InputError(
                f"{folder}: another command is using this folder; wait, or choose another"
            ) from None
    try:
        yield
    except KeyboardInterrupt as interrupt:
        # Not `add_note`: the folder of an experiment replaces that of its cell.
        interrupt.__notes__ = [f"What was played is kept. To finish, run it again with --out {folder}"]
        raise
    except OSError as error:
        raise SpiteError(
            f"{folder}: cannot be written to: {error.strerror or error}. "
            "What was stored is kept, and running it again into this folder goes on from there"
        ) from None
    finally:
        lock.release()


def remove_leftovers(folder: Path) -> None:
    """Delete the temporary files of a command that was killed."""
    for path in folder.glob(".*.[0-9]*.tmp"):
        path.unlink()
