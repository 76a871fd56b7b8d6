"""The state of a game as one numpy record, split into what the mover may see and what is secret.

``game["view"]`` is all that an agent is handed: the rules, the table, and the hand of the seat to move.
Everything else in ``game`` is hidden.

A hand is one integer with four bits a rank, which hold the number of copies. A *rank set* has the same
layout with counts of 0 or 1, so that ``ranks_in(hand) & wanted`` finds the playable ranks at once.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from spite.engine.cards import KING, PACK_COPIES, QUEEN
from spite.engine.rules import FIELDS, MAX_DECK, MAX_PILES, MAX_PLAYERS, MAX_STACKS, Rules
from spite.jit.decorators import Record, helper
from spite.jit.native import lowest_bit, new_record

NO_CARD = 0
NOBODY = -1
CLOSED = 14  # The height of a centre space that these rules do not have: no rank follows it.

SHUFFLE, BOTTOM = map(FIELDS["recycle"].choices.index, ("shuffle", "bottom"))
DRAW, PLAY_ON = map(FIELDS["stock_out"].choices.index, ("draw", "play_on"))
HIGH_CARD = FIELDS["first"].choices.index("high_card")
TURN_START, TURN_END = map(FIELDS["refill"].choices.index, ("turn_start", "turn_end"))
DESCENDING = FIELDS["discard_on"].choices.index("descending")
ACES = FIELDS["must_play"].choices.index("aces")
# Every pair of `discard_on` and `wild_discards`. The first limits nothing.
DISCARD_LIMITS = tuple(product(FIELDS["discard_on"].choices, (True, False)))

ENDINGS = ("payoff", "stock", "blocked", "limit", "forfeit")
BY_PAYOFF, BY_STOCK, BY_BLOCK, BY_LIMIT, BY_FORFEIT = range(len(ENDINGS))
IN_PLAY = -1

RANK_BITS = 4
COUNT_MASK = (1 << RANK_BITS) - 1
ALL_RANKS = sum(1 << RANK_BITS * rank for rank in range(1, KING + 1))
PLAIN_RANKS = ALL_RANKS - (1 << RANK_BITS * KING)

# Piles hold their bottom card at index 1 and NO_CARD at index 0, so `pile[size]` is always the top.
PILE_ROOM = MAX_DECK + 1

RULES = np.dtype(
    [
        *((name, "i8") for name in FIELDS),  # A choice is its place among the choices.
        ("points", "i8", (3,)),
        ("pack_copies", "i8"),  # Of each rank, in the packs of the pay-off piles.
        ("discard_limits", "i8"),  # A place in DISCARD_LIMITS.
    ],
    align=True,
)

VIEW = np.dtype(
    [
        ("rules", RULES),
        ("seat", "i8"),
        ("hand", "i8"),
        ("stock_size", "i8"),
        ("set_aside_size", "i8"),
        # Where discards are limited: turns in a row that were passed since a card was last played.
        ("passes", "i8"),
        ("heights", "i8", (MAX_STACKS,)),
        ("hand_sizes", "i8", (MAX_PLAYERS,)),
        ("payoff_sizes", "i8", (MAX_PLAYERS,)),
        ("payoff_tops", "i8", (MAX_PLAYERS,)),
        ("depths", "i8", (MAX_PLAYERS, MAX_PILES)),
        ("centre", "u1", (MAX_STACKS, QUEEN)),
        ("set_aside", "u1", (PILE_ROOM,)),
        ("discards", "u1", (MAX_PLAYERS, MAX_PILES, PILE_ROOM)),
    ],
    align=True,
)

GAME = np.dtype(
    [
        ("view", VIEW),
        ("chance", "u8"),  # The state of the stream that shuffles.
        ("first", "i8"),
        ("turn", "i8"),  # Finished turns.
        ("played", "i8"),  # Cards played in this turn.
        ("passes", "i8"),  # Turns in a row that were passed without a play.
        ("ending", "i8"),
        ("winner", "i8"),
        ("hands", "i8", (MAX_PLAYERS,)),  # The mover's entry is stale: that hand is in the view.
        ("stock", "u1", (PILE_ROOM,)),  # From index 0, drawn from the end.
        ("payoffs", "u1", (MAX_PLAYERS, PILE_ROOM // 2)),
    ],
    align=True,
)


@lru_cache(maxsize=256)
def _rule_numbers(rules: Rules) -> tuple[Any, ...]:
    numbers = (_number_of(getattr(rules, name), each.choices) for name, each in FIELDS.items())
    limits = DISCARD_LIMITS.index((rules.discard_on, rules.wild_discards))
    return *numbers, rules.points, PACK_COPIES * rules.payoff_packs, limits


def _number_of(value: Any, choices: Sequence[str]) -> int:
    """A scoring that is given as numbers comes after the named ones."""
    return (*choices, value).index(value) if choices else int(value)


def new_game(rules: Rules) -> Record:
    """A game record that holds ``rules`` and no cards yet."""
    game = new_record(GAME)
    game["view"]["rules"] = _rule_numbers(rules)
    game["view"]["heights"][rules.centre_stacks :] = CLOSED
    return game


@helper
def one(rank: int) -> int:
    """One card of this rank, as a hand or a rank set."""
    return 1 << RANK_BITS * rank


@helper
def held(hand: int, rank: int) -> int:
    """How many cards of this rank a hand holds."""
    return (hand >> RANK_BITS * rank) & COUNT_MASK


@helper
def cards_held(hand: int) -> int:
    """The multiplication adds up all the counts, in the place of the highest rank."""
    return held(hand * ALL_RANKS >> RANK_BITS, KING)


@helper
def ranks_in(hand: int) -> int:
    pairs = hand | hand >> 2
    return (pairs | pairs >> 1) & ALL_RANKS


@helper
def lowest_rank(ranks: int) -> int:
    return lowest_bit(ranks) // RANK_BITS


@helper
def discard_at(view: Record, seat: int, pile: int, depth: int) -> int:
    """The card that is on top of a discard pile when it is ``depth`` cards deep, or NO_CARD."""
    return int(np.int64(view["discards"][seat, pile, depth]))


@helper
def discard_top(view: Record, seat: int, pile: int) -> int:
    """The top card of a discard pile, or NO_CARD."""
    return discard_at(view, seat, pile, view["depths"][seat, pile])


@helper
def seat_after(view: Record, seat: int) -> int:
    """The seat that plays after this one."""
    return seat + 1 if seat + 1 < view["rules"]["players"] else 0


@helper
def copies_in_deck(rules: Record, rank: int) -> int:
    return rules["wilds"] if rank == KING else rules["copies"]
