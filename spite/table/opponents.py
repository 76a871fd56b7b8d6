"""Whom a person can play, and under which rules."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from spite.agents.base import Agent
from spite.agents.compiled import CompiledAgent
from spite.agents.levels.file import level_names
from spite.agents.levels.level import level_of, rules_against
from spite.agents.naming import AgentLike, load_agent
from spite.engine.rules import Rules, RulesLike
from spite.runs.manifest import differences
from spite.saved_games.saved import ADAPTS, SEATS, SavedGame, seed_of
from spite.support.errors import InputError, located
from spite.support.fields import Json

_LEVELS = ("easy", "medium", "hard", "beginner", "expert", "master")
_ADAPTIVE = "adaptive"
_ADAPTIVE_DIAL = "graded"


@dataclass(frozen=True)
class Opponent:
    agent: Agent
    rules: Rules
    target: float | None  # The reference player's intended win rate, if this is a level under its own rules.
    adapts: bool = False

    @property
    def identity(self) -> Json:
        """As it is now: a file that a parameter names may change while the table is open."""
        return self.agent.identity() | ({ADAPTS: True} if self.adapts else {})

    @cached_property
    def _offered_identity(self) -> Json:
        return _lasting(self.identity)

    @cached_property
    def key(self) -> str:
        return opponent_key(self.agent.name, self._offered_identity, self.rules)

    def with_skill(self, skill: float) -> "Opponent":
        return replace(self, agent=self.agent.with_params(skill=skill).named(self.agent.name))

    def has_played(self, game: SavedGame) -> bool:
        is_alike = (game.opponent, game.rules) == (self.agent.name, self.rules)
        return is_alike and not difference(_lasting(game.identity), self._offered_identity)


def opponent_key(name: str, identity: Json, rules: Rules) -> str:
    """How a request picks an opponent. It changes with the opponent's play, so records never mix two."""
    return f"{seed_of(json.dumps([name, _lasting(identity), rules.to_dict()], sort_keys=True)):x}"


def difference(stored: Json, identity: Json) -> str | None:
    """The first way in which an agent is not the one that was stored."""
    return next((each.lstrip(".") for each in differences(stored, identity, "")), None)


def _lasting(identity: Json) -> Json:
    """The opponent that adapts stays the same one, whatever its skill."""
    return identity | {"params": None} if ADAPTS in identity else identity


def offered_for(game: SavedGame, opponents: Iterable[Opponent]) -> Opponent | None:
    """A game's opponent, if it is still on offer under the same rules."""
    return next((each for each in opponents if each.has_played(game)), None)


def adaptive(rules: RulesLike | None = None, payoff: int | None = None) -> Opponent:
    return replace(opponent(load_agent(_ADAPTIVE_DIAL).named(_ADAPTIVE), rules, payoff), adapts=True)


def opponent(name: AgentLike, rules: RulesLike | None = None, payoff: int | None = None) -> Opponent:
    agent = load_agent(name)
    level = level_of(agent)
    with located(agent.name):
        if agent.cheats:
            raise InputError("it looks at hidden cards, so it has no seat at the table")
        played = rules_against(agent, rules, payoff)
        if played.players != SEATS:
            raise InputError(f"the table has {SEATS} seats, and these rules are for {played.players} players")
    if not isinstance(agent, CompiledAgent):
        agent.new_player().close()  # A bot that cannot start is an error now, not in the middle of a game.
    return Opponent(agent, played, level.target if level and level.rules == played else None)


def offered(names: Sequence[AgentLike], rules: RulesLike | None, payoff: int | None) -> list[Opponent]:
    """The named agents, then the levels: those of the exports among the names, or else the built-in ones.

    The rules are for the named agents, or with none, for the levels.
    """
    exports = [os.fspath(name) for name in names if isinstance(name, str | os.PathLike) and _is_export(name)]
    agents = [name for name in names if not _is_export(name)]
    level_rules = (None, None) if agents else (rules, payoff)
    if exports:
        found = [agent for path in exports for agent in _levels_of(path, alone=len(exports) == 1)]
        levels = [opponent(agent, *level_rules) for agent in found]
    else:
        levels = [*(opponent(name, *level_rules) for name in _LEVELS), adaptive(*level_rules)]
    named: list[Opponent] = []
    identities: dict[str, Json] = {}
    for name in agents:
        each = opponent(name, rules, payoff)
        if identities.setdefault(each.agent.name, each.identity) != each.identity:
            if not isinstance(name, str) or name == each.agent.name:
                raise InputError(f"two different agents are named {each.agent.name!r}")
            each = replace(each, agent=each.agent.named(name))
        named.append(each)
    # A user's own agent may well be called `expert`, and then takes that level's place.
    levels = [each for each in levels if identities.get(each.agent.name, each.identity) == each.identity]
    return list({each.key: each for each in [*named, *levels]}.values())


def _is_export(name: AgentLike) -> bool:
    """A whole file of levels, as opposed to one level of it, or a program that is handed such a file."""
    if not isinstance(name, str | os.PathLike) or not os.fspath(name).lower().endswith(".json"):
        return False
    return Path(name).expanduser().exists() or ":" not in os.fspath(name)


def _levels_of(path: str, *, alone: bool) -> list[Agent]:
    """The levels of several files keep the file in their names."""
    agents = {level: load_agent(f"{path}:{level}") for level in level_names(Path(path).expanduser())}
    return [agent.named(level) if alone else agent for level, agent in agents.items()]
