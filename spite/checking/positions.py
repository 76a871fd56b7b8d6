"""The game in a position or a view, under the rules that it or the caller names."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from spite.arena.positions import rules_at
from spite.engine.game import Game
from spite.engine.rules import RulesLike
from spite.support.errors import InputError, located
from spite.support.fields import plain_name
from spite.support.files import PathLike, read_json

PositionLike = Game | Mapping[str, Any] | PathLike


def game_at(position: PositionLike, rules: RulesLike | None = None, payoff: int | None = None) -> Game:
    """A game of the caller's own. A view's hidden cards are dealt at random."""
    if isinstance(position, Game):
        return position.clone()
    if not isinstance(position, str | os.PathLike):
        return game_from(position, rules, payoff, Path())
    data = read_json(Path(position))
    with located(position):
        return game_from(data, rules, payoff, Path(position).parent)


def game_from(position: object, rules: RulesLike | None, payoff: int | None, folder: Path) -> Game:
    """``rules`` default to the position's own, whose file is in ``folder``, or else to classic."""
    if not isinstance(position, Mapping):
        raise InputError(f"expected a position or a view, not {position!r:.60}")
    fields = {plain_name(str(key)): value for key, value in position.items()}
    named = rules or getattr(position, "rules", None) or fields.get("rules")
    rules = rules_at(fields, named or "classic", Path() if rules else folder, payoff)
    is_view = "seat" in fields or "stock_size" in fields
    try:
        return Game.sample(position, rules, seed=0) if is_view else Game.from_position(position, rules)
    except InputError as error:
        if named:
            raise
        raise InputError(f"{error} (read as classic rules; --rules and --payoff choose others)") from None
