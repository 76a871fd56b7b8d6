"""Tournaments: playing one, and its result."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spite.agents.base import DEFAULT_MOVE_TIMEOUT
from spite.arena.batch import Batch
from spite.arena.setup import Entrants, Setup, make_setup
from spite.arena.streaks import TooManyForfeits
from spite.engine.rules import Rules, RulesLike
from spite.runs.folder import chosen_folder
from spite.runs.manifest import reading_fields, refuse_changes
from spite.runs.parts import DETAILS, GAMES, games_table
from spite.runs.run import Fields, Run
from spite.runs.stored import StoredGames
from spite.runs.storing import claimed_for_games, games_per_table, missing_games, storing
from spite.runs.summary_text import rules_text, summary_blocks
from spite.stats.summary import MEASURES, Summary
from spite.stats.tally import Tally
from spite.support.display import Block, Records, for_json, frame
from spite.support.files import PathLike
from spite.support.progress import Bar, notice, progress_bar
from spite.workers.workers import Order, Workers

if TYPE_CHECKING:
    import pandas as pd

_MOST_NAMES_IN_TITLE = 3
SUMMARY_FILES = ("win_rates.csv", "ratings.csv", "agents.csv", "scores.csv", "quantiles.csv")


class Tournament(Run):
    """The games of a finished or partial run, summed up. Get one from ``run_tournament`` or ``load_run``.

    All its tables are small, however many games there are; only ``games()`` loads them.
    ``by`` is ``"agent"`` or ``"pairing"``, and ``of`` is ``"score"``, ``"margin"`` or ``"turns"``.
    """

    _outputs = (GAMES, DETAILS, *SUMMARY_FILES)

    def __init__(self, folder: PathLike) -> None:
        """With none of its games counted yet."""
        super().__init__(folder)
        self._run = run = StoredGames.open(folder, self.manifest)
        self._summary = Summary(Tally(run.schedule), run.names)
        names = run.names if run.names[1:] else [*run.names, "itself"]
        few = len(names) <= _MOST_NAMES_IN_TITLE
        self._title = " against ".join(names) if few else f"A tournament of {len(names)} agents"

    @classmethod
    def _load(cls, folder: PathLike) -> Self:
        result = cls(folder)
        for batch in result._run.batches(lambda _, damage: notice(f"{damage}. Its games are left out.")):
            result._add(batch)
        return result

    @property
    def rules(self) -> Rules:
        return self._run.rules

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

    def _tables(self) -> dict[str, Records]:
        summary = self._summary
        quantiles = [{"of": of} | each for of in MEASURES for each in summary.quantiles(of, "pairing")]
        scores = summary.histogram("score", "pairing")
        tables = (summary.pairings, summary.ratings, summary.agents, scores, quantiles)
        return dict(zip(SUMMARY_FILES, tables, strict=True))

    @classmethod
    def _check_same(cls, folder: Path, stored: Fields, fixed: Fields) -> None:
        with reading_fields(folder):
            names = [{"agents": ", ".join(each["agents"].keys())} for each in (stored, fixed)]
        refuse_changes(folder, *names)  # Their order counts too.
        refuse_changes(folder, stored, fixed)

    def _heading(self) -> str:
        count = (
            f"{self.played:,}" if self.finished else f"Unfinished: {self.played:,} of {self._run.planned:,}"
        )
        return f"{count} games, {rules_text(self.rules)}, seed {self._run.seed}"

    def _blocks(self) -> list[Block]:
        return [self._heading(), *summary_blocks(self._summary)]


def run_tournament(
    agents: Entrants,
    *,
    against: Entrants = (),
    rules: RulesLike = "classic",
    games: int = 1000,
    seed: int = 0,
    record: int = 0,
    out: PathLike | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    progress: bool = True,
) -> Tournament:
    """Play a round robin of ``agents``, or each of them ``against`` each of some others.

    ``agents`` is a list, or a dict from labels to agents. Each pairing plays ``games`` games, and the
    moves of its first ``record`` are stored. Everything goes to the folder ``out``, by default a new one
    under ``runs``. The same call finishes an interrupted run, and more ``games`` extend it.
    """
    setup = make_setup(agents, against, Rules.load(rules), seed, record)
    games = games_per_table(games, setup.schedule)
    with Workers(jobs=jobs, cluster=cluster, move_timeout=move_timeout) as workers:
        workers.start(setup)
        folder = chosen_folder(out, " ".join(setup.names), announce=progress)
        with progress_bar(games * len(setup.schedule.tables), show=progress) as bar:
            return play_tournament(workers, setup, games, folder, bar)


def play_tournament(workers: Workers, setup: Setup, games: int, folder: Path, bar: Bar) -> Tournament:
    """Play what the folder lacks of ``games`` a table."""
    with claimed_for_games(Tournament, folder, setup, games, workers) as run:
        result = Tournament(folder)
        missing = missing_games(run, result._add)
        bar.skip(result.played, more=run.planned - games * len(setup.schedule.tables))
        with summing_up(result), storing(run, result._add) as store:
            for _, batch in workers.play([Order(setup, missing)]):
                store(batch)
                bar.update(len(batch.rows))
        return result


@contextmanager
def summing_up(result: Tournament) -> Iterator[None]:
    """Write the summaries after the games. Until then there are none, rather than stale ones."""
    for name in SUMMARY_FILES:
        (result.folder / name).unlink(missing_ok=True)
    try:
        yield
    except TooManyForfeits as error:
        result._write_tables()
        error.result = result
        error.args = (f"{error}. The games so far are kept in {result.folder}",)
        raise
    result._write_tables()
