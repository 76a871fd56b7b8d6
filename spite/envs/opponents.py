"""An environment's opponents: the weighted pools, and how those that are not compiled take their turns."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from spite.agents.base import Agent, History, Player
from spite.agents.bots.command import CommandAgent
from spite.agents.compiled import CompiledAgent
from spite.agents.history import entry_for
from spite.agents.naming import AgentLike
from spite.arena.setup import load_entrants
from spite.engine.chance import agent_seed
from spite.engine.game import Game
from spite.engine.moves import parse_move
from spite.engine.rules import Rules
from spite.envs.asking import BatchAsker, blaming
from spite.envs.stepping import ANSWERED, MEMBER, WAITING
from spite.jit.decorators import Array, Record
from spite.jit.native import address_of
from spite.support.errors import InputError

# One agent, several with equal weights, or each with its weight.
Opponents = AgentLike | Iterable[AgentLike] | Mapping[Any, float]
Weighted = tuple[tuple[Agent, float], ...]


def load_opponents(given: Opponents | None) -> Weighted:
    if given is None:
        return ()
    agents = load_entrants(list(given) if isinstance(given, Mapping) else given)
    weights = list(given.values()) if isinstance(given, Mapping) else [1.0] * len(agents)
    for agent, weight in zip(agents, weights, strict=True):
        if isinstance(agent, CommandAgent):
            raise InputError(f"{agent.name} cannot be the opponent: a bot would need a process for each game")
        if agent.cheats:
            raise InputError(f"{agent.name} cannot be the opponent: it looks at the hidden cards")
        if not isinstance(weight, Real) or not 0 <= float(weight) < math.inf:
            raise InputError(f"the weight of {agent.name} must be a number from 0 up, not {weight!r:.60}")
    if not any(weights):
        raise InputError("a pool needs an opponent with a weight above 0")
    return tuple(zip(agents, map(float, weights), strict=True))


class _Member:
    """An opponent that is ready to play. ``share`` is as in MEMBER."""

    def __init__(self, agent: Agent, share: float, rules: Rules) -> None:
        self.agent, self.share, self._rules = agent, share, rules
        self.planner = agent.new_planner() if isinstance(agent, CompiledAgent) else None
        kind = BatchAsker if agent.is_batched else _OneByOne
        self.in_python = None if self.planner else kind(agent, rules)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Member, (self.agent, self.share, self._rules)  # A planner's addresses mean nothing to a copy.


class Pools:
    """The pool that each game draws its opponent from. ``members`` lists all their members, as MEMBER."""

    def __init__(self, slots: Array, members: Sequence[_Member] = ()) -> None:
        self._slots, self._members = slots, members
        self.members = np.array(
            [(address_of(each.planner.record) if each.planner else 0, each.share) for each in members], MEMBER
        )
        self._followers = {
            index: each.in_python
            for index, each in enumerate(members)
            if isinstance(each.in_python, _OneByOne)
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Pools, (self._slots, self._members)

    def with_pool(self, opponents: Weighted, rules: Rules, rows: Array) -> "Pools":
        """Point these rows' slots to a new pool. The other games keep their opponents, memories and all."""
        totals = np.cumsum([weight for _, weight in opponents])
        shares = (totals / totals[-1:]).tolist()
        new = [_Member(agent, share, rules) for (agent, _), share in zip(opponents, shares, strict=True)]
        members = [*self._members, *new]
        firsts, ends = self._slots["first_member"], self._slots["end_of_members"]
        firsts[rows], ends[rows] = len(self._members), len(members)
        in_use = [index for index in range(len(members)) if ((firsts <= index) & (index < ends)).any()]
        firsts[:], ends[:] = np.searchsorted(in_use, firsts), np.searchsorted(in_use, ends)
        return Pools(self._slots, [members[index] for index in in_use])

    def hear(self, rows: Array, actions: Array) -> None:
        """The learner is about to make these moves. A negative one stands for none."""
        for index, opponent in self._followers.items():
            for place in np.flatnonzero((self._slots["opponent"][rows] == index) & (actions >= 0)).tolist():
                opponent.hear(self._slots[rows[place]], int(rows[place]), int(actions[place]))

    def forget_games(self) -> None:
        for opponent in self._followers.values():
            opponent.memories.clear()

    def reply(self) -> bool:
        """Play on in each waiting game, until the learner is to move or it is over. False if none waits."""
        slots, has_replied = self._slots, False
        for index, member in enumerate(self._members):
            if not member.in_python:
                continue
            if len(rows := np.flatnonzero((slots["stage"] == WAITING) & (slots["opponent"] == index))):
                with blaming(member.agent):
                    member.in_python.reply(slots, rows)
                slots["stage"][rows], has_replied = ANSWERED, True
        return has_replied


class _Memory(NamedTuple):
    """Of one game, as far as an opponent has followed it."""

    deal: int
    history: History
    told: dict[int, int]  # By each seat that has started: the entries that it has.


class _OneByOne:
    """An ordinary Python agent. It may remember its game, so each row and seat has a player of its own."""

    def __init__(self, agent: Agent, rules: Rules) -> None:
        self._rules = rules
        # By row, and seats after the learner's.
        self._players: dict[tuple[int, int], Player] = defaultdict(agent.new_player)
        self._first = self._players[0, 1]  # An agent that cannot start is refused now.
        self.memories: dict[int, _Memory] = {}  # By row.

    def hear(self, slot: Record, row: int, action: int) -> None:
        self._memory(slot, row).history.append(entry_for(Game.from_record(self._rules, slot["game"]), action))

    def reply(self, slots: Array, rows: Array) -> None:
        with self._first.seated():
            for row in rows.tolist():
                self._reply_in(slots[row], row)

    def _reply_in(self, slot: Record, row: int) -> None:
        game, (deal, history, told) = Game.from_record(self._rules, slot["game"]), self._memory(slot, row)
        learner, seats = int(slot["learner"]), self._rules.players
        while (seat := game.to_move) is not None and seat != learner:
            player = self._players[row, (seat - learner) % seats]
            if seat not in told:
                player.start(self._rules, seat, agent_seed(int(slot["seed"]), deal, seat))
            news, told[seat] = history[told.get(seat, 0) :], len(history)
            move = parse_move(player.move_in(game, news))
            history.append(entry_for(game, move))
            game.play_number(move)
        if result := game.result:
            for seat in told:
                self._players[row, (seat - learner) % seats].end(result)

    def _memory(self, slot: Record, row: int) -> _Memory:
        if row not in self.memories or self.memories[row].deal != slot["deal"]:
            self.memories[row] = _Memory(int(slot["deal"]), [], {})
        return self.memories[row]
