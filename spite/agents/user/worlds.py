"""The functions of ``spite.compiled`` that work on worlds. Each checks what it is given."""

import numpy as np
from numba.extending import register_jitable

from spite.engine.knowledge import seat_to_move, show
from spite.engine.play import FORESEEN, REFUSED
from spite.engine.state import IN_PLAY
from spite.jit.decorators import Array, Record, helper
from spite.jit.native import call_at, copy_record
from spite.search.afterstate import CARD
from spite.search.forward_model import MAX_WORLDS, WORLD_BYTES, handle_at, inside, model_of
from spite.search.rollouts import NO_LIMIT

_TOO_MANY = f"a move may clone at most {MAX_WORLDS:,} worlds; use them again with copy_into"
_KEY, _NODE = range(2)  # The columns of a tree. Its first row is for the count, so 0 is no node.


@helper
def sample(world: Record, number: int) -> None:
    """Put a world back to the start of your move, with the hidden cards dealt at random.

    Within a move, the same ``number`` gives the same cards.
    """
    call_at(model_of(world)["sample"], inside(world), np.int64(number))


@helper
def clone(world: Record) -> Record:
    """A new, independent copy of a world. It lasts until your move is made, and a move may make 1,000."""
    model = model_of(world)
    if model["cloned"] == MAX_WORLDS:
        raise MemoryError(_TOO_MANY)
    copy = handle_at(model["clones"] + model["cloned"] * WORLD_BYTES)
    model["cloned"] += 1
    copy_into(copy, world)
    return copy


@helper
def copy_into(target: Record, source: Record) -> None:
    """Make one world the same as another, with the same shuffles to come."""
    new, old = inside(target), inside(source)
    new["model"], new["seed"] = old["model"], old["seed"]
    copy_record(new["game"], old["game"])


@register_jitable
def legal_moves(world: Record, distinct: bool = False) -> Array:
    """A new array of the mover's moves, which is empty once the game is over.

    ``distinct`` drops those that differ only by an equal stack or pile.
    """
    model = model_of(world)
    in_play = inside(world)["game"]["ending"] == IN_PLAY
    count = call_at(model["list"], inside(world), np.int64(distinct)) if in_play else 0
    return model["moves"][:count].copy()


@helper
def play(world: Record, move: int) -> bool:
    """Make a move in a world. Return whether it revealed a card, or ended the turn or the game."""
    status = call_at(model_of(world)["play"], inside(world)["game"], np.int64(move))
    if status == REFUSED:
        raise ValueError("it played a move that is illegal in its world")
    return status != FORESEEN


@helper
def to_move(world: Record) -> int:
    """The seat to move, or NOBODY once the game is over."""
    return seat_to_move(inside(world)["game"])


@helper
def winner(world: Record) -> int:
    """The seat that has won. It is NOBODY after a draw, and while the game goes on."""
    return inside(world)["game"]["winner"]


@helper
def turns_played(world: Record) -> int:
    """The turns that have ended in a world since it was sampled."""
    return inside(world)["game"]["turn"]


@helper
def view_of(world: Record, seat: int) -> Record:
    """A copy of what a seat sees in a world. The next call for that world overwrites it."""
    show(inside(world)["game"], _checked_seat(world, seat), inside(world)["shown"])
    return inside(world)["shown"]


@helper
def key_of(world: Record, seat: int) -> int:
    """A number of 64 bits that is the same for worlds that look the same to a seat, as ``Game.key`` is."""
    return call_at(model_of(world)["key"], inside(world)["game"], _checked_seat(world, seat))


@helper
def play_out(world: Record, agent: Record, turns: int = NO_LIMIT) -> None:
    """Have a built-in agent play every seat, to the end or for so many ``turns``, the present one first."""
    _choose(world, agent)
    call_at(model_of(world)["play_out"], inside(world), min(max(np.int64(turns), 0), NO_LIMIT))


@helper
def evaluate(world: Record, agent: Record, seat: int) -> float:
    """A built-in agent's value of a world for a seat whose turn has just ended, in pay-off cards.

    It uses only what that seat can see. A finished game is worth the lead, and 5 more for a win or 5 fewer
    for a loss. A draw is worth 0.
    """
    model = model_of(world)
    if not model["evaluates"][_choose(world, agent)]:
        raise ValueError("evaluate needs an agent with an evaluation of its own, such as lookahead or expert")
    return call_at(model["evaluate"], inside(world), _checked_seat(world, seat)) / CARD


@helper
def _checked_seat(world: Record, seat: int) -> int:
    if not 0 <= seat < model_of(world)["view"]["rules"]["players"]:
        raise IndexError("there is no such seat")
    return int(np.int64(seat))


@helper
def _choose(world: Record, agent: Record) -> int:
    model, place = model_of(world), agent["agent"]
    if not 0 <= place < model["agents"]:
        raise IndexError("there is no such agent")
    model["planner"] = model["planners"][place]
    return place


@register_jitable
def new_tree(nodes: int) -> Array:
    """Scratch memory for ``node_of``, with room for so many nodes."""
    return np.zeros((2 * nodes + 2, 2), np.int64)  # Half empty at most, so that a key is soon found.


@register_jitable(boundscheck=True)
def node_of(tree: Array, key: int) -> int:
    """The number of a key's node: 0 for the first key that a tree meets, 1 for the next, and so on.

    Keep what you know of each node in arrays of your own, by that number.
    """
    rows = len(tree) - 1
    for step in range(rows):
        row = 1 + (key % rows + step) % rows
        if tree[row, _NODE] == 0:
            if tree[0, _NODE] == rows // 2:
                break
            tree[0, _NODE] += 1
            tree[row, _KEY], tree[row, _NODE] = key, tree[0, _NODE]
        if tree[row, _KEY] == key:
            return tree[row, _NODE] - 1
    raise IndexError("the tree is full")
