"""Whom a person can play, and under which rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from spite.agents.base import Agent
from spite.agents.compiled import CompiledAgent
from spite.agents.levels.level import level_of
from spite.agents.naming import AgentLike, load_agent
from spite.engine.rules import Rules, RulesLike
from spite.support.errors import InputError, located
from spite.table.saved import SEATS, opponent_key

LEVELS = ("easy", "medium", "hard")
DAILY_LEVEL = "medium"


@dataclass(frozen=True)
class Opponent:
    agent: Agent
    rules: Rules
    target: float | None  # The reference player's intended win rate, if this is a level under its own rules.

    @cached_property
    def key(self) -> str:
        return opponent_key(self.agent.name, self.agent._identity(), self.rules)


def opponent(name: AgentLike, rules: RulesLike | None = None, payoff: int | None = None) -> Opponent:
    """An agent under the given rules. Without them a level has its own, and any other the classic ones."""
    agent = load_agent(name)
    level = level_of(agent)
    with located(agent.name):
        if getattr(agent, "_cheats", False):
            raise InputError("it looks at hidden cards, so it has no seat at the table")
        played = Rules.load(rules or (level.rules if level else "classic"), payoff=payoff)
        if played.players != SEATS:
            raise InputError(f"the table has {SEATS} seats, and these rules are for {played.players} players")
    if not isinstance(agent, CompiledAgent):
        agent._player().close()  # A bot that cannot start is an error now, not in the middle of a game.
    return Opponent(agent, played, level.target if level and level.rules == played else None)


def offered(names: Sequence[AgentLike], rules: RulesLike | None, payoff: int | None) -> list[Opponent]:
    """The named agents, then the levels. The rules are for those named, or with none, for the levels."""
    levels = [opponent(name) if names else opponent(name, rules, payoff) for name in LEVELS]
    identities = {level.agent.name: level.agent._identity() for level in levels}
    named = []
    for name in names:
        each = opponent(name, rules, payoff)
        label, identity = each.agent.name, each.agent._identity()
        if identities.setdefault(label, identity) != identity:
            if not isinstance(name, str) or name == label:
                raise InputError(f"two different agents are named {label!r}")
            each = Opponent(each.agent.named(name), each.rules, each.target)
        named.append(each)
    return list({each.key: each for each in [*named, *levels]}.values())
