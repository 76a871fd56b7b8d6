"""The moves that compiled agents have made since Python last looked, for records and for ``history``."""

import numpy as np

from spite.engine.legal import card_from
from spite.engine.moves import FROM_PILE, PASS, source_of
from spite.engine.state import NO_CARD, discard_at
from spite.jit.decorators import Array, Record, helper
from spite.search.planner import MAX_PLAN

_ROOM = 2 * MAX_PLAN
MOVE_LOG = np.dtype(
    [
        ("is_kept", "i8"),
        ("size", "i8"),
        ("moves", "u1", (_ROOM,)),
        ("seats", "u1", (_ROOM,)),
        ("cards", "u1", (_ROOM,)),
    ],
    align=True,
)


@helper
def is_full(log: Record) -> bool:
    """Whether a further plan might not fit."""
    return log["size"] > _ROOM - MAX_PLAN


@helper
def log_cards(log: Record, view: Record, plan: Array, count: int) -> None:
    """Before a plan is followed, write down the card that each of its moves will take."""
    for index in range(min(count, MAX_PLAN)):
        move = int(np.int64(plan[index]))
        source, card = source_of(move), NO_CARD
        if source < FROM_PILE:
            card = card_from(view, source)
        elif move < PASS:
            depth = view["depths"][view["seat"], source - FROM_PILE]
            for earlier in range(index):
                depth -= source_of(int(np.int64(plan[earlier]))) == source
            card = discard_at(view, view["seat"], source - FROM_PILE, max(depth, 0))
        log["cards"][log["size"] + index] = card


@helper
def log_moves(log: Record, seat: int, plan: Array, made: int) -> None:
    """After a plan was followed, add the moves that were made."""
    for index in range(made):
        log["moves"][log["size"]], log["seats"][log["size"]] = plan[index], seat
        log["size"] += 1
