"""``spite rate``: one agent's Elo on a frozen suite."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import astuple
from itertools import chain
from typing import TYPE_CHECKING, Any

from spite.agents.base import DEFAULT_MOVE_TIMEOUT
from spite.agents.naming import AgentLike, load_agent
from spite.arena.batch import Batch
from spite.arena.setup import Setup
from spite.engine.rules import Rules
from spite.runs.forfeits import play_until_forfeit
from spite.runs.journal import JOURNAL, Journal
from spite.runs.manifest import reading_fields
from spite.runs.ratings.suites import suite_named
from spite.runs.run import Claim, Run
from spite.runs.store.storing import game_limit
from spite.runs.summary_text import rules_text
from spite.stats.anchored import Estimate, estimate, next_round
from spite.stats.rates import Rate, elo_of, win_rate_of
from spite.stats.summary import Summary, rate_fields
from spite.stats.tally import Tally
from spite.support import migrations
from spite.support.display import Block, Grid, Records, duration, for_json, frame, percent, rate_cells
from spite.support.files import PathLike
from spite.support.progress import Bar, progress_bar
from spite.support.values import real_number, whole_number
from spite.workers.workers import Order, Workers

if TYPE_CHECKING:
    import pandas as pd

_TABLE = "opponents.csv"
_MISFIT = 0.01  # The chance of a false warning that one rating does not explain the rows.
_RESULTS = ("games", "wins", "draws", "losses")

# An entry of the journal: the sums over some consecutive games against one opponent.
Stretch = dict[str, Any]


class Rating(Run):
    """An agent's ``elo`` on a ``suite``, with ``greedy`` at 0. Get one from ``rate`` or ``load_run``."""

    outputs = (JOURNAL, _TABLE)

    def __init__(self, folder: PathLike) -> None:
        super().__init__(folder)
        self._journal = Journal(self.folder, migrations.rests_on_forfeits)
        with reading_fields(self.folder):
            self.agent, self.suite = (
                str(next(iter(self.manifest["agents"].keys()))),
                str(self.manifest["suite"]),
            )
            self._rules = Rules.load(dict(self.manifest["rules"]))
            self._ratings = {name: float(elo) for name, elo in self.manifest["opponents"].items()}
            self._aim = float(self.manifest["precision"]), int(self.manifest["games"])
            self._stretches = {name: list(self._stored(name, 0)) for name in self._ratings}
        self.title = f"The rating of {self.agent}"

    @property
    def elo(self) -> float:
        return self._estimate().elo

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval. It takes the opponents' ratings as exact, since they define the scale."""
        found = self._estimate()
        return found.elo - found.error, found.elo + found.error

    @property
    def transitive(self) -> bool:
        """False if one rating does not explain the results against all the opponents."""
        return not self._estimate().fit < _MISFIT

    @property
    def played(self) -> int:
        return self._sums(*self._ratings)["games"]

    @property
    def finished(self) -> bool:
        return not any(self._next_round().values())

    @property
    def seconds_per_move(self) -> float:
        """The agent's CPU time for a decision."""
        sums = self._sums(*self._ratings)
        return sums["nanoseconds"] / sums["timed_moves"] / 1e9 if sums["timed_moves"] else math.nan

    @property
    def opponents(self) -> "pd.DataFrame":
        """A row for each opponent that it met, with the win rate that its rating makes ``expected``."""
        return frame(self._rows())

    @property
    def citation(self) -> str:
        found, version = self._estimate(), self.manifest.get("versions", {}).get("spite")
        return (
            f"{self.agent}: {found.elo:+z.0f} ± {found.error:.0f} Elo on {self.suite} "
            f"(greedy = 0; 95% interval; {self.played:,} games; spite-and-malice {version})"
        )

    def to_dict(self) -> dict[str, Any]:
        low, high = self.interval
        about = {"kind": "rating", "folder": str(self.folder), "agent": self.agent, "suite": self.suite}
        return about | {
            **for_json(
                {"elo": self.elo, "low": low, "high": high, "seconds_per_move": self.seconds_per_move}
            ),
            "games": self.played,
            "finished": self.finished,
            "transitive": self.transitive,
            "forfeits": 0,
            "citation": self.citation if self.finished else None,
            "opponents": list(map(for_json, self._rows())),
        }

    def _stored(self, opponent: str, game: int) -> Iterator[Stretch]:
        while stretch := self._journal.entries.get(f"{opponent} {game}"):
            game += whole_number("games", stretch["sums"]["games"], 1)
            yield stretch

    def _sums(self, *opponents: str) -> Counter[str]:
        sums: Counter[str] = Counter()
        for stretch in chain(*(self._stretches[name] for name in opponents)):
            sums.update(stretch["sums"])
        return sums

    def _rates(self) -> list[Rate]:
        return [
            sum((Rate(*each["rate"]) for each in stretches), Rate()) for stretches in self._stretches.values()
        ]

    def _estimate(self) -> Estimate:
        return estimate(self._rates(), list(self._ratings.values()))

    def _next_round(self) -> dict[str, int]:
        games = next_round(self._rates(), [*self._ratings.values()], *self._aim, step=self._rules.players)
        return dict(zip(self._ratings, games, strict=True))

    def _rows(self) -> Records:
        elo = self.elo
        return [
            {"a": self.agent, "b": name, **{field: self._sums(name)[field] for field in _RESULTS}}
            | rate_fields(rate)
            | {"elo_b": theirs, "expected": win_rate_of(elo - theirs)}
            for (name, theirs), rate in zip(self._ratings.items(), self._rates(), strict=True)
            if rate.games
        ]

    def csv_tables(self) -> dict[str, Records]:
        return {_TABLE: self._rows()}

    def blocks(self) -> list[Block]:
        count = f"{'' if self.finished else 'Unfinished: '}{self.played:,} games"
        heading = f"{count} of {self.agent} on the suite {self.suite}: {rules_text(self._rules)}"
        if not self.played:
            return [heading]
        header = ["opponent", "its Elo", "games", "wins", "95% interval", "expected", "Elo by this row"]
        rows = [
            [
                row["b"],
                f"{row['elo_b']:+z.0f}",
                f"{row['games']:,}",
                *rate_cells(row),
                percent(row["expected"]),
                f"{row['elo_b'] + elo_of(row['win_rate']):+z.0f}" if 0 < row["win_rate"] < 1 else "-",
            ]
            for row in self._rows()
        ]
        cost = f"CPU time for a decision: {duration(self.seconds_per_move)}."
        rating = f"{'To cite' if self.finished else 'So far, which is not to be cited'}:\n{self.citation}"
        return [heading, Grid(header, rows), *self._warnings(), f"{cost} {rating}"]

    def _warnings(self) -> Iterator[Block]:
        found, (precision, most) = self._estimate(), self._aim
        if not self.transitive:
            yield (
                f"One rating does not explain the rows (p = {found.fit:.1g}): results are not transitive.\n"
                "The agent suits some opponents better than others, so cite the rows beside the rating."
            )
        if self.finished and found.error > precision:
            yield f"The limit of {most:,} games came before an interval of ± {precision:g}."

    def play_on(self, workers: Workers, setups: dict[str, Setup], bar: Bar) -> None:
        """Go through the rounds from the first, so that a resumed run decides as an unbroken one would."""
        self._stretches = {name: [] for name in self._ratings}
        while any((games := self._next_round()).values()):
            missing = {name: self._take_stored(name, games[name]) for name in games}
            names = [name for name in missing if missing[name]]
            bar.skip(self.played - int(bar.n))
            orders = [Order(setups[name], [missing[name]]) for name in names]
            for index, batch in play_until_forfeit(workers, orders):
                stretch = _summed(setups[names[index]], batch)
                self._journal.add(f"{names[index]} {batch.games.start}", stretch)
                self._stretches[names[index]].append(stretch)
                bar.update(len(batch.rows))
            bar.set_postfix_str(f"Elo {self.elo:+.0f} ± {self._estimate().error:.0f}", refresh=False)

    def _take_stored(self, opponent: str, games: int) -> range:
        """Count in what the journal has of so many more games, and return the rest."""
        start = self._sums(opponent)["games"]
        stop = start + games
        for stretch in self._stored(opponent, start):
            if start >= stop:
                break
            self._stretches[opponent].append(stretch)
            start += stretch["sums"]["games"]
        return range(start, stop)


