"""``spite deals``: how hard each of many deals is, for a game's daily deal or its puzzles."""

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Unpack

import numpy as np

from spite.agents.base import DEFAULT_MOVE_TIMEOUT
from spite.agents.levels.level import rules_against
from spite.agents.naming import AgentLike, load_agent
from spite.arena.schedule import Schedule
from spite.arena.setup import Setup
from spite.engine.game import Game
from spite.engine.rules import Rules, RulesLike
from spite.engine.seeds import seed_for
from spite.engine.state import NOBODY
from spite.jit.decorators import Array
from spite.runs.forfeits import play_until_forfeit
from spite.runs.journal import JOURNAL, Journal
from spite.runs.manifest import reading_fields
from spite.runs.run import Claim, Run
from spite.runs.summary_text import rules_text
from spite.stats.rates import WIN, Rate
from spite.stats.summary import rate_fields
from spite.support import migrations
from spite.support.display import Block, DataFrame, Grid, Records, for_json, frame, percent, rate_cells
from spite.support.fields import Json
from spite.support.files import PathLike, write_atomically
from spite.support.progress import Bar, progress_bar
from spite.support.values import seed_number, whole_number
from spite.workers.options import SlowOptions
from spite.workers.workers import Order, Workers

MAX_DEALS = MAX_GAMES = 100_000
_TABLE, _POSITIONS = "deals.csv", "deals.json"
_COLUMNS = ("deal", "games", "win_rate", "low", "high", "par", "forfeits")
_LEAST_GAMES = 2  # One for each half.
_MOST_LISTED = 30
_FEWEST_TO_CORRELATE = 3


class Deals(Run):
    """How hard deals are for the player in seat 0. Get one from ``measure_deals`` or ``load_run``."""

    title = "How hard the deals are"
    outputs = (JOURNAL, _TABLE, _POSITIONS)

    def __init__(self, folder: PathLike) -> None:
        super().__init__(folder)
        manifest, self._journal = self.manifest, Journal(self.folder, migrations.rests_on_forfeits)
        with reading_fields(self.folder):
            self.rules = Rules.load(dict(manifest["rules"]))
            self._names = {role: str(manifest[role]["name"]) for role in ("player", "opponent")}
            self._planned = whole_number("deals", manifest["deals"], 1, MAX_DEALS)
            self._seed = seed_number(manifest["seed"])
        entries = self._journal.entries
        self._measured = {deal: entries[_key(deal)] for deal in range(self._planned) if _key(deal) in entries}

    @property
    def finished(self) -> bool:
        return len(self._measured) == self._planned

    @property
    def deals(self) -> DataFrame:
        """A row a deal. ``win_rate`` lies between ``low`` and ``high``, and ``par`` is the mean score."""
        return frame(self._records(), _COLUMNS)

    @property
    def correlation(self) -> float:
        """Over the deals, between the win rate in the first half of their games and in the second."""
        halves = np.array(
            [[Rate(**half).mean for half in each["halves"]] for each in self._measured.values()]
        )
        if len(halves) < _FEWEST_TO_CORRELATE or not np.ptp(halves, axis=0).all():
            return math.nan
        return float(np.corrcoef(halves.T)[0, 1])

    def position(self, deal: int) -> Json:
        """Where a deal starts, as the position JSON."""
        return Game(self.rules, seed=self._seed, deal=deal).position()

    def to_dict(self) -> Json:
        about = {"kind": self.kind, "format": 1, "folder": str(self.folder), **self._names}
        about |= {"rules": self.rules.to_dict(), "seed": self._seed, "finished": self.finished}
        deals = [for_json(each) | {"position": self.position(each["deal"])} for each in self._records()]
        return for_json(about | {"correlation": self.correlation, "deals": deals})

    def _records(self) -> Records:
        records = []
        for deal, each in self._measured.items():
            rate = sum((Rate(**half) for half in each["halves"]), Rate())
            par = round(each["score"] / rate.games)
            records.append(
                {"deal": deal, "games": rate.games, **rate_fields(rate), "par": par, "forfeits": 0}
            )
        return records

    def play_on(self, workers: Workers, setup: Setup, games: int, bar: Bar) -> None:
        """Put each deal that the journal lacks into it, as soon as all its games are played."""
        missing = [deal for deal in range(self._planned) if deal not in self._measured]
        bar.skip(len(self._measured) * games)
        setups = (
            replace(setup, seed=seed_for(setup.seed, _key(deal)), positions=(self.position(deal),))
            for deal in missing
        )
        played = play_until_forfeit(workers, [Order(each, [range(games)]) for each in setups])
        for index, batches in groupby(played, lambda each: each[0]):
            rows = np.concatenate([batch.rows for _, batch in batches])
            self._journal.add(_key(missing[index]), _measured(rows, self.rules.players))
            bar.update(games)

    def csv_tables(self) -> dict[str, Records]:
        return {_TABLE: self._records()}

    def blocks(self) -> list[Block]:
        records = sorted(self._records(), key=lambda each: -each["win_rate"])
        count = self.count_text(len(records), self._planned)
        player, opponent = self._names.values()
        heading = f"{count} deal{'s' * (self._planned > 1)} for {player} in seat 0 against {opponent}, "
        heading += f"{rules_text(self.rules)}, seed {self._seed}"
        if not records:
            return [heading]
        # Of many, some from all along the range.
        shown = [
            records[place]
            for place in np.unique(np.linspace(0, len(records) - 1, _MOST_LISTED).round().astype(int))
        ]
        rows = [[str(each["deal"]), *rate_cells(each), str(each["par"])] for each in shown]
        return [
            heading,
            Grid(["deal", "wins", "95% interval", "par"], rows, labels=0),
            "\n".join(self._notes(records)),
        ]

    def _notes(self, records: Records) -> Iterator[str]:
        games = records[0]["games"]
        listed = "They are" if len(records) <= _MOST_LISTED else f"{_MOST_LISTED} of them are"
        yield f"Each deal was played {games:,} times. {listed} listed from the easiest to the hardest."
        overall = percent(np.mean([each["win_rate"] for each in records]))
        yield f"Par is the player's mean score. Over all the deals it wins {overall}."
        if not math.isnan(self.correlation):
            yield (
                f"The win rate in half of a deal's games predicts that in the other half "
                f"with a correlation of {self.correlation:.2f}."
            )
        if self.finished:
            yield f"All the deals, with their starting positions, are in {self.folder / _POSITIONS}"


