"""Difficulty levels: settings of a dial that were tuned to a target under given rules."""

from collections.abc import Mapping
from dataclasses import dataclass

from spite.agents.base import Agent
from spite.agents.levels.dials import GRADED
from spite.engine.rules import Rules, RulesLike
from spite.support.parameters import Value


@dataclass(frozen=True)
class Level:
    """Under ``rules``, the reference player wins the share ``target`` against these ``params``."""

    rules: Rules
    target: float
    params: Mapping[str, Value]
    agent: str  # Whose dial it is.


def _shipped(payoff: int, target: float, skill: float, *, sharp: bool = False) -> Level:
    return Level(Rules(payoff=payoff), target, {"skill": skill, "sharp": sharp, "pace": 0}, GRADED.agent)


# The last three are what `spite tune` finds with its defaults.
SHIPPED_LEVELS = {
    "beginner": _shipped(13, 0.98, 0.0),
    "easy": _shipped(13, 0.75, 0.2028),
    "medium": _shipped(20, 0.5, 0.3899),
    "hard": _shipped(26, 0.2, 0.8212, sharp=True),
}


def level_of(agent: Agent) -> Level | None:
    """The level that an agent is, built in or exported. With a parameter changed, it is none."""
    level: Level | None = getattr(agent, "level", None)
    if level is None:
        return None
    as_tuned = {each.name: each.default for each in agent.parameters} | dict(level.params)
    return level if agent.params == as_tuned else None


def rules_against(opponent: Agent, rules: RulesLike | None, payoff: int | None) -> Rules:
    """The given rules. Without them a level has its own, and any other agent the classic ones."""
    level = level_of(opponent)
    return Rules.load(rules or (level.rules if level else "classic"), payoff=payoff)
