"""Shuffling, dealing and deciding who starts."""

import numpy as np

from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.chance import shuffle_in, stream
from spite.engine.state import HIGH_CARD, IN_PLAY, NOBODY, RANK_BITS
from spite.jit.decorators import Record, helper, kernel, subroutine


@kernel
def deal(game: Record, seed: int, number: int) -> None:
    """Start the numbered deal of a seed, in a record that holds its rules."""
    view = game["view"]
    rules = view["rules"]
    game["chance"] = stream(seed, number)
    clear_counters(game)
    view["set_aside_size"] = view["passes"] = 0
    for stack in range(rules["centre_stacks"]):
        view["heights"][stack] = 0
    view["stock_size"] = 0
    if rules["payoff_pack"]:
        _deal_from_packs(game)
    else:
        _add_to_stock(game, rules["copies"], rules["wilds"])
    # Every stream belongs to some tournament's seed and deal. So a practice deal (see seeds.py) is shuffled
    # once more, to an order that no single shuffle gives: they reach only 2**64 of the deck's orders.
    if seed < 0:
        shuffle_in(game, game["stock"], 1, view["stock_size"])
    for seat in range(rules["players"]):
        view["hand_sizes"][seat] = rules["hand"]
        for pile in range(rules["discard_piles"]):
            view["depths"][seat, pile] = 0
        if not rules["payoff_pack"]:
            _deal_payoff(game, seat)
        game["hands"][seat] = take_hand(game, rules["hand"])
    first = _highest_card(game) if rules["first"] == HIGH_CARD else 0
    game["first"] = view["seat"] = first
    view["hand"] = game["hands"][first]


@helper
def clear_counters(game: Record) -> None:
    game["turn"] = game["played"] = game["passes"] = 0
    game["ending"] = IN_PLAY
    game["winner"] = NOBODY


@helper
def take_from_stock(game: Record) -> int:
    view = game["view"]
    view["stock_size"] -= 1
    return int(np.int64(game["stock"][view["stock_size"]]))


@helper
def take_hand(game: Record, count: int) -> int:
    """Take up to a hand's worth of cards from a stock that has them, and return them as a hand."""
    view = game["view"]
    size, cards = view["stock_size"], 0
    # A loop that is always as long is faster than one whose end cannot be predicted.
    for taken in range(min(view["rules"]["hand"], size)):
        cards += (taken < count) << RANK_BITS * game["stock"][size - 1 - taken]
    view["stock_size"] -= count
    return cards


@helper
def turn_up_payoff(game: Record, seat: int) -> None:
    view = game["view"]
    view["payoff_tops"][seat] = game["payoffs"][seat, view["payoff_sizes"][seat]]


@helper
def _add_to_stock(game: Record, copies: int, wilds: int) -> None:
    """Shuffle so many copies of each plain rank, and so many kings, into the stock."""
    view = game["view"]
    before = view["stock_size"]
    kings_start = before + QUEEN * copies
    for copy in range(copies):
        for step in range(QUEEN):
            game["stock"][before + QUEEN * copy + step] = ACE + step
    for king in range(wilds):
        game["stock"][kings_start + king] = KING
    view["stock_size"] = kings_start + wilds
    shuffle_in(game, game["stock"], max(before, 1), view["stock_size"])


@helper
def _deal_payoff(game: Record, seat: int) -> None:
    size = game["view"]["payoff_sizes"][seat] = game["view"]["rules"]["payoff"]
    for index in range(1, size + 1):
        game["payoffs"][seat, index] = take_from_stock(game)
    turn_up_payoff(game, seat)


@subroutine
def _deal_from_packs(game: Record) -> None:
    """Deal the pay-off piles from their own packs. What is left of those joins the rest of the deck."""
    rules = game["view"]["rules"]
    in_packs = rules["pack_copies"]
    _add_to_stock(game, in_packs, in_packs)
    for seat in range(rules["players"]):
        _deal_payoff(game, seat)
    _add_to_stock(game, rules["copies"] - in_packs, rules["wilds"] - in_packs)


@subroutine
def _highest_card(game: Record) -> int:
    view = game["view"]
    players, tops = view["rules"]["players"], view["payoff_tops"]
    while True:
        leader = 0
        for seat in range(players):
            if tops[seat] > tops[leader]:
                leader = seat
        highest, tied, can_change = tops[leader], 0, False
        for seat in range(players):
            if tops[seat] == highest:
                tied += 1
                can_change |= _holds_another_rank(game, seat)
        if tied == 1 or not can_change:
            return leader
        for seat in range(players):
            if tops[seat] == highest:
                shuffle_in(game, game["payoffs"][seat, 1:], 1, view["payoff_sizes"][seat])
                turn_up_payoff(game, seat)


@helper
def _holds_another_rank(game: Record, seat: int) -> bool:
    view = game["view"]
    index = view["payoff_sizes"][seat]
    while index > 0 and game["payoffs"][seat, index] == view["payoff_tops"][seat]:
        index -= 1
    return index > 0
