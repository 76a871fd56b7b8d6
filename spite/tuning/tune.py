"""Calibrating difficulty levels against a reference player."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from spite.agents.base import DEFAULT_MOVE_TIMEOUT, Agent
from spite.agents.levels.dial_range import DialLike
from spite.agents.levels.dials import GRADED, SKILLED
from spite.agents.naming import AgentLike
from spite.agents.plans import Judge
from spite.arena.setup import make_setup
from spite.engine.rules import RulesLike
from spite.runs.folder import chosen_folder
from spite.runs.manifest import MANIFEST
from spite.support.display import percent
from spite.support.errors import InputError
from spite.support.files import PathLike
from spite.support.progress import notice, progress_bar
from spite.support.values import real_number, seed_number
from spite.tuning.estimate import estimate_text, expected_games, seconds_a_game
from spite.tuning.evidence import Evidence
from spite.tuning.goals import Share, goals_of, share_of
from spite.tuning.journal import Entry, TuningJournal
from spite.tuning.measuring import StoredMatches
from spite.tuning.method import FIRST, METHODS, NEWEST, Method
from spite.tuning.observed import ObservedLike, Opponents, observed_in
from spite.tuning.pacing import LevelSearch
from spite.tuning.problems import out_of_reach, stop, unconfirmed
from spite.tuning.reference import Reference, reference_of, what_players_meet
from spite.tuning.task import DEFAULT_TOLERANCE, TOLERANCES, Task, references_for
from spite.tuning.tuned_agent import OnSkill, TunedAgent, tuned_agent
from spite.tuning.tuning import Tuning
from spite.workers.workers import Workers


def tune(
    *,
    agent: AgentLike | None = None,
    dial: DialLike | None = None,
    targets: Mapping[str, Share] | None = None,
    payoffs: Mapping[str, int] | int | None = None,
    only: Sequence[str] = (),
    rules: RulesLike = "classic",
    reference: AgentLike | None = None,
    observed: ObservedLike | None = None,
    opponents: Mapping[str, AgentLike | float] | None = None,
    tolerance: Share | None = None,
    stock_limit: float = 0.25,
    weights: PathLike | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    progress: bool = True,
) -> Tuning:
    """Find levels against which the ``reference`` wins as often as ``targets`` say, within ``tolerance``.

    The levels are settings of ``agent``, by default ``skilled``. Unless it is a built-in skill dial,
    ``dial`` names the parameter that sets its strength, as in ``"depth"`` or ``"depth=1:9"``.

    ``targets`` and ``payoffs`` change or add to easy (75% on piles of 13), medium (50%, 20) and hard
    (20%, 26), and ``only`` leaves out the levels that it does not name. The default reference is
    ``casual``, a model that was not fitted to people. ``observed`` fits the reference to real players: it
    maps agents to rates or counts (``{"medium": "420/1000"}``), or is the path of a log. ``opponents`` says
    which agent, or which value of the dial, a name in it stands for.

    The tolerance is 0.005 unless it is given. Built-in dials are kept from ending more than ``stock_limit``
    of their games on the stock. The same call finishes an interrupted run in ``out``.
    """
    method, usual_tolerance = _settings_in(out)
    goals, tuned = goals_of(targets or {}, payoffs, only, rules), tuned_agent(agent, dial, weights)
    payoff = None if isinstance(payoffs, Mapping) else payoffs
    seen = observed_in(observed, Opponents(opponents or {}, tuned, goals, rules, payoff))
    may_substitute = bool(seen.opponents) and agent is None and weights is None and method is not FIRST
    tolerance = share_of("tolerance", usual_tolerance if tolerance is None else tolerance)
    task = Task(
        goals=goals,
        tuned=[tuned, OnSkill.of(GRADED, is_substitute=True)] if may_substitute else [tuned],
        references=references_for(reference, seen, method),
        observed=seen,
        tolerance=real_number("tolerance", tolerance, *TOLERANCES),
        stock_limit=real_number("stock_limit", stock_limit, 0, 1),
        seed=seed_number(seed),
        method=method,
    )
    with Workers(jobs=jobs, cluster=cluster, move_timeout=move_timeout) as workers:
        middle = tuned.agent.with_params(**tuned.params(goals[0], tuned.range.value_at(0.5), 0))
        others = [middle, *(each.agent for each in seen.opponents)]
        workers.start(make_setup(task.references[:1], others, goals[0].rules, task.seed))
        folder = chosen_folder(out, "tune", announce=progress)
        with Tuning.claimed(folder, task.fields(), {}, lambda: _check_sharp(task, folder)):
            if progress and not (agent is None and reference is None):
                _announce_time(task, workers, Tuning(folder))
            with progress_bar(expected_games(task), show=progress) as bar:
                _run(task, StoredMatches(TuningJournal(folder), workers, bar, task.seed))
            result = Tuning(folder)
            result._tuned_agent = tuned.agent
            result.write_tables()
            return result


def _settings_in(out: PathLike | None) -> tuple[Method, float]:
    """A run goes on with the method and the tolerance that it began with."""
    if out is None or not os.path.exists(Path(out, MANIFEST)):  # noqa: PTH110 - Path.exists may raise.
        return NEWEST, DEFAULT_TOLERANCE
    manifest = Tuning.manifest_in(out)
    if manifest["method"] not in METHODS:
        raise InputError(
            f"{out}: was begun by a later release; upgrade the package, or choose another folder"
        )
    return METHODS[manifest["method"]], manifest["tolerance"]


def _check_sharp(task: Task, folder: Path) -> dict[str, Any]:
    """The first release left ``sharp`` out of the manifest, though hard's target decides it."""
    for goal in task.goals if task.method is FIRST else ():
        level = TuningJournal(folder).get(Entry.LEVEL, goal.name)
        if level and level["params"]["sharp"] != goal.sharp:
            raise InputError(
                f"{folder} holds a different run: the target of hard has changed, and with it whether "
                f"{goal.name} is sharp. Choose another folder"
            )
    return {}


