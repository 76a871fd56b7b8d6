"""Which of the user's own files some code imports, found without running it."""

import ast
import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import decode_source, resolve_name
from pathlib import Path
from typing import NamedTuple

from spite.agents.data_files import digest_of

PACKAGE_FILE = "__init__.py"  # A package that lacks this file is treated as if it had an empty one.
NEVER_THE_USERS = sys.stdlib_module_names | {"spite", "__main__"}

# What relative imports start from, where the agent's folder is no package.
_FOLDER_AS_PACKAGE = "spite_agent_folder"
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_IMPORTING_CALLS = ("import_module", "__import__")


class ModuleFile(NamedTuple):
    name: str
    path: str
    text: str | None  # None for an extension module, which cannot travel.


Files = dict[str, ModuleFile]  # By module name.


class Places:
    """Where the modules of the agent in ``file`` are looked for."""

    def __init__(self, file: Path, package: str = "") -> None:
        self.folder = file.parent
        self.added: list[str] = []  # What its code has put on sys.path.
        self.package = package or _package_of(file)
        self._root = file.parents[self.package.count(".")]

    def find(self, name: str) -> Path | None:
        """The file of a top-level module, if it is the agent's own."""
        file = file_in([*(Path(entry).absolute() for entry in self.added), self.folder], name)
        if name == self.package.partition(".")[0] and not (file and file.exists()):
            file = self._root / PACKAGE_FILE
        if name in NEVER_THE_USERS or file is None or is_installed(file):
            return None
        if not file.exists() and (other := file_elsewhere(name)):
            # As in Python, a bare folder hides neither a real module nor a library.
            return None if other.exists() or is_in_library(other) else file
        return file


def _package_of(file: Path) -> str:
    names: list[str] = []
    for folder in file.parents:
        if not (folder.name.isidentifier() and (folder / PACKAGE_FILE).is_file()):
            break
        names.insert(0, folder.name)
    return ".".join(names) if names and names[0] not in NEVER_THE_USERS else _FOLDER_AS_PACKAGE


def imported_files(names: Iterable[str], find: Callable[[str], Path | None]) -> Files:
    """The files of these modules and of all that they import. ``find`` knows the top-level names."""

    @cache
    def file_of(name: str) -> Path | None:
        package, _, last = name.rpartition(".")
        if not package:
            return None if name in NEVER_THE_USERS else find(name)
        unread.append(package)
        above = file_of(package)
        return file_in([above.parent], last) if above and above.name == PACKAGE_FILE else None

    found: Files = {}
    unread = list(names)
    while unread:
        if (name := unread.pop()) not in found and (file := file_of(name)):
            found[name] = module_file(name, file)
            package = name if file.name == PACKAGE_FILE else name.rpartition(".")[0]
            unread += imported_names(found[name].text or "", package)
    return dict(sorted(found.items()))


@lru_cache(maxsize=1024)
def imported_names(text: str, package: str) -> frozenset[str]:
    """All that a module of ``package`` may import, also inside its functions."""
    try:
        written = [name for node in ast.walk(ast.parse(text)) for name in _names_in(node)]
    except (SyntaxError, ValueError, RecursionError):
        return frozenset()  # Running it will report this, with the line.
    names = set()
    for name in written:
        with suppress(ImportError):
            names.add(resolve_name(name, package))
    return frozenset(name for name in names if all(map(str.isidentifier, name.split("."))))


def _names_in(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Import():
            yield from (alias.name for alias in node.names)
        case ast.ImportFrom():
            module = "." * node.level + (node.module or "")
            yield from (module, *(module + "." * bool(node.module) + alias.name for alias in node.names))
        case ast.Call(ast.Name(called) | ast.Attribute(attr=called), [ast.Constant(str(name)), *_]):
            if called in _IMPORTING_CALLS:
                yield name


def file_in(folders: Iterable[Path], name: str) -> Path | None:
    """The file that Python would take for a module in these folders."""
    places = [folder / name for folder in folders]
    for place in places:
        for file in (place / PACKAGE_FILE, *(Path(f"{place}{end}") for end in (*EXTENSION_SUFFIXES, ".py"))):
            if file.is_file():
                return file
    return next((place / PACKAGE_FILE for place in places if place.is_dir()), None)


def module_file(name: str, file: Path) -> ModuleFile:
    """It has no text if only Python's own loaders can make sense of the file."""
    text = "" if file.name == PACKAGE_FILE and not file.exists() else None
    with suppress(OSError, SyntaxError, ValueError):
        if file.suffix == ".py":
            text = decode_source(file.read_bytes())
    return ModuleFile(name, str(file), text)


def hashes_of(files: Files) -> dict[str, str]:
    """By module name. An empty one is left out, since a package may come with or without its file."""
    return {
        name: hashlib.sha256(text.encode()).hexdigest() if text else digest_of(Path(path))
        for name, path, text in sorted(files.values())
        if text or (text is None and Path(path).is_file())
    }


def file_elsewhere(name: str) -> Path | None:
    """The file that an ordinary import of a top-level name would take."""
    held = getattr(sys.modules.get(name), "__spec__", None)
    finders = (each for each in sys.meta_path if not hasattr(each, "serves_agents"))
    specs = (each.find_spec(name, None) for each in finders if hasattr(each, "find_spec"))
    if (spec := held or next(filter(None, specs), None)) is None:
        return None
    if spec.has_location and spec.origin:
        return Path(spec.origin)
    return next((Path(folder, PACKAGE_FILE) for folder in spec.submodule_search_locations or ()), None)


def users_file(name: str) -> Path | None:
    """``file_elsewhere``, unless that is part of an installed library."""
    file = file_elsewhere(name)
    return None if file is None or is_in_library(file) or is_installed(file) else file


def is_in_library(path: Path) -> bool:
    return not _LIBRARY_FOLDERS.isdisjoint(path.parts)


def is_installed(file: Path) -> bool:
    """Whether an installer put this top-level module or package where it is."""
    entry = file.parent if file.name == PACKAGE_FILE else file
    return entry.parent.name in _LIBRARY_FOLDERS or entry.name in _installed_in(entry.parent)


@cache
def _installed_in(folder: Path) -> set[str]:
    """What `pip install --target` has put in a folder."""
    records = (file.read_text(errors="replace") for file in folder.glob("*.dist-info/RECORD"))
    return {line.partition(",")[0].partition("/")[0] for text in records for line in text.splitlines()}
