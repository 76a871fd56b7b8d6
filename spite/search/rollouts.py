"""The kernels behind ``spite.toolkit``, which the forward model shares."""

import numpy as np

from spite.engine.cards import KING
from spite.engine.chance import agent_seed
from spite.engine.knowledge import show
from spite.engine.play import REFUSED, play
from spite.engine.rules import MAX_PLAYERS
from spite.engine.sampling import sample_world
from spite.engine.state import IN_PLAY, cards_held, seat_after
from spite.jit.decorators import Array, Record, helper, kernel
from spite.jit.native import call_at, record_reader
from spite.search.afterstate import TURN_OVER, lead_of, value_at_end
from spite.search.candidates import evaluate, look_from, prepare
from spite.search.planner import MAX_PLAN, PLANNER, follow_plan
from spite.search.state import search_at
from spite.search.tree import ROOT, set_table

NO_LIMIT = 1 << 62

JOB = np.dtype(
    [
        ("seed", "i8"),
        ("first_world", "i8"),
        ("turns", "i8"),  # The mover's present turn counts as one.
        ("unseen", "i8", (KING + 1,)),
        ("length", "i8"),
        ("plan", "i8", (MAX_PLAN,)),  # The moves that every rollout opens with.
        ("planners", "i8", (MAX_PLAYERS,)),  # The address of each seat's.
    ],
    align=True,
)
ROLLOUT = np.dtype([("lead", "i8"), ("winner", "i8"), ("ending", "i8")], align=True)
planner_at = record_reader(PLANNER)


@kernel
def play_out(game: Record, planner: Record, turns: int) -> bool:
    """Play every seat for so many turns, or to the end. Return whether its moves were legal."""
    last_turn = game["turn"] + turns
    while game["ending"] == IN_PLAY and game["turn"] < last_turn:
        if follow_plan(game, planner, call_at(planner["policy"], game["view"], planner)) == 0:
            return False
    return True


@kernel
def roll_out(view: Record, world: Record, job: Record, results: Array) -> bool:
    """Play a JOB in a new world for each ROLLOUT of ``results``. Return whether every move was legal."""
    for index in range(len(results)):
        number = job["first_world"] + index
        sample_world(view, job["unseen"], world, agent_seed(job["seed"], number, 0))
        for step in range(job["length"]):
            if play(world, job["plan"][step]) == REFUSED:
                return False
        while world["ending"] == IN_PLAY and world["turn"] < job["turns"]:
            planner = planner_at(job["planners"][world["view"]["seat"]])
            planner["seed"] = agent_seed(job["seed"], number, 1)
            if not play_out(world, planner, 1):
                return False
        result = results[index]
        result["lead"], result["winner"] = lead_of(world["view"], view["seat"]), world["winner"]
        result["ending"] = world["ending"]
    return True


@kernel
def static_value(game: Record, seat: int, view: Record, planner: Record) -> int:
    """A searching planner's evaluation for a seat, as if it had just ended its turn. ``view`` is scratch."""
    show(game, seat, view)
    if game["ending"] != IN_PLAY:
        return value_at_end(game, seat)
    if game["view"]["seat"] == seat_after(view, seat):
        _take_back_draw(game, view)
    search = search_at(planner["memory"])
    root = search["tree"]["nodes"][ROOT]
    prepare(view, search)
    set_table(view, seat, root)
    root["hand"] = view["hand"]
    look_from(view, search, ROOT)
    search["afterstate"]["end"] = TURN_OVER
    return evaluate(view, search)


@helper
def _take_back_draw(game: Record, view: Record) -> None:
    """A plan is valued before the next player draws, and a game is already past that."""
    mover = game["view"]["seat"]
    if game["turn"] > 0 and game["played"] == 0:
        drawn = view["hand_sizes"][mover] - cards_held(game["hands"][mover])  # That entry is from before.
        view["hand_sizes"][mover] -= drawn
        view["stock_size"] += drawn
