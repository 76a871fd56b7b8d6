"""Playing games side by side, so that policies are asked for many moves at once."""

import time
from contextlib import ExitStack
from typing import cast

import numpy as np

from spite.agents.base import Fault
from spite.agents.batched import BATCH_GAMES, BatchPlayer, Inputs
from spite.agents.observer import OBSERVER, observe
from spite.arena.batch import Batch
from spite.arena.lineup import Lineup
from spite.arena.loop import (
    FINISHED,
    LOG_ROOM,
    LOOP,
    PAUSED,
    log_is_full,
    make_move,
    play_on,
    set_up,
    write_result,
)
from spite.arena.watch import IDLE
from spite.engine.moves import MOVES
from spite.engine.play import REFUSED
from spite.engine.state import GAME, NOBODY, new_game
from spite.jit.decorators import Array, Record, helper, kernel

# A game to be played in its `place` in the batch. If it is recorded, `record` says where its moves go.
_TASK = np.dtype([("row", "i8"), ("place", "i8"), ("record", "i8"), ("finished", "?")], align=True)
_NO_RECORD = -1

# One place in the batch, which plays its tasks one after another.
_SLOT = np.dtype(
    [
        ("game", GAME),
        ("loop", LOOP),
        ("task", "i8"),
        ("agent", "i8"),  # The policy that is to move, or NOBODY after the last task.
        ("action", "i8"),  # Its answer, or one of the two below.
        ("observer", OBSERVER),
    ],
    align=True,
)
_WAITING, _ABANDON = -2, -1


class Batches:
    """Plays games between policies and compiled agents.

    It leaves to the referee any game that goes wrong, or whose record is longer than the loop's log.
    """

    def __init__(self, lineup: Lineup, loop: Record) -> None:
        self._lineup, self._setup = lineup, lineup.setup
        self._slots, self._inputs = (
            np.zeros(BATCH_GAMES, _SLOT),
            Inputs(BATCH_GAMES, self._setup.rules.players),
        )
        self._slots["game"], self._slots["loop"] = new_game(self._setup.rules), loop

    def play(self, batch: Batch, recorded: Array, allowed: Array) -> Array:
        """Play those of the ``allowed`` rows that it can, and return which it has finished."""
        rows, finished = batch.rows, np.zeros_like(allowed)
        for table in np.unique(rows["table"][allowed]).tolist():
            tasks = np.zeros((wanted := allowed & (rows["table"] == table)).sum(), _TASK)
            tasks["row"] = np.flatnonzero(wanted)
            tasks["place"] = self._setup.schedule.nth_at_table(rows["game"][wanted]) % BATCH_GAMES
            tasks["record"] = np.where(recorded[wanted], recorded[wanted].cumsum() - 1, _NO_RECORD)
            records = np.zeros((recorded[wanted].sum(), LOG_ROOM), np.uint8)
            if policies := self._policies_at(table):
                self._play_tasks(policies, batch, tasks, records)
            finished[wanted] = tasks["finished"]
            for row, _, record, _ in tasks[tasks["finished"] & recorded[wanted]].tolist():
                batch.moves[int(rows["game"][row])] = records[record, : rows["moves"][row]].tobytes()
        return finished

    def stop(self) -> None:
        self._slots["loop"]["stop"] = 1

    def _policies_at(self, table: int) -> dict[int, BatchPlayer]:
        """None if any agent there cannot play several games at once. A cheat looks at the arena's one."""
        lineup = self._lineup
        agents = {index: self._setup.agents[index] for index in self._setup.schedule.tables[table]}
        others = [index for index, agent in agents.items() if index not in lineup.planners or agent.cheats]
        if not all(agents[index].is_batched for index in others):
            return {}
        return {index: cast(BatchPlayer, lineup.player(index)) for index in others}

    def _play_tasks(
        self, policies: dict[int, BatchPlayer], batch: Batch, tasks: Array, records: Array
    ) -> None:
        slots, lineup, table = self._slots, self._lineup, batch.rows["table"][tasks["row"][0]]
        work = lineup.addresses, batch.rows, tasks, records
        inputs = self._inputs.observations, self._inputs.masks, self._inputs.chances
        slots["task"], slots["action"] = -1, _ABANDON
        _advance(slots[:0], work, inputs)  # It compiles here, where no error is taken for an agent's.
        with ExitStack() as stack:
            stack.callback(lineup.watch.call, IDLE)
            for policy in policies.values():
                stack.enter_context(policy.seated())
            while (slots["task"] < len(tasks)).any():
                lineup.supervisor.check_not_stopped()
                try:
                    _advance(slots, work, inputs)
                except Exception:  # A compiled agent's, which the referee will meet again.
                    continue
                began = time.perf_counter()
                for agent, policy in policies.items():
                    if len(places := np.flatnonzero(slots["agent"] == agent)):
                        self._ask(places, agent, policy)
                        lineup.add_time(policy, table, agent, len(places))
                batch.policy_seconds += time.perf_counter() - began

    def _ask(self, places: Array, agent: int, policy: BatchPlayer) -> None:
        """If the policy fails, ask about half the games at a time, to find those that it fails on."""
        shown = np.full(BATCH_GAMES, places[0])
        shown[places] = places
        self._lineup.watch.call_for(self._lineup.task_of(policy), agent, self._slots["loop"]["game"][places])
        self._lineup.warm.add(policy)
        try:
            actions = policy.actions(self._inputs, shown)[places].astype(np.int64)
        except Fault:
            self._slots["action"][places] = _ABANDON
            for half in np.array_split(places, 2) if len(places) > 1 else ():
                self._ask(half, agent, policy)
        else:
            self._slots["action"][places] = np.where((actions >= 0) & (actions < MOVES), actions, _ABANDON)


@kernel
def _advance(slots: Array, work: tuple[Array, ...], inputs: tuple[Array, ...]) -> None:
    """Play each slot's action, and go on until a policy is to move there.

    A game that goes wrong stays unfinished. After a compiled agent's exception, call this again.
    """
    planners, rows, tasks, records = work
    observations, masks, chances = inputs
    for place in range(len(slots)):
        slot = slots[place]
        game, loop = slot["game"], slot["loop"]
        if slot["action"] == _WAITING:
            continue
        action, slot["action"], slot["agent"] = slot["action"], _ABANDON, NOBODY
        in_play = action != _ABANDON and make_move(game, loop, action) != REFUSED
        while not (in_play and _reach_policy(game, loop, tasks[slot["task"]], rows, records)):
            slot["task"] += 1
            while slot["task"] < len(tasks) and tasks[slot["task"]]["place"] != place:
                slot["task"] += 1
            if slot["task"] == len(tasks):
                break
            set_up(game, planners, rows[tasks[slot["task"]]["row"]], loop)
            loop["keeps_log"], in_play = tasks[slot["task"]]["record"] != _NO_RECORD, True
        else:
            view, observer = game["view"], slot["observer"]
            slot["agent"], observer["seed"] = loop["agents"][view["seat"]], loop["seeds"][view["seat"]]
            chances[place] = observe(view, observer, observations[place], masks[place])
        slot["action"] = _WAITING


@helper
def _reach_policy(game: Record, loop: Record, task: Record, rows: Array, records: Array) -> bool:
    """Let the compiled agents move. False if the game has ended, or cannot go on."""
    status = play_on(game, loop)
    if status == FINISHED:
        write_result(game, rows[task["row"]], loop["moves"])
        task["finished"] = True
        for index in range(loop["logged"]):
            records[task["record"], index] = loop["logged_moves"][index]
    return status == PAUSED and not (loop["stop"] or log_is_full(loop))
