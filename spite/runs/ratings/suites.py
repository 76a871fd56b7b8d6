"""The suites that ``spite rate`` plays. A released suite never changes: a better one gets a new number."""

from dataclasses import dataclass
from typing import Any

from spite.agents.base import Agent
from spite.agents.naming import load_agent
from spite.arena.schedule import Schedule
from spite.arena.setup import Setup
from spite.engine.rules import Rules
from spite.runs.store.parts import MAX_GAMES
from spite.runs.store.stored import suite_seed
from spite.support.values import choice

_OPPONENTS = (
    "random",
    "skilled:skill=0",
    "skilled:skill=0.2",
    "greedy",
    "skilled:skill=0.5",
    "lookahead",
    "learned",
)


@dataclass(frozen=True)
class Suite:
    name: str
    rules: Rules
    ratings: dict[str, int]  # Of the opponents, from `experiments/fix_suites.py`.

    def setup(self, agent: Agent, opponent: str) -> Setup:
        """Each takes half the seats."""
        schedule = Schedule(((0, 1) * (self.rules.players // 2),))
        agents, seed = (agent, load_agent(opponent)), suite_seed(self.name, opponent)
        return Setup(self.rules, agents, schedule, seed, record=MAX_GAMES)

    def to_dict(self) -> dict[str, Any]:
        return {"suite": self.name, "rules": self.rules.to_dict(), "opponents": self.ratings}


def _suite(name: str, rules: Rules, *ratings: int) -> Suite:
    return Suite(name, rules, dict(zip(_OPPONENTS, ratings, strict=True)))


SUITES = {
    suite.name: suite
    for suite in (
        _suite("classic-1", Rules.load("classic"), -832, -321, -124, 0, 184, 287, 454),
        _suite("traditional-1", Rules.load("traditional"), -718, -236, -51, 0, 228, 344, 474),
        _suite("skipbo-1", Rules.load("skipbo"), -1318, -283, -76, 0, 231, 359, 490),
        _suite("four-players-1", Rules.load("traditional", players=4), -1424, -173, -55, 0, 48, 115, 158),
    )
}


def suite_named(name: str) -> Suite:
    """A name without a number means the first suite of that name, in every release."""
    names = {name.removesuffix("-1"): suite for name, suite in SUITES.items()} | SUITES
    return names[choice("suite", name, names)]
