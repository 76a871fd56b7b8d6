"""Whole, valid positions from the few cards that matter to a test.

    game = game_at(hand=[6, 9], payoff=10, centre=[5], others=[{"payoff": [7]}])

The rest of the deck fills the other hands, the covered pay-off cards and the stock.
"""

import random
from collections import Counter

from spite import Game, Rules

A, J, Q, K = 1, 11, 12, 13


def position_with(
    rules="classic",
    *,
    hand=None,
    payoff=None,
    discards=(),
    others=(),
    centre=(),
    stock=(),
    stock_size=None,
    set_aside=(),
    to_move=0,
    filler=0,
    **counters,
):
    """The position JSON, with its ``rules``.

    - ``hand``, ``payoff`` and ``discards`` are the mover's. ``others`` holds a dict of the same three for
      each following seat. A hand that is left out is filled.
    - A ``payoff`` is the whole pile as a list, or the top card of a full pile as a number.
    - A ``centre`` stack is a list of cards, or the height of a stack without kings.
    - ``stock`` is the end of the stock, so its last card is drawn first. With a ``stock_size``, the cards
      that are left over lie at the bottom of the last discard pile of the seat before the mover.
    - ``filler`` seeds the order of all the cards that were not named.
    """
    rules = Rules.load(rules)
    seats = _padded([{"hand": hand, "payoff": payoff, "discards": discards}, *others], rules.players, {})
    stacks = [list(range(1, stack + 1)) if isinstance(stack, int) else stack for stack in centre]
    spare = _spare_cards(rules, [stacks, stock, set_aside, [list(seat.values()) for seat in seats]])
    random.Random(filler).shuffle(spare)
    players = [_player(rules, spare, **seat) for seat in seats]
    under_stock = _take(spare, len(spare) if stock_size is None else stock_size - len(stock))
    players[-1]["discards"][-1][:0] = spare
    return {
        "rules": rules.to_dict(),
        "to_move": to_move,
        "centre": [list(stack) for stack in _padded(stacks, rules.centre_stacks, [])],
        "stock": [*under_stock, *stock],
        "set_aside": list(set_aside),
        "players": [players[(seat - to_move) % rules.players] for seat in range(rules.players)],
        **counters,
    }


def game_at(rules="classic", **cards):
    """The Game at ``position_with(rules, **cards)``."""
    return Game.from_position(position_with(rules, **cards))


def deck(rules):
    return Counter(dict.fromkeys(range(A, K), rules.copies)) + Counter({K: rules.wilds})


def cards_of(position):
    """Every card of a position, counted by rank."""
    places = [position["centre"], position["stock"], position["set_aside"]]
    return Counter(_flat([places, [list(player.values()) for player in position["players"]]]))


def _flat(nested):
    for item in nested:
        if isinstance(item, int):
            yield item
        elif item:
            yield from _flat(item)


def _padded(items, length, blank):
    return [*items, *[blank] * (length - len(items))]


def _spare_cards(rules, named):
    named = Counter(_flat(named))
    assert not named - deck(rules), f"more cards than the deck has: {named - deck(rules)}"
    return sorted((deck(rules) - named).elements())


def _take(spare, count):
    return [spare.pop() for _ in range(count)]


def _player(rules, spare, hand=None, payoff=None, discards=()):
    if payoff is None:
        payoff = spare.pop()
    return {
        "hand": sorted(_take(spare, rules.hand) if hand is None else hand),
        "payoff": [*_take(spare, rules.payoff - 1), payoff] if isinstance(payoff, int) else list(payoff),
        "discards": [list(pile) for pile in _padded(discards, rules.discard_piles, [])],
    }
