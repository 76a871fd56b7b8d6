"""What every kind of run has in common: a folder, a manifest, a lock, and going on where it stopped.

A kind of run is a public subclass of Run, and a manifest's ``kind`` is that class's name in lower case.

A kind keeps three promises. Whatever it may refuse, it refuses before ``playing`` or in its ``resume``, so
that a refusal changes nothing. It never deletes an output, but replaces it in one step when the new one is
whole. And it writes all its outputs at the end of every call, even one that had nothing left to play.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self

from spite.agents.base import Postponed
from spite.arena.setup import Setup
from spite.runs.folder import chosen_folder, locked, remove_leftovers
from spite.runs.manifest import (
    MANIFEST,
    check_types,
    read_manifest,
    refuse_changes,
    refuse_reordering,
    write_manifest,
)
from spite.runs.probes import same_agents
from spite.support.display import Block, Displayable, Records, as_markdown, with_columns, write_csv
from spite.support.errors import InputError
from spite.support.files import PathLike
from spite.support.latex import as_latex
from spite.workers.workers import Workers

Fields = Mapping[str, Any]


@dataclass(frozen=True)
class Claim:
    """What a command asks of a folder. The manifest gets the fields of both ``fixed`` and ``extent``."""

    fixed: Fields  # A run goes on only while these stay the same.
    extent: Fields = field(default_factory=dict)  # A later call may change these, such as the games.
    # Called with a folder that holds the run already, before anything is written. It may refuse, and
    # returns any changes to the extent.
    resume: Callable[[Path], Fields] = lambda folder: {}
    probed: bool = True  # False if it is made of other runs, which keep the probes of their own agents.


class Run(Displayable):
    """The finished or partial run in ``folder``, as its ``manifest`` describes it."""

    kind: ClassVar[str]
    title = "A run"  # The heading of its report.
    outputs: ClassVar[tuple[str, ...]] = ()  # What it writes. Others' files of these names are kept safe.
    field_types: ClassVar[Fields] = {}  # The type of each field that it takes from its manifest unchecked.
    ordered: ClassVar[tuple[str, ...]] = ()  # Fixed fields whose entries it knows by their place.

    def __init_subclass__(cls) -> None:
        cls.kind = cls.__name__.lower()

    def __init__(self, folder: PathLike, manifest: dict[str, Any] | None = None) -> None:
        self._folder, self._manifest = Path(folder), manifest or self.manifest_in(folder)

    @property
    def folder(self) -> Path:
        return self._folder

    @property
    def manifest(self) -> dict[str, Any]:
        return self._manifest

    @classmethod
    def load(cls, folder: PathLike) -> Self:
        return cls(folder)

    @property
    @abstractmethod
    def finished(self) -> bool: ...

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The summary as JSON data."""

    def to_markdown(self, columns: Sequence[str] | str | None = None) -> str:
        """What it prints, with the tables in Markdown. ``columns`` names the figures to keep."""
        return as_markdown(with_columns(self.blocks(), columns))

    def to_latex(self, columns: Sequence[str] | str | None = None) -> str:
        """The same as LaTeX tables for the booktabs package, captioned with the version and the seed."""
        return as_latex(with_columns(self.blocks(), columns), self.manifest)

    def count_text(self, done: int, planned: int) -> str:
        """How its heading begins."""
        return f"{done:,}" if self.finished else f"Unfinished: {done:,} of {planned:,}"

    def conclusion(self) -> list[Block]:
        """What its report opens with. If ``blocks`` starts with the same, it is not shown twice."""
        return []

    def report_sections(self) -> Mapping[str, list[Block]]:
        """Further sections of its report, by heading."""
        return {}

    def default_output(self, name: str) -> Path:
        """Where its report or its plots go."""
        return self.folder / name

    def summarize(self, *, anchor: str | None = None, match_to: int | None = None) -> None:
        """Sum it up anew, with the options of ``load_run``."""
        lacks = "ratings to anchor" if match_to is None else "pairings to play a match"
        raise InputError(f"{self.folder}: a {self.kind} has no {lacks}")

    def csv_tables(self) -> Mapping[str, Records]:
        """Its CSV files, by name."""
        return {}

    def write_tables(self) -> None:
        for name, records in self.csv_tables().items():
            write_csv(self.folder / name, records)

    @classmethod
    @contextmanager
    def playing(
        cls, workers: Workers, setup: Setup, claim: Claim, *, out: PathLike | None, label: str, progress: bool
    ) -> Iterator[Path]:
        """How every run begins: start the ``workers`` on the agents of ``setup``, and hold its folder.

        That is ``out``, or else a new one with ``label`` in its name. An agent that cannot start leaves none.
        """
        with workers:
            workers.start(setup)
            folder = chosen_folder(out, label, announce=progress)
            with cls.claimed(folder, claim, workers, setup):
                yield folder

    @classmethod
    @contextmanager
    def claimed(cls, folder: Path, claim: Claim, workers: Workers, setup: Setup) -> Iterator[None]:
        """Hold a folder while this run is played in it, new or from where it stopped."""
        cls.check_not_taken(folder)  # Before the lock, whose file would be left there.
        retries = {"retries": workers.options.retries}
        with locked(folder), workers.accounting(folder), cls._postponing(folder):
            earlier, changes = None, {}
            if (folder / MANIFEST).exists():
                cls.check_same(folder, earlier := cls.manifest_in(folder), claim.fixed)
                refuse_changes(folder, {"retries": 0} | earlier, retries)
                changes = dict(claim.resume(folder))
                remove_leftovers(folder)
            with same_agents(folder, workers, setup) if claim.probed else nullcontext():
                fields = {**claim.extent, **changes, **claim.fixed, **(retries if retries["retries"] else {})}
                write_manifest(folder, cls.kind, fields, earlier)
                yield

    @classmethod
    @contextmanager
    def _postponing(cls, folder: Path) -> Iterator[None]:
        try:
            yield
        except Postponed as error:
            error.result, error.folder = None, folder
            with suppress(InputError):  # It may have nothing to show yet.
                error.result = cls.load(folder)
                error.result.write_tables()
            raise

    @classmethod
    def check_not_taken(cls, folder: Path) -> None:
        try:
            taken = [name for name in (MANIFEST, *cls.outputs) if (folder / name).exists()]
        except OSError as error:
            raise InputError(f"{folder}: cannot be used: {error.strerror}") from None
        if taken and MANIFEST not in taken:
            raise InputError(
                f"{folder}: has no {MANIFEST}, and {taken[0]} would be overwritten; "
                "restore the manifest, move the folder away, or choose another"
            )

    @classmethod
    def check_same(cls, folder: Path, stored: Fields, fixed: Fields) -> None:
        for name in cls.ordered:
            refuse_reordering(folder, stored, fixed, name)
        refuse_changes(folder, stored, fixed)

    @classmethod
    def manifest_in(cls, folder: PathLike) -> dict[str, Any]:
        manifest = read_manifest(folder)
        if (kind := manifest["kind"]) != cls.kind:
            raise InputError(
                f"{folder}: holds another kind of run ({kind}, not {cls.kind}); choose another folder"
            )
        check_types(Path(folder), manifest, cls.field_types)
        return manifest

    def __repr__(self) -> str:
        return f"<{type(self).__name__} in {self.folder}{'' if self.finished else ': unfinished'}>"
