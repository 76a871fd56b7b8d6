"""The positions that a tournament starts from: as a user gives them, and as its folder keeps them."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spite.arena.positions import Positions, rules_at
from spite.engine.game import Game
from spite.engine.rules import Rules
from spite.runs.manifest import differences
from spite.support.errors import InputError, located, shown
from spite.support.fields import plain_name
from spite.support.files import MEGABYTE, PathLike, read_json, write_atomically

POSITIONS = "positions.json"
MAX_POSITIONS = 20_000
_MAX_BYTES = 100 * MEGABYTE

# A file, what it holds, or the result of `deals`. In a list, a position may also be a Game.
PositionsLike = PathLike | Mapping[str, Any] | Sequence[Mapping[str, Any] | Game] | Game


def read_positions(source: PositionsLike, rules: Rules) -> tuple[Positions, Rules]:
    """The positions, and the rules to play them under: their own, unless ``rules`` is not the default."""
    if not isinstance(source, str | os.PathLike):
        return _positions_in(source, rules, Path())
    data = read_json(path := Path(source), _MAX_BYTES)
    with located(path):
        return _positions_in(data, rules, path.parent)


def _positions_in(data: Any, rules: Rules, folder: Path) -> tuple[Positions, Rules]:
    given = list(islice(_listed(data), MAX_POSITIONS + 1))
    if len(given) > MAX_POSITIONS:
        raise InputError(f"there are more than the limit of {MAX_POSITIONS:,} positions")
    if not given:
        raise InputError("there are no positions")
    positions = []
    for number, position in enumerate(given):
        with located(f"position {number}"):
            own = rules_at(position, position["rules"], folder) if position.get("rules") else rules
            if own != rules and (number or rules != Rules()):
                change = next(differences(own.to_dict(), rules.to_dict(), "rules"))
                raise InputError(f"it was made for other rules: {change}")
            rules = own
            positions.append(_checked({key: position[key] for key in position if key != "rules"}, rules))
    return positions, rules


def _listed(data: Any) -> Iterator[dict[str, Any]]:
    """Each position, with any rules that the whole names. None is built before it is counted."""
    if isinstance(data, Game):
        return iter([data.position() | {"rules": data.rules}])
    if isinstance(data, list | tuple):
        return chain.from_iterable(map(_listed, data))
    if hasattr(data, "to_dict"):
        data = data.to_dict()
    if not isinstance(data, Mapping):
        raise InputError(
            f"expected the JSON of `spite deals`, a list of positions, or one, not {shown(data)}"
        )
    fields = {plain_name(str(key)): value for key, value in data.items()}
    rules = {"rules": fields["rules"]} if "rules" in fields else {}
    inner = next((fields[name] for name in ("deals", "positions", "position") if name in fields), None)
    return iter([fields]) if inner is None else (rules | position for position in _listed(inner))


def _checked(position: Mapping[str, Any], rules: Rules) -> dict[str, Any]:
    if (game := Game.from_position(position, rules)).over:
        raise InputError("its game is over")
    return game.position()


def _text(positions: Positions) -> str:
    return "[\n" + ",\n".join(json.dumps(position, sort_keys=True) for position in positions) + "\n]\n"


def positions_field(positions: Positions) -> dict[str, Any] | None:
    """What a manifest says of them."""
    if not positions:
        return None
    return {"count": len(positions), "sha256": hashlib.sha256(_text(positions).encode()).hexdigest()}


def store_positions(folder: Path, positions: Positions) -> None:
    if positions:
        write_atomically(folder / POSITIONS, _text(positions))


def stored_positions(folder: Path, field: Mapping[str, Any] | None) -> Positions:
    if field is None:
        return ()
    try:
        positions = read_json(folder / POSITIONS, _MAX_BYTES)
        if not isinstance(positions, list) or positions_field(positions) != field:
            raise InputError(f"{folder / POSITIONS}: is not the file that the run was played from")
    except InputError as error:
        raise InputError(f"{error}. Running the tournament again into its folder restores it") from None
    return positions
