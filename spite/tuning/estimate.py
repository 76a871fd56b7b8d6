"""How many games a tuning run will take, and how long a slow agent will need for them."""

import time
from dataclasses import replace

from spite.runs.matches import Match, play_matches
from spite.support.display import rough_duration
from spite.support.progress import notice
from spite.tuning.calibration.calibration import USUAL_UNITS
from spite.tuning.calibration.curve import KNOTS
from spite.tuning.calibration.sampling import survey_games
from spite.tuning.fitting.reference import fitting_games
from spite.tuning.matches.evidence import evidence_games
from spite.tuning.matches.measuring import games_for
from spite.tuning.task.task import TOLERANCES, Task
from spite.workers.workers import Workers

_WORTH_SAYING = 60  # Seconds.
_PATIENCE = 600
_TIMING_SECONDS = 2
_GROWTH = 4
_ROUND_TOLERANCES = (0.005, 0.0075, 0.01, 0.015, 0.02, 0.025, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.15, 0.2)


def expected_games(task: Task) -> int:
    tuned, observed, tolerance = task.tuned, task.observed, task.tolerance
    targets = [goal.target for goal in task.goals]
    games = float(evidence_games(task))
    if observed.games:
        games += fitting_games(task)
    else:
        targets += [each.rate for each in observed.opponents[:1]]
    for target in targets:
        survey = survey_games(target, tolerance, on_skill=tuned.is_skill)
        games += len(tuned.range.spaced(len(KNOTS))) * survey
        games += USUAL_UNITS * games_for(target, tolerance)
    return round(games)


def announce_time(task: Task, workers: Workers, played: int) -> None:
    """It is judged from a few games in the middle of the dial, on all the workers."""
    goal = task.goals[len(task.goals) // 2]
    agent = task.tuned.level(goal, task.tuned.range.value_at(0.5))

    def timed(deals: int) -> float:
        began = time.monotonic()
        list(play_matches(workers, [Match(task.reference, agent, goal.rules, range(deals))]))
        return time.monotonic() - began

    deals, seconds = 1, timed(1)
    while (longer := timed(deals * _GROWTH)) < _TIMING_SECONDS:
        deals, seconds = deals * _GROWTH, longer
    # The difference leaves out the time that a program takes to start.
    seconds_a_game = max(longer - seconds, longer / 2) / ((_GROWTH - 1) * deals * goal.rules.players)
    if text := estimate_text(task, seconds_a_game, played):
        notice(text)


def estimate_text(task: Task, seconds_a_game: float, played: int = 0) -> str | None:
    """None for a run that is soon over."""

    def seconds_at(tolerance: float) -> float:
        return seconds_a_game * expected_games(replace(task, tolerance=tolerance))

    games = expected_games(task) - played
    if (seconds := seconds_a_game * games) < _WORTH_SAYING:
        return None
    wait = rough_duration(seconds)
    text = f"At --tolerance {task.tolerance:g} this will take about {wait}, for {games:,} games."
    if seconds <= _PATIENCE:
        return text
    quick = next((each for each in _ROUND_TOLERANCES if seconds_at(each) <= _PATIENCE), None)
    if quick is None:
        least = rough_duration(seconds_at(TOLERANCES[1]))
        return f"{text} No tolerance takes ten minutes: the widest, {TOLERANCES[1]}, takes {least}."
    return f"{text} For ten minutes or less, use --tolerance {quick:g} ({rough_duration(seconds_at(quick))})."
