"""Tournaments: playing one, and its result."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, Unpack

from spite.agents.base import DEFAULT_MOVE_TIMEOUT
from spite.arena.batch import Batch
from spite.arena.failures import TooManyForfeits
from spite.arena.setup import Entrants, Setup, make_setup
from spite.engine.rules import Rules, RulesLike
from spite.runs.manifest import MANIFEST
from spite.runs.run import Run
from spite.runs.store.game_rows import games_frame
from spite.runs.store.parts import DETAILS, GAMES
from spite.runs.store.positions import POSITIONS, PositionsLike, read_positions, store_positions
from spite.runs.store.shared_deals import outcomes_by_deal, tally_of
from spite.runs.store.stored import StoredGames
from spite.runs.store.storing import games_claim, games_per_table, games_to_play, recording, store_games
from spite.runs.summary_text import deals_text, retries_text, rules_text, summary_blocks
from spite.stats.match_to import match_fields
from spite.stats.summary import MEASURES, Summary
from spite.stats.tally import Tally
from spite.support.display import Block, DataFrame, Records, for_json, frame
from spite.support.errors import InputError, unknown
from spite.support.files import PathLike
from spite.support.progress import Bar, notice, progress_bar
from spite.workers.options import SlowOptions
from spite.workers.workers import Order, Workers

_MOST_NAMES_IN_TITLE = 3
SUMMARY_FILES = ("win_rates.csv", "ratings.csv", "agents.csv", "scores.csv", "quantiles.csv")


class Tournament(Run):
    """The games of a finished or partial run, summed up. Get one from ``run_tournament`` or ``load_run``.

    All its tables are small, however many games there are; only ``games()`` loads them.
    ``by`` is ``"agent"`` or ``"pairing"``, and ``of`` is ``"score"``, ``"margin"`` or ``"turns"``.
    It prints as the command does, and draws itself in a notebook. Its tables share these columns:

    - ``win_rate`` counts a draw as half. ``low`` and ``high`` are its 95% interval, and in JSON they are
      one ``interval``.
    - ``p_value`` and ``significant`` are the test against an even match.
    - ``margin``, between ``margin_low`` and ``margin_high``, is the mean lead at the end, in pay-off cards.
    - ``score``, ``turns`` and ``moves`` are the means of a game.
    - ``by_payoff``, ``by_stock``, ``by_blocked``, ``by_limit`` and ``by_forfeit`` count games by ending.
    - Those that start with ``first_`` give the win rate of whoever moved first, and those that start with
      ``clean_`` the win rate without forfeited games.
    - ``seconds_per_move`` is CPU time, from a sample of the moves. For a bot off Linux, or one that works in
      child processes, it is wall time.
    """

    outputs = (GAMES, DETAILS, *SUMMARY_FILES)
    ordered = ("agents",)

    def __init__(
        self, folder: PathLike, manifest: dict[str, Any] | None = None, runs: Sequence[StoredGames] = ()
    ) -> None:
        """With none of its games counted yet. A pool brings its own ``manifest``, and several ``runs``."""
        super().__init__(folder, manifest)
        self.runs = runs or [StoredGames.open(folder, self.manifest)]
        self.stored = run = self.runs[0]
        self.summary = Summary(Tally(run.schedule), run.names)
        names = run.names if run.names[1:] else [*run.names, "itself"]
        few = len(names) <= _MOST_NAMES_IN_TITLE
        self.title = " against ".join(names) if few else f"A tournament of {len(names)} agents"

    @classmethod
    def load(cls, folder: PathLike) -> Self:
        result = cls(folder)
        for batch in result.stored.batches():
            result.count(batch)
        result._allow_for_sharing()
        return result

    @property
    def rules(self) -> Rules:
        return self.stored.rules

    @property
    def played(self) -> int:
        """The number of games, over all pairings."""
        return self.summary.tally.games

    @property
    def finished(self) -> bool:
        return self.played >= self.stored.planned

    @property
    def pairings(self) -> DataFrame:
        """A row for each two agents that met. ``win_rate`` is ``a``'s, between ``low`` and ``high``."""
        return frame(self.summary.pairings)

    @property
    def ratings(self) -> DataFrame:
        """Elo ratings with their intervals, best first. They average 0, unless one is the anchor."""
        return frame(self.summary.ratings, ["agent", "elo", "low", "high"])

    @property
    def agents(self) -> DataFrame:
        """A row for each agent. A draw is shared among all seats, and holding two seats counts twice."""
        return frame(self.summary.agents)

    @property
    def forfeits(self) -> DataFrame:
        """The first thousand forfeits, with the cause and the end of the agent's error output."""
        return frame(self.summary.forfeits, ["game", "seat", "agent", "cause", "output"])

    @property
    def calls(self) -> DataFrame:
        """For slow agents: their ``calls``, ``retries``, wall ``seconds``, and sums of their ``notes``."""
        return frame(self.summary.calls, ["agent", "games", "calls", "retries", "seconds", "notes"])

    @property
    def first_player(self) -> dict[str, float]:
        """The ``win_rate`` of whoever moved first, with its ``low`` and ``high``, over all ``games``."""
        return self.summary.first_player

    def histogram(self, of: str = "score", *, by: str = "agent") -> DataFrame:
        """How many games had each value."""
        return frame(self.summary.histogram(of, by))

    def quantiles(self, of: str = "score", *, by: str = "agent") -> DataFrame:
        """The quantiles of the same values as in ``histogram``."""
        return frame(self.summary.quantiles(of, by))

    def endings(self, *, by: str = "agent") -> DataFrame:
        """How many games ended in each way, and who won them."""
        return frame(self.summary.endings(by))

    def games(self, columns: Sequence[str] | None = None) -> DataFrame:
        """A row a game. Name only the ``columns`` that you need if the run is large."""
        run = self.stored
        return games_frame(run.schedule, run.names, (batch.rows for batch in run.batches()), columns)

    def to_dict(self) -> dict[str, Any]:
        summary = self.summary
        return {
            "kind": self.manifest["kind"],
            "folder": str(self.folder),
            "rules": self.rules.to_dict(),
            "seed": self.stored.seed,
            "same_deals": self.stored.schedule.same_deals,
            "anchor": summary.anchor,
            "games": self.played,
            "finished": self.finished,
            "pairings": list(map(for_json, summary.pairings)),
            "ratings": list(map(for_json, summary.ratings)),
            "agents": list(map(for_json, summary.agents)),
            "first_player": for_json(summary.first_player),
            "forfeits": summary.tally.forfeit_count,
            "first_forfeit": next(iter(summary.forfeits), None),
            "retries": self.stored.manifest.get("retries", 0),
            "calls": summary.calls,
        }

    def count(self, batch: Batch) -> None:
        self.summary.tally.add(batch)

    def store(self, batches: Iterable[Batch], bar: Bar) -> None:
        """Keep and count more games, and then write the summaries. Until then, an earlier call's stay."""
        try:
            store_games(self.stored, batches, bar, self.count)
        except TooManyForfeits as error:
            self._allow_for_sharing()
            self.write_tables()
            error.result = self
            error.args = (f"{error}. The games so far are kept in {self.folder}",)
            raise
        self._allow_for_sharing()
        self.write_tables()

    def _allow_for_sharing(self) -> None:
        """Once all its games are stored, count them again by deal if several tables played the same ones."""
        if self._shares_deals:
            self.summary = replace(self.summary, tally=tally_of(self.runs))

    @property
    def _shares_deals(self) -> bool:
        return self.stored.schedule.same_deals and len(self.stored.schedule.tables) > 1

    def summarize(self, *, anchor: str | None = None, match_to: int | None = None) -> None:
        _check_anchor(self.summary.names, anchor)
        z = self.summary.z
        matches = {} if match_to is None else match_fields(outcomes_by_deal(self.runs), match_to, z)
        self.summary = replace(self.summary, anchor=anchor, matches=matches)

    def covers(self, games: int) -> bool:
        """Whether it is finished, with at least this many games a table."""
        return self.finished and self.played >= games * len(self.stored.schedule.tables)

    def csv_tables(self) -> dict[str, Records]:
        summary = self.summary
        quantiles = [{"of": of} | each for of in MEASURES for each in summary.quantiles(of, "pairing")]
        scores = summary.histogram("score", "pairing")
        tables = (summary.pairings, summary.ratings, summary.agents, scores, quantiles)
        return dict(zip(SUMMARY_FILES, tables, strict=True))

    def heading(self) -> str:
        count = self.count_text(self.played, self.stored.planned)
        deals = deals_text(self.stored.manifest["positions"], self._shares_deals)
        about = [f"{count} games", rules_text(self.rules), f"seed {self.stored.seed}", *deals]
        return ", ".join([*about, *retries_text(self.stored.manifest)])

    def blocks(self) -> list[Block]:
        return [self.heading(), *summary_blocks(self.summary)]


