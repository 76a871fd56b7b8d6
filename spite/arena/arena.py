"""Playing given games between given agents, in one thread."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from spite.agents.base import DEFAULT_MOVE_TIMEOUT, Agent, Player
from spite.agents.compiled import CompiledAgent
from spite.arena.loop import ENTRANT, LOOP, play_rows, set_up, write_result
from spite.arena.positions import Positions, position_records
from spite.arena.referee import Referee
from spite.arena.schedule import Schedule
from spite.engine.game import Game
from spite.engine.rules import Rules
from spite.engine.state import new_game
from spite.jit.decorators import Record
from spite.jit.native import address_of, new_record
from spite.search.planner import Planner
from spite.support.errors import SpiteError

MAX_FORFEITS_IN_A_ROW = 20


class Stopped(SpiteError):
    """The arena was told to stop before it had played all its rows."""


@dataclass(frozen=True)
class Forfeit:
    game: int
    seat: int
    agent: int
    cause: str
    output: str = ""  # The end of the agent's own error output.


@dataclass
class Played:
    """What a call of ``Arena.play`` gave, besides the results that it wrote into its rows."""

    moves: dict[int, bytes] = field(default_factory=dict)  # By game number, a byte a move.
    forfeits: list[Forfeit] = field(default_factory=list)
    done: int = 0  # How many of the rows are finished: all, unless the arena gave up.
    gave_up: bool = False  # MAX_FORFEITS_IN_A_ROW of one agent's games in a row ended in a forfeit.
    # By agent, the wall time of a sample of its moves and the size of that sample.
    seconds: list[float] = field(default_factory=list)
    timed_moves: list[int] = field(default_factory=list)


class Arena:
    """Agents ready to play under one set of rules. An agent that cannot start raises InputError here."""

    def __init__(
        self,
        rules: Rules,
        agents: Sequence[Agent],
        *,
        move_timeout: float = DEFAULT_MOVE_TIMEOUT,
        schedule: Schedule | None = None,
        positions: Positions = (),
    ) -> None:
        self._rules, self._agents, self._move_timeout = rules, agents, move_timeout
        self._record = new_game(rules)
        self._loop = new_record(LOOP)
        self._positions = position_records(positions, rules)
        self._loop["positions"], self._loop["position_count"] = self._positions.ctypes.data, len(positions)
        self._loop["seeds_by_deal"] = bool(schedule and schedule.same_deals)
        self._entrants = np.zeros(len(agents), ENTRANT)
        self._addresses = np.array([address_of(entrant) for entrant in self._entrants], np.int64)
        self._planners: list[Planner] = []
        self._players: dict[tuple[int, int], Player] = {}
        try:
            for index, agent in enumerate(agents):
                self._enter(index, agent)
        except BaseException:
            self.close()
            raise

    def play(self, rows: np.ndarray, seed: int, record: Collection[int] = ()) -> Played:
        """Play an array of ROW and fill in its results.

        The moves are kept of the games in ``record`` and of those that end in a forfeit.
        """
        played, loop = Played(), self._loop
        seated = rows["agents"][:, : self._rules.players]
        recorded = np.isin(rows["game"], list(record))
        in_python = self._entrants["planner"] == 0
        refereed = np.flatnonzero(recorded | in_python[seated].any(axis=1) if in_python.any() else recorded)
        streaks = np.zeros(len(self._agents), int)
        loop["seed"] = seed
        self._entrants["nanoseconds"] = self._entrants["timed_moves"] = 0
        while played.done < len(rows) and not played.gave_up:
            following = np.searchsorted(refereed, played.done)
            end = refereed[following] if following < len(refereed) else len(rows)
            reached = self._play_fast(rows[:end], played.done)
            if streaks.any():
                streaks[seated[played.done : reached]] = 0
            played.done = reached
            if reached < len(rows):
                forfeited = self._referee(rows[reached], played, keep=recorded[reached])
                streaks[seated[reached]] = streaks[seated[reached]] + 1 if forfeited else 0
                played.done += 1
                played.gave_up = bool(streaks.max() >= MAX_FORFEITS_IN_A_ROW)
        played.seconds = (self._entrants["nanoseconds"].clip(0) / 1e9).tolist()
        played.timed_moves = self._entrants["timed_moves"].tolist()
        return played

    def stop(self) -> None:
        """Make ``play`` raise Stopped soon. Any thread may call this."""
        self._loop["stop"] = 1
        for player in list(self._players.values()):
            player.interrupt()

    def close(self) -> None:
        while self._players:
            self._players.popitem()[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is not None:
            self.stop()
        self.close()

    def _enter(self, index: int, agent: Agent) -> None:
        if isinstance(agent, CompiledAgent):
            planner = agent._planner()
            planner.record["peeks_at"] = address_of(self._record) if agent._cheats else 0
            self._planners.append(planner)
            self._entrants["planner"][index] = address_of(planner.record)
        else:
            self._player(index, 0)

    def _player(self, agent: int, copy: int) -> Player:
        """An agent that holds several seats at a table has a player for each."""
        if (agent, copy) not in self._players:
            self._players[agent, copy] = player = self._agents[agent]._player()
            player.move_timeout = self._move_timeout
        return self._players[agent, copy]

    def _check_not_stopped(self) -> None:
        if self._loop["stop"]:
            raise Stopped("the games were stopped")

    def _play_fast(self, rows: np.ndarray, start: int) -> int:
        """Play rows in the fast loop, and return where it got to: the end, or a game that went wrong."""
        self._loop["done"] = start
        if start < len(rows):
            # Compiled agents repeat themselves, so the referee will meet the same exception and report it.
            with suppress(Exception):
                play_rows(self._record, self._addresses, rows, self._loop)
        self._check_not_stopped()
        return int(self._loop["done"])

    def _referee(self, row: Record, played: Played, *, keep: bool) -> bool:
        """Play one row move by move, and return whether it ended in a forfeit."""
        agents = row["agents"][: self._rules.players].tolist()
        players = {
            seat: self._player(agent, agents[:seat].count(agent))
            for seat, agent in enumerate(agents)
            if not self._entrants["planner"][agent]
        }
        set_up(self._record, self._addresses, row, self._loop)
        referee = Referee(Game._of(self._rules, self._record), self._loop, players)
        referee.play()
        self._check_not_stopped()
        write_result(self._record, row)
        row["moves"] = len(referee.moves)
        for seat, player in players.items():
            entrant = self._entrants[agents[seat]]
            entrant["nanoseconds"] += round(player.seconds * 1e9)
            entrant["timed_moves"] += referee.movers.count(seat)
            player.seconds = 0.0
        number, fault = int(row["game"]), referee.fault
        if keep or fault:
            played.moves[number] = bytes(referee.moves)
        if fault:
            played.forfeits.append(
                Forfeit(number, referee.seat, agents[referee.seat], str(fault), fault.output)
            )
        return fault is not None