def _summed(setup: Setup, batch: Batch) -> Stretch:
    tally = Tally(setup.schedule)
    tally.add(batch)
    sums = {field: Summary(tally, setup.names).pairings[0][field] for field in _RESULTS}
    sums |= {"timed_moves": int(batch.timed_moves[0, 0]), "nanoseconds": int(batch.nanoseconds[0, 0])}
    return {"sums": sums, "rate": astuple(tally.pairings[0, 1].wins)}


def rate(
    agent: AgentLike,
    *,
    suite: str = "classic-1",
    precision: float = 15.0,
    games: int = 30_000,
    out: PathLike | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    progress: bool = True,
) -> Rating:
    """Rate an agent against the opponents of a suite that are nearest to it in strength.

    It plays until the 95% interval is within ``precision`` Elo either way, or for ``games`` at most.
    The other options are those of ``run_tournament``.
    """
    chosen, loaded = suite_named(suite), load_agent(agent)
    setups = {opponent: chosen.setup(loaded, opponent) for opponent in chosen.ratings}
    first, label = setups["greedy"], f"rate {loaded.name}"
    aim = {"precision": real_number("precision", precision, 1), "games": game_limit(games, first.schedule)}
    claim = Claim(chosen.to_dict() | {"agents": {loaded.name: loaded.identity()}}, aim)
    workers = Workers(jobs=jobs, cluster=cluster, move_timeout=move_timeout)
    with (
        Rating.playing(workers, first, claim, out=out, label=label, progress=progress) as folder,
        progress_bar(None, show=progress) as bar,
    ):
        Rating(folder).play_on(workers, setups, bar)
        result = Rating(folder)
        result.write_tables()
        return result