def _check_anchor(names: Sequence[str], anchor: str | None) -> None:
    if anchor is not None and anchor not in names:
        raise unknown("anchor", str(anchor), names)


def run_tournament(
    agents: Entrants,
    *,
    against: Entrants = (),
    rules: RulesLike = "classic",
    games: int = 1000,
    seed: int = 0,
    record: int = 0,
    same_deals: bool = False,
    positions: PositionsLike | None = None,
    anchor: str | None = None,
    out: PathLike | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    progress: bool = True,
    **slow: Unpack[SlowOptions],
) -> Tournament:
    """Play a round robin of ``agents``, or each of them ``against`` each of some others.

    ``agents`` is a list, or a dict from labels to agents. Each pairing plays ``games`` games, and the
    moves of its first ``record`` are stored. Everything goes to the folder ``out``, by default a new one
    under ``runs``. The same call finishes an interrupted run, and more ``games`` extend it.

    With ``same_deals`` every pairing plays the same deals. ``positions`` replace the deals: a JSON file, a
    position or a list of them. ``anchor`` names the agent whose rating is 0.

    ``jobs`` is the number of cores, by default all, and ``cluster`` the address of a Dask scheduler. Neither
    changes the games, which follow from ``seed``. ``move_timeout`` is in seconds. Unless it is given, bots
    have ten seconds a move and other agents ten minutes. ``progress`` shows a bar on standard error.

    Three more options serve slow agents. ``concurrency`` is the number of games in progress at once, by
    default one for each job. ``retries`` is how often an agent is asked again after an illegal or unreadable
    answer. ``max_calls`` limits the calls of users' agents for the folder, and then raises ``Postponed``.
    """
    rules = Rules.load(rules)
    starts, rules = ((), rules) if positions is None else read_positions(positions, rules)
    # On deals of its own, each table would get only some of the positions.
    same_deals = bool(same_deals or starts)
    setup = make_setup(agents, against, rules, seed, record, same_deals=same_deals, positions=starts)
    games = games_per_table(games, setup.schedule)
    _check_anchor(setup.names, anchor)
    deals = games // max(map(setup.schedule.games_a_deal, range(len(setup.schedule.tables))))
    if deals < len(starts):
        notice(f"{games:,} games reach only the first {deals:,} of the {len(starts):,} positions.")
    if starts and out is not None and Path(out, POSITIONS).exists() and not Path(out, MANIFEST).exists():
        raise InputError(f"{out}: is not a run, and its {POSITIONS} would be overwritten; choose another")
    workers = Workers(jobs=jobs, cluster=cluster, move_timeout=move_timeout, **slow)
    claim, label = games_claim(setup, games, workers), " ".join(setup.names)
    with (
        Tournament.playing(
            workers, recording(setup), claim, out=out, label=label, progress=progress
        ) as folder,
        progress_bar(games * len(setup.schedule.tables), show=progress) as bar,
    ):
        result = play_tournament(workers.play, setup, games, folder, bar)
    result.summarize(anchor=anchor)
    return result


def play_tournament(
    play: Callable[[list[Order]], Iterator[tuple[int, Batch]]],
    setup: Setup,
    games: int,
    folder: Path,
    bar: Bar,
) -> Tournament:
    """Play what a claimed folder lacks of ``games`` a table."""
    store_positions(folder, setup.positions)
    result = Tournament(folder)
    missing = games_to_play(result.stored, result.count)
    bar.skip(result.played, more=result.stored.planned - games * len(setup.schedule.tables))
    result.store((batch for _, batch in play([Order(recording(setup), missing)])), bar)
    return result
