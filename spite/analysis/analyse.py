"""``spite analyse``: judging an agent's games, and summing up its mistakes."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from itertools import groupby, islice, repeat
from typing import Any

import numpy as np

from spite.analysis.analysis import Analysis, store
from spite.analysis.judge import JUDGE, own_judge
from spite.analysis.reviews import KINDS, PHASES, Decision, course
from spite.analysis.turns import Turn, split_turns
from spite.engine.state import NOBODY
from spite.jit.decorators import announcing_compiles
from spite.runs.store.parts import list_parts
from spite.runs.store.replay import Replay, replay, replays
from spite.runs.store.stored import StoredGames
from spite.support.display import for_json
from spite.support.errors import InputError, shown, suggestion
from spite.support.progress import notice, progress_bar
from spite.support.values import whole_number
from spite.workers.options import job_count

_MOST_GAMES = 10_000
_MOST_SHOWN = 1000
_MEASURED_AGAIN = 2  # Times as many decisions as are shown.
_FEW_DEALS = 4
_ALL = "all"


@dataclass(frozen=True)
class _Mistake:
    game: Replay
    turn: int
    decision: Decision

    def to_dict(self) -> dict[str, Any]:
        found = vars(self.decision).copy()
        place = {"game": self.game.game, "turn": self.turn, "move": found.pop("at")}
        moves = {"played": [*self.decision.played], "better": [*self.decision.better]}
        return {**place, "view": found.pop("start").view(), **found, **moves}


class _Totals:
    """The losses in each of some games and the number of mistakes: by kind, by phase and for _ALL."""

    def __init__(self, run: StoredGames, games: Sequence[Replay]) -> None:
        numbers = [run.schedule.rows(range(each.game, each.game + 1))["deal"][0] for each in games]
        deals = np.unique(numbers, return_inverse=True)[1]
        # The games of one deal are alike, so intervals go by deals unless there are only a few.
        self._units = deals if deals.max() >= _FEW_DEALS else np.arange(len(games))
        self._losses = {part: np.zeros(len(games)) for part in (_ALL, *KINDS, *PHASES)}
        self._mistakes = Counter[str]()

    def add(self, place: int, decision: Decision) -> None:
        for part in (_ALL, decision.kind, decision.phase):
            self._losses[part][place] += decision.loss
            self._mistakes[part] += decision.is_mistake

    def figures(self, part: str) -> dict[str, Any]:
        """With Student's interval."""
        from scipy.special import stdtrit

        losses = self._losses[part]
        mean, error = float(losses.mean()), math.nan
        residuals = np.bincount(self._units, losses - mean)
        if freedom := len(residuals) - 1:
            deviation = math.sqrt(residuals @ residuals * len(residuals) / freedom)
            error = float(stdtrit(freedom, 0.975) * deviation / len(losses))
        found = {"loss_per_game": mean, "low": mean - error, "high": mean + error}
        return for_json(found | {"mistakes_per_game": self._mistakes[part] / len(losses)})


@announcing_compiles()
def analyse(
    run: Any,
    agent: str,
    *,
    games: int = 100,
    game: int | None = None,
    worst: int = 5,
    jobs: int | None = None,
    progress: bool = True,
) -> Analysis:
    """Judge the decisions of the ``agent`` of that name, in its first ``games`` of a run or in one ``game``.

    The run is a tournament, a comparison or a rating, or its folder. The ``worst`` decisions are kept
    with their boards. The findings are also stored in the run's folder, for its report and its plots.
    """
    stored = StoredGames.open(getattr(run, "folder", run))
    agent, worst = _name_in(stored, agent), whole_number("worst", worst, 0, _MOST_SHOWN)
    count, jobs = whole_number("games", games, 1, _MOST_GAMES), job_count(jobs)
    chosen = _games_of(stored, agent, count) if game is None else [replay(stored.folder, game)]
    totals, suspects, pool = _Totals(stored, chosen), list[_Mistake](), ThreadPoolExecutor(jobs)
    try:
        with progress_bar(len(chosen), show=progress) as bar:
            for place, mistakes in enumerate(pool.map(_mistakes, chosen, repeat(agent))):
                for mistake in mistakes:
                    totals.add(place, mistake.decision)
                suspects = _costliest([*suspects, *mistakes], _MEASURED_AGAIN * worst)
                bar.update()
            confirmed = _costliest(pool.map(_measured_again, suspects), worst)
            drawn = _course_of(confirmed[0].game if confirmed else chosen[0], agent, pool)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C should not wait for the other games.
    about = {"agent": agent, "games": len(chosen), "judge": JUDGE, "rules": stored.rules.to_dict()}
    kinds = [{"kind": kind, **totals.figures(kind)} for kind in KINDS]
    found = {
        "kinds": sorted(kinds, key=lambda each: -each["loss_per_game"]),
        "phases": [{"phase": phase, **totals.figures(phase)} for phase in PHASES],
        "worst": [mistake.to_dict() for mistake in confirmed],
        "course": drawn,
    }
    analysis = Analysis(about | totals.figures(_ALL) | found)
    store(analysis, stored.folder, None if game is None else chosen[0].game)
    return analysis


def _name_in(run: StoredGames, agent: object) -> str:
    name = agent if isinstance(agent, str) else getattr(agent, "name", getattr(agent, "__name__", agent))
    if name not in run.names:
        raise InputError(f"{run.folder} has no agent {shown(name)}; {suggestion(str(name), run.names)}")
    return str(name)


def _games_of(run: StoredGames, agent: str, count: int) -> list[Replay]:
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


def _seat_of(game: Replay, agent: str) -> int:
    """An agent that holds several seats is judged in each of them in turn."""
    seats = [seat for seat, name in enumerate(game.agents) if name == agent]
    if not seats:
        raise InputError(f"{agent} did not play in game {game.game}, but {' and '.join(game.agents)} did")
    return seats[game.game % len(seats)]


def _turns_of(game: Replay) -> list[Turn]:
    return split_turns(list(game.states()), game.moves)


def _mistakes(game: Replay, agent: str) -> list[_Mistake]:
    judge, seat = own_judge(), _seat_of(game, agent)
    own = [(number, turn) for number, turn in enumerate(_turns_of(game), 1) if turn.seat == seat]
    return [_Mistake(game, number, each) for number, turn in own for each in judge.decisions(turn)]


def _measured_again(mistake: _Mistake) -> _Mistake:
    return replace(mistake, decision=own_judge().measured_again(mistake.decision))


def _costliest(mistakes: Iterable[_Mistake], count: int) -> list[_Mistake]:
    costly = (mistake for mistake in mistakes if mistake.decision.loss > 0)
    return heapq.nlargest(count, costly, key=lambda mistake: mistake.decision.loss)


def _course_of(game: Replay, agent: str, pool: Executor) -> dict[str, Any]:
    seat, turns, winner = _seat_of(game, agent), _turns_of(game), game.result.winner
    result = 1 / game.rules.players if winner == NOBODY else float(winner == seat)
    numbers = {turn.at: number for number, turn in enumerate(turns, 1)}
    reviews = pool.map(lambda turn: own_judge().review(turn), turns)
    swings = map(asdict, course(list(reviews), seat, result))
    rows = [{"turn": numbers[swing.pop("at")], **swing} for swing in swings]
    return {"game": game.game, "seat": seat, "result": result, "turns": rows}
