"""Sets of the twelve plain ranks, as numbers with a bit for each. ``|`` and ``&`` are as for Python's sets.

A set of *ranks* begins at the ace. A set of *steps* begins at the rank that a stack wants, and goes round the
corner from queen to ace.
"""

from spite.engine.cards import ACE, QUEEN
from spite.jit.decorators import helper
from spite.jit.native import lowest_bit
from spite.jit.vectors import held_bits

ALL = (1 << QUEEN) - 1
ONLY_ACE = 1
_HALF = QUEEN // 2
SETS_IN_A_HALF = 1 << _HALF


@helper
def ranks_of(hand: int) -> int:
    """The plain ranks in a hand."""
    return held_bits(hand) >> ACE & ALL


@helper
def only_rank(card: int) -> int:
    """A king comes after the queen, outside ALL. NO_CARD gives no rank."""
    return 1 << card >> ACE


@helper
def as_steps(ranks: int, wanted: int) -> int:
    return ((ranks | ranks << QUEEN) >> (wanted - ACE)) & ALL


@helper
def as_ranks(steps: int, wanted: int) -> int:
    bits = steps << (wanted - ACE)
    return (bits | bits >> QUEEN) & ALL


@helper
def only_step(step: int) -> int:
    return 1 << step


@helper
def first_steps(count: int) -> int:
    return only_step(count) - 1


@helper
def up_to_first(steps: int) -> int:
    """All steps up to and with the first of these, or ALL if there is none."""
    return (steps ^ (steps - 1)) & ALL


@helper
def without(members: int, others: int) -> int:
    return members & ~others


@helper
def without_first(members: int) -> int:
    return members & (members - 1)


@helper
def first_rank(ranks: int) -> int:
    return ACE + lowest_bit(ranks)


@helper
def has_rank(ranks: int, rank: int) -> int:
    return (ranks >> (rank - ACE)) & 1


@helper
def halves(ranks: int) -> tuple[int, int]:
    """The lower six ranks and the upper six, each as a number below SETS_IN_A_HALF."""
    return ranks & (SETS_IN_A_HALF - 1), ranks >> _HALF


@helper
def from_half(ranks: int, half: int) -> int:
    """The set that one of the ``halves`` stands for."""
    return ranks << (half * _HALF)
