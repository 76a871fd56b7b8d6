"""Moves as small numbers, and their notation.

A move is ``source * 8 + target``. Sources: 0 the pay-off top, 1 to 13 that rank from the hand, 14 to 17
the tops of the discard piles. Targets: 0 to 3 the centre spaces, 4 to 7 the discard piles.
"""

from spite.engine.cards import KING
from spite.engine.rules import MAX_PILES, MAX_STACKS
from spite.jit.decorators import helper
from spite.support.errors import IllegalMove

FROM_PAYOFF = 0
FROM_PILE = KING + 1
SOURCES = FROM_PILE + MAX_PILES
TO_PILE = MAX_STACKS
TARGET_BITS = 3
TARGETS = 1 << TARGET_BITS
PASS = SOURCES * TARGETS
MOVES = PASS + 1
MOVE_BITS = MOVES.bit_length()
NO_MOVE = -1

_SOURCE_NAMES = ["P", *(f"H{rank}" for rank in range(1, KING + 1)), *(f"D{n + 1}" for n in range(MAX_PILES))]
_TARGET_NAMES = [*(f"C{n + 1}" for n in range(MAX_STACKS)), *(f"D{n + 1}" for n in range(MAX_PILES))]
NOTATION = (*(f"{source}-{target}" for source in _SOURCE_NAMES for target in _TARGET_NAMES), "pass")
_NUMBERS = {text.upper(): move for move, text in enumerate(NOTATION)}


@helper
def make_move(source: int, target: int) -> int:
    return source << TARGET_BITS | target


@helper
def source_of(move: int) -> int:
    return move >> TARGET_BITS


@helper
def target_of(move: int) -> int:
    return move & (TARGETS - 1)


def parse_move(text: object) -> int:
    move = _NUMBERS.get(text.strip().upper()) if isinstance(text, str) else None
    if move is None:
        raise IllegalMove(f"{text!r:.60} is not a move; moves look like P-C2, H13-C1, D3-C1, H9-D2 or pass")
    return move
