"""The folder of a stored run of any kind: choosing it, locking it, and its manifest."""

import json
import os
import platform
import re
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from importlib import metadata
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from spite._errors import InputError, SpiteError
from spite._files import PathLike, check_format, located, no_such_file, read_json, write_atomically
from spite._version import __version__
from spite.tournament._progress import notice

RUN_FORMAT = 1
MANIFEST = "manifest.json"
RUNS = Path("runs")

_LOCK = ".lock"
_MAX_MANIFEST_BYTES = 50_000_000
_DEPENDENCIES = ("numba", "llvmlite", "numpy", "pandas", "pyarrow", "scipy", "joblib")
_MOST_DIFFERENCES_NAMED = 3
_ABSENT = "absent"


def safe_name(text: str, length: int = 60) -> str:
    """A piece of a file name, which cannot lead out of its folder."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:length].strip("-") or "run"


def chosen_folder(out: PathLike | None, label: str, *, announce: bool = True) -> Path:
    """The folder ``out``, or without one a new folder under ``runs``."""
    if out is not None:
        return Path(out)
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{safe_name(label)}"
    _make(RUNS)
    for number in count(1):
        folder = RUNS / (stem if number == 1 else f"{stem}-{number}")
        with suppress(FileExistsError):
            folder.mkdir()
            break
    if announce:
        notice(f"Writing to {folder}")
    return folder


def _make(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise InputError(f"{folder}: is a file, not a folder") from None
    except OSError as error:
        raise InputError(f"{folder}: the folder cannot be made: {error.strerror}") from None


@contextmanager
def claimed(folder: Path, kind: str, outputs: Collection[str] = ()) -> Iterator[dict[str, Any] | None]:
    """Hold a folder for one command, and give its manifest if it has one.

    A folder without a manifest is refused if it already has files with the names in ``outputs``.
    """
    _make(folder)
    lock = FileLock(folder / _LOCK, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{folder}: another command is using this folder; wait, or choose another") from None
    except OSError as error:
        raise InputError(f"{folder}: cannot be written to: {error.strerror}") from None
    try:
        yield _existing(folder, kind, outputs)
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


def _existing(folder: Path, kind: str, outputs: Collection[str]) -> dict[str, Any] | None:
    if (folder / MANIFEST).exists():
        manifest = read_manifest(folder)
        if manifest["kind"] != kind:
            raise InputError(
                f"{folder}: holds another kind of run ({manifest['kind']}); choose another folder"
            )
        remove_leftovers(folder)
        return manifest
    for name in outputs:
        if (folder / name).exists():
            raise InputError(f"{folder}: has no {MANIFEST}, and {name} would be overwritten; choose another")
    return None


def remove_leftovers(folder: Path) -> None:
    """Delete the temporary files of a command that was killed."""
    for path in folder.glob(".*.[0-9]*.tmp"):
        path.unlink()


def read_manifest(folder: PathLike) -> dict[str, Any]:
    path = Path(folder) / MANIFEST
    if not path.parent.exists():
        raise no_such_file(path.parent)
    if not path.exists():
        raise InputError(f"{folder}: not the folder of a run, since it has no {MANIFEST}")
    manifest = read_json(path, _MAX_MANIFEST_BYTES)
    with located(path):
        if not isinstance(manifest, dict):
            raise InputError("not the manifest of a run")
        check_format(manifest.get("format"), RUN_FORMAT)
        if not isinstance(manifest.get("kind"), str):
            raise InputError("the field 'kind' is missing")
    return manifest


@contextmanager
def reading_fields(folder: Path) -> Iterator[None]:
    """Turn the errors that come of using a damaged manifest into one that names it."""
    with located(folder / MANIFEST):
        try:
            yield
        except InputError:
            raise
        except KeyError as error:
            raise InputError(f"the field {error} is missing") from None
        except (TypeError, ValueError, IndexError, AttributeError) as error:
            raise InputError(f"a field is damaged: {error}") from None


def write_manifest(
    folder: Path, kind: str, fields: Mapping[str, Any], earlier: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """Store ``fields``, with the versions and the hardware that the run began on."""
    manifest = {"format": RUN_FORMAT, "kind": kind, **fields}
    manifest |= {key: value for key, value in (earlier or provenance()).items() if key not in manifest}
    text = json.dumps(manifest, indent=2) + "\n"
    if (manifest := json.loads(text)) != earlier:
        write_atomically(folder / MANIFEST, text)
    return manifest


def provenance() -> dict[str, Any]:
    versions = {"spite": __version__, "python": platform.python_version()}
    return {
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": versions | {name: metadata.version(name) for name in _DEPENDENCIES},
        "hardware": _hardware(),
    }


def _hardware() -> dict[str, Any]:
    from llvmlite.binding import get_host_cpu_name

    return {
        "system": f"{platform.system()} {platform.release()}",
        "machine": platform.machine(),
        "processor": get_host_cpu_name(),
        "cores": os.cpu_count(),
    }


def refuse_changes(folder: Path, stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> None:
    """Refuse to go on with a stored run that differs in any of the ``wanted`` fields, and name how."""
    wanted = json.loads(json.dumps(wanted))
    found = [text for key in wanted for text in differences(stored.get(key, _ABSENT), wanted[key], key)]
    if found:
        named = "; ".join(found[:_MOST_DIFFERENCES_NAMED])
        more = len(found) - _MOST_DIFFERENCES_NAMED
        rest = f"; and {more} more" if more > 0 else ""
        raise InputError(f"{folder} holds a different run: {named}{rest}. Choose another folder")


def differences(old: Any, new: Any, name: str) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(old.get(key, _ABSENT), new.get(key, _ABSENT), f"{name}.{key}")
    elif old != new:
        yield f"{name} was {old!s:.200} and is now {new!s:.200}"
