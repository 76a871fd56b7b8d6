"""The ``history`` that agents are handed, and having one play a turn that has none before it."""

from collections.abc import Callable
from typing import Any

from spite.agents.base import Fault, History, Player
from spite.engine.game import Game
from spite.engine.legal import card_from
from spite.engine.moves import NOTATION, PASS, parse_move, source_of
from spite.engine.play import FORESEEN
from spite.engine.state import NO_CARD
from spite.support.errors import IllegalMove


def card_moved(game: Game, move: int) -> int:
    """The card that a move would take in this game, or NO_CARD."""
    return NO_CARD if move == PASS else int(card_from(game.record["view"], source_of(move)))


def entry_for(game: Game, move: int) -> dict[str, Any]:
    """Of a move that is about to be made."""
    return history_entry(int(game.record["view"]["seat"]), move, card_moved(game, move))


def history_entry(seat: int, move: int, card: int) -> dict[str, Any]:
    return {"seat": seat, "move": NOTATION[move], "card": None if card == NO_CARD else card}


def play_turn(
    player: Player,
    game: Game,
    seed: int,
    *,
    one_plan: bool = False,
    before_move: Callable[[], None] = lambda: None,
) -> list[str]:
    """Start a seated player on ``game``, and return the moves of its turn, or only of ``one_plan``."""
    seat, moves, news = int(game.record["view"]["seat"]), [], History()
    try:
        player.start(game.rules, seat, seed)
        while game.to_move == seat:
            before_move()
            move = parse_move(player.move_in(game, news))
            news = [entry_for(game, move)]
            moves.append(NOTATION[move])
            if game.play_number(move) != FORESEEN and one_plan:
                break
    except (Fault, IllegalMove) as error:
        output = player.dismiss()
        raise Fault(str(error), getattr(error, "output", "") or output) from error
    return moves
