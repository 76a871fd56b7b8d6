"""The result of a tournament."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spite._files import PathLike
from spite._rules import Rules
from spite.stats._display import rules_text, summary_blocks
from spite.stats._formats import Block, Shown, for_json, frame, write_csv
from spite.stats._summary import MEASURES, Summary
from spite.stats._tally import Tally
from spite.tournament._batch import Batch
from spite.tournament._parts import games_table
from spite.tournament._progress import notice
from spite.tournament._stored import StoredRun

if TYPE_CHECKING:
    import pandas as pd

SUMMARY_FILES = ("win_rates.csv", "ratings.csv", "agents.csv", "scores.csv", "quantiles.csv")


class Tournament(Shown):
    """The games of a finished or partial run, summed up. Get one from ``run_tournament`` or ``load_run``.

    All its tables are small, however many games there are; only ``games()`` loads them.
    ``by`` is ``"agent"`` or ``"pairing"``, and ``of`` is ``"score"``, ``"margin"`` or ``"turns"``.
    """

    def __init__(self, run: StoredRun) -> None:
        self._run, self._summary = run, Summary(Tally(run.schedule), run.names)

    @classmethod
    def _load(cls, folder: PathLike) -> Self:
        result = cls(StoredRun.open(folder))
        for batch in result._run.batches(lambda _, damage: notice(f"{damage}. Its games are left out.")):
            result._add(batch)
        return result

    @property
    def folder(self) -> Path:
        return self._run.folder

    @property
    def rules(self) -> Rules:
        return self._run.rules

    @property
    def manifest(self) -> dict[str, Any]:
        return self._run.manifest

    @property
    def played(self) -> int:
        """The number of games, over all pairings."""
        return self._summary.tally.games

    @property
    def finished(self) -> bool:
        return self.played >= self._run.planned

    @property
    def pairings(self) -> "pd.DataFrame":
        """A row for each two agents that met. ``win_rate`` is ``a``'s, between ``low`` and ``high``."""
        return frame(self._summary.pairings)

    @property
    def ratings(self) -> "pd.DataFrame":
        """Elo ratings with their intervals, best first. They average 0."""
        return frame(self._summary.ratings, ["agent", "elo", "low", "high"])

    @property
    def agents(self) -> "pd.DataFrame":
        """A row an agent, over all its games. A game in which it holds two seats counts twice."""
        return frame(self._summary.agents)

    @property
    def forfeits(self) -> "pd.DataFrame":
        """The first thousand forfeits, with the cause and the end of the agent's error output."""
        return frame(self._summary.forfeits, ["game", "seat", "agent", "cause", "output"])

    @property
    def first_player(self) -> dict[str, float]:
        """The ``win_rate`` of whoever moved first, with its ``low`` and ``high``, over all ``games``."""
        return self._summary.first_player

    def histogram(self, of: str = "score", *, by: str = "agent") -> "pd.DataFrame":
        """How many games had each value."""
        return frame(self._summary.histogram(of, by))

    def quantiles(self, of: str = "score", *, by: str = "agent") -> "pd.DataFrame":
        return frame(self._summary.quantiles(of, by))

    def endings(self, *, by: str = "agent") -> "pd.DataFrame":
        """How many games ended in each way, and who won them."""
        return frame(self._summary.endings(by))

    def games(self, columns: Sequence[str] | None = None) -> "pd.DataFrame":
        """A row a game. Name only the ``columns`` that you need if the run is large."""
        return games_table(self._run.folder, self._run.schedule, columns).to_pandas()

    def to_dict(self) -> dict[str, Any]:
        """The summary as JSON data."""
        summary = self._summary
        return {
            "kind": self.manifest["kind"],
            "folder": str(self.folder),
            "rules": self.rules.to_dict(),
            "seed": self._run.seed,
            "games": self.played,
            "finished": self.finished,
            "pairings": list(map(for_json, summary.pairings)),
            "ratings": list(map(for_json, summary.ratings)),
            "agents": list(map(for_json, summary.agents)),
            "first_player": for_json(summary.first_player),
            "forfeits": summary.tally.forfeit_count,
            "first_forfeit": next(iter(summary.forfeits), None),
        }

    def _add(self, batch: Batch) -> None:
        self._summary.tally.add(batch)

    def _covers(self, games: int) -> bool:
        """Whether it is finished, with at least this many games a table."""
        return self.finished and self.played >= games * len(self._run.schedule.tables)

    def _write_summaries(self) -> None:
        summary = self._summary
        quantiles = [{"of": of} | each for of in MEASURES for each in summary.quantiles(of, "pairing")]
        scores = summary.histogram("score", "pairing")
        tables = (summary.pairings, summary.ratings, summary.agents, scores, quantiles)
        for name, records in zip(SUMMARY_FILES, tables, strict=True):
            write_csv(self.folder / name, records)

    def _heading(self) -> str:
        count = (
            f"{self.played:,}" if self.finished else f"Unfinished: {self.played:,} of {self._run.planned:,}"
        )
        return f"{count} games, {rules_text(self.rules)}, seed {self._run.seed}"

    def _blocks(self) -> list[Block]:
        return [self._heading(), *summary_blocks(self._summary)]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} in {self.folder}: {self.played:,} games>"
