"""A user's Python file as text that can travel, with the files beside it that it imports."""

import ast
import hashlib
import importlib.util
import linecache
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from spite.agents.compiled import raised
from spite.support.errors import InputError
from spite.support.files import read_text

_importing = threading.RLock()


@dataclass(frozen=True)
class Source:
    path: str
    text: str
    neighbours: tuple[tuple[str, str], ...]  # (module name, text)

    @classmethod
    def read(cls, path: Path) -> "Source":
        text = read_text(path)
        neighbours: dict[str, str] = {}
        unread = [text]
        while unread:
            for name in sorted(_imported_names(unread.pop()) - neighbours.keys()):
                neighbour = path.with_name(f"{name}.py")
                if neighbour != path and neighbour.is_file():
                    neighbours[name] = read_text(neighbour)
                    unread.append(neighbours[name])
        return cls(str(path.absolute()), text, tuple(neighbours.items()))

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.text, self.neighbours)).encode()).hexdigest()

    def module(self) -> ModuleType:
        """The file's module, run once in each process."""
        with _importing:
            return _imported(self)


def _imported_names(text: str) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError):
        return set()  # Running it will report this, with the line.
    names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    names |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module}
    return {name for name in names if name.isidentifier()} - sys.stdlib_module_names - {"spite"}


def _run(module: ModuleType, text: str, path: str) -> None:
    module.__file__ = path
    # Tracebacks and numba's messages then quote the text that ran, also where the file is not.
    linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
    exec(compile(text, path, "exec", dont_inherit=True), module.__dict__)


class _NeighbourImporter:
    def __init__(self, source: Source) -> None:
        self._texts, self._folder = dict(source.neighbours), Path(source.path).parent
        self.served: list[str] = []

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return importlib.util.spec_from_loader(name, self) if name in self._texts else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        self.served.append(name)
        _run(module, self._texts[name], str(self._folder / f"{name}.py"))


@contextmanager
def _neighbours_importable(source: Source) -> Iterator[None]:
    importer = _NeighbourImporter(source)
    folder = str(Path(source.path).parent)
    if folder not in sys.path:
        sys.path.append(folder)  # For packages beside it, and for imports inside functions.
    sys.meta_path.insert(0, importer)
    try:
        yield
    finally:
        sys.meta_path.remove(importer)
        for name in importer.served:
            sys.modules.pop(name, None)  # Another agent may have a neighbour of the same name.


@cache
def _imported(source: Source) -> ModuleType:
    name = f"spite_agent_{source.digest[:16]}"
    sys.modules[name] = module = ModuleType(name)
    try:
        with _neighbours_importable(source), redirect_stdout(sys.stderr):
            _run(module, source.text, source.path)
    except SyntaxError as error:
        raise InputError(f"{error.filename or source.path}, line {error.lineno}: {error.msg}") from error
    except (Exception, SystemExit) as error:
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == source.path
        ]
        line = f", line {frames[-1].lineno}" if frames else ""
        cause = str(error) if isinstance(error, InputError) else raised(error)
        raise InputError(f"{source.path}{line}: {cause}") from error
    return module
