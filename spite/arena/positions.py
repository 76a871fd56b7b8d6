"""Deals that start from given positions. Deal ``d`` starts from position ``d mod n``."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from spite.engine.chance import stream
from spite.engine.game import Game
from spite.engine.loading import load_position
from spite.engine.rules import Rules
from spite.engine.state import GAME, IN_PLAY
from spite.jit.decorators import Array, Record, kernel
from spite.jit.native import copy_record
from spite.support.errors import InputError, located

Positions = Sequence[Mapping[str, Any]]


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
