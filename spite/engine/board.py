"""Cards and views as text for people."""

from collections.abc import Mapping, Sequence
from typing import Any

from spite.engine.cards import KING

FACES = ("-", "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
_SPOKEN = {1: "an ace", 8: "an 8", 11: "a jack", 12: "a queen", 13: "a king"}


def spoken(card: int) -> str:
    return _SPOKEN.get(card, f"a {card}")


def _pile(cards: Sequence[int]) -> str:
    return " ".join(FACES[card] for card in cards) or "-"


def _stack(cards: Sequence[int]) -> str:
    faces = (f"K({FACES[rank]})" if card == KING else FACES[card] for rank, card in enumerate(cards, 1))
    return " ".join(faces) or "-"


def board_text(view: Mapping[str, Any], hands: Mapping[int, Sequence[int]] | None = None) -> str:
    """A view as lines of text, with any other ``hands`` face up. ``K(5)`` is a king that stands for 5."""
    known = {view["seat"]: view["hand"], **(hands or {})}
    lines = [f"C{number}  {_stack(cards)}" for number, cards in enumerate(view["centre"], 1)]
    set_aside = f", set aside {len(view['set_aside'])}" if view["set_aside"] else ""
    lines.append(f"Stock {view['stock_size']}{set_aside}")
    for seat, player in enumerate(view["players"]):
        hand = _pile(known[seat]) if seat in known else f"{player['hand_size']} hidden"
        payoff = f"{FACES[player['payoff_top'] or 0]} ({player['payoff_size']} left)"
        lines += ["", f"Seat {seat}  pay-off {payoff}  hand {hand}"]
        lines += [f"  D{number}  {_pile(cards)}" for number, cards in enumerate(player["discards"], 1)]
    return "\n".join(lines)
