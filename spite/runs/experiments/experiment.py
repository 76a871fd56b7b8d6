"""Running an experiment: a tournament for each cell of a sweep, gathered into one table."""

from collections.abc import Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, Unpack

from spite.agents.base import DEFAULT_MOVE_TIMEOUT
from spite.arena.schedule import Schedule
from spite.runs.experiments.file import Cell, Design, cell_name, read_experiment, settings_text
from spite.runs.folder import RUNS, safe_name
from spite.runs.forfeits import play_until_forfeit
from spite.runs.manifest import MANIFEST, reading_fields
from spite.runs.probes import refuse_changed_agents
from spite.runs.run import Claim, Fields, Run
from spite.runs.store.stored import StoredGames, describe
from spite.runs.store.storing import check_resumable, games_claim, games_per_table, recording
from spite.runs.summary_text import calls_blocks, first_forfeit_blocks, match_blocks, pairings_blocks
from spite.runs.tournament import Tournament, play_tournament
from spite.stats.rates import significant
from spite.support.display import Block, DataFrame, Records, for_json, frame
from spite.support.errors import InputError
from spite.support.files import PathLike
from spite.support.progress import Bar, notice, progress_bar
from spite.workers.options import SlowOptions
from spite.workers.workers import Workers

_CELLS = "cells"
_FILES = {"results.csv": "pairings", "ratings.csv": "ratings", "agents.csv": "agents"}


class Experiment(Run):
    """A finished or partial experiment. Get one from ``run_experiment`` or ``load_run``.

    ``sweep`` holds the values of each swept column. ``cells`` holds the settings and the Tournament of
    each cell that has begun. Its tables are those of a Tournament, with the sweep's columns in front.
    """

    outputs = (_CELLS, *_FILES)
    field_types: ClassVar[Fields] = {
        "title": str,
        "description": str,
        "games": int,
        "sweep": dict,
        "cells": list,
    }

    def __init__(
        self, folder: PathLike, cells: list[tuple[dict[str, Any], Tournament]] | None = None
    ) -> None:
        super().__init__(folder)
        with reading_fields(self.folder):
            self.title = str(self.manifest["title"])
            self.description = str(self.manifest["description"])
            self.sweep: dict[str, list[Any]] = dict(self.manifest["sweep"])
            places = [
                (each["settings"], _place(self.folder, each["settings"])) for each in self.manifest["cells"]
            ]
            for settings, _ in places:
                if settings.keys() != self.sweep.keys() or any(
                    not isinstance(values, list) or settings[name] not in values
                    for name, values in self.sweep.items()
                ):
                    raise InputError("its cells do not fit its sweep")
        self.cells = cells or [
            (each, Tournament.load(place)) for each, place in places if (place / MANIFEST).exists()
        ]

    @property
    def played(self) -> int:
        """The number of games, over all cells."""
        return sum(result.played for _, result in self.cells)

    @property
    def finished(self) -> bool:
        return self._finished_cells == len(self.manifest["cells"])

    @property
    def pairings(self) -> DataFrame:
        """A row for each pairing of each cell. ``significant`` allows for the comparisons of all of them."""
        return frame(self._records["pairings"])

    @property
    def ratings(self) -> DataFrame:
        return frame(self._records["ratings"])

    @property
    def agents(self) -> DataFrame:
        return frame(self._records["agents"])

    def to_dict(self) -> dict[str, Any]:
        about = {"kind": "experiment", "folder": str(self.folder), "title": self.title, "sweep": self.sweep}
        tables = {name: list(map(for_json, records)) for name, records in self._records.items()}
        return about | {"games": self.played, "finished": self.finished} | tables

    def summarize(self, *, anchor: str | None = None, match_to: int | None = None) -> None:
        for _, result in self.cells:
            result.summarize(anchor=anchor, match_to=match_to)
        vars(self).pop("_records", None)

    @property
    def _finished_cells(self) -> int:
        return sum(result.covers(self.manifest["games"]) for _, result in self.cells)

    @cached_property
    def _records(self) -> dict[str, Records]:
        tables = {
            name: [
                settings | each for settings, result in self.cells for each in getattr(result.summary, name)
            ]
            for name in (*_FILES.values(), "calls")
        }
        marks = significant([pairing["p_value"] for pairing in tables["pairings"]])
        for pairing, mark in zip(tables["pairings"], marks, strict=True):
            pairing["significant"] = mark
        return tables

    def blocks(self) -> list[Block]:
        cells = len(self.manifest["cells"])
        state = f"in {cells:,} {'cells' if cells > 1 else 'cell'}"
        if not self.finished:
            state = f"so far. Unfinished: {self._finished_cells:,} of {cells:,} cells are complete"
        blocks: list[Block] = [f"{self.title}\n{self.played:,} games {state}"]
        if self.played:
            blocks += pairings_blocks(self._records["pairings"], list(self.sweep))
            blocks += match_blocks(self._records["pairings"], list(self.sweep))
            blocks += calls_blocks(self._records["calls"], list(self.sweep))
        forfeited = [(settings, result.summary) for settings, result in self.cells if result.summary.forfeits]
        if forfeited:
            count, (settings, first) = sum(each.tally.forfeit_count for _, each in forfeited), forfeited[0]
            blocks.append(f"Forfeits: {count:,}, beginning in {_place(self.folder, settings)}.")
            blocks += first_forfeit_blocks(first.forfeits[0])
        return blocks

    def csv_tables(self) -> dict[str, Records]:
        return {name: self._records[table] for name, table in _FILES.items()}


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
    **slow: Unpack[SlowOptions],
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
    if out is None and not isinstance(experiment, Mapping):
        out = RUNS / safe_name(design.name)
        if progress:
            notice(f"Writing to {out}")
    workers = Workers(jobs=jobs, cluster=cluster, move_timeout=move_timeout, **slow)
    first, claim = recording(design.cells[0].setup), _claim(design, rounded, int(games), workers)
    with (
        Experiment.playing(workers, first, claim, out=out, label=design.title, progress=progress) as folder,
        progress_bar(total, show=progress) as bar,
    ):
        cells = [
            (cell.settings, _play_cell(workers, cell, rounded[cell.setup.schedule], folder, bar))
            for cell in design.cells
        ]
        result = Experiment(folder, cells)
        result.write_tables()
        return result


