"""The view and the legal moves of a ``move`` message, written as JSON straight from the record.

Building lists and then dumping them would be half of all that the harness adds to a bot's move.
"""

import numpy as np

from spite.engine.legal import list_legal
from spite.engine.moves import MOVES, NOTATION
from spite.engine.rules import ACE, KING
from spite.engine.state import held
from spite.jit.decorators import Array, Record, helper, kernel

# The cards of the largest deck, six players' fields and every move that has a name take under 4,000.
_ROOM = 8192
WIRE = np.dtype([("size", "i8"), ("legal", "u1", (MOVES,)), ("text", "u1", (_ROOM,))], align=True)


def _ascii(text: str) -> np.ndarray:
    return np.array(list(text.encode()), np.uint8)


_SEAT, _HAND, _CENTRE = map(_ascii, ('"view": {"seat": ', ', "hand": [', '], "centre": ['))
_STOCK, _SET_ASIDE, _PLAYERS = map(_ascii, ('], "stock_size": ', ', "set_aside": ', ', "players": ['))
_HAND_SIZE, _PAYOFF_SIZE = map(_ascii, ('{"hand_size": ', ', "payoff_size": '))
_PAYOFF_TOP, _DISCARDS, _END_PLAYER = map(_ascii, (', "payoff_top": ', ', "discards": [', "]}"))
_LEGAL = _ascii(']}, "legal": [')
_MOVE_NAMES = np.array([_ascii(f'"{name}"'.ljust(len('"H13-C1"'), "\0")) for name in NOTATION])
_OPEN, _CLOSE, _COMMA, _SPACE, _ZERO = b"[], 0"


def view_and_legal(game: Record, wire: Record) -> bytes:
    """``"view": {...}, "legal": [...]`` for the seat to move. ``wire`` is a WIRE record to work in."""
    size = _write_fields(game, wire)
    return wire["text"][:size].tobytes()


@kernel
def _write_fields(game: Record, wire: Record) -> int:
    view = game["view"]
    wire["size"] = 0
    _field(wire, _SEAT, view["seat"])
    _text(wire, _HAND)
    for rank in range(ACE, KING + 1):
        for _ in range(held(view["hand"], rank)):
            _separate(wire)
            _number(wire, rank)
    _text(wire, _CENTRE)
    for stack in range(view["rules"]["centre_stacks"]):
        _separate(wire)
        _cards(wire, view["centre"][stack], 0, view["heights"][stack])
    _field(wire, _STOCK, view["stock_size"])
    _text(wire, _SET_ASIDE)
    _cards(wire, view["set_aside"], 0, view["set_aside_size"])
    _text(wire, _PLAYERS)
    for seat in range(view["rules"]["players"]):
        _separate(wire)
        _player(wire, view, seat)
    _text(wire, _LEGAL)
    for index in range(list_legal(view, wire["legal"])):
        _separate(wire)
        _text(wire, _MOVE_NAMES[wire["legal"][index]])
    _put(wire, _CLOSE)
    return wire["size"]


@helper
def _player(wire: Record, view: Record, seat: int) -> None:
    _field(wire, _HAND_SIZE, view["hand_sizes"][seat])
    _field(wire, _PAYOFF_SIZE, view["payoff_sizes"][seat])
    _field(wire, _PAYOFF_TOP, view["payoff_tops"][seat])
    _text(wire, _DISCARDS)
    for pile in range(view["rules"]["discard_piles"]):
        _separate(wire)
        _cards(wire, view["discards"][seat, pile], 1, view["depths"][seat, pile])
    _text(wire, _END_PLAYER)


@helper
def _cards(wire: Record, pile: Array, bottom: int, count: int) -> None:
    _put(wire, _OPEN)
    for index in range(bottom, bottom + count):
        _separate(wire)
        _number(wire, int(np.int64(pile[index])))
    _put(wire, _CLOSE)


@helper
def _field(wire: Record, opening: Array, number: int) -> None:
    _text(wire, opening)
    _number(wire, number)


@helper
def _number(wire: Record, number: int) -> None:
    """A number below 1,000."""
    if number >= 100:
        _put(wire, _ZERO + number // 100)
    if number >= 10:
        _put(wire, _ZERO + number // 10 % 10)
    _put(wire, _ZERO + number % 10)


@helper
def _separate(wire: Record) -> None:
    if wire["text"][wire["size"] - 1] != _OPEN:
        _put(wire, _COMMA)
        _put(wire, _SPACE)


@helper
def _text(wire: Record, text: Array) -> None:
    for index in range(len(text)):
        if text[index]:
            _put(wire, int(np.int64(text[index])))


@helper
def _put(wire: Record, character: int) -> None:
    wire["text"][wire["size"]] = character
    wire["size"] += 1
