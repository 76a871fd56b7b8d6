"""Write an agent that numba compiles and that plays in the fast loop. See docs/compiled-agents.md.

The decorators make the agent. The other functions are for use inside it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numba.extending import register_jitable

from spite.agents.user.compiled import EVALUATION, POLICY, CompiledFunction
from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.knowledge import seat_to_move, show
from spite.engine.legal import card_from
from spite.engine.moves import FROM_PAYOFF, FROM_PILE, MOVES, PASS, TO_PILE, source_of, target_of
from spite.engine.play import FORESEEN, REFUSED
from spite.engine.rules import MAX_PILES, MAX_PLAYERS
from spite.engine.state import IN_PLAY, NO_CARD, NOBODY, PILE_ROOM, held, seat_after
from spite.jit.decorators import Array, Record, helper
from spite.jit.native import call_at, copy_record
from spite.search.afterstate import CARD, NEW_HAND, PAYOFF_PLAYED, TURN_OVER, card_at
from spite.search.forward_model import MAX_WORLDS, WORLD_BYTES, handle_at, inside, model_of
from spite.search.planner import random_below
from spite.search.rollouts import NO_LIMIT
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

_TOO_MANY = f"a move may clone at most {MAX_WORLDS:,} worlds; use them again with copy_into"
_KEY, _NODE = range(2)  # The columns of a tree. Its first row is for the count, so 0 is no node.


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


# Worlds. Each of these checks what it is given.


@helper
def sample(world: Record, number: int) -> None:
    """Put a world back to the start of your move, with the hidden cards dealt at random.

    Within a move, the same ``number`` gives the same cards.
    """
    call_at(model_of(world)["sample"], inside(world), np.int64(number))


@helper
def clone(world: Record) -> Record:
    """A new, independent copy of a world. It lasts until your move is made, and a move may make 1,000."""
    model = model_of(world)
    if model["cloned"] == MAX_WORLDS:
        raise MemoryError(_TOO_MANY)
    copy = handle_at(model["clones"] + model["cloned"] * WORLD_BYTES)
    model["cloned"] += 1
    copy_into(copy, world)
    return copy


@helper
def copy_into(target: Record, source: Record) -> None:
    """Make one world the same as another, with the same shuffles to come."""
    new, old = inside(target), inside(source)
    new["model"], new["seed"] = old["model"], old["seed"]
    copy_record(new["game"], old["game"])


@register_jitable
def legal_moves(world: Record, distinct: bool = False) -> Array:
    """A new array of the mover's moves, which is empty once the game is over.

    ``distinct`` drops those that differ only by an equal stack or pile.
    """
    model = model_of(world)
    in_play = inside(world)["game"]["ending"] == IN_PLAY
    count = call_at(model["list"], inside(world), np.int64(distinct)) if in_play else 0
    return model["moves"][:count].copy()


@helper
def play(world: Record, move: int) -> bool:
    """Make a move in a world. Return whether it revealed a card, or ended the turn or the game."""
    status = call_at(model_of(world)["play"], inside(world)["game"], np.int64(move))
    if status == REFUSED:
        raise ValueError("it played a move that is illegal in its world")
    return status != FORESEEN


@helper
def to_move(world: Record) -> int:
    """The seat to move, or NOBODY once the game is over."""
    return seat_to_move(inside(world)["game"])


@helper
def winner(world: Record) -> int:
    """The seat that has won. It is NOBODY after a draw, and while the game goes on."""
    return inside(world)["game"]["winner"]


@helper
def turns_played(world: Record) -> int:
    """The turns that have ended in a world since it was sampled."""
    return inside(world)["game"]["turn"]


@helper
def view_of(world: Record, seat: int) -> Record:
    """A copy of what a seat sees in a world. The next call for that world overwrites it."""
    show(inside(world)["game"], _checked_seat(world, seat), inside(world)["shown"])
    return inside(world)["shown"]


@helper
def key_of(world: Record, seat: int) -> int:
    """A number of 64 bits that is the same for worlds that look the same to a seat, as ``Game.key`` is."""
    return call_at(model_of(world)["key"], inside(world)["game"], _checked_seat(world, seat))


@helper
def play_out(world: Record, agent: Record, turns: int = NO_LIMIT) -> None:
    """Have a built-in agent play every seat, to the end or for so many ``turns``, the present one first."""
    _choose(world, agent)
    call_at(model_of(world)["play_out"], inside(world), min(max(np.int64(turns), 0), NO_LIMIT))


@helper
def evaluate(world: Record, agent: Record, seat: int) -> float:
    """A built-in agent's value of a world for a seat whose turn has just ended, in pay-off cards.

    It uses only what that seat can see. A finished game is worth the lead, and 5 more for a win or 5 fewer
    for a loss. A draw is worth 0.
    """
    model = model_of(world)
    if not model["evaluates"][_choose(world, agent)]:
        raise ValueError("evaluate needs an agent with an evaluation of its own, such as lookahead or expert")
    return call_at(model["evaluate"], inside(world), _checked_seat(world, seat)) / CARD


@helper
def _checked_seat(world: Record, seat: int) -> int:
    if not 0 <= seat < model_of(world)["view"]["rules"]["players"]:
        raise IndexError("there is no such seat")
    return int(np.int64(seat))


@helper
def _choose(world: Record, agent: Record) -> int:
    model, place = model_of(world), agent["agent"]
    if not 0 <= place < model["agents"]:
        raise IndexError("there is no such agent")
    model["planner"] = model["planners"][place]
    return place


@register_jitable
def new_tree(nodes: int) -> Array:
    """Scratch memory for ``node_of``, with room for so many nodes."""
    return np.zeros((2 * nodes + 2, 2), np.int64)  # Half empty at most, so that a key is soon found.


@register_jitable(boundscheck=True)
def node_of(tree: Array, key: int) -> int:
    """The number of a key's node: 0 for the first key that a tree meets, 1 for the next, and so on.

    Keep what you know of each node in arrays of your own, by that number.
    """
    rows = len(tree) - 1
    for step in range(rows):
        row = 1 + (key % rows + step) % rows
        if tree[row, _NODE] == 0:
            if tree[0, _NODE] == rows // 2:
                break
            tree[0, _NODE] += 1
            tree[row, _KEY], tree[row, _NODE] = key, tree[0, _NODE]
        if tree[row, _KEY] == key:
            return tree[row, _NODE] - 1
    raise IndexError("the tree is full")
