"""The afterstate, which an evaluation is shown: the mover's position at the end of a plan.

An *evaluation* is a compiled function ``evaluate(view, afterstate) -> value``. ``view`` is the table before
the plan. The value is a whole number, in thousandths of a pay-off card of lead, and more is better.
"""

import numpy as np

from spite.engine.rules import MAX_PILES
from spite.engine.state import COUNT_MASK, NOBODY, PILE_ROOM, RANK_BITS, discard_at
from spite.jit.decorators import Record, helper

CARD = 1000  # The value of being one more pay-off card ahead.
WIN = 5 * CARD  # What winning is worth on top of the lead at the end.

# How a plan ends. After the last two the turn goes on, with cards that nobody has seen yet.
TURN_OVER, PAYOFF_PLAYED, NEW_HAND = range(3)
PLAN_ENDS = 3

_PACKED_CARDS = 7  # As many as fit in a positive 32-bit number.

AFTERSTATE = np.dtype(
    [
        ("end", "i8"),
        ("hand", "i8"),  # Four bits a rank, as in a view.
        ("hand_size", "i8"),
        ("wanted", "i8"),  # The ranks that the centre stacks want next, in the same layout.
        ("piles", "i8", (MAX_PILES,)),  # The upper cards of each discard pile: see `card_at`.
        ("depths", "i8", (MAX_PILES,)),
        ("payoff_top", "i8"),  # NO_CARD when the plan has played it.
        ("payoff_size", "i8"),
        ("lead", "i8"),  # Pay-off cards ahead of the best of the others.
        ("stock_size", "i8"),  # With finished and set-aside stacks.
        ("plays", "i8"),  # Cards that the plan plays to the centre.
        ("memory", "i8"),  # The address of the evaluation's own record, if it has one.
    ],
    align=True,
)

PACKED_PILES = ("i4", (MAX_PILES, PILE_ROOM))  # By pile and depth.


@helper
def card_at(pile: int, level: int) -> int:
    """The card ``level`` places below the top of a packed pile, for a level of 0 to 6, or NO_CARD."""
    return pile >> RANK_BITS * level & COUNT_MASK


@helper
def covered(pile: int, card: int) -> int:
    """A packed pile with one more card on it."""
    return (pile << RANK_BITS | card) & (1 << RANK_BITS * _PACKED_CARDS) - 1


@helper
def packed_pile(view: Record, seat: int, pile: int) -> int:
    depth, cards = view["depths"][seat, pile], 0
    for level in range(_PACKED_CARDS - 1, -1, -1):
        cards = cards << RANK_BITS | discard_at(view, seat, pile, max(depth - level, 0))
    return cards


@helper
def deepest(view: Record) -> int:
    """The depth of the mover's deepest pile. One loop to there is faster than a loop for each pile."""
    most = 0
    for pile in range(MAX_PILES):
        most = max(most, view["depths"][view["seat"], pile])
    return most


@helper
def lead_of(view: Record, seat: int) -> int:
    """The pay-off cards by which a seat is ahead of the best of the others."""
    sizes, fewest = view["payoff_sizes"], PILE_ROOM
    for other in range(view["rules"]["players"]):
        fewest = fewest if other == seat else min(fewest, sizes[other])
    return fewest - sizes[seat]


@helper
def final_value(lead: int, result: int) -> int:
    """The value of a finished game. ``result`` is 1 for a win, 0 for a draw and -1 for a loss."""
    return CARD * lead + WIN * result if result else 0


@helper
def value_at_end(game: Record, seat: int) -> int:
    result = 0 if game["winner"] == NOBODY else 1 if game["winner"] == seat else -1
    return final_value(lead_of(game["view"], seat), result)