def measure_deals(
    *,
    deals: int = 100,
    games: int = 400,
    player: AgentLike = "casual",
    opponent: AgentLike = "medium",
    rules: RulesLike | None = None,
    payoff: int | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    progress: bool = True,
    **slow: Unpack[SlowOptions],
) -> Deals:
    """Play each of the first ``deals`` of a seed ``games`` times, with ``player`` in seat 0.

    The games of a deal differ in their later shuffles and in the agents' random choices. The ``rules`` are by
    default those of the opponent's level, or else classic. The same call finishes an interrupted run in
    ``out``, and more ``deals`` extend it.
    """
    agents = load_agent(player), load_agent(opponent)
    rules = rules_against(agents[1], rules, payoff)
    schedule = replace(Schedule.gauntlet([0], [1], rules.players), fixed_seats=True)
    setup = Setup(rules, agents, schedule, seed_number(seed))
    deals = whole_number("deals", deals, 1, MAX_DEALS)
    games = schedule.whole(whole_number("games", games, _LEAST_GAMES, MAX_GAMES))
    fixed: Json = {
        role: {"name": each.name, **each.identity()}
        for role, each in zip(("player", "opponent"), agents, strict=True)
    }
    fixed |= {"rules": rules.to_dict(), "games": games, "seed": setup.seed}
    workers = Workers(jobs=jobs, cluster=cluster, move_timeout=move_timeout, **slow)
    claim = Claim(fixed, {"deals": deals})
    with (
        Deals.playing(workers, setup, claim, out=out, label="deals", progress=progress) as folder,
        progress_bar(deals * games, show=progress) as bar,
    ):
        Deals(folder).play_on(workers, setup, games, bar)
        result = Deals(folder)
        result.write_tables()
        write_atomically(folder / _POSITIONS, json.dumps(result.to_dict()) + "\n")
        return result


def _key(deal: int) -> str:
    """It also seeds the deal's games."""
    return f"deal {deal}"


def _measured(rows: Array, players: int) -> Json:
    points = WIN * (rows["winner"] == 0) + WIN // players * (rows["winner"] == NOBODY)
    return {
        "halves": [vars(Rate.of(half, 1)) for half in np.array_split(points, 2)],
        "score": int(rows["scores"][:, 0].sum(dtype=np.int64)),
    }
