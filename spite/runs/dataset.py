"""``spite dataset``: what a teacher saw and did at each of its moves, for a network to learn from."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import numpy as np

from spite.agents.base import DEFAULT_MOVE_TIMEOUT
from spite.agents.naming import AgentLike, load_agent
from spite.arena.setup import make_setup
from spite.engine.rules import Rules, RulesLike
from spite.engine.seeds import practice_seed
from spite.runs.forfeits import play_until_forfeit
from spite.runs.manifest import reading_fields
from spite.runs.run import Claim, Fields, Run
from spite.runs.store import dataset_rows
from spite.runs.store.parts import (
    DETAILS,
    MAX_GAMES,
    ROWS,
    DamagedPart,
    Part,
    list_parts,
    missing_games,
    whole_parts,
)
from spite.runs.store.storing import games_per_table
from spite.runs.store.writer import PartWriter
from spite.runs.summary_text import rules_text
from spite.support.display import Block
from spite.support.errors import InputError
from spite.support.fields import Json
from spite.support.files import PathLike
from spite.support.progress import notice, progress_bar
from spite.workers.dataset_chunks import DatasetChunk
from spite.workers.options import SlowOptions
from spite.workers.workers import Order, Workers

_MOST_WRITERS = 8  # One thread could not keep up with many workers.


class Dataset(Run):
    """A row for each of a teacher's moves. Get one from ``make_dataset`` or ``load_run``."""

    title = "A dataset"
    outputs = (ROWS, DETAILS)
    field_types = {"games": int, "seed": int}  # noqa: RUF012

    def __init__(self, folder: PathLike) -> None:
        super().__init__(folder)
        with reading_fields(self.folder):
            self.rules = Rules.load(dict(self.manifest["rules"]))
            self._names = {role: str(self.manifest[role]["name"]) for role in ("teacher", "opponent")}
        counts = whole_parts(self.folder / ROWS, dataset_rows.decode_counts, _refuse)
        self._counts = sum((each for _, each in counts), Counter[str]())
        self._played = self._counts["games"]

    @classmethod
    def check_same(cls, folder: Path, stored: Fields, fixed: Fields) -> None:
        if stored.get("deal_seed") == stored["seed"]:
            raise InputError(
                f"{folder} cannot go on: it has the deals of the tournaments with seed {stored['seed']}, so "
                "test whatever learns from it on another seed. For more games, choose another folder"
            )
        super().check_same(folder, stored, fixed)

    @property
    def finished(self) -> bool:
        return self._played >= self.manifest["games"]

    def arrays(self) -> Iterator[dict[str, np.ndarray]]:
        """The columns as numpy arrays, a part at a time, in the order of the games. Null reads as NaN."""
        parts = whole_parts(self.folder / ROWS, dataset_rows.decode_columns, _refuse)
        return (columns for _, columns in parts if columns)

    def to_dict(self) -> Json:
        about = {"kind": self.kind, "format": 1, "folder": str(self.folder), **self._names}
        about |= {"rules": self.rules.to_dict(), "seed": self.manifest["seed"], "finished": self.finished}
        return about | {"games": self._played} | {name: self._counts[name] for name in ("rows", "forfeits")}

    def blocks(self) -> list[Block]:
        (teacher, opponent), counts, played = self._names.values(), self._counts, self._played
        games = self.count_text(played, self.manifest["games"])
        lines = [f"{counts['rows']:,} rows are in {self.folder / ROWS}"]
        if teacher != opponent:
            lines.append(f"{teacher} won {counts['wins']:,} games and drew {counts['draws']:,}.")
        if counts["forfeits"]:
            lines.append(f"{counts['forfeits']:,} games ended in a forfeit; spite check shows why.")
        heading = f"{games} games of {teacher} against {'itself' if teacher == opponent else opponent}"
        return [f"{heading}, {rules_text(self.rules)}, seed {self.manifest['seed']}", "\n".join(lines)]


def _refuse(part: Part, damage: DamagedPart) -> None:
    """Other readers of the folder would take its rows as they are, so it is not just left out."""
    raise InputError(f"{damage}. Run the same command into its folder to play it again, or delete it")


def make_dataset(
    teacher: AgentLike,
    opponent: AgentLike | None = None,
    *,
    games: int = 1000,
    rules: RulesLike = "classic",
    seed: int = 0,
    out: PathLike | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    progress: bool = True,
    **slow: Unpack[SlowOptions],
) -> Dataset:
    """Store a row for each move of ``teacher``, who plays itself unless an ``opponent`` has the other seats.

    The deals are practice deals, which no tournament or rating has.
    The same call finishes an interrupted run in ``out``, and more ``games`` extend it.
    """
    teacher = load_agent(teacher)
    setup = make_setup([teacher], [teacher if opponent is None else opponent], Rules.load(rules), seed)
    seeds = {"seed": setup.seed, "deal_seed": practice_seed(setup.seed, "dataset")}
    setup = replace(setup, seed=seeds["deal_seed"], record=MAX_GAMES)
    games = games_per_table(games, setup.schedule)
    roles = {"teacher": setup.agents[0], "opponent": setup.agents[-1]}
    fixed: Json = {role: {"name": agent.name, **agent.identity()} for role, agent in roles.items()}
    fixed |= {"rules": setup.rules.to_dict(), **seeds}
    workers = Workers(jobs=jobs, cluster=cluster, move_timeout=move_timeout, **slow)
    claim = Claim(fixed, {"games": games}, lambda folder: _extent(folder, games))
    label = f"dataset {teacher.name}"
    with Dataset.playing(workers, setup, claim, out=out, label=label, progress=progress) as folder:
        planned = Dataset.manifest_in(folder)["games"]
        missing = missing_games(folder / ROWS, planned, dataset_rows.decode_counts)
        threads = min(workers.options.jobs, _MOST_WRITERS)
        writer = PartWriter(folder / ROWS, dataset_rows.encode, dataset_rows.share_of_part, threads=threads)
        with progress_bar(planned, show=progress) as bar:
            bar.skip(planned - sum(map(len, missing)))
            writer.store(
                (
                    batch
                    for _, batch in play_until_forfeit(workers, [Order(setup, missing, chunk=DatasetChunk)])
                ),
                bar,
            )
        return Dataset(folder)


def _extent(folder: Path, games: int) -> Fields:
    if (kept := max([games, *(part.games.stop for part in list_parts(folder, ROWS))])) > games:
        notice(f"{folder} already has more games than were asked for; keeping {kept:,}.")
    return {"games": kept}
