"""The entries of the ``history`` that agents are handed."""

from typing import Any

from spite.engine.game import Game
from spite.engine.legal import card_from
from spite.engine.moves import NOTATION, PASS, source_of
from spite.engine.state import NO_CARD


def card_moved(game: Game, move: int) -> int:
    """The card that a move would take in this game, or NO_CARD."""
    return NO_CARD if move == PASS else int(card_from(game.record["view"], source_of(move)))


def entry_for(game: Game, move: int) -> dict[str, Any]:
    """Of a move that is about to be made."""
    return history_entry(int(game.record["view"]["seat"]), move, card_moved(game, move))


def history_entry(seat: int, move: int, card: int) -> dict[str, Any]:
    return {"seat": seat, "move": NOTATION[move], "card": None if card == NO_CARD else card}
