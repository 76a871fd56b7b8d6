"""Deals that start from given positions. Deal ``d`` starts from position ``d mod n``."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from spite.agents.naming import path_in
from spite.engine.chance import stream
from spite.engine.game import Game
from spite.engine.loading import load_position
from spite.engine.rules import PRESETS, Rules, preset_name
from spite.engine.state import GAME, IN_PLAY
from spite.jit.decorators import Array, Record, kernel
from spite.jit.native import copy_record
from spite.support.errors import InputError, located
from spite.support.fields import plain_name

Positions = Sequence[Mapping[str, Any]]


def rules_at(position: Mapping[str, Any], named: Any, folder: Path, payoff: int | None = None) -> Rules:
    """The ``named`` rules for a position whose file is in ``folder``."""
    if isinstance(named, str) and preset_name(named) not in PRESETS:
        # A file that is not beside the position may be in the working folder.
        beside = path_in(folder, named)
        is_beside = os.path.exists(beside) or (beside.suffix and not os.path.exists(named))  # noqa: PTH110
        named = beside if is_beside else named
    # Unless it says how many play, a set of rules fits itself to the table.
    says_players = isinstance(named, Rules) or (
        isinstance(named, Mapping) and "players" in map(plain_name, map(str, named))
    )
    seats = None if says_players else position.get("players")
    return Rules.load(named, payoff=payoff, players=len(seats) if isinstance(seats, list) else None)


def position_records(positions: Positions, rules: Rules) -> Array:
    """An array of GAME. A position that is not valid under the rules, or is over, is an InputError."""
    data = bytearray()
    for number, position in enumerate(positions):
        with located(f"position {number}"):
            record = load_position(position, rules)
            if record["ending"] != IN_PLAY:
                raise InputError("its game is over")
        data += record.tobytes()
    return np.frombuffer(data, GAME)


@kernel
def take_position(game: Record, position: Record, seed: int, deal: int) -> None:
    copy_record(game, position)
    game["chance"] = stream(seed, deal)


def starting_game(rules: Rules, seed: int, deal: int, positions: Positions = ()) -> Game:
    """A deal of a run before its first move, with the shuffles to come that it had there."""
    game = Game(rules, seed=seed, deal=deal)
    if positions:
        take_position(game.record, load_position(positions[deal % len(positions)], rules), seed, deal)
    return game
