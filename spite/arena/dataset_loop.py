"""The loop that writes down what a teacher sees and does at each of its moves."""

import numpy as np

from spite.agents.observer import OBSERVER
from spite.arena.loop import set_up, write_result
from spite.engine.encoding import count_face_down, write_mask, write_observation
from spite.engine.play import FORESEEN, play
from spite.engine.state import IN_PLAY
from spite.jit.decorators import Array, Record, helper, kernel
from spite.jit.native import call_at, record_reader
from spite.search.afterstate import CARD
from spite.search.planner import PLANNER
from spite.search.shortlist import best_value

TEACHER = 0  # Its place among the agents of the run.

WRITER = np.dtype(
    [
        ("searcher", "i8"),  # The address of the planner that holds the teacher's values, or 0.
        ("replays", "i8"),  # Whether the games have been played already, so that their moves are known.
        ("replayed", "i8"),  # How many of those have been made.
        ("written", "i8"),  # Rows so far.
        ("value", "f8"),  # Of the plan that is being followed.
        ("observer", OBSERVER),
    ],
    align=True,
)
_planner_at = record_reader(PLANNER)


@kernel
def write_games(
    game: Record, loop: Record, writer: Record, work: tuple[Array, ...], columns: tuple[Array, ...]
) -> int:
    """Go through the games for as long as the columns have room, and return how many are whole.

    ``ends`` gets the number of rows at the end of each game.
    """
    planners, rows, known, ends = work
    for index in range(len(rows)):
        set_up(game, planners, rows[index], loop)
        while loop["moves"] < rows[index]["moves"] if writer["replays"] else game["ending"] == IN_PLAY:
            if loop["stop"] or not _write_plan(game, loop, writer, known, columns):
                return index
        if not writer["replays"]:
            write_result(game, rows[index], loop["moves"])
        ends[index] = writer["written"]
    return len(rows)


@helper
def _write_plan(game: Record, loop: Record, writer: Record, known: Array, columns: tuple[Array, ...]) -> bool:
    """Play one plan, or else one of the known moves. False if the columns are full."""
    view = game["view"]
    teaches = loop["agents"][view["seat"]] == TEACHER
    has_value = teaches and writer["searcher"] != 0
    planner, count = _planner_at(loop["planners"][view["seat"]]), 1
    if has_value or not writer["replays"]:
        planner["seed"] = loop["seeds"][view["seat"]]
        count = call_at(planner["policy"], view, planner)
    writer["value"] = best_value(_planner_at(writer["searcher"])) / CARD if has_value else np.nan
    for place in range(count):
        move = int(np.int64(known[writer["replayed"]] if writer["replays"] else planner["plan"][place]))
        if teaches and not _write_row(view, move, writer, columns):
            return False
        writer["replayed"] += 1
        loop["moves"] += 1
        if play(game, move) != FORESEEN:
            break
    return True


@helper
def _write_row(view: Record, move: int, writer: Record, columns: tuple[Array, ...]) -> bool:
    seats, observations, masks, actions, values = columns
    row, observer = writer["written"], writer["observer"]
    if row == len(seats):
        return False
    seats[row], actions[row], values[row] = view["seat"], move, writer["value"]
    count_face_down(view, observer["face_down"])
    write_observation(view, observer["face_down"], observations[row])
    write_mask(view, masks[row])
    writer["written"] += 1
    return True
