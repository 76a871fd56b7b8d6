"""The key of the compile cache: a hash of a module and of all that it imports from the package."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

_ROOT = Path(__file__).parent.parent
_BLOCKS = ("body", "orelse", "handlers", "finalbody", "cases")  # Where a statement holds others.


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
    names = _imported_names(ast.parse(source), package)
    return hashlib.sha256(f"{package}.{file.stem}".encode() + source).digest(), [
        each for name in names for each in _files_of(name)
    ]


def _imported_names(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        yield module
        if any(file.stem == "__init__" for file in _files_of(module)):
            yield from (f"{module}.{alias.name}" for alias in node.names)
    for block in _BLOCKS:
        for statement in getattr(node, block, ()):
            yield from _imported_names(statement, package)
