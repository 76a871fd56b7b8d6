"""The key of the compile cache: a hash of a module and of all that it imports from the package."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

_ROOT = Path(__file__).parent.parent
# Parsing whole files would be a tenth of a short command. The formatter gives each import its own line.
_IMPORT = re.compile(r"\n *(?:from ([\w.]+) )?import (\([^)]*\)|.*)")


@cache
def source_hash(module: str) -> str:
    found, unread = set[Path](), list(_files_of(module))
    while unread:
        if (file := unread.pop()) not in found:
            found.add(file)
            unread += _read(file)[1]
    return hashlib.sha256(b"".join(sorted(_read(file)[0] for file in found))).hexdigest()[:16]


@cache
def _files_of(module: str) -> list[Path]:
    package, *path = module.split(".")
    if package != "spite":
        return []
    if not path:  # The top package imports its names on first use, so it may lead anywhere.
        return list(_ROOT.rglob("*.py"))
    place = _ROOT.joinpath(*path)
    return [file for file in (place.with_suffix(".py"), place / "__init__.py") if file.is_file()]


@cache
def _read(file: Path) -> tuple[bytes, list[Path]]:
    """The hash of a file with its name, and the files that it imports."""
    source, package = file.read_bytes(), ".".join(file.relative_to(_ROOT.parent).parts[:-1])
    names = _imported_names(source.decode(), package)
    return hashlib.sha256(f"{package}.{file.stem}".encode() + source).digest(), [
        each for name in names for each in _files_of(name)
    ]


def _imported_names(source: str, package: str) -> Iterator[str]:
    """Among them are words that name no module, such as `as`."""
    for origin, listed in _IMPORT.findall("\n" + source):
        names = re.findall(r"[\w.]+", listed)
        if not origin:
            yield from names
            continue
        yield (module := resolve_name(origin, package))
        if any(file.stem == "__init__" for file in _files_of(module)):
            yield from (f"{module}.{name}" for name in names)
