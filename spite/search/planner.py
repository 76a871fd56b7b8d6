"""The contract of a compiled agent.

A *policy* is a compiled function ``policy(view, planner) -> count``. It writes ``count`` moves to
``planner["plan"]``, which are followed until one reveals a card or ends the turn. It is a pure function of
the view, its settings and ``planner["seed"]``, so that the fast loop, the bot protocol and a port to
another language all play alike.
"""

from typing import Any

import numpy as np

from spite.engine.play import FORESEEN, REFUSED, play
from spite.engine.rules import MAX_DECK, MAX_PILES
from spite.engine.state import VIEW, discard_top, seat_after
from spite.jit.decorators import Record, helper, kernel
from spite.jit.native import address_of, call_at, entry_point, new_record

MAX_PLAN = MAX_DECK + 1  # A plan cannot play more cards than there are, and adds one discard.
_WORD = 0xFFFFFFFF  # Agents' randomness stays within 32 bits, which JavaScript can follow.
_STEP = 0x9E3779B9

PLANNER = np.dtype(
    [
        ("policy", "i8"),  # The address of the policy.
        ("memory", "i8"),  # The address of its own record of settings and scratch space.
        ("peeks_at", "i8"),  # The address of the whole game for the cheating agent, and 0 for all others.
        ("is_greedy", "i8"),  # The fast loop has that policy compiled in.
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
def seed_from_view(view: Record, planner: Record) -> None:
    """Start the planner's random stream from its seed and the view, so that it need remember nothing."""
    seat, rules = view["seat"], view["rules"]
    rival = seat_after(view, seat)
    centre, piles = 0, 0
    for stack in range(rules["centre_stacks"]):
        centre = centre << 8 | view["heights"][stack]
    for pile in range(MAX_PILES):
        piles = piles << 8 | (view["depths"][seat, pile] & 15) << 4 | discard_top(view, seat, pile)
    sizes = view["stock_size"] << 16 | view["payoff_sizes"][seat] << 8 | view["payoff_sizes"][rival]
    state = 0
    for word in (
        planner["seed"],
        planner["seed"] >> 32,
        view["hand"],
        view["hand"] >> 32,
        centre,
        piles,
        sizes,
    ):
        state = scramble(state + _STEP + (word & _WORD))
    planner["random"] = state


# Users' agents call this, so the names of its arguments are fixed.
@helper
def random_below(mind: Record, limit: int) -> int:
    """A random number below ``limit``, which is at most 2**21. Pass a policy's ``rng`` first."""
    mind["random"] = (mind["random"] + _STEP) & _WORD
    return scramble(mind["random"]) * limit >> 32


@kernel
def think(view: Record, planner: Record) -> int:
    """Have a planner make its plan, and return the number of moves in it."""
    return call_at(planner["policy"], view, planner)


@helper
def follow_plan(game: Record, planner: Record, count: int) -> int:
    """Make the planned moves while they lead where foreseen. Return how many, or 0 if one is illegal."""
    for index in range(min(count, MAX_PLAN)):
        status = play(game, int(np.int64(planner["plan"][index])))
        if status != FORESEEN:
            return 0 if status == REFUSED else index + 1
    return max(min(count, MAX_PLAN), 0)


class Planner:
    """A PLANNER ``record`` for one thread, which keeps alive all that its addresses point to."""

    def __init__(self, policy: Any, memory: Record = None, *, keeps: object = None) -> None:
        self.record = new_record(PLANNER)
        self.record["policy"] = entry_point(policy, VIEW, PLANNER)
        self.record["memory"] = 0 if memory is None else address_of(memory)
        self.memory = memory
        self._keeps = (policy, keeps)

    def plan(self, view: Record, seed: int) -> list[int]:
        self.record["seed"] = seed
        count = think(view, self.record)
        return self.record["plan"][: max(min(count, MAX_PLAN), 0)].tolist()
