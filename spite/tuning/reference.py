"""Fitting the reference to real players, and saying what those players will meet at a level."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit

from spite.agents.base import Agent
from spite.engine.rules import Rules
from spite.stats.rates import Z
from spite.tuning.calibration import Calibration, Point, games_for
from spite.tuning.journal import Entry
from spite.tuning.measuring import StoredMatches
from spite.tuning.observed import Observation, Observed
from spite.tuning.players import Players, fit_players
from spite.tuning.problems import out_of_reach, stop, unconfirmed
from spite.tuning.sequential import SequentialTrials
from spite.tuning.task import Task

_AROUND = (-1, -1 / 3, 1 / 3, 1)  # Where games are played, in reaches from the typical player's skill.
_LEAST_REACH = 0.08
_ROUNDS = (1 / 4, 3 / 4)
_LEAST_CURVE_GAMES = 160
_MOST_LEVEL_GAMES = 4000


@dataclass(frozen=True)
class Reference:
    agent: Agent
    players: Players | None = None  # If it was fitted to counted games,
    curve_games: int = 0  # with the help of so many of its own.


def reference_of(task: Task, matches: StoredMatches) -> Reference:
    if task.observed.games:
        return _fit_to_games(task, matches)
    return _fit_to_rates(task, matches) if task.observed.opponents else Reference(task.references[0])


def _fit_to_rates(task: Task, matches: StoredMatches) -> Reference:
    """With several rates, it is their mean that the reference matches."""
    opponents = task.observed.opponents
    for number, model in enumerate(task.references):
        calibration = _on_mean_rate(task, matches, model, model.name if number else "the reference")
        calibration.survey()
        if calibration.can_reach():
            break
    else:
        what = f"the win rate observed against {', '.join(each.name for each in opponents)}"
        stop(matches.journal, [out_of_reach(what, calibration, model.name)])
    calibration.approach()
    calibration.confirm()
    if not calibration.is_confirmed:
        stop(matches.journal, [unconfirmed("the win rate observed", calibration, model.name)])
    last = calibration.points[-1]
    fits = [
        {"opponent": each.name, "observed": each.rate, **part.fields()}
        for each, part in zip(opponents, last.parts, strict=True)
    ]
    return Reference(_noted(matches, model, last.value, fits=fits))


def _on_mean_rate(task: Task, matches: StoredMatches, model: Agent, label: str) -> Calibration:
    opponents = task.observed.opponents
    return task.method.calibration(
        matches,
        f"fitting: {label}",
        lambda skill: [(model.with_params(skill=skill), each.agent, each.rules) for each in opponents],
        float(np.mean([each.rate for each in opponents])),
        task.tolerance,
        rising=True,
    )


def _fit_to_games(task: Task, matches: StoredMatches) -> Reference:
    """Measure how the reference does against each opponent, most exactly where the players turn out to be."""
    model, observed = task.references[0], task.observed
    along = [
        _along_skill(task, matches, f"fitting: {each.name}", (model, each.agent, each.rules))
        for each in observed.opponents
    ]
    for calibration in along:
        calibration.survey()
    games = [curve_games(observed, each, task.tolerance) for each in observed.opponents]
    players = fit_players(observed.records, [each.curve for each in along])
    for share in _ROUNDS:
        for calibration, wanted in zip(along, games, strict=True):
            _play_around(calibration, players, share * wanted)
        players = fit_players(observed.records, [each.curve for each in along])
    fits = list(map(_fit_fields, observed.opponents, players.expected, games))
    found = {"skill_interval": players.interval, "spread": players.spread}
    return Reference(_noted(matches, model, players.skill, fits=fits, **found), players, sum(games))


def curve_games(observed: Observed, opponent: Observation, tolerance: float) -> int:
    """Enough for the log's own noise to outweigh theirs, unless the tolerance asks for less."""
    most = 2 * games_for(0.5, tolerance) / len(observed.opponents)
    return round(max(min(4 * observed.weight_of(opponent), most), _LEAST_CURVE_GAMES))


def level_games(tolerance: float) -> int:
    return max(min(games_for(0.5, tolerance), _MOST_LEVEL_GAMES), _LEAST_CURVE_GAMES)


def _fit_fields(opponent: Observation, expected: float, games: int) -> dict[str, Any]:
    half = Z * math.sqrt(expected * (1 - expected) / games)
    return {
        "opponent": opponent.name,
        "observed": opponent.rate,
        "observed_games": opponent.games,
        "games": games,
        "win_rate": expected,
        "low": max(expected - half, 0),
        "high": min(expected + half, 1),
    }


def _along_skill(
    task: Task, matches: StoredMatches, name: str, match: tuple[Agent, Agent, Rules]
) -> Calibration:
    model, opponent, rules = match
    return SequentialTrials(
        matches,
        name,
        lambda skill: [(model.with_params(skill=skill), opponent, rules)],
        0.5,
        task.tolerance,
        rising=True,
    )


def _play_around(calibration: Calibration, players: Players, games: float) -> None:
    reach = max(
        1.5 * (players.spread or 0), *(abs(end - players.skill) for end in players.interval), _LEAST_REACH
    )
    skills = [calibration.dial.nearest(players.skill + step * reach) for step in _AROUND]
    calibration.play("search", skills, games / len(skills))


def _noted(matches: StoredMatches, model: Agent, skill: float, **found: Any) -> Agent:
    agent = model.with_params(skill=skill)
    entry = {"name": agent.name, "skill": skill, "identity": agent.identity(), **found}
    matches.journal.add(Entry.REFERENCE, entry)
    return agent


def what_players_meet(task: Task, reference: Reference, level: Calibration) -> dict[str, float]:
    """The typical player's interval with the log's uncertainty in it, and the rates of other players."""
    players, confirmed = reference.players, level.points[-1]
    assert players is not None
    opponent, rules = confirmed.requests[0].opponent, confirmed.requests[0].rules
    along = _along_skill(
        task, level.matches, f"{level.name}, other players", (task.references[0], opponent, rules)
    )
    along.points.append(Point(confirmed.stage, players.skill, confirmed.requests, confirmed.parts))
    _play_around(along, players, level_games(task.tolerance))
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
