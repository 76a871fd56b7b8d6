"""Observations, action masks and rewards, as every environment gives them.

An action is the engine's number of a move. An observation is a row of bytes, made from a view alone: first
the observer's hand and the table, then a block for each player in order of play, the observer's first.
Its layout depends on the number of players only, so that a policy carries over between presets.
"""

import numpy as np

from spite._jit import Array, Record, helper, kernel
from spite._rules import ACE, KING, MAX_PILES, MAX_STACKS, QUEEN
from spite.engine._legal import list_legal
from spite.engine._moves import MOVES
from spite.engine._sampling import count_unseen
from spite.engine._state import NOBODY, discard_at, held, seat_after

CARDS_SHOWN = 8  # Of each discard pile, from the top.

HAND = 0
UNSEEN = HAND + KING
CENTRE = UNSEEN + KING
STOCK_SIZE = CENTRE + MAX_STACKS
SET_ASIDE_SIZE = STOCK_SIZE + 1
TABLE_BYTES = SET_ASIDE_SIZE + 1

PAYOFF_TOP, PAYOFF_SIZE, HAND_SIZE, DEPTHS = range(4)
DISCARDS = DEPTHS + MAX_PILES
PLAYER_BYTES = DISCARDS + MAX_PILES * CARDS_SHOWN

SCRATCH = np.dtype([("unseen", "i8", (KING + 1,)), ("moves", "u1", (MOVES,))], align=True)


def observation_size(players: int) -> int:
    return TABLE_BYTES + players * PLAYER_BYTES


@kernel
def write_observation(view: Record, scratch: Record, row: Array) -> None:
    count_unseen(view, scratch["unseen"])
    hand = view["hand"]
    for rank in range(ACE, KING + 1):
        row[HAND + rank - ACE] = held(hand, rank)
        row[UNSEEN + rank - ACE] = scratch["unseen"][rank]
    for stack in range(MAX_STACKS):
        # A space that these rules do not have looks like a full one, which takes no card.
        row[CENTRE + stack] = min(view["heights"][stack], QUEEN)
    row[STOCK_SIZE], row[SET_ASIDE_SIZE] = view["stock_size"], view["set_aside_size"]
    seat = view["seat"]
    for place in range(view["rules"]["players"]):
        _write_player(view, seat, row[TABLE_BYTES + place * PLAYER_BYTES :])
        seat = seat_after(view, seat)


@helper
def _write_player(view: Record, seat: int, block: Array) -> None:
    block[PAYOFF_TOP] = view["payoff_tops"][seat]
    block[PAYOFF_SIZE] = view["payoff_sizes"][seat]
    block[HAND_SIZE] = view["hand_sizes"][seat]
    for pile in range(MAX_PILES):
        depth = view["depths"][seat, pile]
        block[DEPTHS + pile] = depth
        for down in range(CARDS_SHOWN):
            block[DISCARDS + pile * CARDS_SHOWN + down] = discard_at(view, seat, pile, max(depth - down, 0))


@kernel
def mark_legal(view: Record, scratch: Record, mask: Array) -> None:
    """Set the legal actions in a mask that is all false."""
    moves = scratch["moves"]
    for index in range(list_legal(view, moves)):
        mask[moves[index]] = True


@helper
def reward(winner: int, seat: int, players: int) -> float:
    """1 for a win and 0 for a draw. The losers share -1, so that every game sums to zero."""
    if winner == NOBODY:
        return 0.0
    return 1.0 if winner == seat else -1.0 / (players - 1)
