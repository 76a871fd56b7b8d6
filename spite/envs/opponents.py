"""An environment's opponents: the weighted pools, and how those that are not compiled take their turns."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from spite.agents.base import Agent, Fault, History, Player
from spite.agents.bots.command import CommandAgent
from spite.agents.compiled import CompiledAgent
from spite.agents.history import entry_for
from spite.agents.naming import AgentLike
from spite.arena.setup import load_entrants
from spite.engine.chance import agent_seed
from spite.engine.game import Game
from spite.engine.moves import parse_move
from spite.engine.play import REFUSED, play
from spite.engine.rules import Rules
from spite.engine.state import IN_PLAY
from spite.envs.asking import BatchAsker, Games, blaming
from spite.envs.stepping import ANSWERED, MEMBER, WAITING
from spite.jit.decorators import Array, kernel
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
        kind = _Batched if agent.is_batched else _OneByOne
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
        self._in_python = {index: each.in_python for index, each in enumerate(members) if each.in_python}
        self._followers = {
            index: each for index, each in self._in_python.items() if isinstance(each, _OneByOne)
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

    def hear(self, games: Games, progress: Array, actions: Array) -> None:
        """The learner is about to make these moves. A negative one stands for none."""
        for index, opponent in self._followers.items():
            opponent.hear(games.only(progress["opponent"] == index), actions)

    @property
    def listens(self) -> bool:
        """Whether any opponent has to ``hear`` the learner's moves."""
        return bool(self._followers)

    def forget_games(self) -> None:
        for opponent in self._followers.values():
            opponent.memories.clear()

    def reply(self, games: Games, progress: Array) -> None:
        """Play on in each waiting game, until the learner is to move or the game is over."""
        waiting = progress["stage"] == WAITING
        for index, opponent in self._in_python.items():
            if len((its_games := games.only(waiting & (progress["opponent"] == index))).rows):
                with blaming(opponent.agent):
                    opponent.reply(its_games, progress["learner"])
        progress["stage"][waiting] = ANSWERED


class _Batched:
    def __init__(self, agent: Agent, rules: Rules) -> None:
        self.agent, self._asker = agent, BatchAsker(agent, rules)

    def reply(self, games: Games, learners: Array) -> None:
        endings, seats = games.records["ending"], games.records["view"]["seat"]
        with self._asker.player.seated():
            while len((games := games.only((endings == IN_PLAY) & (seats != learners))).rows):
                actions = self._asker.actions(games)
                if (played := _play_each(games.records, games.rows, actions)) < len(actions):
                    raise Fault(f"chose the illegal action {actions[played]} in game {games.rows[played]}")


@kernel
def _play_each(games: Array, rows: Array, actions: Array) -> int:
    """Return how many were played before one was refused."""
    for place in range(len(rows)):
        if play(games[rows[place]], actions[place]) == REFUSED:
            return place
    return len(rows)


@dataclass
class _Memory:
    """Of one game, as far as an opponent has followed it."""

    deal: int
    history: History = field(default_factory=list)
    told: dict[int, int] = field(default_factory=dict)  # By each seat that has started: the entries it has.


class _OneByOne:
    """An ordinary Python agent. It may remember its game, so each row and seat has a player of its own."""

    def __init__(self, agent: Agent, rules: Rules) -> None:
        self.agent, self._rules = agent, rules
        self._players = {(0, 0): agent.new_player()}  # An agent that cannot start is refused now.
        self.memories: dict[int, _Memory] = {}  # By row.

    def hear(self, games: Games, actions: Array) -> None:
        for row in games.rows[actions[games.rows] >= 0].tolist():
            game = Game.from_record(self._rules, games.records[row])
            self._memory(games, row).history.append(entry_for(game, int(actions[row])))

    def reply(self, games: Games, learners: Array) -> None:
        with self._players[0, 0].seated():
            for row in games.rows.tolist():
                self._reply_in(games, row, int(learners[row]))

    def _reply_in(self, games: Games, row: int, learner: int) -> None:
        game, memory = Game.from_record(self._rules, games.records[row]), self._memory(games, row)
        while (seat := game.to_move) is not None and seat != learner:
            player = self._player(row, seat - learner)
            if seat not in memory.told:
                player.start(self._rules, seat, agent_seed(games.seed, memory.deal, seat))
            news, memory.told[seat] = memory.history[memory.told.get(seat, 0) :], len(memory.history)
            move = parse_move(player.move_in(game, news))
            memory.history.append(entry_for(game, move))
            game.play_number(move)
        if result := game.result:
            for seat in memory.told:
                self._player(row, seat - learner).end(result)

    def _player(self, row: int, seats_after_learner: int) -> Player:
        key = row, seats_after_learner % self._rules.players - 1
        if key not in self._players:
            self._players[key] = self.agent.new_player()
        return self._players[key]

    def _memory(self, games: Games, row: int) -> _Memory:
        deal = int(games.deals[row])
        if row not in self.memories or self.memories[row].deal != deal:
            self.memories[row] = _Memory(deal)
        return self.memories[row]
