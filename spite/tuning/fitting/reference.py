"""Fitting the reference to real players, and saying what those players will meet at a level."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit

from spite.agents.base import Agent
from spite.engine.rules import Rules
from spite.stats.rates import Z
from spite.support.errors import InputError
from spite.tuning.calibration.calibration import Calibration
from spite.tuning.calibration.curve import KNOTS
from spite.tuning.calibration.problems import out_of_reach, unconfirmed
from spite.tuning.calibration.sampling import DialSample, Point, survey_games
from spite.tuning.fitting.players import Players, fit_players
from spite.tuning.matches.journal import Entry
from spite.tuning.matches.measuring import Request, StoredMatches, games_for
from spite.tuning.task.observed import Observation, Observed
from spite.tuning.task.task import Task

_AROUND = (-1, -1 / 3, 1 / 3, 1)  # Where games are played, in reaches from the typical player's skill.
_LEAST_REACH = 0.08
_ROUNDS = (1 / 4, 3 / 4)
_LEAST_CURVE_GAMES = 160
_MOST_LEVEL_GAMES = 4000
_MOST_CHECK_GAMES = 1000  # Of the fitted reference against each opponent.


@dataclass(frozen=True)
class Reference:
    agent: Agent
    players: Players | None = None  # If it was fitted to counted games,
    curve_games: int = 0  # with the help of so many of its own.


def reference_of(task: Task, matches: StoredMatches) -> Reference:
    if task.observed.games:
        return _fit_to_games(task, matches)
    return _fit_to_rates(task, matches) if task.observed.opponents else Reference(task.reference)


def _fit_to_rates(task: Task, matches: StoredMatches) -> Reference:
    """With several rates, it is their mean that the reference matches."""
    model, opponents = task.reference, task.observed.opponents
    calibration = Calibration(
        matches,
        "fitting: the reference",
        lambda skill: [(model.with_params(skill=skill), each.agent, each.rules) for each in opponents],
        rising=True,
        target=float(np.mean([each.rate for each in opponents])),
        tolerance=task.tolerance,
    )
    what = f"the win rate observed against {', '.join(each.name for each in opponents)}"
    calibration.survey()
    if can_reach := calibration.can_reach():
        calibration.approach()
        calibration.confirm()
    if not calibration.is_confirmed:
        problem = (unconfirmed if can_reach else out_of_reach)(what, calibration, model.name)
        matches.journal.add(Entry.PROBLEMS, [problem])  # For whoever shows or exports the run later.
        raise InputError(problem)
    last = calibration.points[-1]
    fits = [
        {"opponent": each.name, "observed": each.rate, "expected": part.rate.mean, **part.fields()}
        for each, part in zip(opponents, last.parts, strict=True)
    ]
    return Reference(_noted(matches, model.with_params(skill=last.value), fits=fits))


def _fit_to_games(task: Task, matches: StoredMatches) -> Reference:
    """Measure how the reference does against each opponent, most exactly where the players turn out to be."""
    observed, records = task.observed, task.observed.records()
    samples = [
        _along_skill(task, matches, f"fitting: {each.name}", each.agent, each.rules)
        for each in observed.opponents
    ]
    for sample in samples:
        sample.play_tenths(survey_games(0.5, task.tolerance, on_skill=True))
    games = [_curve_games(observed, each, task.tolerance) for each in observed.opponents]
    players = fit_players(records, [each.curve for each in samples])
    for share in _ROUNDS:
        for sample, wanted in zip(samples, games, strict=True):
            _play_around(sample, players, share * wanted)
        players = fit_players(records, [each.curve for each in samples])
    agent = task.reference.with_params(skill=players.skill)
    requests = [
        Request(f"fitted: {each.name}", agent, each.agent, each.rules, min(wanted, _MOST_CHECK_GAMES))
        for each, wanted in zip(observed.opponents, games, strict=True)
    ]
    fits = [
        {"opponent": each.name, "observed": each.rate, "observed_games": each.games, "expected": expected}
        | measured.fields()
        for each, expected, measured in zip(
            observed.opponents, players.expected, matches.measure(requests), strict=True
        )
    ]
    found = {"skill_interval": players.interval, "spread": players.spread, "quits": _quits(observed, samples)}
    return Reference(_noted(matches, agent, fits=fits, **found), players, sum(games))


def _quits(observed: Observed, samples: Sequence[DialSample]) -> dict[str, Any] | None:
    """How many games were quit, the points that they count as, and the typical skill without them."""
    if not observed.quits:
        return None
    points, games = map(sum, zip(*observed.quits.values(), strict=True))
    others = observed.records(with_quits=False)
    skill = fit_players(others, [each.curve for each in samples]).skill if others.players.any() else None
    return {"games": round(games), "points": points, "skill_without": skill}


def fitting_games(task: Task) -> float:
    """About how many games a fit to counted games takes, with what it adds to each level."""
    observed, tolerance = task.observed, task.tolerance
    curves = [_curve_games(observed, each, tolerance) for each in observed.opponents]
    survey = len(KNOTS) * survey_games(0.5, tolerance, on_skill=True)
    fitting = sum(survey + games + min(games, _MOST_CHECK_GAMES) for games in curves)
    return fitting + len(task.goals) * _level_games(tolerance)


def _curve_games(observed: Observed, opponent: Observation, tolerance: float) -> int:
    """Enough for the log's own noise to outweigh theirs, unless the tolerance asks for less."""
    most = 2 * games_for(0.5, tolerance) / len(observed.opponents)
    return round(max(min(4 * observed.weight_of(opponent), most), _LEAST_CURVE_GAMES))


