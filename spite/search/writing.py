"""From nodes to moves, and from moves to nodes."""

import numpy as np

from spite.engine.cards import QUEEN
from spite.engine.moves import NO_MOVE, PASS, TO_PILE, make_move, source_of, target_of
from spite.engine.rules import MAX_STACKS
from spite.jit.decorators import Record, helper, kernel
from spite.search.candidates import (
    UNDECIDED,
    add_candidate,
    is_discard,
    look_from,
    prepare,
    result_at,
    value_after,
)
from spite.search.state import search_at
from spite.search.tree import ROOT, advance, set_table


@helper
def trace(tree: Record, index: int, search: Record) -> int:
    """List the nodes from ``index`` back to, but without, the root. Return how many."""
    length = 0
    while index != ROOT:
        search["path"][length] = index
        index = int(np.int64(tree["nodes"][index]["parent"]))
        length += 1
    return length


@helper
def copy_heights(view: Record, search: Record) -> None:
    for stack in range(MAX_STACKS):
        search["heights"][stack] = view["heights"][stack]


@helper
def _raise_stack(search: Record, stack: int) -> None:
    height = search["heights"][stack] + 1
    search["heights"][stack] = 0 if height == QUEEN else height


@helper
def write_plays(search: Record, candidate: Record, planner: Record, length: int) -> int:
    """Each card goes on the first stack that wants it."""
    tree = search["tree"]
    for step in range(trace(tree, int(np.int64(candidate["node"])), search) - 1, -1, -1):
        node, stack = tree["nodes"][search["path"][step]], 0
        while search["heights"][stack] + 1 != node["rank"]:
            stack += 1
        _raise_stack(search, stack)
        planner["plan"][length] = make_move(int(np.int64(node["source"])), stack)
        length += 1
    return length


@helper
def write_last_move(candidate: Record, planner: Record, length: int) -> int:
    if candidate["last_move"] == NO_MOVE:
        return length
    planner["plan"][length] = candidate["last_move"]
    return length + 1


@kernel
def write_candidate(view: Record, planner: Record, number: int) -> int:
    """Make any candidate of the last look the planner's plan, after the plays that led to that look."""
    search = search_at(planner["memory"])
    length = int(np.int64(search["start"]["plays"]))
    copy_heights(view, search)
    for index in range(length):
        _raise_stack(search, target_of(int(np.int64(planner["plan"][index]))))
    candidate = search["candidates"][number]
    return write_last_move(candidate, planner, write_plays(search, candidate, planner, length))


@kernel
def weigh_moves(view: Record, planner: Record, length: int) -> None:
    """Make the planner's plan, which must be legal and whole, the search's only candidate."""
    search = search_at(planner["memory"])
    node = search["tree"]["nodes"][ROOT]
    prepare(view, search)
    copy_heights(view, search)
    set_table(view, view["seat"], node)
    node["hand"] = view["hand"]
    move = NO_MOVE
    for index in range(length):
        move = int(np.int64(planner["plan"][index]))
        if move != PASS and target_of(move) < TO_PILE:
            advance(node, source_of(move), search["heights"][target_of(move)] + 1, node)
            _raise_stack(search, target_of(move))
    search["count"], search["proves"] = 0, True
    add_candidate(view, planner, ROOT)
    candidate = search["candidates"][0]
    if is_discard(candidate["last_move"]) and result_at(view, node, search["afterstate"]) == UNDECIDED:
        look_from(view, search, ROOT)
        candidate["value"] = value_after(view, search, move)
