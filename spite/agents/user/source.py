"""A user's Python file as text that can travel, with the user's modules that it imports."""

import ast
import hashlib
import sys
import threading
import traceback
import uuid
from collections.abc import Hashable, Iterable
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from spite.agents.compiled import raised
from spite.agents.data_files import digest_of
from spite.agents.user.imports import ModuleFile, Places, imported_files, imported_names, text_of, users_file
from spite.agents.user.modules import Modules
from spite.agents.user.opened import OpenedFiles
from spite.agents.user.process_state import exits_raised
from spite.support.errors import InputError
from spite.support.files import read_text

_KEPT = 16  # Entrants whose modules stay loaded when none of their players is left.
_loading = threading.RLock()  # Games that start together must not each run the file.


@dataclass(frozen=True)
class Source:
    path: str
    text: str
    neighbours: tuple[tuple[str, str], ...]  # (module name, text) of the single files beside it.
    reading: str = ""  # Tells readings of one text apart, since the files that it opens may have changed.
    package: str = field(default="", compare=False)  # The one that it is in, which a worker cannot look up.
    modules: tuple[ModuleFile, ...] = field(default=(), compare=False)  # The rest of its own.
    # (module name, hash) of those, and of the user's modules from elsewhere on the path.
    hashes: tuple[tuple[str, str], ...] = field(default=(), compare=False)
    opened: OpenedFiles = field(default_factory=OpenedFiles, compare=False)

    @classmethod
    def read(cls, path: Path) -> "Source":
        """The file as it is now. It is run, since only that shows all that it imports."""
        text = read_text(path)
        source = cls(str(path.absolute()), text, _neighbours_of(path, text), uuid.uuid4().hex)
        held = set(sys.modules)
        first = _first_run(source).modules
        source = source._with_imports(first)
        if any(file.name in held and file.name not in first.files for file in source.modules):
            # It extended sys.path, and then got the namesake that the user's script had imported.
            return replace(source, reading=uuid.uuid4().hex)
        return source

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.text, self.neighbours)).encode()).hexdigest()

    def loaded(self, entrant: Hashable = None) -> Modules:
        """Its modules, for that entrant alone. Without one, they are only for looking at."""
        with _loading:
            return _first_run(self).modules if entrant is None else _for_entrant(self, entrant)

    def own_files(self, places: Places, known: Iterable[ModuleFile]) -> dict[str, ModuleFile]:
        """The ``known`` files, and all of its own that their text and the agent's leads to."""
        files = {file.name: file for file in known}
        for name, text in self.neighbours:
            files[name] = ModuleFile(name, str(places.folder / f"{name}.py"), text)
        found = imported_files([*imported_names(self.text, places.package), *files], places.find)
        return {name: ModuleFile(name, str(path), text_of(path)) for name, path in found.items()} | files

    def _with_imports(self, first: Modules) -> "Source":
        places = first.places
        own = self.own_files(places, first.files.values())
        names = [*imported_names(self.text, places.package), *own]
        reached = imported_files(names, lambda name: places.find(name) or users_file(name))
        shared = [
            ModuleFile(name, str(path), text_of(path)) for name, path in reached.items() if name not in own
        ]
        neighbours = dict(self.neighbours)
        modules = tuple(file for name, file in own.items() if name not in neighbours)
        hashes = tuple(sorted(hashes_of([*modules, *shared]).items()))
        return replace(self, package=places.package, modules=modules, hashes=hashes)


def hashes_of(files: Iterable[ModuleFile]) -> dict[str, str]:
    """By module name. An empty one is left out, since a package may come with or without its file."""
    return {
        file.name: hashlib.sha256(file.text.encode()).hexdigest() if file.text else digest_of(Path(file.path))
        for file in files
        if file.text or (file.text is None and Path(file.path).is_file())
    }


def _neighbours_of(path: Path, text: str) -> tuple[tuple[str, str], ...]:
    """Stored runs hold a digest of exactly these, in this order."""
    neighbours: dict[str, str] = {}
    unread = [text]
    while unread:
        for name in sorted(_single_names(unread.pop()) - neighbours.keys()):
            neighbour = path.with_name(f"{name}.py")
            if neighbour != path and neighbour.is_file():
                neighbours[name] = read_text(neighbour)
                unread.append(neighbours[name])
    return tuple(neighbours.items())


def _single_names(text: str) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError):
        return set()  # Running it will report this, with the line.
    names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    names |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module}
    return {name for name in names if name.isidentifier()} - sys.stdlib_module_names - {"spite"}


@dataclass
class _FirstRun:
    """The first entrant takes these modules over, so that a file that loads a model is not run twice."""

    modules: Modules
    entrant: Hashable = None


@lru_cache(maxsize=_KEPT)
def _first_run(source: Source) -> _FirstRun:
    return _FirstRun(_run(source))


@lru_cache(maxsize=_KEPT)
def _for_entrant(source: Source, entrant: Hashable) -> Modules:
    first = _first_run(source)
    if first.entrant not in (None, entrant):
        return _run(source)
    first.entrant = entrant
    return first.modules


def _run(source: Source) -> Modules:
    places = Places(Path(source.path), source.package)
    main = ModuleType(f"spite_agent_{source.digest[:16]}")
    modules = Modules(places, source.own_files(places, source.modules).values(), main)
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
