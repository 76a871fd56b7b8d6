"""A run's manifest: what is played, and on what. A run goes on only while that stays the same."""

import json
import os
import platform
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

from spite.engine.rules import Rules
from spite.engine.text import TEXT_VERSION
from spite.support import migrations
from spite.support.errors import InputError, located
from spite.support.fields import check_format
from spite.support.files import PathLike, no_such_file, read_json, write_atomically
from spite.support.values import whole_number
from spite.support.version import __version__

MANIFEST = "manifest.json"
_MAX_MANIFEST_BYTES = 50_000_000
_DEPENDENCIES = ("numba", "llvmlite", "numpy", "pandas", "pyarrow", "scipy", "joblib")
_MOST_DIFFERENCES_NAMED = 3
_ABSENT = "absent"
_WAY_FORWARD = "Restore the file from a copy, or start again in another folder"


def read_manifest(folder: PathLike) -> dict[str, Any]:
    path = Path(folder) / MANIFEST
    if not path.parent.exists():
        raise no_such_file(path.parent)
    if not path.exists():
        raise InputError(f"{folder}: not the folder of a run, since it has no {MANIFEST}")
    try:
        manifest = read_json(path, _MAX_MANIFEST_BYTES)
    except InputError as error:
        raise InputError(f"{error}. {_WAY_FORWARD}") from None
    with reading_fields(path.parent):
        if not isinstance(manifest, dict):
            raise InputError("not the manifest of a run")
        whole_number("format", manifest["format"], 1)
    with located(path):
        check_format(manifest["format"], migrations.MANIFEST_FORMAT)
    check_types(path.parent, manifest, {"kind": str})
    return migrations.manifest(manifest)


def check_types(folder: Path, manifest: Mapping[str, Any], types: Mapping[str, Any]) -> None:
    with reading_fields(folder):
        for name, kind in types.items():
            value = manifest[name]
            if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
                raise InputError(f"the field {name!r} is damaged: it cannot be {json.dumps(value):.60}")


@contextmanager
def reading_fields(folder: Path) -> Iterator[None]:
    """Turn the errors that come of using a damaged manifest into one that names it."""
    with located(folder / MANIFEST):
        try:
            yield
        except InputError as error:
            raise InputError(f"{str(error).removesuffix(f'. {_WAY_FORWARD}')}. {_WAY_FORWARD}") from None
        except KeyError as error:
            raise InputError(f"the field {error} is missing. {_WAY_FORWARD}") from None
        except (TypeError, ValueError, IndexError, AttributeError, OverflowError) as error:
            raise InputError(f"a field is damaged: {error}. {_WAY_FORWARD}") from None


def write_manifest(
    folder: Path, kind: str, fields: Mapping[str, Any], earlier: Mapping[str, Any] | None
) -> None:
    """Store ``fields``, with the versions and the hardware that the run began on."""
    manifest = {"format": migrations.MANIFEST_FORMAT, "kind": kind, **fields}
    manifest |= {key: value for key, value in (earlier or provenance()).items() if key not in manifest}
    text = json.dumps(manifest, indent=2) + "\n"
    if json.loads(text) != earlier:
        write_atomically(folder / MANIFEST, text)


def provenance() -> dict[str, Any]:
    from llvmlite.binding import get_host_cpu_name

    versions = {"spite": __version__, "text": TEXT_VERSION, "python": platform.python_version()}
    return {
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": versions | {name: metadata.version(name) for name in _DEPENDENCIES},
        "hardware": {
            "system": f"{platform.system()} {platform.release()}",
            "machine": platform.machine(),
            "processor": get_host_cpu_name(),
            "cores": os.cpu_count(),
        },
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


def refuse_reordering(folder: Path, stored: Mapping[str, Any], wanted: Mapping[str, Any], name: str) -> None:
    """Refuse a field whose entries have other names, or another order."""
    with reading_fields(folder):
        old, new = list(stored[name].keys()), list(wanted[name])
    if old != new:
        what = f"the order of {name}" if set(old) == set(new) else name
        change = f"{what} was {', '.join(old)} and is now {', '.join(new)}"
        raise InputError(f"{folder} holds a different run: {change}. Choose another folder")


def differences(old: Any, new: Any, name: str) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        if name.endswith("rules"):  # A rule that was added since has its default.
            old, new = Rules().to_dict() | old, Rules().to_dict() | new
        for key in old | new:
            yield from differences(old.get(key, _ABSENT), new.get(key, _ABSENT), f"{name}.{key}")
    elif old != new and migrations.is_unchecked(old) == migrations.is_unchecked(new):
        yield f"{name} was {old!s:.200} and is now {new!s:.200}"
