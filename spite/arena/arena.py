"""Playing given games between given agents, in one thread."""

import math
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from spite.agents.base import DEFAULT_MOVE_TIMEOUT, Agent, Call
from spite.agents.batched import BATCH_GAMES, BatchPlayer
from spite.agents.history import play_turn
from spite.arena.batches import Batches
from spite.arena.failures import CannotStart, Stopped
from spite.arena.lineup import Lineup
from spite.arena.loop import LOOP, play_rows, set_up, write_result
from spite.arena.positions import Positions, position_records
from spite.arena.referee import Referee
from spite.arena.schedule import Schedule
from spite.arena.supervisor import ArenaSupervisor
from spite.arena.watch import IDLE, MOVING, STARTING, Breakdowns, Watch
from spite.engine.game import Game
from spite.engine.rules import Rules
from spite.engine.state import new_game
from spite.jit.decorators import Array, Record
from spite.jit.native import address_of, new_record
from spite.support.errors import InputError

MAX_FORFEITS_IN_A_ROW = 20
_GROWTH = 16  # With a deadline, the fast loop plays at most this many times the games that it has timed.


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
    calls: dict[int, list[Call]] = field(default_factory=dict)  # Of users' agents, by game number.
    done: int = 0  # How many of the rows are finished: all, unless the arena gave up or ran out of time.
    gave_up: bool = False  # MAX_FORFEITS_IN_A_ROW of one agent's games in a row ended in a forfeit.
    # By agent, the CPU time of a sample of its moves and the size of that sample.
    seconds: list[float] = field(default_factory=list)
    timed_moves: list[int] = field(default_factory=list)


