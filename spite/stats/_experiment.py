"""Running an experiment: a tournament for each cell of a sweep, gathered into one table."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spite._files import PathLike
from spite.agents._base import DEFAULT_MOVE_TIMEOUT
from spite.stats._display import first_forfeit_blocks, pairings_blocks
from spite.stats._experiment_file import Design, cell_name, read_experiment, settings_text
from spite.stats._formats import Block, Shown, for_json, frame, write_csv
from spite.stats._rates import significant
from spite.stats._result import Tournament
from spite.stats._summary import Records
from spite.stats._tournament import play_tournament
from spite.tournament._folder import (
    MANIFEST,
    RUNS,
    chosen_folder,
    claimed,
    read_manifest,
    reading_fields,
    refuse_changes,
    safe_name,
    write_manifest,
)
from spite.tournament._progress import notice, progress_bar
from spite.tournament._running import check_same_run, games_per_table
from spite.tournament._workers import Workers

if TYPE_CHECKING:
    import pandas as pd

_CELLS = "cells"
_FILES = {"results.csv": "pairings", "ratings.csv": "ratings", "agents.csv": "agents"}


class Experiment(Shown):
    """A finished or partial experiment. Get one from ``run_experiment`` or ``load_run``.

    ``sweep`` holds the values of each swept column. ``cells`` holds the settings and the Tournament of
    each cell that has begun. Its tables are those of a Tournament, with the sweep's columns in front.
    """

    def __init__(
        self, folder: Path, manifest: dict[str, Any], cells: list[tuple[dict[str, Any], Tournament]]
    ) -> None:
        self.folder, self.manifest, self.cells = folder, manifest, cells
        with reading_fields(folder):
            self.title: str = str(manifest["title"])
            self.description: str = str(manifest["description"])
            self.sweep: dict[str, list[Any]] = dict(manifest["sweep"])

    @classmethod
    def _load(cls, folder: PathLike) -> Self:
        folder, manifest = Path(folder), read_manifest(folder)
        with reading_fields(folder):
            places = [(cell["settings"], _place(folder, cell["settings"])) for cell in manifest["cells"]]
        begun = [(settings, place) for settings, place in places if (place / MANIFEST).exists()]
        return cls(folder, manifest, [(settings, Tournament._load(place)) for settings, place in begun])

    @property
    def played(self) -> int:
        """The number of games, over all cells."""
        return sum(result.played for _, result in self.cells)

    @property
    def finished(self) -> bool:
        return self._finished_cells == len(self.manifest["cells"])

    @property
    def pairings(self) -> "pd.DataFrame":
        """A row for each pairing of each cell. ``significant`` allows for the comparisons of all of them."""
        return frame(self._records["pairings"])

    @property
    def ratings(self) -> "pd.DataFrame":
        return frame(self._records["ratings"])

    @property
    def agents(self) -> "pd.DataFrame":
        return frame(self._records["agents"])

    def to_dict(self) -> dict[str, Any]:
        """The summary as JSON data."""
        about = {"kind": "experiment", "folder": str(self.folder), "title": self.title, "sweep": self.sweep}
        tables = {name: list(map(for_json, records)) for name, records in self._records.items()}
        return about | {"games": self.played, "finished": self.finished} | tables

    @property
    def _finished_cells(self) -> int:
        return sum(result._covers(self.manifest["games"]) for _, result in self.cells)

    @cached_property
    def _records(self) -> dict[str, Records]:
        tables = {
            name: [
                settings | each for settings, result in self.cells for each in getattr(result._summary, name)
            ]
            for name in _FILES.values()
        }
        marks = significant([pairing["p_value"] for pairing in tables["pairings"]])
        for pairing, mark in zip(tables["pairings"], marks, strict=True):
            pairing["significant"] = mark
        return tables

    def _blocks(self) -> list[Block]:
        cells = len(self.manifest["cells"])
        state = f"in {cells:,} {'cells' if cells > 1 else 'cell'}"
        if not self.finished:
            state = f"so far. Unfinished: {self._finished_cells:,} of {cells:,} cells are complete"
        blocks: list[Block] = [f"{self.title}\n{self.played:,} games {state}"]
        if self.played:
            blocks += pairings_blocks(self._records["pairings"], list(self.sweep))
        forfeited = [
            (settings, result._summary) for settings, result in self.cells if result._summary.forfeits
        ]
        if forfeited:
            count, (settings, first) = sum(each.tally.forfeit_count for _, each in forfeited), forfeited[0]
            blocks.append(f"Forfeits: {count:,}, beginning in {_place(self.folder, settings)}.")
            blocks += first_forfeit_blocks(first.forfeits[0])
        return blocks

    def __repr__(self) -> str:
        return f"<Experiment in {self.folder}: {self.played:,} games>"


def _place(folder: Path, settings: Mapping[str, Any]) -> Path:
    return folder / _CELLS / cell_name(settings)


def run_experiment(
    experiment: PathLike | Mapping[str, Any],
    *,
    games: int | None = None,
    out: PathLike | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    progress: bool = True,
) -> Experiment:
    """Play an experiment file, or a dict with the same fields. ``games`` replaces its own number.

    A file's results go to ``runs/NAME`` unless ``out`` says otherwise, and what is there already is
    not played again. The other options are those of ``run_tournament``.
    """
    design = read_experiment(experiment)
    games = design.games if games is None else games
    schedules = dict.fromkeys(cell.setup.schedule for cell in design.cells)
    rounded = {schedule: games_per_table(games, schedule) for schedule in schedules}
    total = sum(rounded[cell.setup.schedule] * len(cell.setup.schedule.tables) for cell in design.cells)
    with Workers(jobs=jobs, cluster=cluster, move_timeout=move_timeout) as workers:
        workers.start(design.cells[0].setup)
        if out is None and not isinstance(experiment, Mapping):
            out = RUNS / safe_name(design.name)
            if progress:
                notice(f"Writing to {out}")
        folder = chosen_folder(out, design.title, announce=progress)
        with claimed(folder, "experiment", (_CELLS, *_FILES)) as earlier:
            manifest = _begin(folder, design, int(games), earlier)
            cells = []
            with progress_bar(total, show=progress) as bar:
                for cell in design.cells:
                    bar.set_description_str(settings_text(cell.settings)[:40], refresh=False)
                    place, each = _place(folder, cell.settings), rounded[cell.setup.schedule]
                    cells.append((cell.settings, play_tournament(workers, cell.setup, each, place, bar)))
            result = Experiment(folder, manifest, cells)
            for name, table in _FILES.items():
                write_csv(folder / name, result._records[table])
            return result


def _begin(folder: Path, design: Design, games: int, earlier: Mapping[str, Any] | None) -> dict[str, Any]:
    """Check all that the folder holds before anything in it is changed."""
    setup = design.cells[0].setup
    fixed = {"seed": setup.seed, "agents": setup.names, "swept": sorted(design.sweep)}
    if earlier is not None:
        refuse_changes(folder, earlier, fixed)
    for cell in design.cells:
        if ((place := _place(folder, cell.settings)) / MANIFEST).exists():
            check_same_run(place, read_manifest(place), cell.setup)
    for name in _FILES:
        (folder / name).unlink(missing_ok=True)
    cells = [{"settings": cell.settings, "folder": f"{_CELLS}/{cell.name}"} for cell in design.cells]
    about = {"title": design.title, "description": design.description, "games": games, "sweep": design.sweep}
    return write_manifest(folder, "experiment", about | fixed | {"cells": cells}, earlier)
