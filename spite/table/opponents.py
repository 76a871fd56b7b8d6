"""Whom a person can play, and under which rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from spite.agents.base import Agent, comparable
from spite.agents.catalogue import BuiltIn
from spite.agents.compiled import CompiledAgent
from spite.agents.levels.level import level_of, rules_against
from spite.agents.naming import AgentLike, load_agent
from spite.engine.rules import Rules, RulesLike
from spite.saved_games.saved import ADAPTS, SEATS, SavedGame, opponent_key
from spite.support.errors import InputError, located
from spite.support.fields import Json

# Programs count on the order of the first three.
LEVELS = ("easy", "medium", "hard")
FURTHER_LEVELS = ("beginner", "expert", "master")
ADAPTIVE = "adaptive"
_ADAPTIVE_DIAL = "graded"
# For a level without a target: the win rate of `spite tournament casual LEVEL --games 4000`.
_REFERENCE_RATES = {"expert": 0.07}


@dataclass(frozen=True)
class Opponent:
    agent: Agent
    rules: Rules
    target: float | None  # The reference player's intended win rate, if this is a level under its own rules.
    adapts: bool = False

    @cached_property
    def _offered_identity(self) -> Json:
        return self.identity

    @property
    def identity(self) -> Json:
        """As it is now: a file that a parameter names may change while the table is open."""
        return self.agent.identity() | ({ADAPTS: True} if self.adapts else {})

    @cached_property
    def key(self) -> str:
        return opponent_key(self.agent.name, self._offered_identity, self.rules)

    @property
    def reference_rate(self) -> float | None:
        """How often the reference player wins against it, if it is a built-in level under its own rules."""
        if not isinstance(self.agent, BuiltIn) or self.agent.name != self.identity["agent"]:
            return None
        return self.target or (_REFERENCE_RATES.get(self.agent.name) if self.rules == Rules() else None)

    def with_skill(self, skill: float) -> "Opponent":
        return replace(self, agent=self.agent.with_params(skill=skill).named(self.agent.name))

    def has_played(self, game: SavedGame) -> bool:
        if game.opponent != self.agent.name:
            return False
        identity = comparable(self._offered_identity, game.identity)
        return game.opponent_key == opponent_key(self.agent.name, identity, self.rules)


def offered_for(game: SavedGame, opponents: Iterable[Opponent]) -> Opponent | None:
    """A game's opponent, if it is still on offer under the same rules."""
    return next((each for each in opponents if each.has_played(game)), None)


def adaptive(rules: RulesLike | None = None, payoff: int | None = None) -> Opponent:
    return replace(opponent(load_agent(_ADAPTIVE_DIAL).named(ADAPTIVE), rules, payoff), adapts=True)


def opponent(name: AgentLike, rules: RulesLike | None = None, payoff: int | None = None) -> Opponent:
    agent = load_agent(name)
    level = level_of(agent)
    with located(agent.name):
        if getattr(agent, "cheats", False):
            raise InputError("it looks at hidden cards, so it has no seat at the table")
        played = rules_against(agent, rules, payoff)
        if played.players != SEATS:
            raise InputError(f"the table has {SEATS} seats, and these rules are for {played.players} players")
    if not isinstance(agent, CompiledAgent):
        agent.new_player().close()  # A bot that cannot start is an error now, not in the middle of a game.
    return Opponent(agent, played, level.target if level and level.rules == played else None)


def offered(names: Sequence[AgentLike], rules: RulesLike | None, payoff: int | None) -> list[Opponent]:
    """The named agents, then the levels. The rules are for those named, or with none, for the levels."""
    level_rules = (None, None) if names else (rules, payoff)
    levels = [opponent(name, *level_rules) for name in LEVELS]
    further = [*(opponent(name, *level_rules) for name in FURTHER_LEVELS), adaptive(*level_rules)]
    identities = {level.agent.name: level.agent.identity() for level in levels}
    named = []
    for name in names:
        each = opponent(name, rules, payoff)
        label, identity = each.agent.name, each.agent.identity()
        if identities.setdefault(label, identity) != identity:
            if not isinstance(name, str) or name == label:
                raise InputError(f"two different agents are named {label!r}")
            each = Opponent(each.agent.named(name), each.rules, each.target)
        named.append(each)
    # A user's own agent may well be called `expert`, and then keeps its name.
    further = [each for each in further if identities.get(each.agent.name, each.identity) == each.identity]
    return list({each.key: each for each in [*named, *levels, *further]}.values())
