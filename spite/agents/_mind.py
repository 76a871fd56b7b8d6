"""The contract of a compiled agent.

A *policy* is a compiled function ``policy(view, mind) -> count``. It writes ``count`` moves to
``mind["plan"]``, which are followed until one reveals a card or ends the turn. It is a pure function of
the view, its settings and ``mind["seed"]``, so that the fast loop, the bot protocol and a port to
another language all play alike.
"""

import numpy as np

from spite._jit import Record, helper, kernel
from spite._native import call_at
from spite._rules import MAX_DECK, MAX_PILES
from spite.engine._play import FORESEEN, REFUSED, play
from spite.engine._state import discard_top, seat_after

MAX_PLAN = MAX_DECK + 1  # A plan cannot play more cards than there are, and adds one discard.
_WORD = 0xFFFFFFFF  # Agents' randomness stays within 32 bits, which JavaScript can follow.
_STEP = 0x9E3779B9

MIND = np.dtype(
    [
        ("policy", "i8"),  # The address of the policy.
        ("memory", "i8"),  # The address of its own record of settings and scratch space.
        ("peeks_at", "i8"),  # The address of the whole game for the cheating agent, and 0 for all others.
        ("seed", "i8"),
        ("random", "i8"),
        ("plan", "u1", (MAX_PLAN,)),
    ],
    align=True,
)


@helper
def scramble(word: int) -> int:
    """MurmurHash3's 32-bit finalizer."""
    word &= _WORD
    word = (word ^ word >> 16) * 0x85EBCA6B & _WORD
    word = (word ^ word >> 13) * 0xC2B2AE35 & _WORD
    return word ^ word >> 16


@helper
def seed_from_view(view: Record, mind: Record) -> None:
    """Start the mind's random stream from its seed and the view, so that it need remember nothing."""
    seat, rules = view["seat"], view["rules"]
    rival = seat_after(view, seat)
    centre, piles = 0, 0
    for stack in range(rules["centre_stacks"]):
        centre = centre << 8 | view["heights"][stack]
    for pile in range(MAX_PILES):
        piles = piles << 8 | (view["depths"][seat, pile] & 15) << 4 | discard_top(view, seat, pile)
    sizes = view["stock_size"] << 16 | view["payoff_sizes"][seat] << 8 | view["payoff_sizes"][rival]
    state = 0
    for word in (mind["seed"], mind["seed"] >> 32, view["hand"], view["hand"] >> 32, centre, piles, sizes):
        state = scramble(state + _STEP + (word & _WORD))
    mind["random"] = state


@helper
def random_below(mind: Record, limit: int) -> int:
    """The next number of the mind's stream, from 0 to ``limit - 1``. ``limit`` is at most 2**21."""
    mind["random"] = (mind["random"] + _STEP) & _WORD
    return scramble(mind["random"]) * limit >> 32


@kernel
def think(view: Record, mind: Record) -> int:
    """Have a mind make its plan, and return the number of moves in it."""
    return call_at(mind["policy"], view, mind)


@helper
def follow_plan(game: Record, mind: Record, count: int) -> int:
    """Make the planned moves while they lead where foreseen. Return how many, or 0 if one is illegal."""
    for index in range(min(count, MAX_PLAN)):
        status = play(game, int(np.int64(mind["plan"][index])))
        if status != FORESEEN:
            return 0 if status == REFUSED else index + 1
    return max(min(count, MAX_PLAN), 0)
