"""Difficulty levels: settings of ``skilled`` that were tuned to a target under given rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from spite._files import read_json
from spite._rules import Rules
from spite.agents._base import Agent
from spite.agents._parameters import Value

SHIPPED_FILE = Path(__file__).with_name("levels.json")


@dataclass(frozen=True)
class Level:
    """Under ``rules``, the reference player wins the share ``target`` against these ``params``."""

    rules: Rules
    target: float
    params: Mapping[str, Value]


SHIPPED_LEVELS = {
    name: Level(Rules(**fields["rules"]), fields["target"], fields["params"])
    for name, fields in read_json(SHIPPED_FILE)["levels"].items()
}


def level_of(agent: Agent) -> Level | None:
    """The level that an agent is, built in or exported. With a parameter changed, it is none."""
    level: Level | None = getattr(agent, "_level", None)
    if level is None:
        return None
    changed = {name for name, value in agent.params.items() if value != level.params.get(name, "")}
    return None if changed else level
