"""The fast loop: whole games between compiled agents, without a return to Python."""

import numpy as np

from spite._jit import Array, Record, helper, kernel
from spite._native import call_at, record_reader
from spite._rules import MAX_PLAYERS
from spite.agents._mind import MIND, follow_plan
from spite.engine._chance import agent_seed
from spite.engine._deal import deal
from spite.engine._ending import score, turns_taken
from spite.engine._state import IN_PLAY

# One game: what is to be played, and then what came of it.
ROW = np.dtype(
    [
        ("game", "i8"),
        ("deal", "i8"),
        ("agents", "i2", (MAX_PLAYERS,)),  # By seat: an index into the agents of the run.
        ("first", "i1"),
        ("winner", "i1"),
        ("ending", "i1"),
        ("turns", "i4"),
        ("moves", "i4"),
        ("left", "i2", (MAX_PLAYERS,)),
        ("scores", "i2", (MAX_PLAYERS,)),
    ],
    align=True,
)

LOOP = np.dtype(
    [
        ("seed", "i8"),
        ("done", "i8"),  # Rows played so far. The loop starts here, so it can go on after a stop.
        ("stop", "i8"),  # Another thread sets this to make the loop return.
        ("seeds", "i8", (MAX_PLAYERS,)),
    ],
    align=True,
)
_mind_at = record_reader(MIND)


@kernel
def play_rows(game: Record, minds: Array, rows: Array, loop: Record) -> None:
    """Play the rows from ``loop["done"]`` on. ``minds`` holds the address of each agent's mind.

    At an illegal plan it returns, and at an agent's exception it raises, with ``done`` at that game.
    """
    while loop["done"] < len(rows):
        row = rows[loop["done"]]
        deal(game, loop["seed"], row["deal"])
        for seat in range(game["view"]["rules"]["players"]):
            loop["seeds"][seat] = agent_seed(loop["seed"], row["game"], seat)
        if not _play_out(game, minds, row, loop):
            return
        write_result(game, row)
        loop["done"] += 1


@helper
def _play_out(game: Record, minds: Array, row: Record, loop: Record) -> bool:
    view = game["view"]
    moves = 0
    while game["ending"] == IN_PLAY:
        mind = _mind_at(minds[row["agents"][view["seat"]]])
        mind["seed"] = loop["seeds"][view["seat"]]
        made = follow_plan(game, mind, call_at(mind["policy"], view, mind))
        if made == 0 or loop["stop"]:
            return False
        moves += made
    row["moves"] = moves
    return True


@kernel
def write_result(game: Record, row: Record) -> None:
    view = game["view"]
    row["first"], row["winner"], row["ending"] = game["first"], game["winner"], game["ending"]
    row["turns"] = turns_taken(game)
    for seat in range(view["rules"]["players"]):
        row["left"][seat] = view["payoff_sizes"][seat]
        row["scores"][seat] = score(game, seat)
