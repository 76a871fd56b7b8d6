"""The loop for many games side by side, which returns to Python only when all of them wait for a policy."""

import numpy as np

from spite.agents.observer import OBSERVER, observe
from spite.arena.loop import FINISHED, PAUSED, play_on, set_up, write_result
from spite.engine.play import REFUSED, play
from spite.engine.state import NOBODY
from spite.jit.decorators import Array, Record, helper, kernel

RECORD_MOVES = 1024  # A recorded game that goes on for longer is left to the referee.
NO_RECORD = -1

# A game that is to be played.
TASK = np.dtype([("row", "i8"), ("record", "i8"), ("finished", "i8")], align=True)

# One row of the batch. It plays its tasks one after another.
SLOT = np.dtype(
    [
        ("task", "i8"),  # The one in play.
        ("last_task", "i8"),
        ("agent", "i8"),  # The policy that is to move, or NOBODY after the last task.
        ("action", "i8"),  # Its answer, or one of the two below.
        ("observer", OBSERVER),
    ],
    align=True,
)
WAITING, ABANDON = -2, -1


@kernel
def advance(
    slots: Array, games: Array, loops: Array, work: tuple[Array, ...], inputs: tuple[Array, ...]
) -> None:
    """Play each slot's action, and go on until a policy is to move there.

    A game that goes wrong stays unfinished. After a compiled agent's exception, call this again.
    """
    entrants, rows, tasks, records = work
    observations, masks, chances = inputs
    for index in range(len(slots)):
        slot, game, loop = slots[index], games[index], loops[index]
        if slot["action"] == WAITING:
            continue
        action, slot["action"], slot["agent"] = slot["action"], ABANDON, NOBODY
        in_play = action != ABANDON and _make_move(game, loop, action)
        while not (in_play and _reach_policy(game, loop, tasks[slot["task"]], rows, records)):
            if slot["task"] == slot["last_task"] or loop["stop"]:
                break
            slot["task"] += 1
            set_up(game, entrants, rows[tasks[slot["task"]]["row"]], loop)
            loop["log"]["is_kept"] = tasks[slot["task"]]["record"] != NO_RECORD
            in_play = True
        else:
            view, observer = game["view"], slot["observer"]
            slot["agent"], observer["seed"] = loop["agents"][view["seat"]], loop["seeds"][view["seat"]]
            chances[index] = observe(view, observer, observations[index], masks[index])
        slot["action"] = WAITING


@helper
def _make_move(game: Record, loop: Record, move: int) -> bool:
    loop["log"]["moves"][0], loop["log"]["size"] = move, loop["log"]["is_kept"]
    loop["moves"] += 1
    return play(game, move) != REFUSED


@helper
def _reach_policy(game: Record, loop: Record, task: Record, rows: Array, records: Array) -> bool:
    """Let the compiled agents move. False if the game has ended, or cannot go on."""
    status = play_on(game, loop)
    if status != FINISHED and status != PAUSED:
        return False
    log = loop["log"]
    if log["is_kept"]:
        if loop["moves"] > RECORD_MOVES:
            return False
        for index in range(log["size"]):
            records[task["record"], loop["moves"] - log["size"] + index] = log["moves"][index]
        log["size"] = 0
    if status == FINISHED:
        row = rows[task["row"]]
        write_result(game, row)
        row["moves"], task["finished"] = loop["moves"], 1
    return status == PAUSED and loop["planners"][game["view"]["seat"]] == 0
