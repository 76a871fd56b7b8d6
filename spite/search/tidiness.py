"""What it costs to lay one card on another in a discard pile.

A pile is tidy when its cards come off in the order that they are needed: equal, or falling by one.
"""

from collections.abc import Mapping

import numpy as np

from spite.engine.rules import KING
from spite.engine.state import NO_CARD, PLAIN_RANKS, one
from spite.jit.decorators import helper
from spite.support.parameters import Value


def _cost(card: int, covered: int, weights: Mapping[str, int]) -> int:
    if covered == NO_CARD:
        return weights["open_pile"]
    if covered == KING:
        return weights["bury_king"]
    if card in (KING, covered):
        return 0
    if card == covered - 1:
        return weights["step_down"]
    if card < covered:
        return weights["gap_down"] + weights["per_rank_down"] * (covered - card - 2)
    return weights["bury"] + weights["per_rank_up"] * (card - covered - 1)


def discard_costs(params: Mapping[str, Value]) -> np.ndarray:
    """The cost of each discard, by ``[card, the card that it covers]``."""
    weights = {name: value for name, value in params.items() if isinstance(value, int)}
    ranks = range(KING + 1)
    costs = np.array([[_cost(card, covered, weights) for covered in ranks] for card in ranks])
    costs[KING] += weights["discard_king"]
    costs[NO_CARD] = 0
    return costs


@helper
def is_absurd(card: int, covered: int, in_hand: int, on_top: int) -> bool:
    """Whether anybody who watched a discard could point to a better one.

    ``in_hand`` and ``on_top`` are sets of ranks. An empty pile puts NO_CARD into the second.
    """
    if card == KING and in_hand & PLAIN_RANKS:
        return True
    if covered == KING:
        return on_top != one(KING)
    not_lower = one(NO_CARD) | PLAIN_RANKS & -one(card)
    return NO_CARD < covered < card < KING and on_top & not_lower != 0
