"""``spite rate``: one agent's Elo on a frozen suite."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import astuple
from typing import Any, Self, Unpack

from spite.agents.base import DEFAULT_MOVE_TIMEOUT
from spite.agents.naming import AgentLike, load_agent
from spite.arena.batch import Batch
from spite.arena.setup import Setup
from spite.runs.forfeits import play_until_forfeit
from spite.runs.journal import JOURNAL, Journal
from spite.runs.manifest import reading_fields, write_manifest
from spite.runs.ratings.suites import suite_named
from spite.runs.run import Claim, Run
from spite.runs.store.parts import DETAILS, GAMES, MAX_GAMES, list_parts
from spite.runs.store.stored import RatedGames
from spite.runs.store.storing import game_limit, games_to_play, store_games
from spite.runs.summary_text import calls_blocks, retries_text, rules_text
from spite.stats.anchored import Estimate, estimate, next_round
from spite.stats.rates import Rate, elo_of, win_rate_of
from spite.stats.summary import rate_fields
from spite.stats.tally import Tally
from spite.stats.usage import Usage
from spite.support import migrations
from spite.support.display import (
    Block,
    DataFrame,
    Grid,
    Records,
    duration,
    for_json,
    frame,
    percent,
    rate_cells,
)
from spite.support.files import PathLike
from spite.support.progress import Bar, progress_bar
from spite.support.values import real_number, whole_number
from spite.workers.options import SlowOptions
from spite.workers.workers import Order, Workers

_TABLE = "opponents.csv"
_MISFIT = 0.01  # The chance of a false warning that one rating does not explain the rows.
_ERROR_OF_ONE_GAME = 720  # In Elo. The error of a rating falls with the square root of its games.
_RESULTS = ("games", "wins", "draws", "losses")


class Rating(Run):
    """An agent's ``elo`` on a ``suite``, with ``greedy`` at 0. Get one from ``rate`` or ``load_run``."""

    outputs = (GAMES, DETAILS, JOURNAL, _TABLE)

    def __init__(self, folder: PathLike) -> None:
        """With none of its stored games counted yet."""
        super().__init__(folder)
        self._stored = RatedGames.of(self.folder, self.manifest)
        self.agent, self._rules = self._stored.names[0], self._stored.rules
        # The sums of each stretch, by its opponent and first game. A journal has those of games not kept.
        self._known = Journal(self.folder, migrations.rests_on_forfeits).entries
        with reading_fields(self.folder):
            self.suite = str(self.manifest["suite"])
            self._ratings = {name: float(elo) for name, elo in self.manifest["opponents"].items()}
            self._aim = float(self.manifest["precision"]), int(self.manifest["games"])
        # Of the stretches that count, by opponent.
        self._sums = {name: Counter[str]() for name in self._ratings}
        self._rates = dict.fromkeys(self._ratings, Rate())
        self._usage = Usage()
        self.title = f"The rating of {self.agent}"

    @classmethod
    def load(cls, folder: PathLike) -> Self:
        result = cls(folder)
        for batch in result._stored.batches():
            result._sum_up(batch)
        with reading_fields(result.folder):
            for name in result._ratings:
                result._take_known(name, MAX_GAMES)
        return result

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
        return sum(rate.games for rate in self._rates.values())

    @property
    def finished(self) -> bool:
        return not any(self._next_round().values())

    @property
    def seconds_per_move(self) -> float:
        """The agent's CPU time for a decision."""
        sums = sum(self._sums.values(), Counter[str]())
        return sums["nanoseconds"] / sums["timed_moves"] / 1e9 if sums["timed_moves"] else math.nan

    @property
    def opponents(self) -> DataFrame:
        """A row for each opponent that it met, with the win rate that its rating makes ``expected``."""
        return frame(self._rows())

    @property
    def citation(self) -> str:
        found, version = self._estimate(), self.manifest.get("versions", {}).get("spite")
        used = sum(each["retries"] for each in self._calls)
        retries = "".join(f"{allowed}, {used:,} used; " for allowed in retries_text(self.manifest))
        return (
            f"{self.agent}: {found.elo:+z.0f} ± {found.error:.0f} Elo on {self.suite} "
            f"(greedy = 0; 95% interval; {self.played:,} games; {retries}spite-and-malice {version})"
        )

    def to_dict(self) -> dict[str, Any]:
        low, high = self.interval
        about = {"kind": "rating", "folder": str(self.folder), "agent": self.agent, "suite": self.suite}
        figures = {"elo": self.elo, "low": low, "high": high, "seconds_per_move": self.seconds_per_move}
        return {
            **about,
            **for_json(figures),
            "games": self.played,
            "finished": self.finished,
            "transitive": self.transitive,
            "forfeits": 0,
            "retries": self.manifest.get("retries", 0),
            "calls": self._calls,
            "citation": self.citation if self.finished else None,
            "opponents": list(map(for_json, self._rows())),
        }

    @property
    def _calls(self) -> Records:
        return self._usage.records(self._stored.names)

    def _estimate(self) -> Estimate:
        return estimate([*self._rates.values()], [*self._ratings.values()])

    def _next_round(self) -> dict[str, int]:
        games = next_round(
            [*self._rates.values()], [*self._ratings.values()], *self._aim, self._rules.players
        )
        return dict(zip(self._ratings, games, strict=True))

    def _rows(self) -> Records:
        elo = self.elo
        return [
            {"a": self.agent, "b": name, **{field: self._sums[name][field] for field in _RESULTS}}
            | rate_fields(rate)
            | {"elo_b": self._ratings[name], "expected": win_rate_of(elo - self._ratings[name])}
            for name, rate in self._rates.items()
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
        return [
            heading,
            Grid(header, rows),
            *calls_blocks(self._calls),
            *self._warnings(),
            f"{cost} {rating}",
        ]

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
        missing = games_to_play(self._stored, self._sum_up)
        reached = max((part.games.stop for part in list_parts(self.folder)), default=0)
        damaged = [games for games in missing if games.stop < reached]
        self._plan(reached, {})
        store_games(self._stored, self._play(workers, setups, damaged), bar, self._sum_up)
        while any((games := self._next_round()).values()):
            lacking = {name: self._take_known(name, games[name]) for name in games}
            bar.skip(self.played - int(bar.n))
            planned = self._stored.planned
            self._plan(planned, lacking)
            added = [range(planned, self._stored.planned)]
            store_games(self._stored, self._play(workers, setups, added), bar, self._sum_up)
            for name, own in lacking.items():
                self._take_known(name, len(own))
            bar.set_postfix_str(f"Elo {self.elo:+.0f} ± {self._estimate().error:.0f}", refresh=False)

    def _plan(self, kept: int, more: dict[str, range]) -> None:
        """Say in the manifest whom the games are against: so many as before, and then some ``more``."""
        names = list(self._ratings)
        before = [(names[table], own) for table, _, own in self._stored.schedule.split(range(kept))]
        stretches = [[name, own.start, own.stop] for name, own in (*before, *more.items()) if own]
        manifest = self._stored.manifest | {"stretches": stretches}
        write_manifest(self.folder, self.kind, manifest, self._stored.manifest)
        self._stored = RatedGames.of(self.folder, manifest)

    def _play(self, workers: Workers, setups: dict[str, Setup], ranges: list[range]) -> Iterator[Batch]:
        schedule, names = self._stored.schedule, list(self._ratings)
        stretches = [stretch for games in ranges for stretch in schedule.split(games)]
        orders = [Order(setups[names[table]], [own]) for table, _, own in stretches]
        for index, batch in play_until_forfeit(workers, orders):
            table, games, own = stretches[index]
            numbers = games[own.index(batch.games.start) :][: len(batch.rows)]
            yield batch.moved(schedule.rows(numbers), table)

    def _sum_up(self, batch: Batch) -> None:
        schedule, names = self._stored.schedule, list(self._ratings)
        self._usage.add(batch)
        for table, sums in enumerate(self._sums.values()):
            sums.update(timed_moves=batch.timed_moves[table, 0], nanoseconds=batch.nanoseconds[table, 0])
        for table, games, own in schedule.split(batch.games):
            tally = Tally(schedule)
            tally.add(Batch(batch.rows[games.start - batch.games.start :][: len(games)]))
            side = tally.pairings[0, 1 + table]
            self._known[f"{names[table]} {own.start}"] = {"sums": side.counts, "rate": astuple(side.wins)}

    def _take_known(self, opponent: str, games: int) -> range:
        """Count in what has been played of so many more games, and return the rest."""
        start = self._sums[opponent]["games"]
        stop = start + games
        while start < stop and (stretch := self._known.get(f"{opponent} {start}")):
            start += whole_number("games", stretch["sums"]["games"], 1)
            self._sums[opponent].update(stretch["sums"])
            self._rates[opponent] += Rate(*stretch["rate"])
        return range(start, stop)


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
    **slow: Unpack[SlowOptions],
) -> Rating:
    """Rate an agent against the opponents of a suite that are nearest to it in strength.

    It plays until the 95% interval is within ``precision`` Elo either way, or for ``games`` at most.
    Its folder keeps the games, for ``replay`` and ``analyse``.
    The other options are those of ``run_tournament``.
    """
    chosen, loaded = suite_named(suite), load_agent(agent)
    setups = {opponent: chosen.setup(loaded, opponent) for opponent in chosen.ratings}
    first, label = setups["greedy"], f"rate {loaded.name}"
    aim = {"precision": real_number("precision", precision, 1), "games": game_limit(games, first.schedule)}
    claim = Claim(chosen.to_dict() | {"agents": {loaded.name: loaded.identity()}}, aim)
    workers = Workers(jobs=jobs, cluster=cluster, move_timeout=move_timeout, **slow)
    with (
        Rating.playing(workers, first, claim, out=out, label=label, progress=progress) as folder,
        progress_bar(None, show=progress) as bar,
    ):
        likely = min((_ERROR_OF_ONE_GAME / aim["precision"]) ** 2, aim["games"])
        workers.forecast.announce(
            [(first, max(round(likely) - Rating.load(folder).played, 0))], workers.ledger
        )
        Rating(folder).play_on(workers, setups, bar)
        result = Rating.load(folder)
        result.write_tables()
        return result
