"""The forward model: sampled worlds for a user's compiled search, and the kernels that work on them.

A user's code calls the kernels by their addresses, so that they come from the cache and need not be compiled
with each agent. It gets worlds as handles without fields, since the engine checks no bounds and so must
never meet a game that it did not make itself.
"""

from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from spite.engine.cards import KING
from spite.engine.chance import agent_seed
from spite.engine.knowledge import key_for, list_distinct
from spite.engine.legal import list_legal
from spite.engine.moves import MOVES
from spite.engine.play import play
from spite.engine.sampling import count_unseen, sample_world
from spite.engine.state import GAME, VIEW
from spite.jit.decorators import Record, helper, kernel
from spite.jit.native import address_of, call_at, copy_record, entry_point, new_record, record_reader
from spite.jit.sources import source_hash
from spite.search.planner import Planner
from spite.search.rollouts import planner_at, play_out, static_value
from spite.search.state import SEARCH

MAX_WORLDS = 1000  # For one move.
MAX_AGENTS = 8

WORLD = np.dtype(
    [
        ("model", "i8"),
        ("seed", "i8"),  # For the agents that play in it.
        ("game", GAME),
        ("shown", VIEW),  # The copy that the user's code is given.
    ],
    align=True,
)
WORLD_BYTES = WORLD.itemsize
# The name makes numba compile a user's cached function again once this layout may have changed.
HANDLE = np.dtype(
    {"names": [f"world_{source_hash(__name__)}"], "formats": [("u1", (0,))], "itemsize": WORLD_BYTES}
)
AGENT = np.dtype([("agent", "i8")], align=True)  # A place among the model's planners.

MODEL = np.dtype(
    [
        *((name, "i8") for name in ("start", "sample", "list", "play", "key", "play_out", "evaluate")),
        ("planners", "i8", (MAX_AGENTS,)),  # Addresses, as those of the kernels above are.
        ("evaluates", "i8", (MAX_AGENTS,)),
        ("agents", "i8"),
        ("clones", "i8"),  # The address of room for MAX_WORLDS.
        ("cloned", "i8"),
        ("seed", "i8"),
        ("planner", "i8"),  # The one that the next `play_out` or `evaluate` is for.
        ("unseen", "i8", (KING + 1,)),
        ("moves", "i8", (MOVES,)),
        ("view", VIEW),  # Of the real game. All worlds come from this alone.
        ("scratch", VIEW),
    ],
    align=True,
)
_model_at, handle_at = record_reader(MODEL), record_reader(HANDLE)
_WORLD_TYPE, _HANDLE_TYPE = numba.from_dtype(WORLD), numba.from_dtype(HANDLE)


@intrinsic
def inside(_: Any, handle: Any) -> Any:
    """The WORLD behind a HANDLE."""
    if handle != _HANDLE_TYPE:
        raise numba.TypingError("expected a world")

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], context.get_value_type(_WORLD_TYPE))

    return _WORLD_TYPE(handle), generate


@helper
def model_of(handle: Record) -> Record:
    return _model_at(inside(handle)["model"])


class ForwardModel:
    """It fills in the first world, which its owner has room for, and keeps alive all that it points to."""

    def __init__(self, first: Record, planners: Sequence[Planner]) -> None:
        self._planners, self._clones = planners, np.zeros(MAX_WORLDS, WORLD)
        self._model = model = new_record(MODEL)
        number = np.dtype("i8")
        for name, function in {
            "sample": _sample,
            "list": _list,
            "play_out": _play_out,
            "evaluate": _evaluate,
        }.items():
            model[name] = entry_point(function, WORLD, number)
        model["play"], model["key"] = entry_point(play, GAME, number), entry_point(key_for, GAME, number)
        model["start"] = entry_point(_start, WORLD, VIEW)
        model["clones"], model["agents"] = self._clones.ctypes.data, len(planners)
        for place, planner in enumerate(planners):
            model["planners"][place] = address_of(planner.record)
            model["evaluates"][place] = evaluates(planner)
        first.setfield(address_of(model), number, 0)  # The field "model" of a WORLD.


def evaluates(planner: Planner) -> bool:
    """Whether ``static_value`` can use it."""
    return planner.memory is not None and planner.memory.dtype == SEARCH


@helper
def start(first: Record, view: Record, seed: int) -> None:
    """Forget the last move's worlds, and sample the first for this one."""
    model = model_of(first)
    model["seed"] = seed
    call_at(model["start"], inside(first), view)


@kernel
def _start(world: Record, view: Record) -> int:
    model = _model_at(world["model"])
    copy_record(model["view"], view)
    count_unseen(view, model["unseen"])
    model["cloned"] = 0
    return call_at(model["sample"], world, np.int64(0))


@kernel
def _sample(world: Record, number: int) -> int:
    model = _model_at(world["model"])
    sample_world(model["view"], model["unseen"], world["game"], agent_seed(model["seed"], number, 0))
    world["seed"] = agent_seed(model["seed"], number, 1)
    return 0


@kernel
def _list(world: Record, distinct: int) -> int:
    view, moves = world["game"]["view"], _model_at(world["model"])["moves"]
    return list_distinct(view, moves) if distinct else list_legal(view, moves)


@kernel
def _play_out(world: Record, turns: int) -> int:
    planner = planner_at(_model_at(world["model"])["planner"])
    planner["seed"] = world["seed"]
    return np.int64(play_out(world["game"], planner, turns))  # type: ignore[return-value]


@kernel
def _evaluate(world: Record, seat: int) -> int:
    model = _model_at(world["model"])
    return static_value(world["game"], seat, model["scratch"], planner_at(model["planner"]))
