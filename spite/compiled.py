"""Write an agent that numba compiles and that plays in the fast loop. See docs/compiled-agents.md.

The decorators make the agent. The other functions are for use inside it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from spite.agents.user.compiled import EVALUATION, POLICY, CompiledFunction
from spite.engine.legal import card_from
from spite.engine.moves import FROM_PAYOFF, FROM_PILE, PASS, TO_PILE, source_of, target_of
from spite.engine.rules import ACE, KING, QUEEN
from spite.engine.state import NO_CARD, discard_at, discard_top, held, seat_after
from spite.jit.decorators import Record, helper
from spite.search.outlook import NEW_HAND, PAYOFF_PLAYED, TURN_OVER, card_at
from spite.search.planner import random_below
from spite.support.parameters import Parameter

__all__ = [
    "ACE",
    "KING",
    "NEW_HAND",
    "NO_CARD",
    "PASS",
    "PAYOFF_PLAYED",
    "QUEEN",
    "TURN_OVER",
    "card_at",
    "card_of",
    "destination",
    "discard_at",
    "discard_top",
    "evaluation",
    "held",
    "is_discard",
    "is_from_hand",
    "is_from_payoff",
    "policy",
    "random_below",
    "seat_after",
]


def policy(function: Callable[..., int] | None = None, /, *, parameters: Sequence[Parameter] = ()) -> Any:
    """Make an agent of ``function(view, legal)``, which returns one of the ``legal`` move numbers.

    A third argument named ``rng`` is for ``random_below``. Further arguments are the agent's parameters.
    """
    make = partial(CompiledFunction, kind=POLICY, listed=parameters)
    return make if function is None else make(function)


def evaluation(
    function: Callable[..., float] | None = None, /, *, parameters: Sequence[Parameter] = ()
) -> Any:
    """Make an agent of the built-in search and ``function(view, outlook)``, which values the end of a plan.

    The value is in pay-off cards, and more is better. Further arguments are the agent's parameters.
    """
    make = partial(CompiledFunction, kind=EVALUATION, listed=parameters)
    return make if function is None else make(function)


@helper
def card_of(view: Record, move: int) -> int:
    """The card that a move plays or discards, or NO_CARD for PASS."""
    return NO_CARD if move == PASS else card_from(view, source_of(move))


@helper
def is_discard(move: int) -> bool:
    return target_of(move) >= TO_PILE


@helper
def is_from_payoff(move: int) -> bool:
    return source_of(move) == FROM_PAYOFF


@helper
def is_from_hand(move: int) -> bool:
    return FROM_PAYOFF < source_of(move) < FROM_PILE


@helper
def destination(move: int) -> int:
    """The discard pile or centre space that a move goes to, counted from 0."""
    return target_of(move) - TO_PILE * is_discard(move)
