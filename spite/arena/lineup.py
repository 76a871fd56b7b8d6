"""The planners and players of an arena's agents, each made when it is first needed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from spite.agents.base import Agent, Player, Supervisor
from spite.agents.batched import BatchPlayer
from spite.agents.bots.command import CommandAgent
from spite.agents.compiled import CompiledAgent
from spite.arena.failures import CannotStart
from spite.arena.timing import ENTRANT
from spite.arena.watch import IDLE, MAKING, Watch
from spite.engine.rules import Rules
from spite.jit.native import address_of
from spite.search.planner import Planner
from spite.support.errors import InputError

MOST_BOTS = 24  # Alive at once. Each holds four or five of the 256 files that macOS lets a process open.


class Lineup:
    def __init__(self, rules: Rules, agents: Sequence[Agent], supervisor: Supervisor, watch: Watch) -> None:
        self._rules, self._agents, self._supervisor, self._watch = rules, agents, supervisor, watch
        self.entrants = np.zeros(len(agents), ENTRANT)
        self.addresses = np.array([address_of(entrant) for entrant in self.entrants], np.int64)
        self.compiled = np.array([isinstance(agent, CompiledAgent) for agent in agents])
        self.batched = np.array([agent.is_batched for agent in agents])
        # One that cheats looks at the arena's one game, so it cannot play several at once.
        cheats = np.array([agent.cheats for agent in agents])
        self.side_by_side = self.batched | (self.compiled & ~cheats)
        self.warm: set[Player] = set()  # Those that have made a move.
        self.planners: dict[int, Planner] = {}
        self._players: dict[tuple[int, int], Player] = {}  # The most recently used comes last.

    def compile(self, game_address: int) -> None:
        """Give every compiled agent its planner. One that cheats looks at the game at this address."""
        for index, agent in enumerate(self._agents):
            if isinstance(agent, CompiledAgent):
                with self._making(index):
                    self.planners[index] = planner = agent.new_planner()
                planner.record["peeks_at"] = game_address if agent.cheats else 0
                self.entrants["planner"][index] = address_of(planner.record)

    def player(self, agent: int, copy: int = 0) -> Player:
        """An agent that holds several seats at a table has a player for each, unless it remembers nothing."""
        key = agent, 0 if self.batched[agent] else copy
        if key in self._players:
            self._players[key] = self._players.pop(key)
            return self._players[key]
        self._close_idle_bots()
        with self._making(agent):
            self._players[key] = player = self._agents[agent].for_copy(key[1]).new_player()
            player.supervisor = self._supervisor
            if isinstance(player, BatchPlayer):
                player.check(self._rules)
        return player

    def interrupt(self) -> None:
        for player in list(self._players.values()):
            player.interrupt()

    def close(self) -> None:
        while self._players:
            self._players.popitem()[1].close()

    @contextmanager
    def _making(self, agent: int) -> Iterator[None]:
        self._watch.call(MAKING, agent)
        try:
            yield
        except InputError as error:
            raise CannotStart(str(error), agent) from error.__cause__
        finally:
            self._watch.call(IDLE)

    def _close_idle_bots(self) -> None:
        bots = [key for key in self._players if isinstance(self._agents[key[0]], CommandAgent)]
        for key in bots[: 1 - MOST_BOTS]:
            self.warm.discard(player := self._players.pop(key))
            player.close()
