"""What a search needs beyond the rules: any seat's view, a key for it, and moves without duplicates."""

import numpy as np

from spite.engine.legal import list_legal
from spite.engine.moves import FROM_PILE, PASS, TO_PILE, source_of, target_of
from spite.engine.state import IN_PLAY, NOBODY
from spite.jit.decorators import Array, Record, helper, kernel
from spite.jit.native import copy_record

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Odd, so that multiplying loses no bit.


@helper
def hand_at(game: Record, seat: int) -> int:
    return game["view"]["hand"] if seat == game["view"]["seat"] else game["hands"][seat]


@helper
def show(game: Record, seat: int, view: Record) -> None:
    """Make ``view`` what a seat sees, as though it were to move."""
    copy_record(view, game["view"])
    view["seat"], view["hand"] = seat, hand_at(game, seat)


@helper
def seat_to_move(game: Record) -> int:
    return game["view"]["seat"] if game["ending"] == IN_PLAY else NOBODY


@helper
def _with(key: np.uint64, number: int) -> np.uint64:
    key = (key ^ np.uint64(number)) * _MULTIPLIER
    return key ^ key >> np.uint64(32)


@helper
def _with_cards(key: np.uint64, cards: Array, start: int, count: int) -> np.uint64:
    key = _with(key, count)
    for index in range(start, start + count):
        key = _with(key, cards[index])
    return key


@kernel
def key_for(game: Record, seat: int) -> int:
    """A hash of 64 bits, of a seat's view and of whose move it is."""
    view, key = game["view"], _MULTIPLIER
    rules = view["rules"]
    for number in (seat, seat_to_move(game), hand_at(game, seat), view["stock_size"], view["passes"]):
        key = _with(key, number)
    key = _with_cards(key, view["set_aside"], 0, view["set_aside_size"])
    for stack in range(rules["centre_stacks"]):
        key = _with_cards(key, view["centre"][stack], 0, view["heights"][stack])
    for player in range(rules["players"]):
        for number in (view["hand_sizes"][player], view["payoff_sizes"][player], view["payoff_tops"][player]):
            key = _with(key, number)
        for pile in range(rules["discard_piles"]):
            key = _with_cards(key, view["discards"][player, pile], 1, view["depths"][player, pile])
    return int(np.int64(key))


@helper
def _repeats(cards: Array, sizes: Array, start: int, count: int) -> int:
    """A bit for each of ``count`` stacks or piles that holds the very same cards as an earlier one."""
    found = 0
    for later in range(1, count):
        for earlier in range(later):
            same = sizes[earlier] == sizes[later]
            for index in range(start, start + sizes[later] * same):
                same &= cards[earlier, index] == cards[later, index]
            found |= same << later
    return found


@kernel
def list_distinct(view: Record, moves: Array) -> int:
    """As ``list_legal``, but of equal stacks or equal piles only the first is played to or from."""
    seat, rules = view["seat"], view["rules"]
    piles = _repeats(view["discards"][seat], view["depths"][seat], 1, rules["discard_piles"])
    stacks = _repeats(view["centre"], view["heights"], 0, rules["centre_stacks"])
    sources, targets, count = piles << FROM_PILE, stacks | piles << TO_PILE, 0
    for index in range(list_legal(view, moves)):
        moves[count] = move = int(np.int64(moves[index]))
        count += move == PASS or (sources >> source_of(move) | targets >> target_of(move)) & 1 == 0
    return count
