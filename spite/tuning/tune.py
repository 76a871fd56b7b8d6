"""Calibrating difficulty levels against a reference player."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from spite.agents.base import DEFAULT_MOVE_TIMEOUT, Agent
from spite.agents.catalogue import BuiltIn
from spite.agents.levels.dials import SKILLED
from spite.agents.levels.exported import ALGORITHM
from spite.agents.levels.level import level_of
from spite.agents.naming import AgentLike, load_agent
from spite.agents.plans import Judge
from spite.arena.setup import make_setup
from spite.engine.rules import Rules, RulesLike
from spite.network.weights import Weights
from spite.runs.folder import chosen_folder
from spite.search.evaluation import FIRST_DISCARD_COSTS
from spite.stats.summary import rate_fields
from spite.support.display import percent
from spite.support.errors import InputError, SpiteError
from spite.support.files import PathLike, write_atomically
from spite.support.progress import notice, progress_bar
from spite.support.values import real_number, seed_number
from spite.tuning.calibration import GAMES_IN_ALL, MAX_ATTEMPTS, Calibration, confirmation_games
from spite.tuning.evidence import Evidence, evidence_games
from spite.tuning.goals import Goal, Share, goals_of, share_of
from spite.tuning.journal import Entry, TuningJournal
from spite.tuning.measuring import StoredMatches
from spite.tuning.pacing import LevelSearch
from spite.tuning.tuning import WEIGHTS_FILE, Tuning
from spite.tuning.tuning_text import out_of_reach_text
from spite.workers.workers import Workers

DEFAULT_REFERENCE = "casual"
TOLERANCES = (0.003, 0.2)

_CURVE_SKILLS = np.linspace(0, 1, 51)


@dataclass(frozen=True)
class _Observation:
    """Real players win ``rate`` against ``agent``."""

    agent: Agent
    rules: Rules
    rate: float


@dataclass(frozen=True)
class _Task:
    goals: Sequence[Goal]
    reference: Agent
    observed: Sequence[_Observation]
    weights: Weights
    tolerance: float
    stock_limit: float
    seed: int

    def with_network(self, kind: str) -> Agent:
        # Any path makes the weights travel with the agent, whatever a worker has installed.
        return BuiltIn(kind).with_params(weights=WEIGHTS_FILE).named(kind)._with_weights(self.weights)

    def fields(self) -> dict[str, Any]:
        """All that decides the run, and all that an export needs beside the weights."""
        return {
            "reference": {"name": self.reference.name, **self.reference._identity()},
            "observed": {
                each.agent.name: {"rate": each.rate, "rules": each.rules.to_dict(), **each.agent._identity()}
                for each in self.observed
            },
            "levels": {
                goal.name: {"target": goal.target, "rules": goal.rules.to_dict()} for goal in self.goals
            },
            **{name: getattr(self, name) for name in ("tolerance", "stock_limit", "seed")},
            "player": self.with_network(SKILLED.agent)._identity(),
            "algorithm": ALGORITHM,
            "dial": SKILLED.points,
            "discard_costs": FIRST_DISCARD_COSTS.tolist(),
        }

    def expected_games(self) -> int:
        targets = [goal.target for goal in self.goals] + [each.rate for each in self.observed[:1]]
        searching = GAMES_IN_ALL * sum(confirmation_games(target, self.tolerance) for target in targets)
        return round(searching) + evidence_games(self.goals, self.tolerance)


def tune(
    *,
    targets: Mapping[str, Share] | None = None,
    payoffs: Mapping[str, int] | int | None = None,
    only: Sequence[str] = (),
    rules: RulesLike = "classic",
    reference: AgentLike | None = None,
    observed: Mapping[Any, Share] | None = None,
    tolerance: Share = 0.01,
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

    ``targets`` and ``payoffs`` change or add to easy (75% on piles of 13), medium (50%, 20) and hard
    (20%, 26), and ``only`` leaves out the levels that it does not name. The default reference is
    ``casual``, a model that was not fitted to people. ``observed`` maps agents to how often real players
    beat them, and fits the reference's skill to that. Levels are kept from ending more than
    ``stock_limit`` of their games on the stock. The same call finishes an interrupted run in ``out``.
    """
    task = _Task(
        goals=goals_of(targets or {}, payoffs, only, rules),
        reference=_reference(reference, bool(observed)),
        observed=[_observation(agent, rate, rules, payoffs) for agent, rate in (observed or {}).items()],
        weights=Weights.read(SKILLED.network, weights),
        tolerance=real_number("tolerance", share_of("tolerance", tolerance), *TOLERANCES),
        stock_limit=real_number("stock_limit", stock_limit, 0, 1),
        seed=seed_number(seed),
    )
    with Workers(jobs=jobs, cluster=cluster, move_timeout=move_timeout) as workers:
        opponents = [task.with_network(SKILLED.agent), *(each.agent for each in task.observed)]
        workers.start(make_setup([task.reference], opponents, task.goals[0].rules, task.seed))
        folder = chosen_folder(out, "tune", announce=progress)
        with Tuning._claimed(folder, task.fields(), {}):
            write_atomically(folder / WEIGHTS_FILE, task.weights.data)
            with progress_bar(task.expected_games(), show=progress) as bar:
                _run(task, StoredMatches(TuningJournal(folder), workers, bar, task.seed))
            result = Tuning(folder)
            result._write_tables()
            return result


def _reference(given: AgentLike | None, is_fitted: bool) -> Agent:
    agent = load_agent((SKILLED.agent if is_fitted else DEFAULT_REFERENCE) if given is None else given)
    dials = [(each.name, each.type, each.low, each.high) for each in agent.parameters]
    if is_fitted and ("skill", float, 0, 1) not in dials:
        raise InputError(
            f"{agent.name} has no parameter skill from 0.0 to 1.0 to fit to what was observed; "
            "leave the reference out"
        )
    return agent


