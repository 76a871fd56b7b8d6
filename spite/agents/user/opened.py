"""Which files a user's Python code opens, as Python's audit events tell. Code in C raises none."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from spite.agents.user.imports import is_in_library

_MOST_FILES = 1000
_CODE = (".py", ".pyc")  # An agent's identity holds its modules already.
_OUR_PACKAGE = Path(__file__).parents[2]


@dataclass(eq=False)
class OpenedFiles:
    read: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Note the files that this thread opens."""
        _add_hook()
        outer = _noting.set(self)
        try:
            yield
        finally:
            _noting.reset(outer)

    def data_files(self, folder: Path) -> Iterator[tuple[str, Path]]:
        """The name and path of each file that was only read, in the agent's ``folder`` or the working one.

        Hidden files are left out, since they hold caches and keys.
        """
        for path in map(Path, sorted(self.read - self.written)):
            root = next(filter(path.is_relative_to, (_absolute(folder), Path.cwd())), None)
            if root and not path.is_relative_to(_OUR_PACKAGE):
                name = path.relative_to(root)
                if not any(part.startswith(".") for part in name.parts):
                    yield name.as_posix(), path


_noting: ContextVar[OpenedFiles | None] = ContextVar("noting", default=None)


@cache
def _add_hook() -> None:
    """An audit hook cannot be removed, so a process gets it only with its first agent in Python."""
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in ("open", "os.rename") or (opened := _noting.get()) is None:
        return
    if event == "open":
        file, writes = arguments[0], arguments[2] & (os.O_WRONLY | os.O_RDWR)
    else:
        file, writes = arguments[1], True
    files = opened.written if writes else opened.read
    if not isinstance(file, int) and len(files) < _MOST_FILES:
        path = _absolute(Path(os.fsdecode(file)))
        if path.suffix not in _CODE and not is_in_library(path):
            files.add(str(path))


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))
