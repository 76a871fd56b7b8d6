"""``spite analyse``: judging an agent's games, and summing up its mistakes."""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from spite.analysis.analysis import Analysis, store
from spite.analysis.games import Judging, games_of, judging, seat_of, turns_of
from spite.analysis.judge import JUDGE, TurnJudge
from spite.analysis.reviews import KINDS, PHASES, Decision, course
from spite.engine.state import NOBODY
from spite.jit.decorators import announcing_compiles
from spite.runs.store.replay import Replay, replay
from spite.runs.store.stored import StoredGames
from spite.support.display import for_json
from spite.support.errors import InputError, shown, suggestion
from spite.support.progress import progress_bar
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


@dataclass(frozen=True)
class _Totals:
    """Of one game, by kind, by phase and for _ALL."""

    deal: int
    losses: dict[str, float]
    mistakes: Counter[str]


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
    chosen = games_of(stored, agent, count) if game is None else [replay(stored.folder, game)]
    totals, suspects = [], list[_Mistake]()
    with judging(jobs) as judged, progress_bar(len(chosen), show=progress) as bar:
        for each, mistakes in zip(chosen, judged(partial(_mistakes, agent=agent), chosen), strict=True):
            totals.append(_totals(stored, each, mistakes))
            suspects = _costliest([*suspects, *mistakes], _MEASURED_AGAIN * worst)
            bar.update()
        confirmed = _costliest(list(judged(_measured_again, suspects)), worst)
        drawn = _course_of(confirmed[0].game if confirmed else chosen[0], agent, judged)
    about = {"agent": agent, "games": len(chosen), "judge": JUDGE, "rules": stored.rules.to_dict()}
    kinds = [{"kind": kind, **_figures(totals, kind)} for kind in KINDS]
    found = {
        "kinds": sorted(kinds, key=lambda each: -each["loss_per_game"]),
        "phases": [{"phase": phase, **_figures(totals, phase)} for phase in PHASES],
        "worst": [mistake.to_dict() for mistake in confirmed],
        "course": drawn,
    }
    analysis = Analysis(about | _figures(totals, _ALL) | found)
    store(analysis, stored.folder, None if game is None else chosen[0].game)
    return analysis


def _name_in(run: StoredGames, agent: object) -> str:
    name = agent if isinstance(agent, str) else getattr(agent, "name", getattr(agent, "__name__", agent))
    if name not in run.names:
        raise InputError(f"{run.folder} has no agent {shown(name)}; {suggestion(str(name), run.names)}")
    return str(name)


def _mistakes(judge: TurnJudge, game: Replay, agent: str) -> list[_Mistake]:
    seat = seat_of(game, agent)
    own = [(number, turn) for number, turn in enumerate(turns_of(game), 1) if turn.seat == seat]
    return [_Mistake(game, number, each) for number, turn in own for each in judge.decisions(turn)]


def _measured_again(judge: TurnJudge, mistake: _Mistake) -> _Mistake:
    return _Mistake(mistake.game, mistake.turn, judge.measured_again(mistake.decision))


def _costliest(mistakes: list[_Mistake], count: int) -> list[_Mistake]:
    costly = (mistake for mistake in mistakes if mistake.decision.loss > 0)
    return heapq.nlargest(count, costly, key=lambda mistake: mistake.decision.loss)


def _totals(run: StoredGames, game: Replay, mistakes: Sequence[_Mistake]) -> _Totals:
    deal = int(run.schedule.rows(range(game.game, game.game + 1))["deal"][0])
    totals = _Totals(deal, dict.fromkeys((_ALL, *KINDS, *PHASES), 0.0), Counter())
    for decision in (mistake.decision for mistake in mistakes):
        for part in (_ALL, decision.kind, decision.phase):
            totals.losses[part] += decision.loss
            totals.mistakes[part] += decision.is_mistake
    return totals


def _figures(totals: Sequence[_Totals], part: str) -> dict[str, Any]:
    """The games of one deal are alike, so Student's interval goes by deals unless there are only a few."""
    from scipy.special import stdtrit

    losses = np.array([each.losses[part] for each in totals])
    deals = np.unique([each.deal for each in totals], return_inverse=True)[1]
    residuals = np.bincount(
        deals if deals.max() >= _FEW_DEALS else np.arange(len(losses)), losses - losses.mean()
    )
    mean, units, error = float(losses.mean()), len(residuals), math.nan
    if units > 1:
        error = (
            stdtrit(units - 1, 0.975) * math.sqrt(residuals @ residuals * units / (units - 1)) / len(losses)
        )
    mistakes = sum(each.mistakes[part] for each in totals) / len(totals)
    bounds = {"low": float(mean - error), "high": float(mean + error)}
    return for_json({"loss_per_game": mean, **bounds, "mistakes_per_game": mistakes})


def _course_of(game: Replay, agent: str, judged: Judging) -> dict[str, Any]:
    seat, turns, winner = seat_of(game, agent), turns_of(game), game.result.winner
    result = 1 / game.rules.players if winner == NOBODY else float(winner == seat)
    numbers = {turn.at: number for number, turn in enumerate(turns, 1)}
    swings = map(asdict, course(list(judged(TurnJudge.review, turns)), seat, result))
    rows = [{"turn": numbers[swing.pop("at")], **swing} for swing in swings]
    return {"game": game.game, "seat": seat, "result": result, "turns": rows}