class Arena:
    """Agents ready to play under one set of rules.

    An agent that cannot start raises CannotStart here, or with ``lazily`` at its first game.
    """

    def __init__(
        self,
        rules: Rules,
        agents: Sequence[Agent],
        *,
        move_timeout: float = DEFAULT_MOVE_TIMEOUT,
        retries: int = 0,
        schedule: Schedule | None = None,
        positions: Positions = (),
        watch: Watch | None = None,
        lazily: bool = False,
    ) -> None:
        self.breakdowns: Breakdowns = {}
        self.deadline = math.inf  # After this time on the monotonic clock, `play` starts no further game.
        self.batch_seconds = 0.0  # The time spent in policies' batches. It puts off the deadline.
        self.rules, self._schedule, self.watch = rules, schedule, watch or Watch()
        self.record = new_game(rules)
        self._positions = position_records(positions, rules)
        self.loop = loop = new_record(LOOP)
        loop["positions"], loop["position_count"] = self._positions.ctypes.data, len(positions)
        loop["seeds_by_deal"] = bool(schedule and schedule.same_deals)
        loop["watch"] = address_of(watch.record) if watch else 0
        self.supervisor = ArenaSupervisor(self.watch, move_timeout, retries)
        self.lineup = lineup = Lineup(rules, agents, self.supervisor, self.watch)
        self._batches = Batches(rules, lineup, self.watch) if lineup.batched.any() else None
        try:
            lineup.compile(address_of(self.record))
            for agent in () if lazily else np.flatnonzero(~lineup.compiled).tolist():
                lineup.player(agent)
        except BaseException:
            self.close()
            raise

    def play(self, rows: np.ndarray, seed: int, record: Collection[int] = ()) -> Played:
        """Play an array of ROW and fill in its results.

        The moves are kept of the games in ``record`` and of those that have notes or end in a forfeit.
        """
        played, entrants = Played(), self.lineup.entrants
        seated = rows["agents"][:, : self.rules.players]
        recorded = np.isin(rows["game"], list(record))
        broken = np.isin(rows["game"], list(self.breakdowns))
        self.loop["seed"] = seed
        entrants["nanoseconds"] = entrants["timed_moves"] = 0
        batched = self._play_batches(rows, recorded, broken, played)
        compiled = self.lineup.compiled
        refereed = np.flatnonzero(recorded | broken | (not compiled.all() and ~compiled[seated].all(axis=1)))
        streaks = np.zeros(len(compiled), int)
        while played.done < len(rows) and not played.gave_up:
            following = np.searchsorted(refereed, played.done)
            end = refereed[following] if following < len(refereed) else len(rows)
            reached = self._play_fast(rows[:end], played.done)
            while reached < len(rows) and batched[reached]:
                reached += 1
            if streaks.any():
                streaks[seated[played.done : reached]] = 0
            moved_on, played.done = reached > played.done, reached
            if not moved_on:
                forfeited = self._referee(rows[reached], played, keep=recorded[reached])
                streaks[seated[reached]] = streaks[seated[reached]] + 1 if forfeited else 0
                played.done += 1
                played.gave_up = bool(streaks.max() >= MAX_FORFEITS_IN_A_ROW)
            if time.monotonic() > self.deadline:
                break
        played.seconds = (entrants["nanoseconds"].clip(0) / 1e9).tolist()
        played.timed_moves = entrants["timed_moves"].tolist()
        return played

    def play_turn(self, agent: int, game: Game, seed: int) -> list[str]:
        """Have an agent, whose player is seated, make one turn in any game. It may raise a Fault."""
        player, warm = self.lineup.player(agent), self.lineup.warm
        task = MOVING if player in warm else STARTING

        def tell_watch() -> None:
            self.check_not_stopped()
            self.watch.call(task, agent)

        self.watch.call(STARTING, agent)
        warm.discard(player)
        moves = play_turn(player, game, seed, before_move=tell_watch)
        warm.add(player)
        return moves

    def stop(self) -> None:
        """Make ``play`` raise Stopped soon. Any thread may call this."""
        self.loop["stop"] = 1
        self.supervisor.stop()
        if self._batches:
            self._batches.stop()
        self.lineup.interrupt()

    def close(self) -> None:
        self.lineup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is not None:
            self.stop()
        self.close()

    def check_not_stopped(self) -> None:
        if self.loop["stop"]:
            raise Stopped("the games were stopped")

    def _places(self, games: Array) -> Array:
        """The row that each game has in a policy's batch."""
        return (self._schedule.nth_at_table(games) if self._schedule else games) % BATCH_GAMES

    def _play_batches(self, rows: Array, recorded: Array, broken: Array, played: Played) -> Array:
        """Play the games of policies side by side, and return which of the rows that finished."""
        if not self._batches:
            return np.zeros(len(rows), bool)
        places = np.where(broken, -1, self._places(rows["game"]))
        finished, moves, seconds = self._batches.play(self.loop, rows, places, recorded)
        self.check_not_stopped()
        played.moves |= moves
        self.batch_seconds += seconds
        self.deadline += seconds
        return finished

    def _play_fast(self, rows: np.ndarray, start: int) -> int:
        """Play rows in the fast loop up to the end, a bad game or the deadline, and return that place."""
        loop, began, done = self.loop, time.monotonic(), start
        end = start + 1 if self.deadline < math.inf else len(rows)
        while done < len(rows):
            loop["done"] = done
            # Compiled agents repeat themselves, so the referee will meet the same exception and report it.
            with suppress(Exception):
                play_rows(self.record, self.lineup.addresses, rows[:end], loop)
            done, now = int(loop["done"]), time.monotonic()
            if done < end or now > self.deadline:
                break
            times_more = min((self.deadline - now) / max(now - began, 1e-9), _GROWTH)
            end += math.ceil((done - start) * times_more)
        self.watch.call(IDLE)
        self.check_not_stopped()
        return done

    def _referee(self, row: Record, played: Played, *, keep: bool) -> bool:
        """Play one row move by move, and return whether it ended in a forfeit."""
        lineup, number = self.lineup, int(row["game"])
        agents, breakdown = row["agents"][: self.rules.players].tolist(), self.breakdowns.get(number)
        # A breakdown has in its log all the moves of the agents that might not repeat themselves.
        asked = lineup.batched if breakdown else ~lineup.compiled
        players = {
            seat: lineup.player(agent, agents[:seat].count(agent))
            for seat, agent in enumerate(agents)
            if asked[agent]
        }
        for player in players.values():
            if isinstance(player, BatchPlayer):
                player.row = self._places(number)
        set_up(self.record, lineup.addresses, row, self.loop)
        referee = Referee(
            Game.from_record(self.rules, self.record), self.loop, players, self.watch, lineup.warm
        )
        try:
            referee.play(breakdown)
        except InputError as error:  # A bot that had to be launched again.
            raise CannotStart(str(error), agents[referee.seat]) from None
        self.check_not_stopped()
        write_result(self.record, row)
        row["moves"] = len(referee.moves)
        for seat, player in players.items():
            entrant = lineup.entrants[agents[seat]]
            entrant["nanoseconds"] += round(player.seconds * 1e9)
            entrant["timed_moves"] += referee.movers.count(seat)
            player.seconds = 0.0
        if self.supervisor.wants_kept(referee.calls):
            played.calls[number] = referee.calls
        if keep or referee.fault or any(call.notes for call in referee.calls):
            played.moves[number] = bytes(referee.moves)
        if fault := referee.fault:
            played.forfeits.append(
                Forfeit(number, referee.seat, agents[referee.seat], str(fault), fault.output)
            )
        return fault is not None