def _observation(name: AgentLike, rate: Share, rules: RulesLike, payoffs: object) -> _Observation:
    agent = load_agent(name)
    level = level_of(agent)  # People meet a level under its own rules.
    share = share_of(f"the win rate observed against {agent.name}", rate)
    payoff = None if isinstance(payoffs, Mapping) else payoffs
    return _Observation(agent, level.rules if level else Rules.load(rules, payoff=payoff), share)


def _run(task: _Task, matches: StoredMatches) -> None:
    reference = _fit_reference(task, matches) if task.observed else task.reference
    skilled = task.with_network(SKILLED.agent)
    searches = [LevelSearch(matches, goal, reference, skilled, task.tolerance) for goal in task.goals]
    _check_reach(searches, matches.journal, reference)
    levels = [(search.goal, _tune_level(search, task.stock_limit)) for search in searches]
    evidence, judge = (
        Evidence(matches, levels, reference, task.tolerance),
        Judge(task.with_network(SKILLED.network.player)),
    )
    matches.journal.add(Entry.CROSS_PLAY, evidence.cross_play())
    matches.journal.add(Entry.EQUAL_PILES, evidence.equal_piles())
    for goal, level in levels:
        if not matches.journal.get(Entry.MISTAKES, goal.name):
            matches.journal.add(Entry.MISTAKES, evidence.mistakes(goal, level, judge), goal.name)


def _fit_reference(task: _Task, matches: StoredMatches) -> Agent:
    """With several observations, it is their mean that the reference matches."""

    def at(skill: float) -> Agent:
        return task.reference.with_params(skill=skill)

    calibration = Calibration(
        matches,
        "fitting: the reference",
        lambda skill: [(at(skill), each.agent, each.rules) for each in task.observed],
        float(np.mean([each.rate for each in task.observed])),
        task.tolerance,
        rising=True,
    )
    calibration.survey()
    if not calibration.can_reach():
        against = ", ".join(each.agent.name for each in task.observed)
        what = f"the win rate observed against {against}"
        problem = out_of_reach_text(what, calibration.target, task.reference.name, _ends(calibration))
        _stop(matches.journal, InputError, [problem])
    calibration.approach()
    calibration.confirm()
    _check_confirmed(calibration)
    last = calibration.points[-1]
    fits = [
        {"opponent": each.agent.name, "observed": each.rate, **part.fields()}
        for each, part in zip(task.observed, last.parts, strict=True)
    ]
    matches.journal.add(Entry.REFERENCE, {"name": at(last.skill).name, "skill": last.skill, "fits": fits})
    return at(last.skill)


def _check_reach(searches: Sequence[LevelSearch], journal: TuningJournal, reference: Agent) -> None:
    """Survey every level first, so that a hopeless target costs few games."""
    problems = []
    for search in searches:
        search.calibration.survey()
        if not search.calibration.can_reach():
            what = f"the target of {search.goal.name} on piles of {search.goal.rules.payoff}"
            problems.append(
                out_of_reach_text(what, search.goal.target, reference.name, _ends(search.calibration))
            )
        if not journal.get(Entry.COURSE, search.goal.name):
            journal.add(Entry.COURSE, _course(search), search.goal.name)
    if problems:
        _stop(journal, InputError, problems)


def _stop(journal: TuningJournal, error: type[SpiteError], problems: list[str]) -> NoReturn:
    """Note why the run cannot finish, for whoever shows or exports it later."""
    journal.add(Entry.PROBLEMS, problems)
    raise error("; ".join(problems))


def _ends(calibration: Calibration) -> dict[int, dict[str, float]]:
    return {skill: rate_fields(calibration.rate_at(skill)) for skill in (0, 1)}


def _tune_level(search: LevelSearch, stock_limit: float) -> Agent:
    search.choose_pace(stock_limit)
    calibration, journal, name = search.calibration, search.matches.journal, search.goal.name
    calibration.confirm()
    journal.add(Entry.COURSE, _course(search), name)
    _check_confirmed(calibration)
    last = calibration.points[-1]
    params = {"skill": last.skill, "sharp": search.goal.sharp, "pace": search.pace}
    confirmation = {
        "attempts": sum(point.stage == last.stage for point in calibration.points),
        "seed": last.requests[0].match(search.matches.seed).seed,
        "counts": last.measured.counts.stored(),
    }
    journal.add(Entry.LEVEL, {"params": params, **last.measured.fields(), **confirmation}, name)
    if not search.matches.bar.disable:
        notice(
            f"{name}: skill {last.skill}, against which the reference wins {percent(last.measured.rate.mean)}"
        )
    return search.agent(last.skill, search.pace)


def _course(search: LevelSearch) -> dict[str, Any]:
    """The games that led to a level, and the curve through those at its own pace."""
    rates = search.calibration.curve.win_rate_at(_CURVE_SKILLS)
    return {
        "pace": search.pace,
        "points": [point.fields() for point in search.calibration.points],
        "curve": np.column_stack([_CURVE_SKILLS, rates]).round(5).tolist(),
        "paces": search.trials,
    }


def _check_confirmed(calibration: Calibration) -> None:
    if not calibration.is_confirmed:
        last = calibration.points[-1]
        problem = (
            f"{calibration.name}: {MAX_ATTEMPTS} confirmations missed the target of "
            f"{percent(calibration.target)}; the last gave {percent(last.measured.rate.mean)} "
            f"at skill {last.skill}. "
            "Allow a wider tolerance, or move the target away from the end of the dial"
        )
        _stop(calibration.matches.journal, SpiteError, [problem])
