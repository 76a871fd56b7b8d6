"""Finding an agent's games in a run, and judging them on several cores."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import groupby, islice
from typing import Any

import numpy as np

from spite.analysis.judge import TurnJudge
from spite.analysis.turns import Turn, split_turns
from spite.runs.store.parts import list_parts
from spite.runs.store.replay import Replay, replays
from spite.runs.store.stored import StoredGames
from spite.support.errors import InputError
from spite.support.progress import notice

Judging = Callable[[Callable[[TurnJudge, Any], Any], Iterable[Any]], Iterator[Any]]


def games_of(run: StoredGames, agent: str, count: int) -> list[Replay]:
    """The agent's first games that can be replayed."""
    refusals: list[InputError] = []
    games = list(islice(_replayable(run, run.names.index(agent), refusals), count))
    if not games:
        raise refusals[0] if refusals else InputError(f"{run.folder} has no games of {agent} yet")
    if refusals and len(games) < count:
        notice(f"Judging only {len(games):,} games: {refusals[0]}.")
    return games


def _replayable(run: StoredGames, agent: int, refusals: list[InputError]) -> Iterator[Replay]:
    """A table's first games are the recorded ones, so it is given up at the first that is refused."""
    tables = {number for number, table in enumerate(run.schedule.tables) if agent in table}
    for part in list_parts(run.folder):
        at_table = run.schedule.table_of(np.arange(part.games.start, part.games.stop)).tolist()
        start = part.games.start
        for table, games in groupby(at_table):
            stop = start + len(list(games))
            try:
                yield from replays(run.folder, range(start, stop)) if table in tables else ()
            except InputError as refusal:
                refusals.append(refusal)
                tables.remove(table)
            if not tables:
                return
            start = stop


def seat_of(game: Replay, agent: str) -> int:
    """An agent that holds several seats is judged in each of them in turn."""
    seats = [seat for seat, name in enumerate(game.agents) if name == agent]
    if not seats:
        raise InputError(f"{agent} did not play in game {game.game}, but {' and '.join(game.agents)} did")
    return seats[game.game % len(seats)]


def turns_of(game: Replay) -> list[Turn]:
    return split_turns(list(game.states()), game.moves)


@contextmanager
def judging(jobs: int) -> Iterator[Judging]:
    """A ``map`` over threads, whose function is also handed the judge of its thread."""
    own = threading.local()

    def with_judge(work: Callable[[TurnJudge, Any], Any], item: Any) -> Any:
        if not hasattr(own, "judge"):
            own.judge = TurnJudge()
        return work(own.judge, item)

    pool = ThreadPoolExecutor(jobs)
    try:
        yield lambda work, items: pool.map(lambda item: with_judge(work, item), items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
