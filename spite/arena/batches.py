"""Playing games side by side, so that policies are asked for many moves at once."""

import time
from contextlib import ExitStack
from typing import cast

import numpy as np

from spite.agents.base import Fault
from spite.agents.batched import BATCH_GAMES, BatchPlayer, Inputs
from spite.arena.batch_loop import ABANDON, NO_RECORD, RECORD_MOVES, SLOT, TASK, advance
from spite.arena.lineup import Lineup
from spite.arena.loop import LOOP
from spite.arena.watch import IDLE, MOVING, STARTING, Watch
from spite.engine.moves import MOVES
from spite.engine.rules import Rules
from spite.engine.state import GAME, new_game
from spite.jit.decorators import Array, Record


class Batches:
    """Plays games between policies and compiled agents. It leaves any game that goes wrong to the referee."""

    def __init__(self, rules: Rules, lineup: Lineup, watch: Watch) -> None:
        self._players, self._lineup, self._watch = rules.players, lineup, watch
        self._games = np.frombuffer(bytearray(new_game(rules).tobytes()) * BATCH_GAMES, GAME)
        self._loops = np.zeros(BATCH_GAMES, LOOP)
        self._slots = np.zeros(BATCH_GAMES, SLOT)
        self._inputs = Inputs(BATCH_GAMES, rules.players)
        self._seconds = 0.0

    def play(
        self, loop: Record, rows: Array, places: Array, recorded: Array
    ) -> tuple[Array, dict[int, bytes], float]:
        """Play the rows that it can, each in its place in the batch unless that is negative.

        Return which rows were finished, the moves of the ``recorded`` ones, and the policies' wall time.
        """
        lineup, seated = self._lineup, rows["agents"][:, : self._players]
        wanted = lineup.batched[seated].any(axis=1) & lineup.side_by_side[seated].all(axis=1)
        tasks = self._assign(np.where(wanted, places, -1), recorded)
        records = np.zeros((recorded.sum(), RECORD_MOVES), np.uint8)
        self._loops[:], self._seconds = loop, 0.0
        agents = [agent for agent in np.unique(seated[tasks["row"]]).tolist() if lineup.batched[agent]]
        policies = {agent: cast(BatchPlayer, lineup.player(agent)) for agent in agents}
        if policies:
            self._play_tasks(policies, (lineup.addresses, rows, tasks, records), loop)
        tasks = tasks[tasks["finished"] > 0]
        finished = np.zeros(len(rows), bool)
        finished[tasks["row"]] = True
        kept = tasks[tasks["record"] != NO_RECORD][["row", "record"]].tolist()
        moves = {
            int(rows["game"][row]): records[record, : rows["moves"][row]].tobytes() for row, record in kept
        }
        return finished, moves, self._seconds

    def stop(self) -> None:
        self._loops["stop"] = 1

    def _assign(self, places: Array, recorded: Array) -> Array:
        """An array of TASK, in which each slot has a stretch."""
        order = np.argsort(places, kind="stable")[(places < 0).sum() :]
        tasks = np.zeros(len(order), TASK)
        tasks["row"], tasks["record"] = order, np.where(recorded, recorded.cumsum() - 1, NO_RECORD)[order]
        counts = np.bincount(places[order], minlength=BATCH_GAMES)
        self._slots["last_task"] = counts.cumsum() - 1
        self._slots["task"], self._slots["action"] = self._slots["last_task"] - counts, ABANDON
        return tasks

    def _play_tasks(self, policies: dict[int, BatchPlayer], work: tuple[Array, ...], loop: Record) -> None:
        inputs = self._inputs
        arguments = self._games, self._loops, work, (inputs.observations, inputs.masks, inputs.chances)
        advance(self._slots[:0], *arguments)  # It compiles here, where no error is taken for an agent's.
        with ExitStack() as stack:
            stack.callback(self._watch.call, IDLE)
            for policy in policies.values():
                stack.enter_context(policy.seated())
            while not loop["stop"]:
                try:
                    advance(self._slots, *arguments)
                except Exception:  # A compiled agent's, which the referee will meet again.
                    continue
                if not sum(self._ask(agent, policy) for agent, policy in policies.items()):
                    return

    def _ask(self, agent: int, policy: BatchPlayer) -> int:
        """Have a policy choose in all the games that wait for it, and return how many there are."""
        if len(places := np.flatnonzero(self._slots["agent"] == agent)):
            began, entrant = time.perf_counter(), self._lineup.entrants[agent]
            self._ask_about(places, agent, policy)
            self._seconds += time.perf_counter() - began
            entrant["nanoseconds"] += round(policy.seconds * 1e9)
            entrant["timed_moves"] += len(places)
            policy.seconds = 0.0
        return len(places)

    def _ask_about(self, places: Array, agent: int, policy: BatchPlayer) -> None:
        """If the policy fails, ask about half the games at a time, to find those that it fails on."""
        shown = np.full(BATCH_GAMES, places[0])
        shown[places] = places
        task = MOVING if policy in self._lineup.warm else STARTING
        self._watch.call_for(task, agent, self._loops["game"][places])
        self._lineup.warm.add(policy)
        try:
            actions = policy.actions(self._inputs, shown)[places].astype(np.int64)
        except Fault:
            self._slots["action"][places] = ABANDON
            for half in np.array_split(places, 2) if len(places) > 1 else ():
                if not self._loops["stop"][0]:
                    self._ask_about(half, agent, policy)
        else:
            self._slots["action"][places] = np.where((actions >= 0) & (actions < MOVES), actions, ABANDON)
