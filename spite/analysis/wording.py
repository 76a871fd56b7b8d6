"""Cards and moves in words."""

from spite.agents.history import card_moved
from spite.analysis.turns import Turn
from spite.engine.board import spoken
from spite.engine.game import Game
from spite.engine.moves import parse_move


def named(card: int) -> str:
    """Such as "7" or "king"."""
    return spoken(card).split()[1]


def counted(number: int, noun: str) -> str:
    return f"a {noun}" if number == 1 else f"{number} {noun}s"


def plan_text(plan: Turn) -> str:
    """Each move with its card, where that came from and where it went."""
    return ", then ".join(map(_move_text, plan.states, plan.moves))


def _move_text(game: Game, move: str) -> str:
    if move == "pass":
        return "pass"
    card, (source, target) = named(card_moved(game, parse_move(move))), move.split("-")
    if target[0] == "D":
        return f"discard the {card} on pile {target[1:]}"
    place = {"P": "the pay-off pile", "H": "the hand", "D": f"discard pile {source[1:]}"}[source[0]]
    return f"the {card} from {place} to stack {target[1:]}"
