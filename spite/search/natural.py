"""Natural play: the ways to end a plan that a watching player would take for a bug.

docs/levels.md defines the four *odd turns*. These tests are stricter, since a search remembers no earlier
turn, and since its certainties already make the exceptions that decide a game.
"""

import numpy as np

from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.moves import FROM_PILE
from spite.engine.play import cards_to_draw
from spite.engine.state import NO_CARD, PLAIN_RANKS, discard_at, held, one, ranks_in, seat_after
from spite.jit.decorators import Record, helper, subroutine
from spite.search.tree import ROOT, depth_of, discardable, draws_new_hand, held_ranks, rank_after


@helper
def _hoarded(hand: int) -> int:
    """The plain ranks of which a hand has three cards or more."""
    return (hand >> 3 | hand >> 2 | hand >> 1 & hand) & PLAIN_RANKS


@helper
def _rivals_payoff(view: Record) -> int:
    return view["payoff_tops"][seat_after(view, view["seat"])]


@subroutine
def natural_discards(view: Record, node: Record) -> int:
    """The ranks to discard from. Each line narrows them, unless that would leave none."""
    ranks, fitting = discardable(view, node), ranks_in(node["wanted"])
    ranks = ranks & PLAIN_RANKS or ranks
    ranks = ranks & ~(fitting & one(ACE)) or ranks
    ranks = ranks & ~fitting or ranks
    return ranks & _hoarded(node["hand"]) or ranks


@subroutine
def overdue_rank(view: Record, node: Record) -> int:
    """The held card that makes it odd to end the turn at this node, or NO_CARD. Playing it mends that."""
    payoff, wanted = view["payoff_tops"][view["seat"]], node["wanted"]
    playable = held_ranks(view, node) & ranks_in(wanted)
    below = QUEEN if payoff == ACE else payoff - 1
    if payoff != KING and held(playable, below):
        return below
    if not held(playable, ACE):
        return NO_CARD
    # In an empty centre, the ace would let a 2 or a king follow.
    is_empty, theirs = wanted < one(ACE + 1), _rivals_payoff(view)
    if is_empty and (payoff == KING or not held(one(ACE + 1) | one(KING), theirs)):
        return ACE
    is_left_with_aces = natural_discards(view, node) == one(ACE) or held(_hoarded(node["hand"]), ACE) != 0
    return ACE if is_left_with_aces else NO_CARD


@subroutine
def wastes_king(view: Record, tree: Record, index: int) -> bool:
    """Whether the plays that lead to a node spend a king for no gain that a player could see.

    A king gains if the plan goes on from it or it takes the place of the next player's pay-off card, if it
    helps to empty the hand, or if it finishes a stack that the stock needs.
    """
    gaining = one(_rivals_payoff(view)) | one(QUEEN) * (cards_to_draw(view) < QUEEN)
    empties_hand, played_later = draws_new_hand(view, tree["nodes"][index]), 0
    while index != ROOT:
        node = tree["nodes"][index]
        source, rank = int(np.int64(node["source"])), int(np.int64(node["rank"]))
        is_king = source == KING and not empties_hand
        if source >= FROM_PILE:
            pile = source - FROM_PILE
            is_king = discard_at(view, view["seat"], pile, depth_of(node, pile) + 1) == KING
        if is_king and not held(gaining, rank) and not held(played_later, rank_after(rank)):
            return True
        played_later |= one(rank)
        index = int(np.int64(node["parent"]))
    return False
