"""Playing two agents until it is clear whether the first is stronger."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from spite.agents.base import DEFAULT_MOVE_TIMEOUT
from spite.agents.naming import AgentLike
from spite.arena.batch import Batch
from spite.arena.setup import Setup, make_setup
from spite.engine.rules import Rules, RulesLike
from spite.runs.folder import chosen_folder
from spite.runs.manifest import reading_fields
from spite.runs.stored import StoredGames
from spite.runs.storing import claimed_for_games, games_per_table, missing_games, storing
from spite.runs.summary_text import forfeit_blocks, pairings_blocks
from spite.runs.tournament import Tournament, summing_up
from spite.stats.outcomes import outcomes_by_table
from spite.stats.rates import WIN, elo_of
from spite.stats.sprt import STRONGER, UNDECIDED, Hypotheses, SequentialTest
from spite.support.display import Block, for_json, frame
from spite.support.files import PathLike
from spite.support.progress import Bar, progress_bar
from spite.workers.workers import Order, Workers

if TYPE_CHECKING:
    import pandas as pd


class Comparison(Tournament):
    """The games of a sequential test, and its verdict. Get one from ``compare`` or ``load_run``."""

    def __init__(self, folder: PathLike) -> None:
        super().__init__(folder)
        self._games_a_deal = self._run.schedule.games_a_deal(0)
        with reading_fields(self.folder):
            self._test = SequentialTest(Hypotheses(**self.manifest["test"]), self._games_a_deal)

    @property
    def verdict(self) -> str:
        """``"stronger"``, ``"not stronger"`` or ``"undecided"``."""
        return self._test.verdict

    @property
    def llr(self) -> float:
        """The log-likelihood ratio at the last look."""
        return self._test.llr

    @property
    def bounds(self) -> tuple[float, float]:
        """The values of ``llr`` at which the test ends."""
        return self._test.hypotheses.bounds

    @property
    def trace(self) -> "pd.DataFrame":
        """The ``llr`` after each number of ``games``."""
        looks = [{"games": deals * self._games_a_deal, "llr": llr} for deals, llr in self._test.looks]
        return frame(looks, ["games", "llr"])

    @property
    def finished(self) -> bool:
        return self.verdict != UNDECIDED or super().finished

    def to_dict(self) -> dict[str, Any]:
        test = asdict(self._test.hypotheses) | {"llr": self.llr, "bounds": list(self.bounds)}
        return {"verdict": self.verdict, **test, **for_json(self._lead()), **super().to_dict()}

    def _add(self, batch: Batch) -> None:
        self._weigh(batch)
        super()._add(batch)

    def _weigh(self, batch: Batch) -> Batch:
        """Give the test the games that it is waiting for, and return them up to its verdict."""
        if batch.games.start == self._test.deals * self._games_a_deal:
            games = next(outcomes_by_table(batch, self._run.schedule))
            self._test.add(games.by_deal(games.points_against(0, 1)) // (WIN // 2))
        return batch.before(self._test.deals * self._games_a_deal)

    def _lead(self) -> dict[str, float]:
        fields = {"elo": "win_rate", "elo_low": "low", "elo_high": "high"}
        return {
            name: elo_of(each[field]) for each in self._summary.pairings for name, field in fields.items()
        }

    def _blocks(self) -> list[Block]:
        if not self.played:
            return [self._heading()]
        lead, (lower, upper) = self._lead(), self.bounds
        evidence = (
            f"Elo {lead['elo']:+.1f} ({lead['elo_low']:+.1f} to {lead['elo_high']:+.1f}), "
            f"log-likelihood ratio {self.llr:.2f} (bounds {lower:.2f} and {upper:.2f})."
        )
        table = pairings_blocks([each | {"significant": False} for each in self._summary.pairings])
        return [self._heading(), *table, *forfeit_blocks(self._summary), f"{evidence}\n{self._conclusion()}"]

    def _conclusion(self) -> str:
        pairing, test = self._summary.pairings[0], self._test.hypotheses
        if self.verdict != UNDECIDED:
            likelier, other = (test.elo1, test.elo0) if self.verdict == STRONGER else (test.elo0, test.elo1)
            return (
                f"{pairing['a']} is {self.verdict} than {pairing['b']}: "
                f"a lead of {likelier:g} Elo fits the games better than one of {other:g}."
            )
        if self.finished:
            return f"Undecided at the limit of {self._run.planned:,} games. Raise it to go on in this folder."
        return "Undecided so far."


def compare(
    a: AgentLike,
    b: AgentLike,
    *,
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
) -> Comparison:
    """Play until ``a`` is shown to be stronger than ``b`` or not, or for at most ``games``.

    A lead of ``elo0`` or less is called stronger with a chance of at most ``alpha``, and one of ``elo1``
    or more is missed with a chance of at most ``beta``. The other options are those of ``run_tournament``.
    """
    test = asdict(Hypotheses(elo0, elo1, alpha, beta))
    setup = make_setup([a], [b], Rules.load(rules), seed, record)
    games = games_per_table(games, setup.schedule)
    with Workers(jobs=jobs, cluster=cluster, move_timeout=move_timeout) as workers:
        workers.start(setup)
        folder = chosen_folder(out, " ".join(["compare", *setup.names]), announce=progress)
        with (
            claimed_for_games(Comparison, folder, setup, games, workers, test=test) as run,
            progress_bar(games, show=progress) as bar,
        ):
            _fill_gaps(workers, setup, run)
            return _play_on(workers, setup, Comparison._load(folder), bar)


def _fill_gaps(workers: Workers, setup: Setup, run: StoredGames) -> None:
    """The test takes games in order, so those of a damaged part come first."""
    gaps = [games for games in missing_games(run, lambda _: None) if games.stop < run.planned]
    with storing(run, lambda _: None) as store:
        for _, batch in workers.play([Order(setup, gaps)]):
            store(batch)


def _play_on(workers: Workers, setup: Setup, result: Comparison, bar: Bar) -> Comparison:
    run = result._run
    bar.skip(result.played)
    rest = [] if result.finished else [range(result.played, run.planned)]
    with summing_up(result), storing(run, result._summary.tally.add) as store:
        for _, batch in workers.play([Order(setup, rest)]):
            store(result._weigh(batch))
            bar.set_postfix_str(f"LLR {result.llr:.2f}", refresh=False)
            bar.update(len(batch.rows))
            if result.verdict != UNDECIDED:
                break
    return result
