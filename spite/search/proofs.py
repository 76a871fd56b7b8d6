"""Exact answers about a last pay-off card, outside the search's budget.

These searches go depth first, and on past a new hand, since the cards in sight stay playable. A stack
meets any rank within twelve plays, which keeps them far below MAX_NODES, where they would give up.
"""

import numpy as np

from spite.engine.cards import ACE
from spite.engine.legal import forced_ranks
from spite.engine.state import held, one, seat_after
from spite.jit.decorators import Record, helper, subroutine
from spite.jit.native import copy_record
from spite.search.tree import (
    MAX_NODES,
    NO_NODE,
    NODE,
    ROOT,
    TREE,
    clear,
    draws_new_hand,
    forced_rank,
    grow_by_others,
    grow_by_payoff,
    has_paid,
    set_table,
    stock_is_out,
)

_KNOWN_CENTRES = 61  # A prime, so that the remainder depends on every stack.
PROOF = np.dtype(
    [
        ("start", NODE),
        ("tree", TREE),
        ("waiting", "i8"),
        ("stack", "i4", (MAX_NODES,)),
        ("known", "i8", (_KNOWN_CENTRES,)),  # Answers of `rival_can_finish`: the centre, plus 1 for a yes.
    ],
    align=True,
)


@helper
def _begin(view: Record, seat: int, proof: Record) -> None:
    clear(view, seat, proof["tree"], MAX_NODES)
    proof["stack"][0], proof["waiting"] = ROOT, 1


@helper
def _next_node(proof: Record) -> int:
    proof["waiting"] -= 1
    return int(np.int64(proof["stack"][proof["waiting"]]))


@subroutine
def _open(view: Record, proof: Record, index: int) -> None:
    """Stack up a node's children, so that the first of them is visited next."""
    tree = proof["tree"]
    first = tree["count"]
    grow_by_payoff(view, tree, index)
    grow_by_others(view, tree, index)
    for child in range(tree["count"] - 1, first - 1, -1):
        proof["stack"][proof["waiting"]] = child
        proof["waiting"] += 1


@helper
def _ends_game(view: Record, node: Record) -> bool:
    return node["hand"] == 0 and stock_is_out(view, node)


@subroutine
def find_payoff(view: Record, seat: int, start: Record, proof: Record) -> int:
    """A node of the proof's tree at which ``seat`` has played its pay-off card, or NO_NODE."""
    tree = proof["tree"]
    copy_record(tree["nodes"][ROOT], start)
    _begin(view, seat, proof)
    while proof["waiting"]:
        index = _next_node(proof)
        node = tree["nodes"][index]
        if has_paid(node):
            return index
        # Another seat's hand is unknown rather than empty.
        if seat != view["seat"] or not _ends_game(view, node):
            _open(view, proof, index)
    return NO_NODE


@helper
def rival_can_finish(view: Record, wanted: int, proof: Record) -> bool:
    """Whether the next seat can reach its pay-off card from this centre, with its discards alone."""
    known, place = proof["known"], wanted % _KNOWN_CENTRES
    if known[place] & ~1 != wanted:
        rival, start = seat_after(view, view["seat"]), proof["start"]
        set_table(view, rival, start)
        start["wanted"] = wanted
        known[place] = wanted + (find_payoff(view, rival, start, proof) != NO_NODE)
    return known[place] & 1 == 1


@helper
def forget_rival(proof: Record) -> None:
    """Call this for each view, before ``rival_can_finish``. Many of a view's plans leave the same centre."""
    for place in range(_KNOWN_CENTRES):
        proof["known"][place] = 0


@helper
def _is_safe_end(view: Record, node: Record, rivals_proof: Record) -> bool:
    if forced_rank(view, node):
        return False
    # Cards that came to light on the way may be aces, which then have to fill the free spaces.
    may_be_forced = forced_ranks(view["rules"]) != 0 and (has_paid(node) or draws_new_hand(view, node))
    for aces in range(1 + may_be_forced * held(node["wanted"], ACE)):
        if rival_can_finish(view, node["wanted"] + aces * (one(ACE + 1) - one(ACE)), rivals_proof):
            return False
    return True


@subroutine
def find_safety(view: Record, start: Record, proof: Record, rivals_proof: Record) -> int:
    """A node of the proof where the turn can end without letting the next seat finish, or NO_NODE."""
    tree = proof["tree"]
    copy_record(tree["nodes"][ROOT], start)
    _begin(view, view["seat"], proof)
    while proof["waiting"]:
        index = _next_node(proof)
        node = tree["nodes"][index]
        if not _ends_game(view, node):
            if _is_safe_end(view, node, rivals_proof):
                return index
            _open(view, proof, index)
    return NO_NODE
