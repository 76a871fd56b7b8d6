"""Cards and moves in words."""

from spite.analysis.turns import Turn
from spite.engine.board import spoken


def named(card: int) -> str:
    """Such as "7" or "king"."""
    return spoken(card).split()[1]


def counted(number: int, noun: str) -> str:
    return f"a {noun}" if number == 1 else f"{number} {noun}s"


def plan_text(plan: Turn) -> str:
    """Each move with its card, where that came from and where it went."""
    return ", then ".join(_move_text(move, plan.card(place)) for place, move in enumerate(plan.moves))


def _move_text(move: str, moved: int) -> str:
    if move == "pass":
        return "pass"
    card, (source, target) = named(moved), move.split("-")
    if target[0] == "D":
        return f"discard the {card} on pile {target[1:]}"
    place = {"P": "the pay-off pile", "H": "the hand", "D": f"discard pile {source[1:]}"}[source[0]]
    return f"the {card} from {place} to stack {target[1:]}"
