"""What it is worth to be able to discard, under ``discard_on = descending``.

No evaluation was made for that rule. Left alone they clog their piles, and most games are blocked. So the
search adds this to whichever it uses.
"""

from spite.engine.legal import pile_takes
from spite.engine.state import DESCENDING, PLAIN_RANKS, ranks_in
from spite.jit.decorators import Record, helper, subroutine
from spite.jit.native import count_bits
from spite.search.afterstate import card_at

# In thousandths of a pay-off card.
_RANK_TAKEN = 80  # For each plain rank that some pile takes.
_FREE_PILE = 300  # For each pile that takes anything.
_DISCARD_IN_HAND = 200  # For each rank in the hand that can be discarded next,
_DISCARDS_COUNTED = 2  # up to so many.
_CARD_TO_DRAW = 100  # For each card that the hand is short of, since a new one may fit.
_USUAL = 1000  # What those come to on average. It is taken off, so that a value still stands for a lead.


@helper
def room_value(view: Record, afterstate: Record) -> int:
    return _room_value(view["rules"], afterstate) if view["rules"]["discard_on"] == DESCENDING else 0


@subroutine
def _room_value(rules: Record, afterstate: Record) -> int:
    taken = free_piles = 0
    for pile in range(rules["discard_piles"]):
        ranks = pile_takes(rules, card_at(afterstate["piles"][pile], 0)) & PLAIN_RANKS
        taken |= ranks
        free_piles += ranks == PLAIN_RANKS
    in_hand = min(count_bits(ranks_in(afterstate["hand"]) & taken), _DISCARDS_COUNTED)
    value = _RANK_TAKEN * count_bits(taken) + _FREE_PILE * free_piles + _DISCARD_IN_HAND * in_hand
    return value + _CARD_TO_DRAW * (rules["hand"] - afterstate["hand_size"]) - _USUAL
