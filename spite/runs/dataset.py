"""``spite dataset``: what a teacher saw and did at each of its moves, for a network to learn from."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np

from spite.agents.base import DEFAULT_MOVE_TIMEOUT
from spite.agents.naming import AgentLike, load_agent
from spite.arena.setup import make_setup
from spite.engine.rules import Rules, RulesLike
from spite.runs.folder import remove_leftovers
from spite.runs.manifest import reading_fields
from spite.runs.run import Claim, Fields, Run
from spite.runs.store.dataset_parts import ROWS, counts_of, list_parts, read_part, storing
from spite.runs.store.parts import MAX_GAMES, DamagedPart
from spite.runs.store.storing import games_per_table
from spite.runs.summary_text import rules_text
from spite.support.display import Block
from spite.support.fields import Json
from spite.support.files import PathLike
from spite.support.progress import notice, progress_bar
from spite.workers.dataset_chunks import DatasetBatch, DatasetWorkers
from spite.workers.workers import Order, job_count


class Dataset(Run):
    """A row for each of a teacher's moves. Get one from ``make_dataset`` or ``load_run``."""

    _title = "A dataset"
    _outputs = (ROWS,)
    _types = {"games": int, "seed": int}  # noqa: RUF012

    def __init__(self, folder: PathLike) -> None:
        super().__init__(folder)
        with reading_fields(self.folder):
            self.rules = Rules.load(dict(self.manifest["rules"]))
            self._names = {role: str(self.manifest[role]["name"]) for role in ("teacher", "opponent")}
        self._parts = list_parts(self.folder)
        self._played = sum(map(len, self._parts))
        self._counts = sum(map(counts_of, self._parts.values()), Counter[str]())

    @property
    def finished(self) -> bool:
        return self._played >= self.manifest["games"]

    def arrays(self) -> Iterator[dict[str, np.ndarray]]:
        """The columns as numpy arrays, a part at a time, in the order of the games. Null reads as NaN."""
        return (read_part(path) for path in self._parts.values() if counts_of(path)["rows"])

    def to_dict(self) -> Json:
        about = {"kind": self._kind, "format": 1, "folder": str(self.folder), **self._names}
        about |= {"rules": self.rules.to_dict(), "seed": self.manifest["seed"], "finished": self.finished}
        return about | {"games": self._played} | {name: self._counts[name] for name in ("rows", "forfeits")}

    def blocks(self) -> list[Block]:
        (teacher, opponent), counts, played = self._names.values(), self._counts, self._played
        games = f"{played:,}" if self.finished else f"Unfinished: {played:,} of {self.manifest['games']:,}"
        lines = [f"{counts['rows']:,} rows are in {self.folder / ROWS}"]
        if teacher != opponent:
            lines.append(f"{teacher} won {counts['wins']:,} games and drew {counts['draws']:,}.")
        if counts["forfeits"]:
            lines.append(f"{counts['forfeits']:,} games ended in a forfeit; spite check shows why.")
        heading = f"{games} games of {teacher} against {'itself' if teacher == opponent else opponent}"
        return [f"{heading}, {rules_text(self.rules)}, seed {self.manifest['seed']}", "\n".join(lines)]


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
) -> Dataset:
    """Store a row for each move of ``teacher``, who plays itself unless an ``opponent`` has the other seats.

    The same call finishes an interrupted run in ``out``, and more ``games`` extend it.
    """
    teacher = load_agent(teacher)
    setup = make_setup([teacher], [teacher if opponent is None else opponent], Rules.load(rules), seed)
    setup, games = replace(setup, record=MAX_GAMES), games_per_table(games, setup.schedule)
    roles = {"teacher": setup.agents[0], "opponent": setup.agents[-1]}
    fixed: Json = {role: {"name": agent.name, **agent.identity()} for role, agent in roles.items()}
    fixed |= {"rules": setup.rules.to_dict(), "seed": setup.seed}
    workers = DatasetWorkers(jobs=jobs, cluster=cluster, move_timeout=move_timeout)
    claim = Claim(fixed, {"games": games}, lambda folder: _extent(folder, games))
    label = f"dataset {teacher.name}"
    with Dataset.playing(workers, setup, claim, out=out, label=label, progress=progress) as folder:
        planned = Dataset.manifest_in(folder)["games"]
        missing = _missing_games(folder, planned)
        with progress_bar(planned, show=progress) as bar, storing(folder, job_count(jobs)) as store:
            bar.skip(planned - sum(map(len, missing)))
            for _, batch in workers.play([Order(setup, missing)]):
                store(cast(DatasetBatch, batch))
                bar.update(len(batch.rows))
        return Dataset(folder)


def _extent(folder: Path, games: int) -> Fields:
    if (kept := max([games, *(part.stop for part in list_parts(folder))])) > games:
        notice(f"{folder} already has more games than were asked for; keeping {kept:,}.")
    return {"games": kept}


def _missing_games(folder: Path, games: int) -> list[range]:
    """Delete any damaged part, and return the games that are still to be played."""
    (folder / ROWS).mkdir(exist_ok=True)
    remove_leftovers(folder / ROWS)
    missing, reached = [], 0
    for part, path in list_parts(folder).items():
        try:
            counts_of(path)
        except DamagedPart as damage:
            notice(f"{damage}. Its games will be played again.")
            path.unlink()
        else:
            missing.append(range(reached, part.start))
            reached = part.stop
    return [each for each in (*missing, range(reached, games)) if each]
