"""Write an agent that numba compiles and that plays in the fast loop. See docs/compiled-agents.md.

The decorators make the agent. The other functions are for use inside it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from spite.agents.user.compiled import EVALUATION, POLICY, CompiledFunction
from spite.agents.user.worlds import (
    clone,
    copy_into,
    evaluate,
    key_of,
    legal_moves,
    new_tree,
    node_of,
    play,
    play_out,
    sample,
    to_move,
    turns_played,
    view_of,
    winner,
)
from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.legal import card_from
from spite.engine.moves import FROM_PAYOFF, FROM_PILE, MOVES, PASS, TO_PILE, source_of, target_of
from spite.engine.rules import MAX_PILES, MAX_PLAYERS
from spite.engine.state import NO_CARD, NOBODY, PILE_ROOM, held, seat_after
from spite.jit.decorators import Record, helper
from spite.search.afterstate import NEW_HAND, PAYOFF_PLAYED, TURN_OVER, card_at
from spite.search.planner import random_below
from spite.support.parameters import Parameter

__all__ = [
    "ACE",
    "KING",
    "NEW_HAND",
    "NOBODY",
    "NO_CARD",
    "PASS",
    "PAYOFF_PLAYED",
    "QUEEN",
    "TURN_OVER",
    "card_at",
    "card_of",
    "clone",
    "copy_into",
    "destination",
    "discard_at",
    "discard_top",
    "evaluate",
    "evaluation",
    "held",
    "is_discard",
    "is_from_hand",
    "is_from_payoff",
    "key_of",
    "legal_moves",
    "new_tree",
    "node_of",
    "play",
    "play_out",
    "policy",
    "random_below",
    "sample",
    "seat_after",
    "to_move",
    "turns_played",
    "view_of",
    "winner",
]


def policy(function: Callable[..., int] | None = None, /, *, parameters: Sequence[Parameter] = ()) -> Any:
    """Make an agent of ``function(view, legal)``, which returns one of the ``legal`` move numbers.

    Next may come an argument named ``rng``, which is for ``random_below``, and one named ``world``, a game
    to search in, whose hidden cards are dealt at random. Further arguments are the agent's parameters.
    With a ``world``, one whose default is text names a built-in agent, for ``play_out`` and ``evaluate``.

    ``view`` is a record with the fields below. Seats, stacks and piles count from 0. The arrays have room for
    the largest game, so loop up to the counts in ``rules``.

    - ``seat`` and ``hand`` are the mover's. Read the hand with ``held``.
    - ``heights[stack]`` counts the cards in a centre stack, which wants the rank one higher.
    - ``centre[stack, index]`` holds its actual cards, from index 0 up to its height.
    - ``hand_sizes[seat]``, ``payoff_sizes[seat]`` and ``payoff_tops[seat]`` describe each player.
    - ``depths[seat, pile]`` counts the cards in a discard pile. Read them with ``discard_top`` and
      ``discard_at``, whose depth is 1 at the bottom.
    - ``stock_size``, ``set_aside_size`` and ``set_aside[index]`` describe the stock and the stacks set aside.
    - ``rules[field]`` holds the numbers among the rules, such as ``players``, ``centre_stacks``,
      ``discard_piles`` and ``wild_starts``.
    """
    make = partial(CompiledFunction, kind=POLICY, listed=parameters)
    return make if function is None else make(function)


def evaluation(
    function: Callable[..., float] | None = None, /, *, parameters: Sequence[Parameter] = ()
) -> Any:
    """Make an agent of the built-in search and ``function(view, afterstate)``, which values a plan's end.

    The value is in pay-off cards, and more is better. Further arguments are the agent's parameters.

    ``view`` is the table before the plan, as ``policy`` describes it. ``afterstate`` is a record of the
    mover's side after the plan:

    - ``end`` is ``TURN_OVER``, or else ``PAYOFF_PLAYED`` or ``NEW_HAND``, after which the turn goes on.
    - ``hand`` holds ``hand_size`` cards. Read it with ``held``.
    - ``wanted`` holds the ranks that the centre stacks want next. Read it with ``held``.
    - ``piles[pile]`` is a discard pile of ``depths[pile]`` cards. Read it with ``card_at``.
    - ``payoff_top`` is ``NO_CARD`` if the plan has played it, and ``payoff_size`` counts the pile.
    - ``lead`` is the number of pay-off cards ahead of the best of the others.
    - ``stock_size`` includes finished and set-aside stacks.
    - ``plays`` counts the cards that the plan plays to the centre.
    """
    make = partial(CompiledFunction, kind=EVALUATION, listed=parameters)
    return make if function is None else make(function)


# Unlike the engine's own helpers, these three check what they are given before they read from a view.


@helper
def discard_at(view: Record, seat: int, pile: int, depth: int) -> int:
    """The card at a depth of a discard pile, from 1 at the bottom, or NO_CARD if the pile has none there."""
    _check_pile(seat, pile)
    if not 0 < depth <= min(view["depths"][seat, pile], PILE_ROOM - 1):
        return NO_CARD
    return int(np.int64(view["discards"][seat, pile, depth]))


@helper
def discard_top(view: Record, seat: int, pile: int) -> int:
    """The top card of a discard pile, or NO_CARD."""
    _check_pile(seat, pile)
    return discard_at(view, seat, pile, view["depths"][seat, pile])


@helper
def card_of(view: Record, move: int) -> int:
    """The card that a move plays or discards, or NO_CARD for PASS."""
    if not 0 <= move < MOVES:
        raise IndexError("no move has that number")
    if move == PASS:
        return NO_CARD
    if source_of(move) >= FROM_PILE:
        return discard_top(view, view["seat"], source_of(move) - FROM_PILE)
    _check_pile(view["seat"], 0)
    return card_from(view, source_of(move))


@helper
def _check_pile(seat: int, pile: int) -> None:
    if not (0 <= seat < MAX_PLAYERS and 0 <= pile < MAX_PILES):
        raise IndexError("there is no such seat or discard pile")


@helper
def is_discard(move: int) -> bool:
    """Whether a move puts a card on a discard pile. It is false for PASS."""
    return target_of(move) >= TO_PILE


@helper
def is_from_payoff(move: int) -> bool:
    """Whether a move plays the pay-off card. It is false for PASS."""
    return source_of(move) == FROM_PAYOFF


@helper
def is_from_hand(move: int) -> bool:
    """Whether a move plays or discards a hand card. It is false for PASS."""
    return FROM_PAYOFF < source_of(move) < FROM_PILE


@helper
def destination(move: int) -> int:
    """The discard pile or centre space that a move goes to, counted from 0."""
    return target_of(move) - TO_PILE * is_discard(move)