def _level_games(tolerance: float) -> int:
    return max(min(games_for(0.5, tolerance), _MOST_LEVEL_GAMES), _LEAST_CURVE_GAMES)


def _along_skill(task: Task, matches: StoredMatches, name: str, opponent: Agent, rules: Rules) -> DialSample:
    return DialSample(
        matches, name, lambda skill: [(task.reference.with_params(skill=skill), opponent, rules)], rising=True
    )


def _play_around(sample: DialSample, players: Players, games: float) -> None:
    reach = max(
        1.5 * (players.spread or 0), *(abs(end - players.skill) for end in players.interval), _LEAST_REACH
    )
    skills = [sample.dial.nearest(players.skill + step * reach) for step in _AROUND]
    sample.play("search", skills, games / len(skills))


def _noted(matches: StoredMatches, agent: Agent, **found: Any) -> Agent:
    entry = {"name": agent.name, "skill": agent.params["skill"], "identity": agent.identity(), **found}
    matches.journal.add(Entry.REFERENCE, entry)
    return agent


def what_players_meet(task: Task, reference: Reference, level: DialSample) -> dict[str, float]:
    """The typical player's interval with the log's uncertainty in it, and the rates of other players."""
    players, confirmed = reference.players, level.points[-1]
    assert players is not None
    opponent, rules = confirmed.requests[0].opponent, confirmed.requests[0].rules
    along = _along_skill(task, level.matches, f"{level.name}, other players", opponent, rules)
    along.points.append(Point(confirmed.stage, players.skill, confirmed.requests, confirmed.parts))
    _play_around(along, players, _level_games(task.tolerance))
    curve, rate = along.curve, confirmed.rate.mean
    shift = logit(rate) - logit(curve.win_rate_at(np.array(players.skill)))
    of_log, slices = (
        expit(logit(curve.win_rate_at(np.array(skills))) + shift)
        for skills in (players.interval, players.slices())
    )
    of_curves = Z * math.sqrt(rate * (1 - rate) / reference.curve_games)
    below, above = (
        math.hypot(games - rate, log - rate, of_curves)
        for games, log in zip(confirmed.rate.interval, of_log, strict=True)
    )
    interval = {"low": max(rate - below, 0), "high": min(rate + above, 1)}
    if players.spread is None:
        return interval
    weakest, *_, strongest = (float(quarter.mean()) for quarter in np.split(slices, 4))
    return interval | {
        "weakest_quarter": weakest,
        "all_players": float(slices.mean()),
        "strongest_quarter": strongest,
    }
