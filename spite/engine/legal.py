"""Which moves the rules allow. This needs a view only.

The rules are stated once, as the cards that each target takes: a rank set. The check of one move, the list
of moves, the environments' mask, the reason for a refusal and the searches all follow from those sets.
"""

import numpy as np

from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.moves import FROM_PAYOFF, FROM_PILE, PASS, SOURCES, TO_PILE, make_move, source_of, target_of
from spite.engine.rules import MAX_PILES, MAX_STACKS
from spite.engine.state import (
    ACES,
    ALL_RANKS,
    CLOSED,
    DESCENDING,
    NO_CARD,
    PLAIN_RANKS,
    discard_top,
    held,
    lowest_rank,
    one,
    ranks_in,
)
from spite.jit.decorators import Array, Record, helper, kernel, subroutine


@helper
def king_ranks(rules: Record) -> int:
    """The ranks that a king may stand for."""
    return PLAIN_RANKS if rules["wild_starts"] else PLAIN_RANKS - one(ACE)


def _stack_takes(wild_starts: int, height: int) -> int:
    wanted = one(height + 1) & PLAIN_RANKS
    return wanted | (one(KING) if wanted & king_ranks({"wild_starts": wild_starts}) else 0)


# Every play is checked, and looking this up is faster than working it out.
_STACK_TAKES = np.array(
    [[_stack_takes(starts, height) for height in range(CLOSED + 1)] for starts in (0, 1)], np.int64
)


@helper
def stack_takes(rules: Record, height: int) -> int:
    """The cards that may go on a centre stack of this height."""
    return _STACK_TAKES[rules["wild_starts"], height]


@helper
def pile_takes(rules: Record, top: int) -> int:
    """The cards that may be discarded on this card, or on NO_CARD."""
    if not rules["discard_limits"]:
        return ALL_RANKS
    cards = PLAIN_RANKS
    if rules["discard_on"] == DESCENDING and ACE <= top <= QUEEN:
        cards &= one(top) | one(top - 1)
    return cards | one(KING) * rules["wild_discards"]


@helper
def forced_ranks(rules: Record) -> int:
    """The plain cards that must be played where they fit, before the turn may end."""
    return one(ACE) if rules["must_play"] == ACES else 0


@helper
def card_from(view: Record, source: int) -> int:
    """The card that a source offers the mover, or NO_CARD."""
    if source == FROM_PAYOFF:
        return view["payoff_tops"][view["seat"]]
    if source < FROM_PILE:
        return source if held(view["hand"], source) else NO_CARD
    return discard_top(view, view["seat"], source - FROM_PILE)


@helper
def must_play_first(view: Record) -> bool:
    """Whether the turn may not end yet, because a card that must be played fits."""
    return forced_ranks(view["rules"]) != 0 and _playable(view) & forced_ranks(view["rules"]) != 0


@subroutine
def _playable(view: Record) -> int:
    offered = 0
    for source in range(SOURCES):
        offered |= one(card_from(view, source))
    taken = 0
    for stack in range(MAX_STACKS):
        taken |= stack_takes(view["rules"], view["heights"][stack])
    return offered & taken


@helper
def takes(view: Record, target: int) -> int:
    """The cards that a target takes now. A discard pile takes them from the hand only."""
    rules = view["rules"]
    if target < TO_PILE:
        return stack_takes(rules, view["heights"][target])
    if target - TO_PILE >= rules["discard_piles"] or must_play_first(view):
        return 0
    return pile_takes(rules, discard_top(view, view["seat"], target - TO_PILE))


@helper
def stack_takers(view: Record) -> int:
    """In the layout of a hand, a bit for each centre stack that takes the card."""
    found = 0
    for stack in range(MAX_STACKS):
        found |= takes(view, stack) << stack
    return found


@helper
def pile_takers(view: Record) -> int:
    """In the layout of a hand, a bit for each discard pile that takes the card."""
    rules = view["rules"]
    if not rules["discard_limits"]:  # All piles are alike then.
        return takes(view, TO_PILE) * ((1 << rules["discard_piles"]) - 1)
    found = 0
    for pile in range(MAX_PILES):
        found |= takes(view, TO_PILE + pile) << pile
    return found


@helper
def may_pass(view: Record, piles: int) -> bool:
    """Only a mover who has no discard may. ``piles`` holds the ``pile_takers``."""
    return ranks_in(view["hand"]) & ranks_in(piles) == 0 and not must_play_first(view)


@subroutine
def has_to_pass(view: Record) -> bool:
    """Whether `pass` is how the turn ends, if it ends now."""
    return may_pass(view, pile_takers(view))


@helper
def is_legal(view: Record, move: int) -> bool:
    if not 0 <= move < PASS:
        return move == PASS and has_to_pass(view)
    source, target = source_of(move), target_of(move)
    if target >= TO_PILE and not FROM_PAYOFF < source < FROM_PILE:
        return False
    return takes(view, target) & one(card_from(view, source)) != 0


@helper
def _list_moves(first: int, bits: int, moves: Array, count: int) -> int:
    for place in range(MAX_PILES):
        # Writing every candidate and counting the legal ones avoids a branch that cannot be predicted.
        moves[count] = first + place
        count += bits >> place & 1
    return count


@kernel
def list_legal(view: Record, moves: Array) -> int:
    """Write the legal moves, in rising order, to an array with room for MOVES. Return how many."""
    stacks, piles = stack_takers(view), pile_takers(view)
    count = _list_moves(make_move(FROM_PAYOFF, 0), held(stacks, card_from(view, FROM_PAYOFF)), moves, 0)
    ranks = ranks_in(view["hand"])
    while ranks:
        rank = lowest_rank(ranks)
        ranks &= ranks - 1
        count = _list_moves(make_move(rank, 0), held(stacks, rank), moves, count)
        count = _list_moves(make_move(rank, TO_PILE), held(piles, rank), moves, count)
    for source in range(FROM_PILE, SOURCES):
        count = _list_moves(make_move(source, 0), held(stacks, card_from(view, source)), moves, count)
    moves[count] = PASS
    return count + may_pass(view, piles)
