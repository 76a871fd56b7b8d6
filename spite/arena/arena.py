"""Playing given games between given agents, in one thread."""

import time
from contextlib import suppress
from typing import Self

import numpy as np

from spite.agents.base import DEFAULT_MOVE_TIMEOUT
from spite.agents.history import play_turn
from spite.arena.batch import Batch
from spite.arena.batches import Batches
from spite.arena.lineup import Lineup
from spite.arena.loop import LOOP, NO_LIMIT, play_rows
from spite.arena.positions import position_records
from spite.arena.referee import Referee
from spite.arena.setup import Setup
from spite.arena.supervisor import ArenaSupervisor
from spite.arena.watch import IDLE, STARTING, Breakdowns, Watch
from spite.engine.game import Game
from spite.engine.state import new_game
from spite.jit.decorators import Array
from spite.jit.native import address_of, new_record


class Arena:
    """The agents of a setup, ready to play. One that cannot start raises CannotStart.

    Games between compiled agents go to the fast loop, and those with policies are played side by side.
    The referee gets the rest, and any that go wrong there.
    """

    def __init__(self, setup: Setup, supervisor: ArenaSupervisor | None = None) -> None:
        self.setup, self.supervisor = setup, supervisor or ArenaSupervisor(Watch(), DEFAULT_MOVE_TIMEOUT)
        self.watch, self.record = self.supervisor.watch, new_game(setup.rules)
        self.breakdowns: Breakdowns = {}
        self.lineup = Lineup(setup, self.supervisor, self.record)
        self._positions = position_records(setup.positions, setup.rules)
        self.loop = loop = new_record(LOOP)
        loop["seed"], loop["seeds_by_deal"] = setup.seed, setup.schedule.same_deals
        loop["positions"], loop["position_count"] = self._positions.ctypes.data, len(self._positions)
        loop["all_timings"] = self.lineup.timings.ctypes.data
        loop["watch"] = address_of(self.watch.record) if self.watch.is_shared else 0
        has_policies = any(agent.is_batched for agent in setup.agents)
        self._batches = Batches(self.lineup, loop) if has_policies else None

    def start(self) -> None:
        """Start the agents now, and not at their first games."""
        for agent in np.flatnonzero(self.lineup.addresses == 0).tolist():
            self.lineup.player(agent)

    def play(self, rows: Array, seconds: float | None = None) -> Batch:
        """Play an array of ROW and fill in its results. After so many ``seconds`` no further deal is begun.

        Moves are kept of the games that the setup records, and of those that have notes or end in a forfeit.
        """
        batch, schedule, games = Batch(rows), self.setup.schedule, rows["game"]
        recorded, broken = self._recorded(games), np.isin(games, list(self.breakdowns))
        finished = self._batches.play(batch, recorded, ~broken) if self._batches else np.zeros_like(broken)
        compiled = self.lineup.addresses != 0
        in_python = not compiled.all() and ~compiled[rows["agents"][:, : schedule.players]].all(axis=1)
        slow = np.append(np.flatnonzero(recorded | broken | in_python), len(rows))
        deadline = NO_LIMIT if seconds is None else time.perf_counter_ns() + int(seconds * 1e9)
        done = 0
        while done < len(rows):
            if finished[done]:
                done += 1
                continue
            if done and games[done] % schedule.step == 0 and time.perf_counter_ns() > deadline:
                batch = batch.before(int(games[done]))
                break
            if played := self._play_fast(rows[done : slow[slow.searchsorted(done)]], deadline):
                done += played
            else:
                referee = Referee(self.lineup, self.record, self.loop, rows[done])
                referee.play(self.breakdowns.get(int(games[done])))
                referee.report(batch, with_moves=recorded[done])
                done += 1
            self.supervisor.check_not_stopped()
        self._hand_over_timings(batch)
        return batch

    def play_turn(self, agent: int, game: Game, seed: int) -> list[str]:
        """Have an agent, whose player is seated, make one turn in any game. It may raise a Fault."""
        player = self.lineup.player(agent)
        task = self.lineup.task_of(player)

        def tell_watch() -> None:
            self.supervisor.check_not_stopped()
            self.watch.call(task, agent)

        self.watch.call(STARTING, agent)
        self.lineup.warm.discard(player)
        moves = play_turn(player, game, seed, before_move=tell_watch)
        self.lineup.warm.add(player)
        return moves

    def stop(self) -> None:
        """Make ``play`` raise Stopped soon. Any thread may call this."""
        self.supervisor.stop()
        self.loop["stop"] = 1
        if self._batches:
            self._batches.stop()
        self.lineup.interrupt()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is not None:
            self.stop()
        self.lineup.close()

    def _recorded(self, games: Array) -> Array:
        """Which of these games are. Most chunks of a long run come after the last one."""
        schedule, record = self.setup.schedule, self.setup.record
        if schedule.nth_at_table(games.min()) >= record + schedule.players:
            return np.zeros(len(games), bool)
        return schedule.nth_at_table(games) < record

    def _play_fast(self, rows: Array, deadline: int) -> int:
        """Return how many rows the fast loop has played by the deadline, or before a bad game."""
        if not len(rows):
            return 0
        self.loop["done"] = 0
        # Compiled agents repeat themselves, so the referee will meet the same exception and report it.
        with suppress(Exception):
            play_rows(self.record, self.lineup.addresses, rows, self.loop, deadline)
        self.watch.call(IDLE)
        self.supervisor.check_not_stopped()
        return int(self.loop["done"])

    def _hand_over_timings(self, batch: Batch) -> None:
        timings = self.lineup.timings
        for table, agent in np.argwhere(timings["moves"]).tolist():
            (moves, nanoseconds), timings[table, agent] = timings[table, agent].tolist(), 0
            batch.timed_moves[table, agent], batch.nanoseconds[table, agent] = moves, max(nanoseconds, 0)