def _play_cell(workers: Workers, cell: Cell, games: int, folder: Path, bar: Bar) -> Tournament:
    bar.set_description_str(settings_text(cell.settings)[:40], refresh=False)
    place, claim = _place(folder, cell.settings), games_claim(cell.setup, games, None)
    with Tournament.claimed(place, claim, workers, recording(cell.setup)):
        return play_tournament(partial(play_until_forfeit, workers), cell.setup, games, place, bar)


def _claim(design: Design, rounded: Mapping[Schedule, int], games: int, workers: Workers) -> Claim:
    def check_cells(folder: Path) -> Fields:
        """All of them before any is played, so that a refusal changes nothing."""
        for cell in design.cells:
            Tournament.check_not_taken(place := _place(folder, cell.settings))
            if (place / MANIFEST).exists():
                Tournament.check_same(place, manifest := Tournament.manifest_in(place), describe(cell.setup))
                refuse_changed_agents(place, workers, cell.setup)
                check_resumable(
                    StoredGames.open(place, manifest), cell.setup, rounded[cell.setup.schedule], workers
                )
        return {}

    fixed = {"seed": design.seed, "agents": design.cells[0].setup.names, "swept": sorted(design.sweep)}
    cells = [
        {"settings": cell.settings, "folder": _place(Path(), cell.settings).as_posix()}
        for cell in design.cells
    ]
    about = {"title": design.title, "description": design.description, "games": games, "sweep": design.sweep}
    return Claim(fixed, about | {"cells": cells}, check_cells, probed=False)
