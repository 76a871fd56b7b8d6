"""What it costs to lay one card on another in a discard pile.

A pile is tidy when its cards come off in the order that they are needed: equal, or falling by one.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np

from spite.engine.cards import KING
from spite.engine.legal import pile_takes
from spite.engine.moves import MOVE_BITS, PASS, TO_PILE, make_move
from spite.engine.rules import MAX_PILES, Rules
from spite.engine.state import CLOSED, DISCARD_LIMITS, NO_CARD, PLAIN_RANKS, held, new_game, one
from spite.jit.decorators import Array, Record, helper
from spite.jit.vectors import WIDTH, Vector, least_held, lesser, vector_of
from spite.support.parameters import Value

# By [the rules' limits, pile, its top card or CLOSED, card]. A cost has its move in the low bits, so
# one minimum finds both. A forbidden discard has the highest cost, and `pass` for its move.
DISCARDS = ("i4", (len(DISCARD_LIMITS), MAX_PILES, CLOSED + 1, WIDTH))
_NEVER = 1 << 29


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


@cache
def _allowed() -> np.ndarray:
    """Which entries of DISCARDS the rules allow."""
    allowed = np.zeros(DISCARDS[1], bool)
    for limits, (discard_on, wild_discards) in enumerate(DISCARD_LIMITS):
        rules = new_game(Rules(discard_on=discard_on, wild_discards=wild_discards))["view"]["rules"]
        for top in range(KING + 1):
            allowed[limits, :, top] = [held(pile_takes(rules, top), card) for card in range(WIDTH)]
    return allowed


def discard_table(costs: Array) -> np.ndarray:
    """The DISCARDS for these ``discard_costs``."""
    table = np.zeros(DISCARDS[1][1:], np.int64)
    for pile in range(MAX_PILES):
        moves = [make_move(card, TO_PILE + pile) for card in range(KING + 1)]
        table[pile, : KING + 1, : KING + 1] = np.transpose(costs) << MOVE_BITS | moves
    return np.where(_allowed(), table, _NEVER | PASS)


@helper
def best_piles(tables: Array, tops: tuple[int, ...], rules: Record) -> Vector:
    """For each card, its entry of DISCARDS on the pile where it costs least."""
    table, piles = tables[rules["discard_limits"]], rules["discard_piles"]
    costs = vector_of(table[0, tops[0]])
    for pile in range(1, MAX_PILES):
        costs = lesser(costs, table[pile, tops[pile] + CLOSED * (pile >= piles)])
    return costs


@helper
def cheapest_held(costs: Vector, hand: int) -> int:
    """The move that discards the cheapest card of a hand that is not empty, or `pass` if none may go."""
    return least_held(costs, hand) & (1 << MOVE_BITS) - 1
