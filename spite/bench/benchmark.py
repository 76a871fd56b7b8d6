"""Measuring the harness's speed on this machine."""

import os
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from spite.agents.base import Agent
from spite.agents.catalogue import LISTED
from spite.agents.naming import load_agent
from spite.arena.setup import Entrants, Setup, load_entrants, make_setup
from spite.bench.overhead import seconds_added_per_bot_move, steps_per_cpu_second
from spite.engine.rules import Rules, RulesLike
from spite.jit.decorators import announcing_compiles
from spite.runs.manifest import provenance
from spite.runs.summary_text import rules_text
from spite.support.display import Block, DataFrame, Displayable, Grid, Records, duration, frame
from spite.support.progress import notice
from spite.support.values import choice, real_number
from spite.workers.options import all_cores
from spite.workers.workers import Order, Workers

SECTIONS = ("agents", "scaling", "protocol", "environment")

_SCALING_AGENT = "greedy"  # Its short games leave the harness the most to do.
_MOST_GROWTH = 20
_HEADROOM = 1.2


@dataclass(frozen=True, repr=False)
class Benchmark(Displayable):
    """Figures of speed, by section. Get one from ``run_benchmark``."""

    rules: Rules
    _sections: dict[str, Any]

    @property
    def agents(self) -> DataFrame:
        return frame(self._sections.get("agents", []))

    @property
    def scaling(self) -> DataFrame:
        return frame(self._sections.get("scaling", []))

    def to_dict(self) -> dict[str, Any]:
        return {"rules": self.rules.to_dict(), **self._sections, **provenance()}

    def blocks(self) -> list[Block]:
        hardware, sections = provenance()["hardware"], self._sections
        blocks: list[Block] = [f"{hardware['processor']}, {all_cores()} cores; {rules_text(self.rules)}"]
        if "agents" in sections:
            rows = [
                [each["agent"], _figure(each["games_per_cpu_second"]), _figure(each["moves_per_cpu_second"])]
                for each in sections["agents"]
            ]
            blocks.append(Grid(["self-play", "games a CPU second", "moves a CPU second"], rows))
        if "scaling" in sections:
            rows = [
                [str(each["jobs"]), _figure(each["games_per_second"]), f"{each['speedup']:.2f}"]
                for each in sections["scaling"]
            ]
            blocks.append(Grid(["jobs", f"{_SCALING_AGENT} games a second", "speed-up"], rows))
        if "protocol" in sections:
            added = duration(sections["protocol"]["seconds_added_per_move"])
            blocks.append(f"Bot protocol: the harness adds {added} of CPU time a move.")
        if "environment" in sections:
            steps = _figure(sections["environment"]["steps_per_cpu_second"])
            blocks.append(f"Batched environment: {steps} steps a CPU second.")
        return blocks


def _figure(rate: float) -> str:
    return f"{rate:,.0f}" if rate >= 100 else f"{rate:.3g}"


def run_benchmark(
    agents: Entrants = (),
    *,
    sections: Collection[str] = SECTIONS,
    rules: RulesLike = "classic",
    seconds: float = 1.0,
    progress: bool = True,
) -> Benchmark:
    """Time ``agents``, by default all the built-in ones, and the harness. Each figure takes ``seconds``."""
    rules, seconds = Rules.load(rules), real_number("seconds", seconds, 0.001, 3600)
    timed = load_entrants(agents) or load_entrants(LISTED)
    measures: dict[str, Callable[[], Any]] = {
        "agents": lambda: [_agent_speed(agent, rules, seconds) for agent in timed],
        "scaling": lambda: _scaling(rules, seconds),
        "protocol": lambda: {"seconds_added_per_move": seconds_added_per_bot_move()},
        "environment": lambda: {"steps_per_cpu_second": steps_per_cpu_second(rules, seconds)},
    }
    figures = {}
    with announcing_compiles():
        for name in dict.fromkeys([choice("section", name, SECTIONS) for name in sections]):
            if progress:
                notice(f"Measuring: {name}")
            figures[name] = measures[name]()
    return Benchmark(rules, figures)


def _cpu_time() -> float:
    """With that of the bots that have exited."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _agent_speed(agent: Agent, rules: Rules, seconds: float) -> dict[str, Any]:
    games, moves, spent = _timed(make_setup([agent], [agent], rules, seed=0), 1, seconds, _cpu_time)
    rates = {"games_per_cpu_second": games / spent, "moves_per_cpu_second": moves / spent}
    return {"agent": agent.name, "games": games, **rates}


def _scaling(rules: Rules, seconds: float) -> Records:
    agent, cores = load_agent(_SCALING_AGENT), all_cores()
    setup = make_setup([agent], [agent], rules, seed=0)
    rates = {}
    for jobs in sorted({*(2**power for power in range(cores.bit_length())), cores}):
        games, _, spent = _timed(setup, jobs, 2 * seconds, time.perf_counter)
        rates[jobs] = games / spent
    return [
        {"jobs": jobs, "games_per_second": rate, "speedup": rate / rates[1]} for jobs, rate in rates.items()
    ]


def _timed(setup: Setup, jobs: int, seconds: float, clock: Callable[[], float]) -> tuple[int, int, float]:
    """The games, moves and time of the first of ever longer runs that takes ``seconds``."""
    games = setup.schedule.step
    _moves_in(setup, jobs, games)  # This compiles.
    while True:
        began = clock()
        moves = _moves_in(setup, jobs, games)
        if (spent := clock() - began) >= seconds:
            return games, moves, spent
        growth = _HEADROOM * seconds / max(spent, seconds / _MOST_GROWTH)
        games = setup.schedule.whole(int(games * growth) + 1)


def _moves_in(setup: Setup, jobs: int, games: int) -> int:
    with Workers(jobs=jobs) as workers:
        return sum(
            int(batch.rows["moves"].sum()) for _, batch in workers.play([Order(setup, [range(games)])])
        )
