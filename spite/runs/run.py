"""What every kind of run has in common: a folder, a manifest, a lock, and going on where it stopped.

A kind of run is a public subclass of Run, and a manifest's ``kind`` is that class's name in lower case.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, Self

from spite.runs.folder import locked, remove_leftovers
from spite.runs.manifest import MANIFEST, read_manifest, refuse_changes, write_manifest
from spite.support.display import Displayable, Records, write_csv
from spite.support.errors import InputError
from spite.support.files import PathLike

Fields = Mapping[str, Any]


class Run(Displayable):
    """The finished or partial run in ``folder``, as its ``manifest`` describes it."""

    _kind: ClassVar[str]
    _title = "A run"  # The heading of its report.
    _outputs: ClassVar[
        tuple[str, ...]
    ] = ()  # What it writes. A stranger's files of these names are kept safe.
    _defaults: ClassVar[Fields] = {}  # What a manifest that is older than a field is taken to mean.

    def __init_subclass__(cls) -> None:
        cls._kind = cls.__name__.lower()

    def __init__(self, folder: PathLike) -> None:
        self._folder, self._manifest = Path(folder), self._manifest_in(folder)

    @property
    def folder(self) -> Path:
        return self._folder

    @property
    def manifest(self) -> dict[str, Any]:
        return self._manifest

    @classmethod
    def _load(cls, folder: PathLike) -> Self:
        return cls(folder)

    @property
    @abstractmethod
    def finished(self) -> bool: ...

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The summary as JSON data."""

    def _tables(self) -> Mapping[str, Records]:
        """Its CSV files, by name."""
        return {}

    def _write_tables(self) -> None:
        for name, records in self._tables().items():
            write_csv(self.folder / name, records)

    @classmethod
    @contextmanager
    def _claimed(
        cls, folder: Path, fixed: Fields, extent: Fields, resume: Callable[[], Fields] = dict
    ) -> Iterator[None]:
        """Hold a folder while this run is played in it, new or from where it stopped.

        The manifest gets the fields that are ``fixed`` for the run, and those of its ``extent``, such as the
        number of games, which a later call may change. If the folder holds the run already, ``resume`` is
        called before anything is written. It may refuse, and returns any changes to the extent.
        """
        with locked(folder):
            earlier = cls._manifest_in(folder) if (folder / MANIFEST).exists() else None
            if earlier is not None:
                cls._check_same(folder, earlier, fixed)
                extent = {**extent, **resume()}
                remove_leftovers(folder)
            elif taken := [name for name in cls._outputs if (folder / name).exists()]:
                raise InputError(
                    f"{folder}: has no {MANIFEST}, and {taken[0]} would be overwritten; choose another"
                )
            write_manifest(folder, cls._kind, {**extent, **fixed}, earlier)
            yield

    @classmethod
    def _check_same(cls, folder: Path, stored: Fields, fixed: Fields) -> None:
        refuse_changes(folder, stored, fixed)

    @classmethod
    def _manifest_in(cls, folder: PathLike) -> dict[str, Any]:
        manifest = read_manifest(folder)
        if (kind := manifest["kind"]) != cls._kind:
            raise InputError(
                f"{folder}: holds another kind of run ({kind}, not {cls._kind}); choose another folder"
            )
        return {**cls._defaults, **manifest}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} in {self.folder}{'' if self.finished else ': unfinished'}>"


def load_run(folder: PathLike) -> Any:
    """The result of the finished or partial run in a folder, as the call that made it returned it."""
    kind = read_manifest(folder)["kind"]
    found = getattr(import_module("spite"), kind.capitalize(), None)
    if not (isinstance(found, type) and issubclass(found, Run)):
        raise InputError(f"{folder}: this release cannot show a run of the kind {kind!r}")
    return found._load(folder)
