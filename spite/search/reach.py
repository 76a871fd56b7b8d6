"""A quick estimate, for evaluations, of the cards that a player lacks to reach their pay-off card.

A *way* is the ranks to be played on a stack before that card fits, as a set of rank_sets.py. The vectors here
have a lane for each rank that a stack may want, so that all ways are weighed at once.
"""

import numpy as np

from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.rules import MAX_PILES
from spite.engine.state import NO_CARD, RANK_BITS
from spite.jit.decorators import Array, Record, helper
from spite.jit.vectors import WIDTH, Vector, bit_counts, common, except_for, greater, plus, vector_of
from spite.search.afterstate import card_at, packed_pile
from spite.search.rank_sets import ONLY_ACE, as_ranks, first_steps, only_rank

_RUN_CARDS = 3
_RUN_MASK = (1 << RANK_BITS * _RUN_CARDS) - 1


def _way(wanted: int, payoff: int) -> int:
    if payoff == NO_CARD or not ACE <= wanted <= QUEEN:
        return 0
    if payoff == KING:
        return ONLY_ACE if wanted == ACE else 0
    return as_ranks(first_steps((payoff - wanted) % QUEEN), wanted)


def _run(pile: int) -> int:
    ranks, last = 0, NO_CARD
    for level in range(_RUN_CARDS):
        card = card_at(pile, level)
        if not last < card <= KING or (card == KING and level > 0):
            break
        ranks |= only_rank(card)
        last = NO_CARD if card == KING else card
    return ranks


# [pay-off card, wanted rank]
_WAYS = np.array([[_way(wanted, payoff) for wanted in range(WIDTH)] for payoff in range(KING + 1)], np.int16)
# [a pile's top card, pay-off card, wanted rank]: the way if that card can be played on it, and else nothing.
_WAYS_OPEN_TO = np.array([_WAYS * (top == KING or _WAYS & only_rank(top) != 0) for top in range(KING + 1)])
# By a pile's upper cards: those that come off it in rising order.
_RUNS = np.array([_run(pile) for pile in range(_RUN_MASK + 1)], np.int16)


@helper
def run_of(pile: int) -> int:
    return int(np.int64(_RUNS[pile & _RUN_MASK]))


@helper
def missing_ranks(payoff: int, in_hand: int, piles: Array) -> Vector:
    """The ranks of each way that neither the hand nor a pile supplies. Kings are not counted in."""
    missing = except_for(vector_of(_WAYS[payoff]), in_hand)
    for pile in range(MAX_PILES):
        ways = vector_of(_WAYS_OPEN_TO[card_at(piles[pile], 0), payoff])
        missing = except_for(missing, common(ways, run_of(piles[pile])))
    return missing


@helper
def kings_on_top(piles: Array) -> int:
    kings = 0
    for pile in range(MAX_PILES):
        kings += card_at(piles[pile], 0) == KING
    return kings


@helper
def still_needed(view: Record, missing: Vector, kings: int) -> Vector:
    """How many cards each way lacks when kings fill in where they may."""
    lacks_ace = common(missing, 0 if view["rules"]["wild_starts"] else ONLY_ACE)
    return greater(plus(bit_counts(missing), -kings), lacks_ace)


@helper
def pack_piles(view: Record, seat: int, piles: Array) -> None:
    for pile in range(MAX_PILES):
        piles[pile] = packed_pile(view, seat, pile)
