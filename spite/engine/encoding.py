"""Observations, action masks and rewards, as every environment gives them.

An action is the engine's number of a move. An observation is a row of bytes, made from a view alone: first
the observer's hand and the table, then a block for each player in order of play, the observer's first.
Its layout depends on the number of players only, so that a policy carries over between presets.
"""

from numbers import Integral
from typing import Any

import numpy as np

from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.legal import card_from, may_pass, pile_takers, stack_takers
from spite.engine.moves import FROM_PAYOFF, FROM_PILE, MOVES, PASS, SOURCES, TO_PILE, make_move
from spite.engine.rules import MAX_PILES, MAX_STACKS
from spite.engine.sampling import count_unseen
from spite.engine.state import COUNT_MASK, NOBODY, RANK_BITS, held, ranks_in, seat_after
from spite.jit.decorators import Array, Record, helper, kernel
from spite.support.errors import IllegalMove

CARDS_SHOWN = 8  # Of each discard pile, from the top: as many as a word holds.

HAND = 0
UNSEEN = HAND + KING
CENTRE = UNSEEN + KING
STOCK_SIZE = CENTRE + MAX_STACKS
SET_ASIDE_SIZE = STOCK_SIZE + 1
TABLE_BYTES = SET_ASIDE_SIZE + 1

PAYOFF_TOP, PAYOFF_SIZE, HAND_SIZE, DEPTHS = range(4)
DISCARDS = DEPTHS + MAX_PILES
PLAYER_BYTES = DISCARDS + MAX_PILES * CARDS_SHOWN

# Eight bytes at a time are handled as one word, which the compiler moves with one instruction.
_WORD_BYTES = 8
# By eight bits, a word with one of them in each byte.
_AS_BYTES = np.array([sum((bits >> at & 1) << 8 * at for at in range(8)) for bits in range(256)], np.int64)
_EVEN_RANKS = 0x0F0F0F0F0F0F0F0F


def observation_size(players: int) -> int:
    return TABLE_BYTES + players * PLAYER_BYTES


@kernel
def count_face_down(view: Record, face_down: Array) -> None:
    """By rank, the cards that are not on show to everybody: the unseen ones and the observer's hand."""
    count_unseen(view, face_down)
    for rank in range(ACE, KING + 1):
        face_down[rank] += held(view["hand"], rank)


@kernel
def write_observation(view: Record, face_down: Array, row: Array) -> None:
    hand = view["hand"]
    for rank in range(ACE, KING + 1):
        row[HAND + rank - ACE] = held(hand, rank)
        row[UNSEEN + rank - ACE] = face_down[rank] - held(hand, rank)
    for stack in range(MAX_STACKS):
        # A space that these rules do not have looks like a full one, which takes no card.
        row[CENTRE + stack] = min(view["heights"][stack], QUEEN)
    row[STOCK_SIZE], row[SET_ASIDE_SIZE] = view["stock_size"], view["set_aside_size"]
    seat = view["seat"]
    for place in range(view["rules"]["players"]):
        _write_player(view, seat, row, TABLE_BYTES + place * PLAYER_BYTES)
        seat = seat_after(view, seat)


@helper
def _write_player(view: Record, seat: int, row: Array, start: int) -> None:
    row[start + PAYOFF_TOP] = view["payoff_tops"][seat]
    row[start + PAYOFF_SIZE] = view["payoff_sizes"][seat]
    row[start + HAND_SIZE] = view["hand_sizes"][seat]
    for pile in range(MAX_PILES):
        depth = view["depths"][seat, pile]
        row[start + DEPTHS + pile] = depth
        _put_word(row, start + DISCARDS + pile * CARDS_SHOWN, _top_cards(view["discards"][seat, pile], depth))


@helper
def _top_cards(pile: Array, depth: int) -> int:
    """The top cards of a pile as a word, with the very top in its lowest byte."""
    lowest = max(depth - CARDS_SHOWN + 1, 0)
    word = 0
    for offset in range(CARDS_SHOWN):
        word = word << 8 | int(np.int64(pile[lowest + offset]))
    # A short pile was read past its top. Its lowest place holds NO_CARD, so zeros are shifted in.
    return word >> 8 * (lowest + CARDS_SHOWN - 1 - depth)


@helper
def _put_word(row: Array, start: int, word: int) -> None:
    for offset in range(_WORD_BYTES):
        row[start + offset] = word >> 8 * offset


@kernel
def write_mask(view: Record, mask: Array) -> None:
    """Write a byte for each action, a source's eight at a time, without a branch."""
    stacks, piles = stack_takers(view), pile_takers(view)
    in_hand = ranks_in(view["hand"]) * COUNT_MASK
    plays, discards = stacks & in_hand, piles & in_hand
    # A byte for each rank, with a bit for each of the eight targets.
    even = plays & _EVEN_RANKS | (discards & _EVEN_RANKS) << TO_PILE
    odd = plays >> RANK_BITS & _EVEN_RANKS | discards & ~_EVEN_RANKS
    for rank in range(ACE, KING + 1):
        _put_word(mask, make_move(rank, 0), _AS_BYTES[(odd if rank & 1 else even) >> 8 * (rank // 2) & 0xFF])
    _put_word(mask, make_move(FROM_PAYOFF, 0), _AS_BYTES[held(stacks, card_from(view, FROM_PAYOFF))])
    for source in range(FROM_PILE, SOURCES):
        _put_word(mask, make_move(source, 0), _AS_BYTES[held(stacks, card_from(view, source))])
    mask[PASS] = may_pass(view, piles)


@helper
def reward(winner: int, seat: int, players: int) -> float:
    """1 for a win and 0 for a draw. The losers share -1, so that every game sums to zero."""
    if winner == NOBODY:
        return 0.0
    return 1.0 if winner == seat else -1.0 / (players - 1)


def observation_of(view: Record) -> np.ndarray:
    observation = np.empty(observation_size(view["rules"]["players"]), np.uint8)
    face_down = np.zeros(KING + 1, np.int16)
    count_face_down(view, face_down)
    write_observation(view, face_down, observation)
    return observation


def mask_of(view: Record) -> np.ndarray:
    mask = np.empty(MOVES, np.uint8)
    write_mask(view, mask)
    return mask.view(np.bool_)


def action_number(action: Any) -> int:
    """An action as an int. It may come as a scalar of numpy or of a tensor library."""
    number = action.item() if getattr(action, "ndim", None) == 0 else action
    if isinstance(number, bool) or not isinstance(number, Integral) or not 0 <= int(number) < MOVES:
        raise IllegalMove(f"an action is a whole number from 0 to {MOVES - 1}, not {action!r:.60}")
    return int(number)
