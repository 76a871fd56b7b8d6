"""Difficulty levels: settings of a dial that were tuned to a target under given rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from spite.agents.base import Agent
from spite.agents.levels.dials import COMPACT, SKILLED
from spite.engine.rules import Rules, RulesLike
from spite.support.files import read_json
from spite.support.parameters import Value

SHIPPED_FILE = Path(__file__).with_name("levels.json")


@dataclass(frozen=True)
class Level:
    """Under ``rules``, the reference player wins the share ``target`` against these ``params``."""

    rules: Rules
    target: float
    params: Mapping[str, Value]
    agent: str = SKILLED.agent  # Whose dial it is.


# Its skill is the one at which `greedy` wins 97%.
_BEGINNER = Level(Rules(payoff=13), 0.99, {"skill": 0.05, "sharp": False, "pace": 0}, COMPACT.agent)

SHIPPED_LEVELS = {"beginner": _BEGINNER} | {
    name: Level(Rules(**fields["rules"]), fields["target"], fields["params"], fields["agent"])
    for name, fields in read_json(SHIPPED_FILE)["levels"].items()
}


def level_of(agent: Agent) -> Level | None:
    """The level that an agent is, built in or exported. With a parameter changed, it is none."""
    level: Level | None = getattr(agent, "level", None)
    if level is None:
        return None
    changed = {name for name, value in agent.params.items() if value != level.params.get(name, "")}
    return None if changed else level


def rules_against(opponent: Agent, rules: RulesLike | None, payoff: int | None) -> Rules:
    """The given rules. Without them a level has its own, and any other agent the classic ones."""
    level = level_of(opponent)
    return Rules.load(rules or (level.rules if level else "classic"), payoff=payoff)
