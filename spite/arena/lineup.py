"""The planners and players of an arena's agents, and the time that they take."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from spite.agents.base import Player
from spite.agents.batched import BatchPlayer
from spite.agents.bots.command import CommandAgent
from spite.agents.compiled import CompiledAgent
from spite.arena.failures import CannotStart
from spite.arena.setup import Setup
from spite.arena.supervisor import ArenaSupervisor
from spite.arena.timing import TIMING
from spite.arena.watch import IDLE, MAKING, MOVING, STARTING
from spite.jit.decorators import Record
from spite.jit.native import address_of
from spite.search.planner import Planner
from spite.support.errors import InputError

MOST_BOTS = 24  # Alive at once. Each holds four or five of the 256 files that macOS lets a process open.


class Lineup:
    """Compiled agents get their planners at once, and the others a player when it is first needed."""

    def __init__(self, setup: Setup, supervisor: ArenaSupervisor, game: Record) -> None:
        """An agent that cheats looks at this ``game``."""
        self.setup, self.supervisor, self.watch = setup, supervisor, supervisor.watch
        self.timings = np.zeros((len(setup.schedule.tables), len(setup.agents)), TIMING)
        self.warm: set[Player] = set()  # Those that have made a move, and so need no more time to start up.
        self._players: dict[tuple[int, int], Player] = {}  # The most recently used comes last.
        self.planners: dict[int, Planner] = {}
        self.addresses = np.zeros(len(setup.agents), np.int64)  # Of the planners.
        for index, agent in enumerate(setup.agents):
            if isinstance(agent, CompiledAgent):
                with self._making(index):
                    self.planners[index] = planner = agent.new_planner()
                planner.record["peeks_at"] = address_of(game) if agent.cheats else 0
                self.addresses[index] = address_of(planner.record)

    def player(self, agent: int, copy: int = 0) -> Player:
        """An agent that holds several seats at a table has a player for each, unless it remembers nothing."""
        key = agent, 0 if self.setup.agents[agent].is_batched else copy
        if key in self._players:
            self._players[key] = self._players.pop(key)
            return self._players[key]
        self._close_idle_bots()
        with self._making(agent):
            self._players[key] = player = self.setup.agents[agent].for_copy(key[1]).new_player()
            player.supervisor = self.supervisor
            if isinstance(player, BatchPlayer):
                player.check(self.setup.rules)
        return player

    def task_of(self, player: Player) -> int:
        """What the watch is to show when a player is asked for a move."""
        return MOVING if player in self.warm else STARTING

    def add_time(self, player: Player, table: int, agent: int, moves: int) -> None:
        """Credit the time that a player has taken since the last call to these ``moves``."""
        timing = self.timings[table, agent]
        timing["moves"] += moves
        timing["nanoseconds"] += round(player.seconds * 1e9)
        player.seconds = 0.0

    def interrupt(self) -> None:
        for player in list(self._players.values()):
            player.interrupt()

    def close(self) -> None:
        while self._players:
            self._players.popitem()[1].close()

    @contextmanager
    def _making(self, agent: int) -> Iterator[None]:
        self.watch.call(MAKING, agent)
        try:
            yield
        except InputError as error:
            raise CannotStart(str(error), agent) from error.__cause__
        finally:
            self.watch.call(IDLE)

    def _close_idle_bots(self) -> None:
        bots = [key for key in self._players if isinstance(self.setup.agents[key[0]], CommandAgent)]
        for key in bots[: 1 - MOST_BOTS]:
            self.warm.discard(player := self._players.pop(key))
            player.close()
