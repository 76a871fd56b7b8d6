"""An entrant's own modules, which are in ``sys.modules`` only while its code runs.

Two versions of an agent may each have a ``brain``, and two entrants from one file may keep different values
in its variables. The modules keep their real names, so that ``importlib`` and pickled models find them.
"""

import linecache
import sys
import threading
from collections import Counter
from collections.abc import Hashable, Sequence
from importlib.machinery import ExtensionFileLoader, ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

from spite.agents.user.imports import (
    PACKAGE_FILE,
    Files,
    ModuleFile,
    Places,
    file_elsewhere,
    file_in,
    is_in_library,
    module_file,
    users_file,
)

_extensions: dict[str, ModuleType] = {}  # By path, since many can be loaded only once in a process.


class _Finder:
    """The one entry in ``sys.meta_path``. It hands each import to the entrant whose code is running."""

    serves_agents = True

    def __init__(self) -> None:
        # sys.modules and sys.path belong to one entrant at a time, in however many threads it runs.
        self._turn = threading.Condition()
        # With their threads. One agent may load and ask another, and only the last is installed.
        self._running: list[tuple[int, Modules]] = []

    def enter(self, modules: "Modules") -> None:
        thread = threading.get_ident()
        with self._turn:
            self._turn.wait_for(lambda: self._installed in (None, modules) or thread in dict(self._running))
            self._change_to([*self._running, (thread, modules)])

    def leave(self, modules: "Modules") -> None:
        with self._turn:
            latest_first = self._running[::-1]
            latest_first.remove((threading.get_ident(), modules))
            self._change_to(latest_first[::-1])
            self._turn.notify_all()

    @property
    def _installed(self) -> "Modules | None":
        return next((modules for _, modules in self._running[-1:]), None)

    def _change_to(self, running: list[tuple[int, "Modules"]]) -> None:
        old, self._running = self._installed, running
        if (new := self._installed) is not old:
            if old:
                old.withdraw()
            if new:
                new.install()

    def find_spec(self, name: str, path: Sequence[str] | None = None, _: object = None) -> ModuleSpec | None:
        return modules.spec_of(name, path) if (modules := self._installed) else None


_FINDER = _Finder()


class Modules:
    """A context in which imports find one entrant's modules. ``files`` are served as they were read."""

    def __init__(self, places: Places, files: Files, main: ModuleType) -> None:
        self.places, self.files, self.main = places, dict(files), main
        self.entrant: Hashable = None
        self._top_names = {name.partition(".")[0] for name in self.files}
        self._served = {main.__name__}  # The names that it has been asked to import.
        self._loaded = {main.__name__: main}  # Those modules, kept here while it is withdrawn.
        self._hidden: dict[str, ModuleType] = {}  # Their namesakes, kept here while it is installed.

    def run(self, text: str, path: str) -> None:
        """Run the agent's file."""
        self.main.__file__, self.main.__package__ = path, self.places.package
        with self:
            if _FINDER not in sys.meta_path:
                sys.meta_path.insert(0, _FINDER)
            exec(_compiled(text, path), vars(self.main))

    def __enter__(self) -> None:
        _FINDER.enter(self)

    def __exit__(self, *_: object) -> None:
        _FINDER.leave(self)

    def install(self) -> None:
        if not sys.modules.keys().isdisjoint(self._top_names):  # The user's script has imported them too.
            names = [name for name in list(sys.modules) if name.partition(".")[0] in self._top_names]
            self._hidden = {name: sys.modules.pop(name) for name in names}
        sys.modules.update(self._loaded)
        self._outer_path = sys.path.copy()
        sys.path[:] = self._own_path = [*self.places.added, *sys.path, str(self.places.folder)]

    def withdraw(self) -> None:
        self._loaded = {name: sys.modules.pop(name) for name in self._served if name in sys.modules}
        sys.modules.update(self._hidden)
        self._hidden = {}
        self._keep_added_paths()
        sys.path[:] = self._outer_path

    def _keep_added_paths(self) -> None:
        """What the entrant's code has put on ``sys.path`` is for it alone."""
        if sys.path == self._own_path:
            return
        added = Counter(sys.path) - Counter([*self._outer_path, str(self.places.folder)])
        # A library that extends the path is shared, and so is what it adds.
        self._outer_path += [entry for entry in added if is_in_library(Path(entry))]
        self.places.added = [entry for entry in added if not is_in_library(Path(entry))]
        self._own_path = sys.path.copy()

    def spec_of(self, name: str, package_path: Sequence[str] | None) -> ModuleSpec | None:
        """How to load a module, or None if it is not the entrant's own."""
        if name not in self.files and (path := self._find(name, package_path)):
            self.files[name] = module_file(name, path)
            self._top_names.add(name.partition(".")[0])
        if (file := self.files.get(name)) is None:
            return None
        self._served.add(name)
        folders = [str(Path(file.path).parent)] if Path(file.path).name == PACKAGE_FILE else None
        return spec_from_file_location(
            name, file.path, loader=self._loader(file), submodule_search_locations=folders
        )

    def _find(self, name: str, package_path: Sequence[str] | None) -> Path | None:
        if package_path is not None:
            is_own = name.partition(".")[0] in self._top_names
            return file_in(map(Path, package_path), name.rpartition(".")[2]) if is_own else None
        self._keep_added_paths()
        if (file := self.places.find(name)) is None:
            return None
        # The agent's code does not name it, so a library may be asking. A stray file must not answer that.
        return None if (other := file_elsewhere(name)) and other != file and not users_file(name) else file

    def _loader(self, file: ModuleFile) -> SourceFileLoader | ExtensionFileLoader:
        if file.text is not None:
            return _TextLoader(file)
        if file.path.endswith(".py"):
            return SourceFileLoader(file.name, file.path)  # It will say what is wrong with the file.
        if getattr(self._hidden.get(file.name), "__file__", None) == file.path:
            _extensions[file.path] = self._hidden[file.name]
        return _ExtensionLoader(file.name, file.path)


def _compiled(text: str, path: str) -> CodeType:
    # Tracebacks and numba's messages then quote the text that ran, also where the file is not.
    linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
    return compile(text, path, "exec", dont_inherit=True)


class _TextLoader(SourceFileLoader):
    def __init__(self, file: ModuleFile) -> None:
        super().__init__(file.name, file.path)
        self._text = file.text or ""

    def get_code(self, fullname: str) -> CodeType:
        return _compiled(self._text, self.path)


class _ExtensionLoader(ExtensionFileLoader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _extensions.get(self.path) or super().create_module(spec)

    def exec_module(self, module: ModuleType) -> None:
        if self.path not in _extensions:
            super().exec_module(module)
            _extensions[self.path] = module
