"""A view as a card table for notebooks and reports."""

from collections.abc import Mapping, Sequence
from typing import Any

from spite.engine.board import FACES
from spite.engine.cards import KING
from spite.support.display import rendered


def board_html(title: str, view: Mapping[str, Any], hands: Mapping[int, Sequence[int]] | None = None) -> str:
    """A view as a table of cards, with any other ``hands`` face up."""
    known = {view["seat"]: view["hand"], **(hands or {})}
    return rendered("engine/board.html", title=title, view=view, hands=known, FACES=FACES, KING=KING)
