"""Playing two agents until it is clear whether the first is stronger."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any, Unpack

import numpy as np

from spite.agents.base import DEFAULT_MOVE_TIMEOUT, Agent
from spite.agents.naming import AgentLike, load_agent
from spite.arena.batch import Batch
from spite.arena.setup import Setup, make_setup
from spite.engine.rules import Rules, RulesLike
from spite.runs.forfeits import play_until_forfeit
from spite.runs.manifest import reading_fields
from spite.runs.store.stored import StoredGames
from spite.runs.store.storing import game_limit, games_claim, games_to_play, recording, store_games
from spite.runs.summary_text import calls_blocks, forfeit_blocks, match_blocks, pairings_blocks
from spite.runs.tournament import Tournament
from spite.stats.outcomes import outcomes_by_table
from spite.stats.rates import WIN, elo_of
from spite.stats.sprt import STRONGER, UNDECIDED, Z_AFTER_STOPPING, Hypotheses, PairedTest, SequentialTest
from spite.support.display import Block, DataFrame, for_json, frame
from spite.support.files import PathLike
from spite.support.progress import Bar, progress_bar
from spite.workers.options import SlowOptions
from spite.workers.workers import Order, Workers

ABOVE_ELO0, BELOW_ELO1 = "above elo0", "below elo1"


class Comparison(Tournament):
    """The games of a sequential test, and its verdict. Get one from ``compare`` or ``load_run``."""

    def __init__(self, folder: PathLike) -> None:
        super().__init__(folder)
        self.summary.z = Z_AFTER_STOPPING
        schedule = self.stored.schedule
        # With two tables, the candidates do not meet: each plays a third agent on the same deals.
        self._is_paired = len(schedule.tables) > 1
        self._games_a_deal = schedule.games_a_deal(0) * len(schedule.tables)
        self._unweighed = [np.zeros(0, int) for _ in schedule.tables]  # Deals that another table lacks.
        self._weighed = 0  # Games.
        with reading_fields(self.folder):
            test = PairedTest if self._is_paired else SequentialTest
            self._test = test(Hypotheses(**self.manifest["test"]), schedule.games_a_deal(0))
        seated = [table[0] for table in schedule.tables] if self._is_paired else schedule.tables[0][:2]
        self.a, self.b = (self.stored.names[agent] for agent in seated[:2])
        if self._is_paired:
            self.title = f"{self.a} and {self.b} against {self.stored.names[schedule.tables[0][1]]}"

    @property
    def verdict(self) -> str:
        """``"stronger"``, ``"not stronger"`` or ``"undecided"``.

        The test shows only that the lead is ``"above elo0"`` or ``"below elo1"``. Those are the verdicts
        where the plainer words would not follow, as when both bounds are negative.
        """
        found, bounds, gap = self._test.decision, self._test.hypotheses, self._elo_difference()
        if found == UNDECIDED or self._forfeits:
            return UNDECIDED
        is_clearly_ahead = gap["elo_low"] > 0
        if found == STRONGER:
            return found if bounds.elo0 >= 0 or is_clearly_ahead else ABOVE_ELO0
        return BELOW_ELO1 if is_clearly_ahead or (bounds.elo0 > 0 and gap["elo"] > 0) else found

    @property
    def llr(self) -> float:
        """The log-likelihood ratio at the last look."""
        return self._test.llr

    @property
    def bounds(self) -> tuple[float, float]:
        """The values of ``llr`` at which the test ends."""
        return self._test.hypotheses.bounds

    @property
    def trace(self) -> DataFrame:
        """The ``llr`` after each number of ``games``."""
        looks = [{"games": deals * self._games_a_deal, "llr": llr} for deals, llr in self._test.looks]
        return frame(looks, ["games", "llr"])

    @property
    def finished(self) -> bool:
        return self._test.decision != UNDECIDED or bool(self._forfeits) or super().finished

    @property
    def _forfeits(self) -> int:
        """A comparison stops before it stores one, but a folder may hold some."""
        return self.summary.tally.forfeit_count

    def to_dict(self) -> dict[str, Any]:
        test = asdict(self._test.hypotheses) | {"llr": self.llr, "bounds": list(self.bounds)}
        return {"verdict": self.verdict, **test, **for_json(self._elo_difference()), **super().to_dict()}

    def play_on(self, workers: Workers, setup: Setup, bar: Bar) -> Iterator[Batch]:
        """The further games that it takes to reach a verdict."""
        rest = [] if self.finished else [range(self.played, self.stored.planned)]
        for _, batch in play_until_forfeit(workers, [Order(setup, rest)]):
            self._weigh(batch)
            bar.set_postfix_str(f"LLR {self.llr:.2f}", refresh=False)
            if self._test.decision != UNDECIDED:
                yield batch.before(self._test.deals * self._games_a_deal)
                return
            yield batch

    def count(self, batch: Batch) -> None:
        self._weigh(batch)
        super().count(batch)

    def _weigh(self, batch: Batch) -> None:
        """Give the test the games that it is waiting for."""
        if batch.games.start != self._weighed:
            return
        self._weighed = batch.games.stop
        for games in outcomes_by_table(batch, self.stored.schedule):
            half_points = games.by_deal(games.points_against(0, 1)) // (WIN // 2)
            self._unweighed[games.table] = np.append(self._unweighed[games.table], half_points)
        whole = min(map(len, self._unweighed))
        self._test.add(np.stack([table[:whole] for table in self._unweighed], axis=1))
        self._unweighed = [table[whole:] for table in self._unweighed]

    def _elo_difference(self) -> dict[str, float]:
        """Of the first agent over the second, with its interval. It is empty until both have played."""
        summary = self.summary
        if self._forfeits or len(summary.pairings) < len(self.stored.schedule.tables):
            return {}
        if self._is_paired:
            ratings = replace(summary, anchor=self.b).ratings
            gap = next(each for each in ratings if each["agent"] == self.a)
            return {"elo": gap["elo"], "elo_low": gap["low"], "elo_high": gap["high"]}
        fields = {"elo": "win_rate", "elo_low": "low", "elo_high": "high"}
        return {name: elo_of(summary.pairings[0][field]) for name, field in fields.items()}

    def blocks(self) -> list[Block]:
        if self._forfeits:
            return [self.heading(), *forfeit_blocks(self.summary), self._verdict_text()]
        if not (gap := self._elo_difference()):
            return [self.heading()]
        lower, upper = self.bounds
        evidence = (
            f"Elo {gap['elo']:+.1f} ({gap['elo_low']:+.1f} to {gap['elo_high']:+.1f}), "
            f"log-likelihood ratio {self.llr:.2f} (bounds {lower:.2f} and {upper:.2f})."
        )
        table = pairings_blocks([each | {"significant": False} for each in self.summary.pairings])
        return [
            self.heading(),
            *table,
            *match_blocks(self.summary.pairings),
            *calls_blocks(self.summary.calls),
            f"{evidence}\n{self._verdict_text()}",
        ]

    def conclusion(self) -> list[Block]:
        return [self._verdict_text()]

    def _verdict_text(self) -> str:
        a, b, test, verdict = self.a, self.b, self._test.hypotheses, self.verdict
        if self._forfeits:
            return "No verdict can rest on forfeits. Mend the agent, and compare again in another folder."
        if verdict == UNDECIDED:
            limit = f"Undecided at the limit of {self.stored.manifest['games']:,} games."
            return f"{limit} Raise it to go on in this folder." if self.finished else "Undecided so far."
        if verdict == ABOVE_ELO0:
            shown = f"{a} is less than {-test.elo0:g} Elo behind {b}, which does not show that it is ahead"
        elif verdict == BELOW_ELO1:
            shown = f"{a} leads {b} by less than {test.elo1:g} Elo"
        else:
            shown = f"{a} is {verdict} than {b}"
        likelier, other = (
            (test.elo1, test.elo0) if self._test.decision == STRONGER else (test.elo0, test.elo1)
        )
        return f"{shown}: a lead of {likelier:g} Elo fits the games better than one of {other:g}."


def compare(
    a: AgentLike,
    b: AgentLike,
    *,
    against: AgentLike | None = None,
    elo0: float = 0.0,
    elo1: float = 10.0,
    alpha: float = 0.05,
    beta: float = 0.05,
    rules: RulesLike = "classic",
    games: int = 100_000,
    seed: int = 0,
    record: int = 0,
    out: PathLike | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    progress: bool = True,
    **slow: Unpack[SlowOptions],
) -> Comparison:
    """Play until ``a`` is shown to be stronger than ``b`` or not, or for at most ``games`` a pairing.

    A lead of ``elo0`` or less is called stronger with a chance of at most ``alpha``, and one of ``elo1``
    or more is missed with a chance of at most ``beta``. With ``against``, the two do not meet: each plays
    that agent on the same deals. The other options are those of ``run_tournament``.
    """
    test = asdict(Hypotheses(elo0, elo1, alpha, beta))
    if against is None:
        setup = make_setup([a], [b], Rules.load(rules), seed, record)
    else:
        *candidates, third = _told_apart([a, b, against])
        setup = make_setup(candidates, [third], Rules.load(rules), seed, record, same_deals=True)
    workers = Workers(jobs=jobs, cluster=cluster, move_timeout=move_timeout, **slow)
    claim = games_claim(setup, game_limit(games, setup.schedule), workers, test=test)
    setup, label = recording(setup), " ".join(["compare", *setup.names])
    with Comparison.playing(workers, setup, claim, out=out, label=label, progress=progress) as folder:
        run = StoredGames.open(folder)
        with progress_bar(run.planned, show=progress) as bar:
            # The test takes games in order, so those of a damaged part come first.
            gaps = [games for games in games_to_play(run) if games.stop < run.planned]
            store_games(run, (batch for _, batch in play_until_forfeit(workers, [Order(setup, gaps)])), bar)
            result = Comparison.load(folder)
            bar.skip(result.played - int(bar.n))
            result.store(result.play_on(workers, setup, bar), bar)
            return result


def _told_apart(given: list[AgentLike]) -> list[Agent]:
    """Under three names, so that there are two tables of two agents even if one is named twice."""
    agents: dict[str, Agent] = {}
    for number, agent in enumerate(map(load_agent, given), 1):
        name = f"{agent.name} #{number}" if agent.name in agents else agent.name
        agents[name] = agent.named(name)
    return list(agents.values())
