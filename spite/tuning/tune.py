"""Calibrating difficulty levels against a reference player."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Unpack

from spite.agents.base import DEFAULT_MOVE_TIMEOUT
from spite.agents.levels.dial_range import DialLike
from spite.agents.naming import AgentLike
from spite.arena.setup import make_setup
from spite.engine.rules import RulesLike
from spite.runs.run import Claim
from spite.support.display import percent
from spite.support.errors import InputError
from spite.support.fields import Json
from spite.support.files import PathLike
from spite.support.progress import progress_bar
from spite.support.values import real_number, seed_number
from spite.tuning.calibration.level_search import LevelSearch
from spite.tuning.estimate import announce_time, expected_games
from spite.tuning.fitting.reference import Reference, reference_of, what_players_meet
from spite.tuning.matches.evidence import add_evidence
from spite.tuning.matches.journal import Entry, tuning_journal
from spite.tuning.matches.measuring import StoredMatches
from spite.tuning.task.goals import Share, goals_of, share_of
from spite.tuning.task.observed import ObservedLike, Opponents, observed_in, playtest_rows_in, read_sources
from spite.tuning.task.task import DEFAULT_STOCK_LIMIT, DEFAULT_TOLERANCE, TOLERANCES, Task, reference_for
from spite.tuning.task.tuned_agent import tuned_agent
from spite.tuning.tuning import Tuning
from spite.workers.options import SlowOptions
from spite.workers.workers import Workers


class NotTuned(InputError):
    """``result`` is the run, if any of its levels was confirmed."""

    def __init__(self, problems: str, result: Tuning | None = None) -> None:
        super().__init__(problems)
        self.result = result


def tune(
    *,
    agent: AgentLike | None = None,
    dial: DialLike | None = None,
    targets: Mapping[str, Share] | None = None,
    payoffs: Mapping[str, int] | int | None = None,
    only: Sequence[str] = (),
    rules: RulesLike | None = None,
    reference: AgentLike | None = None,
    observed: ObservedLike | None = None,
    opponents: Mapping[str, AgentLike | float] | None = None,
    columns: Mapping[str, str] | None = None,
    tolerance: Share | None = None,
    stock_limit: Share | None = None,
    weights: PathLike | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    progress: bool = True,
    **slow: Unpack[SlowOptions],
) -> Tuning:
    """Find levels against which the ``reference`` wins as often as ``targets`` say, within ``tolerance``.

    The levels are settings of ``agent``: by default ``graded``, which has a small network.
    Unless it is a built-in skill dial, ``dial`` names the parameter that sets its strength, as in
    ``"depth"`` or ``"depth=1:9"``.

    ``targets`` change or add to easy (75%), medium (50%) and hard (20%), and ``only`` leaves out the levels
    that it does not name. ``payoffs`` are the levels' piles: 13, 20 and 26 under the classic rules, and
    otherwise those of the rules. The ``rules`` are classic, and the tolerance 0.005, unless they are given.
    An observed playtest's dial, levels, targets, piles and rules take the place of those defaults.

    The default reference is ``casual``, a model that was not fitted to people. ``observed`` fits the
    reference to real players: it maps agents to rates or counts (``{"medium": "420/1000"}``), or is the path
    of a log. ``opponents`` says which agent, or which value of the dial, a name in it stands for, and
    ``columns`` gives a log's own headings (``{"opponent": "Difficulty"}``).

    A level fails if more than ``stock_limit`` of its games end on the stock. Without a limit, the built-in
    dials aim for 0.12. If a level fails, the others are still tuned and can be exported, and then InputError
    is raised. The same call finishes an interrupted run in ``out``.
    """
    sources = list(read_sources(observed, columns or {}))
    rows = playtest_rows_in(sources)
    playtested = dict.fromkeys(goal for row in rows for goal in row.levels)
    goals = goals_of(targets or {}, payoffs, only, rules, playtested)
    tuned = tuned_agent(agent, dial, weights, rows)
    payoff = None if isinstance(payoffs, Mapping) else payoffs
    seen = observed_in(sources, Opponents(opponents or {}, tuned, goals, rules or "classic", payoff))
    tolerance = DEFAULT_TOLERANCE if tolerance is None else share_of("tolerance", tolerance)
    task = Task(
        goals=goals,
        tuned=tuned,
        reference=reference_for(reference, seen),
        observed=seen,
        tolerance=real_number("tolerance", tolerance, *TOLERANCES),
        stock_limit=(
            DEFAULT_STOCK_LIMIT if stock_limit is None else share_of("stock_limit", stock_limit, ends=True)
        ),
        requires_stock_limit=stock_limit is not None,
        seed=seed_number(seed),
    )
    workers = Workers(jobs=jobs, cluster=cluster, move_timeout=move_timeout, **slow)
    others = [tuned.level(goals[0], tuned.range.value_at(0.5)), *(each.agent for each in seen.opponents)]
    setup = make_setup([task.reference], others, goals[0].rules, task.seed)
    with Tuning.playing(
        workers, setup, Claim(task.fields()), out=out, label="tune", progress=progress
    ) as folder:
        if progress and not (agent is None and reference is None) and not (so_far := Tuning(folder)).finished:
            announce_time(task, workers, so_far.played)
        with progress_bar(expected_games(task), show=progress) as bar:
            _run(task, folder, StoredMatches(tuning_journal(folder), workers, bar, task.seed))
        result = Tuning(folder, tuned.agent)
        result.write_tables()
    if result.found.problems:
        raise NotTuned("\n".join(result.found.problems), result if result.found.tuned else None)
    return result


def _run(task: Task, folder: Path, matches: StoredMatches) -> None:
    journal = matches.journal
    journal.add(Entry.PROBLEMS, None)  # Until the end, a run that goes on is unfinished, not failed.
    reference = reference_of(task, matches)
    task.tuned.save(folder)
    searches = [LevelSearch(task, matches, goal, reference.agent) for goal in task.goals]
    # Every survey comes first, so that a user soon hears of a hopeless target.
    for search in searches:
        search.survey()
        if (key := Entry.COURSE.of(search.goal.name)) not in journal.entries:
            journal.add(key, search.course())
        if search.problem and len(searches) > 1:
            matches.tell(f"{search.goal.name} is out of reach. Any other level is still tuned.")
    for search in searches:
        if not search.problem:
            search.finish()
        journal.add(Entry.COURSE.of(search.goal.name), search.course())
        journal.add(Entry.LEVEL.of(search.goal.name), None if search.problem else _level(search, reference))
    if levels := {search.goal: search.agent for search in searches if not search.problem}:
        add_evidence(task, matches, levels, reference.agent)
    journal.add(Entry.PROBLEMS, [search.problem for search in searches if search.problem] or None)


def _level(search: LevelSearch, reference: Reference) -> Json:
    """The journal's entry for a confirmed level."""
    task, goal, calibration = search.task, search.goal, search.calibration
    last = calibration.points[-1]
    level = {
        "params": task.tuned.params(goal, last.value, search.pace),
        **last.measured.fields(),
        "attempts": calibration.attempts,
        "seed": last.requests[0].match(task.seed).seed,
        "counts": last.measured.counts,
    }
    if reference.players:
        level["players"] = what_players_meet(task, reference, calibration)
    setting = calibration.dial.text(last.value)
    search.matches.tell(f"{goal.name}: {setting}, against which the reference wins {percent(last.rate.mean)}")
    return level