def _announce_time(task: Task, workers: Workers, so_far: Tuning) -> None:
    if not so_far.finished and (text := estimate_text(task, seconds_a_game(task, workers), so_far.played)):
        notice(text)


def _run(task: Task, matches: StoredMatches) -> None:
    journal = matches.journal
    reference = reference_of(task, matches)
    tuned, searches = _surveyed(task, matches, reference.agent)
    tuned.save(journal.folder)
    levels = [_tune_level(task, search, reference) for search in searches]
    if problems := [
        unconfirmed(_what(search), search.calibration, reference.agent.name)
        for search in searches
        if not search.calibration.is_confirmed
    ]:
        stop(journal, problems)
    if journal.get(
        Entry.PROBLEMS
    ):  # An agent that does not repeat itself may succeed where lost games failed.
        journal.add(Entry.PROBLEMS, [])
    evidence, judge = Evidence(task, matches, levels, reference.agent), Judge(tuned.judge)
    journal.add(Entry.CROSS_PLAY, evidence.cross_play())
    journal.add(Entry.EQUAL_PILES, evidence.equal_piles())
    for goal, level in zip(task.goals, levels, strict=True):
        if not journal.get(Entry.MISTAKES, goal.name):
            journal.add(Entry.MISTAKES, evidence.mistakes(goal, level, judge), goal.name)


def _surveyed(task: Task, matches: StoredMatches, reference: Agent) -> tuple[TunedAgent, list[LevelSearch]]:
    """Survey every level first, so that a hopeless target costs few games."""
    for tuned in task.tuned:
        searches = [LevelSearch(task, matches, goal, reference, tuned) for goal in task.goals]
        problems = [
            out_of_reach(_what(search), search.calibration, reference.name)
            for search in searches
            if not search.surveyed_in_reach()
        ]
        if not problems:
            break
    if tuned.is_substitute:
        matches.journal.add(Entry.SUBSTITUTE, tuned.fields())
    for search in searches:
        if not matches.journal.get(Entry.COURSE, search.goal.name):
            matches.journal.add(Entry.COURSE, search.course(), search.goal.name)
    if problems:
        if isinstance(tuned, OnSkill) and tuned.dial is SKILLED:
            problems[-1] += f". --agent {GRADED.agent} has a wider range"
        stop(matches.journal, problems)
    return tuned, searches


def _what(search: LevelSearch) -> str:
    return f"the target of {search.goal.name} on piles of {search.goal.rules.payoff}"


def _tune_level(task: Task, search: LevelSearch, reference: Reference) -> Agent:
    """The level's last attempt, which is in the journal if it was confirmed."""
    search.choose_pace()
    calibration, journal, goal = search.calibration, search.matches.journal, search.goal
    calibration.confirm()
    journal.add(Entry.COURSE, search.course(), goal.name)
    last = calibration.points[-1]
    if calibration.is_confirmed:
        level = {
            "params": search.tuned.params(goal, last.value, search.pace),
            **last.measured.fields(),
            "attempts": calibration.attempts,
            "seed": last.requests[0].match(task.seed).seed,
            "counts": last.measured.counts.stored(),
        }
        if search.tuned.is_substitute:
            level["substitute"] = True
        if reference.players:
            level["players"] = what_players_meet(task, reference, calibration)
        journal.add(Entry.LEVEL, level, goal.name)
        if not search.matches.bar.disable:
            setting = calibration.dial.text(last.value)
            notice(f"{goal.name}: {setting}, against which the reference wins {percent(last.rate.mean)}")
    return search.agent(last.value, search.pace).named(goal.name)
