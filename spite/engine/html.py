"""A view as a card table for notebooks.

Styles are inline, since notebooks strip style sheets. The table brings its own felt, so it reads the same
on light and dark themes.
"""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

from spite.engine.board import FACES
from spite.engine.rules import KING

_FELT = (
    "display:inline-block;box-sizing:border-box;max-width:100%;padding:12px 16px;border-radius:12px;"
    "background:#17543c;color:#eaf4ee;font:13px/1.3 system-ui,sans-serif;text-align:left"
)
_ROW = "display:flex;flex-wrap:wrap;gap:8px 18px;margin-top:8px;padding-top:8px;border-top:1px solid #3d755f"
_CARD = (
    "flex:none;box-sizing:border-box;width:34px;height:48px;padding:2px 0 0 3px;border-radius:5px;"
    "font-size:14px;line-height:17px;font-weight:700;letter-spacing:-1px;border:1px solid #0d3525"
)
_FACE_UP = "background:#fffdf7;color:#1c1c1c"
_WILD = "background:#ffdf85;color:#6b3200"
_FACE_DOWN = "background:#35589c;box-shadow:inset 0 0 0 2px #d5dff2"
_EMPTY = "border:1px dashed #86b39f"
_COVERED = "margin-right:-12px"  # Leaves enough of a card to read.


def _div(style: str, *content: str) -> str:
    return f'<div style="{style}">{"".join(content)}</div>'


def _card(card: int, stands_for: int | None = None) -> tuple[str, str]:
    """The style and the face of a card."""
    if card != KING:
        return _FACE_UP, FACES[card]
    note = _div("font-size:10px;letter-spacing:-0.5px", f"={FACES[stands_for]}") if stands_for else ""
    return _WILD, FACES[card] + note


def _pile(label: str, cards: Iterable[tuple[str, str]]) -> str:
    """Cards fanned out under a label, with the top one on the right."""
    fan = [_div(f"{_CARD};{_COVERED};{style}", face) for style, face in [*cards] or [(_EMPTY, "")]]
    return _div(
        "min-width:34px",
        _div("font-size:11px;margin-bottom:3px;color:#c2ddd0", label),
        _div("display:flex;flex-wrap:wrap;row-gap:3px;padding-right:12px", *fan),
    )


def _backs(count: int) -> list[tuple[str, str]]:
    return [(_FACE_DOWN, "")] * count


def _row(name: str, *piles: str) -> str:
    return _div(_ROW, _div("width:48px;font-weight:600;align-self:center", name), *piles)


def _centre(view: Mapping[str, Any]) -> str:
    piles = [_pile(f"Stock: {view['stock_size']}", _backs(min(view["stock_size"], 1)))]
    if set_aside := view["set_aside"]:
        piles.append(_pile(f"Set aside: {len(set_aside)}", [_card(set_aside[-1])]))
    for number, stack in enumerate(view["centre"], 1):
        piles.append(_pile(f"C{number}", (_card(card, rank) for rank, card in enumerate(stack, 1))))
    return _row("Centre", *piles)


def _seat(seat: int, player: Mapping[str, Any], hand: Sequence[int] | None) -> str:
    top = player["payoff_top"]
    return _row(
        f"Seat {seat}",
        _div("width:66px", _pile(f"Pay-off: {player['payoff_size']}", [_card(top)] if top else [])),
        _div(
            "min-width:122px",
            _pile("Hand", _backs(player["hand_size"]) if hand is None else map(_card, hand)),
        ),
        *(_pile(f"D{number}", map(_card, cards)) for number, cards in enumerate(player["discards"], 1)),
    )


def board_html(title: str, view: Mapping[str, Any], hands: Mapping[int, Sequence[int]] | None = None) -> str:
    """A view as a table of cards, with any other ``hands`` face up."""
    known = {view["seat"]: view["hand"], **(hands or {})}
    seats = (_seat(seat, player, known.get(seat)) for seat, player in enumerate(view["players"]))
    return _div(_FELT, _div("font-weight:600", escape(title)), _centre(view), *seats)
