"""Optimizing an agent's parameters by play, with CMA-ES."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from spite.agents.agent_file import check_can_be_saved, write_agent_file
from spite.agents.base import DEFAULT_MOVE_TIMEOUT, Agent
from spite.agents.naming import AgentLike, load_agent
from spite.arena.failures import AgentFailure
from spite.arena.setup import Entrants, load_entrants, make_setup
from spite.engine.rules import Rules, RulesLike
from spite.engine.seeds import practice_seed, seed_for
from spite.jit.decorators import Array
from spite.optimizing.optimization import (
    AGENT_FILE,
    MAX_GENERATIONS,
    Optimization,
    confirmation_key,
    generation_key,
)
from spite.optimizing.space import Axis, Chosen, axes_of
from spite.runs.journal import Journal
from spite.runs.matches import Match, MatchResult, play_matches, try_matches
from spite.runs.run import Claim
from spite.search.afterstate import CARD, WIN
from spite.stats.rates import Rate, Z
from spite.support.errors import InputError
from spite.support.files import PathLike, writing_into
from spite.support.migrations import rests_on_forfeits
from spite.support.parameters import Value
from spite.support.progress import Bar, progress_bar
from spite.support.values import choice, real_number, seed_number, whole_number
from spite.workers.options import SlowOptions
from spite.workers.workers import Workers

OBJECTIVES = ("margin", "wins")
MAX_POPULATION = 1000
MAX_GAMES_AT_ONCE = 5_000_000  # The games of a generation, or of the confirmation, are held in memory.

_LEAST_POPULATION = 4
_WORST_WINS = -1.0  # Below the score of losing every game.
_SETTLING = 4  # The result is the average over the last quarter of the generations, which evens out luck.


@dataclass(frozen=True)
class _Search:
    agent: Agent
    opponents: Sequence[Agent]
    axes: Sequence[Axis]
    rules: Rules
    objective: str
    population: int
    games: int
    seed: int

    def instead_of(self, worse: dict[str, Value]) -> dict[str, Any]:
        """The starting values replace worse ones, unless a range was given that leaves them out."""
        start = {name: value for name, value in self.agent.params.items() if name in worse}
        in_range = {(axis.parameter.name, axis.parameter.default) for axis in self.axes}
        return {"params": start, "rejected": worse} if start.items() <= in_range else {}

    def params_at(self, point: Sequence[float]) -> dict[str, Value]:
        return {axis.parameter.name: axis.value_at(x) for axis, x in zip(self.axes, point, strict=True)}

    def matches(self, params: dict[str, Value], games: int, purpose: str, *, practice: bool) -> list[Match]:
        """About ``games`` games, shared among the opponents, on deals that only depend on ``purpose``."""
        agent = self.agent.with_params(**params) if params else self.agent
        deals = range(math.ceil(games / self.rules.players / len(self.opponents)))
        seed_of = practice_seed if practice else seed_for
        return [
            Match(agent, opponent, self.rules, deals, seed_of(self.seed, f"{purpose} {number}"))
            for number, opponent in enumerate(self.opponents)
        ]

    def games_in(self, games: int) -> int:
        return sum(match.games for match in self.matches({}, games, "", practice=False))

    @property
    def meets_itself(self) -> bool:
        """The starting agent then wins half, so it need not play the confirmation too."""
        return self.opponents == [self.agent]

    def fields(self) -> dict[str, Any]:
        """All that decides the course of the search."""
        return {
            "agent": {"name": self.agent.name, **self.agent.identity()},
            "against": {each.name: each.identity() for each in self.opponents},
            "opponents": [each.identity() for each in self.opponents],  # Names may be repeated.
            "parameters": {
                axis.parameter.name: {
                    "start": self.agent.params.get(axis.parameter.name),  # None leaves it to a program.
                    "low": axis.parameter.low,
                    "high": axis.parameter.high,
                    "step": axis.step,
                }
                for axis in self.axes
            },
            "rules": self.rules.to_dict(),
            **{name: getattr(self, name) for name in ("objective", "population", "games", "seed")},
        }


def optimize(
    agent: AgentLike,
    *,
    params: Chosen = (),
    against: Entrants = (),
    rules: RulesLike = "classic",
    generations: int = 40,
    population: int | None = None,
    games: int = 1000,
    step: float = 0.1,
    objective: str = "margin",
    confirm: int = 20_000,
    seed: int = 0,
    out: PathLike | None = None,
    save: PathLike | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    progress: bool = True,
    **slow: Unpack[SlowOptions],
) -> Optimization:
    """Search for the ``params`` with which ``agent`` does best ``against`` others, by default its old self.

    ``params`` lists names, or maps them to ``(low, high)``. Each candidate of a generation plays ``games``
    games on the same deals. ``step`` is the first spread, as a share of each range. The result then plays
    ``confirm`` games on fresh deals, and is written to ``agent.toml`` in ``out``, and to the file ``save``.
    If it proves worse, they get the starting values, provided that those are within the ranges. The same call
    finishes an interrupted run, and more ``generations`` extend it.
    """
    start = load_agent(agent)
    axes = axes_of(start, params, real_number("step", step, 0.001, 1))
    size = _population(population, len(axes))
    search = _Search(
        agent=start,
        opponents=load_entrants(against) or [start],
        axes=axes,
        rules=Rules.load(rules),
        objective=choice("objective", objective, OBJECTIVES),
        population=size,
        games=whole_number("games", games, 1, MAX_GAMES_AT_ONCE // size),
        seed=seed_number(seed),
    )
    generations = whole_number("generations", generations, 1, MAX_GENERATIONS)
    confirm = whole_number("confirm", confirm, 20, MAX_GAMES_AT_ONCE // 2)
    _check_destinations(start, out, save)
    workers = Workers(jobs=jobs, cluster=cluster, move_timeout=move_timeout, **slow)
    setup = make_setup([start], search.opponents, search.rules, search.seed)
    claim = Claim(search.fields(), {"generations": generations, "confirm": confirm})
    label, total = f"optimize {start.name}", generations * size * search.games_in(search.games)
    total += (1 if search.meets_itself else 2) * search.games_in(confirm)
    with Optimization.playing(workers, setup, claim, out=out, label=label, progress=progress) as folder:
        practice = Optimization.manifest_in(folder).get("practice_deals", True)
        with progress_bar(total, label="optimizing", show=progress) as bar:
            optimizer = _Optimizer(search, Journal(folder, rests_on_forfeits), workers, bar, practice)
            best = start.with_params(**optimizer.finish(generations, confirm))
        result = Optimization(folder, best.named(f"{start.name} (optimized)"))
        if best.origin is not None:
            for path in (folder / AGENT_FILE, *([Path(save)] if save else [])):
                with writing_into(path.parent):
                    write_agent_file(best, path, description=result.description())
    return result


def _population(asked: int | None, dimensions: int) -> int:
    if asked is None:  # Twice the textbook size, since scores from play are noisy.
        return 2 * (_LEAST_POPULATION + int(3 * math.log(dimensions)))
    return whole_number("population", asked, _LEAST_POPULATION, MAX_POPULATION)


def _check_destinations(agent: Agent, out: PathLike | None, save: PathLike | None) -> None:
    if out is not None and Path(out).suffix.lower() == ".toml":
        raise InputError(f"{out}: out is the folder of the run; name an agent file with save instead")
    if save is not None:
        check_can_be_saved(agent)
        if Path(save).suffix.lower() != ".toml" or Path(save).is_dir():
            raise InputError(f"{save}: an agent file must be a file whose name ends in .toml")
        if not (nearest := next(filter(Path.exists, Path(save).absolute().parents))).is_dir():
            raise InputError(f"{nearest}: is a file, not a folder")


@dataclass(frozen=True)
class _Optimizer:
    search: _Search
    journal: Journal
    workers: Workers
    bar: Bar
    practice: bool  # Whether the search is on deals that no tournament has.

    def finish(self, generations: int, confirm: int) -> dict[str, Value]:
        means = self._evolve(generations)
        if (key := confirmation_key(generations, confirm)) not in self.journal.entries:
            self.bar.set_description_str("confirming")
            centre = np.mean(means[-math.ceil(generations / _SETTLING) :], axis=0).tolist()
            self.journal.add(key, self._confirm(self.search.params_at(centre), confirm, key))
        return self.journal.entries[key]["params"]

    def _evolve(self, generations: int) -> list[Array]:
        """The centre of the search after each generation."""
        from cmaes import CMA

        search, means = self.search, []
        strategy = CMA(
            np.zeros(len(search.axes)),
            1.0,
            bounds=np.array([axis.bounds for axis in search.axes]),
            seed=seed_for(search.seed, "strategy") % 2**32,
            population_size=search.population,
        )
        for number in range(1, generations + 1):
            points, key = [strategy.ask().tolist() for _ in range(search.population)], generation_key(number)
            if stored := self.journal.entries.get(key):
                self.bar.skip(search.population * search.games_in(search.games))
            scored = stored or self._score(points, key)
            strategy.tell(
                [(np.array(x), -y) for x, y in zip(scored["points"], scored["scores"], strict=True)]
            )
            means.append(strategy.mean.copy())
            if not stored:
                self.journal.add(key, scored | {"params": search.params_at(means[-1].tolist())})
            wins = f"candidates win {np.mean(scored['win_rates']):.1%}"
            self.bar.set_description_str(f"generation {number} of {generations}, {wins}", refresh=False)
        return means

    def _score(self, points: list[list[float]], key: str) -> dict[str, Any]:
        """A forfeit scores below any play, so that it never pays."""
        search, by_margin = self.search, self.search.objective == "margin"
        candidates = list(map(search.params_at, points))
        matches = partial(search.matches, games=search.games, purpose=key, practice=self.practice)
        outcomes = try_matches(self.workers, list(chain(*map(matches, candidates))), self.bar.update)
        scores, win_rates, failures = [], [], []
        for params in candidates:
            results: list[Any] = list(islice(outcomes, len(search.opponents)))
            if failure := next((each for each in results if isinstance(each, AgentFailure)), None):
                failures.append({"params": params, "cause": str(failure).partition("\n")[0]})
                scores.append(_worst_margin(search.rules) if by_margin else _WORST_WINS)
            else:
                scores.append(float((_margins if by_margin else _wins)(results).mean()))
            win_rates.append(0.0 if failure else _rate(results).mean)
        if key == generation_key(1) and len(failures) == len(points):
            # If the start forfeits too, there is nothing to search for, and this says why.
            list(play_matches(self.workers, matches({})))
        return {"points": points, "scores": scores, "win_rates": win_rates, "failures": failures}

    def _confirm(self, params: dict[str, Value], games: int, key: str) -> dict[str, Any]:
        """A forfeit by anyone ends the run here, so no agent file rests on one."""

        def played(params: dict[str, Value]) -> list[MatchResult]:
            matches = self.search.matches(params, games, key, practice=False)
            return list(play_matches(self.workers, matches, self.bar.update))

        best = played(params)
        rate = _rate(best)
        if not self.search.meets_itself:
            gains = _wins(best) - _wins(played({}))
            # One deal each way is added to the spread, so that equal results cannot collapse the interval.
            error = Z * math.sqrt((gains.var() * len(gains) + 2) / len(gains) ** 2)
            gain, low, high = (float(gains.mean() + side * error) for side in (0, -1, 1))
        else:
            gain, low, high = (share - 0.5 for share in (rate.mean, *rate.interval))
        return {
            "params": params,
            "games": rate.games,
            "win_rate": rate.mean,
            "interval": rate.interval,
            "start_win_rate": rate.mean - gain,
            "gain": gain,
            "gain_interval": [low, high],
            **(self.search.instead_of(params) if high < 0 else {}),
        }


def _rate(results: list[MatchResult]) -> Rate:
    return sum((result.rate for result in results), Rate())


def _wins(results: list[MatchResult]) -> Array:
    return np.concatenate([result.wins for result in results])


def _worst_margin(rules: Rules) -> float:
    """A whole pile worse than the worst loss."""
    return float(-2 * rules.payoff - WIN / CARD)


def _margins(results: list[MatchResult]) -> Array:
    """The final margin in pay-off cards, with a win counting five more: it says far more than the result."""
    return np.concatenate([result.margins for result in results]) + WIN / CARD * (2 * _wins(results) - 1)
