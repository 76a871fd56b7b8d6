"""The kernels behind ``spite.toolkit``."""

import numpy as np

from spite._jit import Array, Record, kernel
from spite._native import call_at, copy_record
from spite._rules import KING
from spite.agents._mind import MAX_PLAN, follow_plan
from spite.agents.search._candidates import look_from, prepare
from spite.agents.search._outlook import TURN_OVER, final_value, lead_of
from spite.agents.search._state import search_at
from spite.agents.search._tree import ROOT, set_table
from spite.engine._chance import agent_seed
from spite.engine._play import REFUSED, play
from spite.engine._sampling import sample_world
from spite.engine._state import IN_PLAY, NOBODY

NO_LIMIT = 1 << 62

JOB = np.dtype(
    [
        ("seed", "i8"),
        ("first_world", "i8"),
        ("turns", "i8"),  # The mover's present turn counts as one.
        ("unseen", "i8", (KING + 1,)),
        ("length", "i8"),
        ("plan", "i8", (MAX_PLAN,)),  # The moves that every rollout opens with.
    ],
    align=True,
)
ROLLOUT = np.dtype([("lead", "i8"), ("winner", "i8"), ("ending", "i8")], align=True)


@kernel
def play_out(game: Record, mind: Record, turns: int) -> bool:
    """Have a mind play every seat for so many turns, or to the end. Return whether its plans were legal."""
    last_turn = game["turn"] + turns
    while game["ending"] == IN_PLAY and game["turn"] < last_turn:
        if follow_plan(game, mind, call_at(mind["policy"], game["view"], mind)) == 0:
            return False
    return True


@kernel
def roll_out(view: Record, world: Record, mind: Record, job: Record, results: Array) -> bool:
    """Play a JOB in a new world for each ROLLOUT of ``results``. Return whether every move was legal."""
    for index in range(len(results)):
        number = job["first_world"] + index
        sample_world(view, job["unseen"], world, agent_seed(job["seed"], number, 0))
        mind["seed"] = agent_seed(job["seed"], number, 1)
        for step in range(job["length"]):
            if play(world, job["plan"][step]) == REFUSED:
                return False
        if not play_out(world, mind, job["turns"] - world["turn"]):
            return False
        result = results[index]
        result["lead"], result["winner"] = lead_of(world["view"], view["seat"]), world["winner"]
        result["ending"] = world["ending"]
    return True


@kernel
def static_value(game: Record, seat: int, view: Record, mind: Record) -> int:
    """A searching mind's evaluation for a seat, as if it had just ended its turn. ``view`` is scratch."""
    copy_record(view, game["view"])
    if seat != view["seat"]:
        view["seat"], view["hand"] = seat, game["hands"][seat]
    if game["ending"] != IN_PLAY:
        result = 0 if game["winner"] == NOBODY else 1 if game["winner"] == seat else -1
        return final_value(lead_of(view, seat), result)
    search = search_at(mind["memory"])
    root = search["tree"]["nodes"][ROOT]
    prepare(view, search)
    set_table(view, seat, root)
    root["hand"] = view["hand"]
    look_from(view, search, ROOT)
    search["outlook"]["end"] = TURN_OVER
    return call_at(search["evaluate"], view, search["outlook"])
