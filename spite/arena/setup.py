"""From the agents that a user names to the setup of a run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

from spite.agents.base import Agent
from spite.agents.naming import AgentLike, load_agent
from spite.arena.positions import Positions, position_records
from spite.arena.schedule import Schedule
from spite.engine.rules import Rules
from spite.support.errors import InputError
from spite.support.values import seed_number, whole_number

MAX_AGENTS = 1000

# One agent, several, or several under labels of the user's choice.
Entrants = AgentLike | Iterable[AgentLike] | Mapping[str, AgentLike]


@dataclass(frozen=True)
class Setup:
    """All that decides the games of a run."""

    rules: Rules
    agents: tuple[Agent, ...]
    schedule: Schedule
    seed: int
    record: int = 0  # The games of each table whose moves are kept.
    positions: Positions = ()  # If there are any, the deals start from them in turn.

    @property
    def names(self) -> list[str]:
        return [agent.name for agent in self.agents]

    @property
    def in_python(self) -> bool:
        return any(agent.in_python for agent in self.agents)


def load_entrants(given: Entrants) -> list[Agent]:
    if isinstance(given, Mapping):
        return [load_agent(agent).named(str(label)) for label, agent in given.items()]
    several = isinstance(given, Iterable) and not isinstance(given, str | PathLike)
    listed: list[Any] = list(given) if several else [given]  # type: ignore[arg-type]
    if len(listed) > MAX_AGENTS:
        raise InputError(f"{len(listed):,} agents are over the limit of {MAX_AGENTS:,}")
    return [load_agent(agent) for agent in listed]


def make_setup(
    agents: Entrants,
    against: Entrants,
    rules: Rules,
    seed: int,
    record: int = 0,
    *,
    same_deals: bool = False,
    positions: Positions = (),
) -> Setup:
    """A round robin of ``agents``, or a gauntlet if there are any to play ``against``."""
    roster = _Roster()
    entrants = [roster.enter(agent) for agent in load_entrants(agents)]
    opponents = [roster.enter(agent) for agent in load_entrants(against)]
    if not entrants or (len(entrants) + len(opponents) == 1 and rules.players == 2):
        raise InputError("name at least two agents, or the same one twice for self-play")
    if opponents:
        schedule = Schedule.gauntlet(entrants, opponents, rules.players)
    else:
        schedule = Schedule.round_robin(entrants, rules.players)
    position_records(positions, rules)  # To refuse a bad one now.
    schedule, record = replace(schedule, same_deals=same_deals), whole_number("record", record, 0)
    return Setup(rules, tuple(roster.agents), schedule, seed_number(seed), record, tuple(positions))


class _Roster:
    """The distinct agents of a run. Different agents that share a name are numbered."""

    def __init__(self) -> None:
        self.agents: list[Agent] = []
        self._entered: list[tuple[str, dict[str, Any]]] = []

    def enter(self, agent: Agent) -> int:
        entry = (agent.name, agent.identity())
        if entry not in self._entered:
            taken, name, number = {each.name for each in self.agents}, agent.name, 1
            while name in taken:
                number += 1
                name = f"{agent.name} #{number}"
            self._entered.append(entry)
            self.agents.append(agent.named(name))
        return self._entered.index(entry)
