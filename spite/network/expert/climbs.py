"""How far a player can take the centre stacks with the cards in sight, and how likely with new ones.

A *climb* follows one stack once round the twelve ranks, and takes each rank from a discard pile if it lies on
top by then. See rank_sets.py for sets of steps and of ranks.
"""

import numpy as np

from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.rules import MAX_PILES
from spite.engine.state import NO_CARD, RANK_BITS, held, lowest_rank, one, ranks_in
from spite.jit.decorators import Array, Record, helper
from spite.search.afterstate import card_at
from spite.search.rank_sets import first_rank, has_rank, only_step, without_first

CERTAIN = 1 << 10  # Chances are in parts of this.
_CHANCE_BITS = 10
MOST_KINGS = 3
_MOST_DRAWS = 7
_NEVER = QUEEN  # The step of a card that a climb cannot take.
# A climb orders the piles by one number: the top card's step, the next card's distance from it, the pile.
_PILE_BITS, _STEP_SHIFT = 2, 6
_PILE_MASK, _DISTANCE_MASK = 0b11, 0b1111


def _step(wanted: int, card: int) -> int:
    return _NEVER if card in (NO_CARD, KING) else (card - wanted) % QUEEN


# [wanted rank, card]: the step at which a climb takes the card.
STEPS = np.array([[_step(wanted, card) for card in range(KING + 1)] for wanted in range(KING + 1)], np.int64)

PLAY_OUT = np.dtype(
    [
        ("hand", "i8"),
        ("wanted", "i8"),
        ("from_piles", "i8"),  # Cards played from them.
        ("finished", "i8"),  # Stacks.
        ("piles", "i8", (MAX_PILES,)),
    ],
    align=True,
)


@helper
def climb(piles: Array, wanted: int, left: Array) -> int:
    """The steps that the piles supply. Kings on top are put aside. ``left`` is scratch space."""
    for pile in range(MAX_PILES):
        left[pile] = piles[pile] >> RANK_BITS * (card_at(piles[pile], 0) == KING)
    supplied, first_open = 0, 0
    while True:
        # Of two equal cards, it takes the one that uncovers the card that is needed sooner.
        best = _NEVER << _STEP_SHIFT
        for pile in range(MAX_PILES):
            top = card_at(left[pile], 0)
            step = STEPS[wanted, top] if STEPS[wanted, top] >= first_open else _NEVER
            distance = (STEPS[top, card_at(left[pile], 1)] - 1) & _DISTANCE_MASK  # An equal card is farthest.
            best = min(best, step << _STEP_SHIFT | distance << _PILE_BITS | pile)
        step = best >> _STEP_SHIFT
        if step == _NEVER:
            return supplied
        left[best & _PILE_MASK] >>= RANK_BITS
        supplied, first_open = supplied | only_step(step), step + 1


@helper
def _chance_to_miss(share: int, draws: int) -> int:
    chance = CERTAIN
    for _ in range(min(draws, _MOST_DRAWS)):
        chance = chance * (CERTAIN - share) >> _CHANCE_BITS
    return chance


@helper
def chance_to_fill(missing: int, kings: int, draws: int, deck: Record) -> int:
    """Roughly, the chance that the ``missing`` ranks are drawn, or made up for by kings.

    ``deck`` has each rank's ``shares`` of the unseen cards, and the ranks that are ``never_wild``.
    """
    undrawn = deck["undrawn"]  # The chances that exactly 0, 1, 2 ... ranks are not drawn.
    for count in range(MOST_KINGS + 2):
        undrawn[count] = CERTAIN * (count == 0)
    while missing:
        rank, missing = first_rank(missing), without_first(missing)
        miss = _chance_to_miss(deck["shares"][rank], draws)
        made_up = 0 if has_rank(deck["never_wild"], rank) else miss
        for count in range(MOST_KINGS + 1, 0, -1):
            undrawn[count] = undrawn[count] * (CERTAIN - miss) + undrawn[count - 1] * made_up >> _CHANCE_BITS
        undrawn[0] = undrawn[0] * (CERTAIN - miss) >> _CHANCE_BITS
    chance = undrawn[kings + 1] * (CERTAIN - _chance_to_miss(deck["shares"][KING], draws)) >> _CHANCE_BITS
    for count in range(kings + 1):
        chance += undrawn[count]
    return chance


@helper
def play_out(hand: int, piles: Array, wanted: int, end: Record) -> None:
    """Play every plain card that fits, the lowest first and the hand's before a pile's. Note the ``end``."""
    left, from_piles, finished = end["piles"], 0, 0
    for pile in range(MAX_PILES):
        left[pile] = piles[pile]
    while True:
        offered = ranks_in(hand)
        for pile in range(MAX_PILES):
            offered |= one(card_at(left[pile], 0))
        if not offered & ranks_in(wanted):
            break
        rank = lowest_rank(offered & ranks_in(wanted))
        if held(hand, rank):
            hand -= one(rank)
        else:
            pile = 0
            while card_at(left[pile], 0) != rank:
                pile += 1
            left[pile] >>= RANK_BITS
            from_piles += 1
        wanted += one(ACE if rank == QUEEN else rank + 1) - one(rank)
        finished += rank == QUEEN
    end["hand"], end["wanted"], end["from_piles"], end["finished"] = hand, wanted, from_piles, finished
