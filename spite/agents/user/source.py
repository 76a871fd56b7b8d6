"""A user's Python file as text that can travel, with the user's modules that it imports."""

import ast
import hashlib
import sys
import threading
import traceback
import uuid
from collections.abc import Callable, Hashable
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from spite.agents.compiled import raised
from spite.agents.user.imports import (
    Files,
    ModuleFile,
    Places,
    hashes_of,
    imported_files,
    imported_names,
    users_file,
)
from spite.agents.user.modules import Modules
from spite.agents.user.opened import OpenedFiles
from spite.agents.user.process_state import exits_raised
from spite.support.errors import InputError, suggestion
from spite.support.files import read_text

_KEPT = 16  # Entrants whose modules stay loaded when none of their players is left.
_loading = threading.RLock()  # Games that start together must not each run the file.


@dataclass(frozen=True)
class Source:
    """A function, class or object by its ``name`` in a file."""

    path: str
    text: str
    reading: str  # Tells readings of one text apart, since the files that it opens may have changed.
    digest: str
    package: str  # The one that it is in, which a worker cannot look up.
    files: Files = field(compare=False)  # Its own modules.
    # Hashes of those that the digest leaves out, and of the user's modules from elsewhere on the path.
    contents: dict[str, str] = field(default_factory=dict, compare=False)
    opened: OpenedFiles = field(default_factory=OpenedFiles, compare=False)
    name: str = field(default="", compare=False)

    @classmethod
    def read(cls, path: Path) -> "Source":
        """The file as it is now. It is run, since only that shows all that it imports."""
        text, places = read_text(path), Places(path.absolute())
        neighbours = _neighbours_of(path, text)
        # Stored runs hold a digest of exactly these, in this order.
        texts = text, tuple((file.name, file.text) for file in neighbours.values())
        digest = hashlib.sha256(repr(texts).encode()).hexdigest()
        own = _imported(text, places.package, neighbours, places.find)
        source = cls(str(path.absolute()), text, uuid.uuid4().hex, digest, places.package, own)

        held, first = set(sys.modules), source.loaded()
        own = _imported(text, places.package, first.files, first.places.find)
        reached = _imported(
            text, places.package, own, lambda name: first.places.find(name) or users_file(name)
        )
        if (held & own.keys()) - first.files.keys():
            # It extended sys.path, and then got the namesake that the user's script had imported.
            source = replace(source, reading=uuid.uuid4().hex)
        others = {name: file for name, file in reached.items() if name not in neighbours}
        return replace(source, files=own, contents=hashes_of(others))

    @property
    def folder(self) -> Path:
        return Path(self.path).parent

    def identity(self) -> dict[str, str]:
        return {"agent": f"{Path(self.path).name}:{self.name}", "source": self.digest}

    def loaded(self, entrant: Hashable = None) -> Modules:
        """Its modules, for that entrant alone. Without one, they are only for looking at."""
        with _loading:
            return _first_run(self) if entrant is None else _for_entrant(self, entrant)

    def get(self, entrant: Hashable = None) -> tuple[Any, Modules]:
        """That entrant's own copy of the thing, and the context in which its code has to run."""
        modules = self.loaded(entrant)
        if self.name not in vars(modules.main):
            raise InputError(f"{self.path} has no {self.name!r}; {suggestion(self.name, self.defined())}")
        return vars(modules.main)[self.name], modules

    def defined(self) -> dict[str, Any]:
        """The public functions, classes and objects that the file defines itself."""
        module = self.loaded().main
        return {
            name: value
            for name, value in vars(module).items()
            if not name.startswith("_") and getattr(value, "__module__", None) == module.__name__
        }


def _imported(text: str, package: str, known: Files, find: Callable[[str], Path | None]) -> Files:
    """The ``known`` files, and all that they and the agent's text lead to."""
    return imported_files([*imported_names(text, package), *known], find) | known


def _neighbours_of(path: Path, text: str) -> Files:
    """The single files beside it that it imports by a plain name."""
    neighbours: Files = {}
    unread = [text]
    while unread:
        for name in sorted(_single_names(unread.pop()) - neighbours.keys()):
            neighbour = path.with_name(f"{name}.py")
            if neighbour != path and neighbour.is_file():
                unread.append(read_text(neighbour))
                neighbours[name] = ModuleFile(name, str(neighbour.absolute()), unread[-1])
    return neighbours


def _single_names(text: str) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError):
        return set()  # Running it will report this, with the line.
    names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    names |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module}
    return {name for name in names if name.isidentifier()} - sys.stdlib_module_names - {"spite"}


@lru_cache(maxsize=_KEPT)
def _first_run(source: Source) -> Modules:
    return _run(source)


@lru_cache(maxsize=_KEPT)
def _for_entrant(source: Source, entrant: Hashable) -> Modules:
    """The first entrant takes over the first run, so that a file that loads a model is not run twice."""
    first = _first_run(source)
    modules = first if first.entrant in (None, entrant) else _run(source)
    modules.entrant = entrant
    return modules


def _run(source: Source) -> Modules:
    main = ModuleType(f"spite_agent_{source.digest[:16]}")
    modules = Modules(Places(Path(source.path), source.package), source.files, main)
    try:
        with redirect_stdout(sys.stderr), exits_raised(), source.opened.noting():
            modules.run(source.text, source.path)
    except SyntaxError as error:
        raise InputError(f"{error.filename or source.path}, line {error.lineno}: {error.msg}") from error
    except (Exception, SystemExit) as error:
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == source.path
        ]
        line = f", line {frames[-1].lineno}" if frames else ""
        cause = str(error) if isinstance(error, InputError) else raised(error)
        raise InputError(f"{source.path}{line}: {cause}") from error
    return modules
