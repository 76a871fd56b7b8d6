"""A quick estimate, for evaluations, of the cards that a player lacks to reach their pay-off card."""

import numpy as np

from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.rules import MAX_PILES
from spite.engine.state import NO_CARD, RANK_BITS, held, one
from spite.jit.decorators import Array, Record, helper
from spite.jit.native import count_bits
from spite.search.afterstate import card_at, packed_pile

_RUN_CARDS = 3
_RUN_MASK = (1 << RANK_BITS * _RUN_CARDS) - 1


def _way(wanted: int, payoff: int) -> int:
    if payoff == NO_CARD or wanted == NO_CARD:
        return 0
    if payoff == KING:
        return one(ACE) if wanted == ACE else 0
    return sum(one((wanted + step - 1) % QUEEN + 1) for step in range((payoff - wanted) % QUEEN))


def _run(pile: int) -> int:
    ranks, last = 0, NO_CARD
    for level in range(_RUN_CARDS):
        card = card_at(pile, level)
        if not last < card <= KING or (card == KING and level > 0):
            break
        ranks |= one(card)
        last = NO_CARD if card == KING else card
    return ranks


# [pay-off card, wanted rank]: the ranks to be played on that stack before the pay-off card fits.
WAYS = np.array(
    [[_way(wanted, payoff) for wanted in range(QUEEN + 1)] for payoff in range(KING + 1)], np.int64
)
# By a pile's upper cards: those that come off it in rising order.
_RUNS = np.array([_run(pile) for pile in range(_RUN_MASK + 1)], np.int64)


@helper
def run_of(pile: int) -> int:
    return _RUNS[pile & _RUN_MASK]


@helper
def missing_on(way: int, hand_ranks: int, piles: Array) -> int:
    """The ranks of a way that neither the hand nor a pile supplies. Kings are not counted in."""
    supplied = hand_ranks
    for pile in range(MAX_PILES):
        # Multiplying by a count of 0 or 1 avoids a branch that cannot be predicted.
        supplied |= run_of(piles[pile]) * held(way | one(KING), card_at(piles[pile], 0))
    return way & ~supplied


@helper
def kings_on_top(piles: Array) -> int:
    kings = 0
    for pile in range(MAX_PILES):
        kings += card_at(piles[pile], 0) == KING
    return kings


@helper
def still_needed(view: Record, missing: int, kings: int) -> int:
    """How many cards are lacking when kings fill in where they may."""
    lacks_ace = held(missing, ACE) * (1 - view["rules"]["wild_starts"])
    return max(count_bits(missing) - kings, lacks_ace)


@helper
def pack_piles(view: Record, seat: int, piles: Array) -> None:
    for pile in range(MAX_PILES):
        piles[pile] = packed_pile(view, seat, pile)
