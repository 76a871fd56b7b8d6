"""Running a tournament."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spite._files import PathLike
from spite._rules import Rules, RulesLike
from spite.agents._base import DEFAULT_MOVE_TIMEOUT
from spite.stats._result import SUMMARY_FILES, Tournament
from spite.tournament._chunks import Setup
from spite.tournament._entrants import Entrants, make_setup
from spite.tournament._folder import chosen_folder, claimed
from spite.tournament._parts import DETAILS, GAMES
from spite.tournament._progress import Bar, progress_bar
from spite.tournament._running import begin_run, games_per_table, storing, take_stock
from spite.tournament._streak import TooManyForfeits
from spite.tournament._workers import Order, Workers

OUTPUTS = (GAMES, DETAILS, *SUMMARY_FILES)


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
    with claimed(folder, "tournament", OUTPUTS) as earlier:
        run = begin_run(workers, folder, setup, {"kind": "tournament", "games": games}, earlier)
        result = Tournament(run)
        missing = take_stock(run, result._add)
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
        result._write_summaries()
        error.result = result
        error.args = (f"{error}. The games so far are kept in {result.folder}",)
        raise
    result._write_summaries()
