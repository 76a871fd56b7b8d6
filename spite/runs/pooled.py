"""Several runs as one tournament."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from spite.arena.batch import Batch
from spite.runs.experiments.experiment import Experiment
from spite.runs.run import Run
from spite.runs.store.entrants import Entrant, entrants_of
from spite.runs.store.game_rows import games_frame
from spite.runs.store.parts import OnDamage
from spite.runs.store.shared_deals import by_deal, tally_of
from spite.runs.store.stored import StoredGames, leave_out
from spite.runs.summary_text import deals_text, rules_text
from spite.runs.tournament import Tournament
from spite.support.display import DataFrame
from spite.support.errors import InputError


class PooledRuns(Tournament):
    """Its ``folder`` is the first run's, and so are the games that it replays."""

    def __init__(self, given: Sequence[Run]) -> None:
        distinct = {run.folder.resolve(): run for run in given}.values()
        self._members = [member for run in distinct for member in _members_of(run)]
        runs = [member.stored for member in self._members]
        if not runs:
            raise InputError("these runs have no games yet")
        for run in runs[1:]:
            _check_alike(runs[0], run)
        agents, renumbered = _numbered_alike(runs)
        folders, rules = [str(run.folder) for run in runs], runs[0].rules.to_dict()
        manifest = {"kind": "tournament", "runs": folders, "rules": rules, "agents": agents}
        super().__init__(runs[0].folder, manifest, renumbered)
        z = max(member.summary.z for member in self._members)  # A comparison's allows for its early stop.
        self.summary = replace(self.summary, tally=tally_of(self.runs), z=z)
        self.title = f"{len(runs)} runs of {len(agents)} agents"
        self._repeated = sum(member.played for member in self._members) - self.played
        self._renamed = [
            f"{pooled.names[number]} is the {name} of {run.folder}, since that name has several versions."
            for run, pooled in zip(runs, renumbered, strict=True)
            for name, number in zip(run.names, pooled.numbers, strict=True)
            if name != pooled.names[number]
        ]

    @property
    def finished(self) -> bool:
        return all(member.finished for member in self._members)

    def games(self, columns: Sequence[str] | None = None) -> DataFrame:
        """A row a game, with the folder that it comes from as ``run``."""
        import pandas as pd

        rows = {run.folder: [run.schedule.rows(range(0))] for run in self.runs}
        for pieces in by_deal(self.runs, leave_out):
            for run, batch in pieces:
                rows[run.folder].append(batch.rows)
        frames = []
        for run in self.runs:
            joined = Batch.join(list(map(Batch, rows[run.folder]))).rows
            games = games_frame(run.schedule, run.names, [joined[joined["game"].argsort()]], columns)
            frames.append(games.assign(run=str(run.folder)))
        return pd.concat(frames, ignore_index=True)

    def to_dict(self) -> dict[str, Any]:
        seeds = {run.seed for run in self.runs}
        about = {
            "seed": seeds.pop() if len(seeds) == 1 else None,
            "same_deals": all(run.schedule.same_deals for run in self.runs),
            "runs": self.manifest["runs"],
            "repeated_games": self._repeated,
        }
        return super().to_dict() | about

    def default_output(self, name: str) -> Path:
        return self.folder / f"pooled-{name}"  # The first run's own stay as they are.

    def heading(self) -> str:
        about = [f"{self.played:,} games from {len(self.runs)} runs", rules_text(self.rules)]
        lines = [", ".join([*about, *deals_text(self.stored.manifest["positions"], False)])]
        if self._repeated:
            lines.append(f"{self._repeated:,} more repeat a game of another run, and are not counted again.")
        lines += [f"{member.folder} is unfinished." for member in self._members if not member.finished]
        return "\n".join(lines + self._renamed)

    def __repr__(self) -> str:
        return f"<Tournament of {len(self.runs)} pooled runs>"


def _members_of(run: Run) -> list[Tournament]:
    if isinstance(run, Experiment):
        return [cell for _, cell in run.cells]
    if isinstance(run, Tournament):
        return [run]
    raise InputError(
        f"{run.folder}: a {run.kind} cannot be pooled, only tournaments, comparisons and experiments"
    )


def _check_alike(first: StoredGames, other: StoredGames) -> None:
    ours, theirs = first.rules.to_dict(), other.rules.to_dict()
    if changed := [
        f"{name} is {ours[name]} and {theirs[name]}" for name in ours if ours[name] != theirs[name]
    ]:
        raise InputError(f"{first.folder} and {other.folder} have different rules: {'; '.join(changed)}")
    if first.manifest.get("retries") != other.manifest.get("retries"):
        raise InputError(f"{first.folder} and {other.folder} do not allow the same number of retries")
    if first.manifest["positions"] != other.manifest["positions"]:
        raise InputError(f"{first.folder} and {other.folder} do not start from the same positions")


@dataclass(frozen=True)
class _Renumbered(StoredGames):
    """A run whose agents have the names and numbers of the pool."""

    numbers: Sequence[int]  # By their number in the run.

    def batches(self, on_damage: OnDamage = leave_out) -> Iterator[Batch]:
        for batch in super().batches(on_damage):  # Its rows take their agents from the schedule.
            batch.forfeits = [
                replace(each, agent=self.numbers[each.agent], cause=f"{each.cause} (in {self.folder})")
                for each in batch.forfeits
            ]
            batch.timed_moves, batch.nanoseconds = (
                Counter({(table, self.numbers[agent]): value for (table, agent), value in timings.items()})
                for timings in (batch.timed_moves, batch.nanoseconds)
            )
            yield batch


def _numbered_alike(runs: Sequence[StoredGames]) -> tuple[dict[str, Any], list[_Renumbered]]:
    """The pool's identities by name, and the runs. Two versions under one name are numbered, as in a run."""
    agents: dict[str, list[Entrant]] = {}
    entered = [[_enter(agents, entrant) for entrant in entrants_of(run)] for run in runs]
    names, renumbered = list(agents), []
    for run, its_names in zip(runs, entered, strict=True):
        numbers = list(map(names.index, its_names))
        tables = tuple(tuple(numbers[agent] for agent in table) for table in run.schedule.tables)
        fields: dict[str, Any] = vars(run) | {
            "names": names,
            "schedule": replace(run.schedule, tables=tables),
        }
        renumbered.append(_Renumbered(**fields, numbers=numbers))
    return {name: entrants[0].identity for name, entrants in agents.items()}, renumbered


def _enter(agents: dict[str, list[Entrant]], entrant: Entrant) -> str:
    name, stem = entrant.name, _stem(entrant.name)
    for known in (name, *(each for each in agents if _stem(each) == stem)):
        if known in agents and all(map(entrant.is_same_agent, agents[known])):
            agents[known].append(entrant)
            return known
    number = 1
    while name in agents:
        number += 1
        name = f"{stem} #{number}"
    agents[name] = [entrant]
    return name


def _stem(name: str) -> str:
    return re.sub(r" #\d+$", "", name)
