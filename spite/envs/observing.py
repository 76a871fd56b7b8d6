"""The encodings of one game or view, for Python."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from spite.engine import encoding
from spite.engine.cards import KING, QUEEN
from spite.engine.encoding import mask_of, observation_of
from spite.engine.game import Game, rules_for
from spite.engine.loading import load_view
from spite.engine.rules import MAX_PILES, MAX_PLAYERS, Rules, RulesLike
from spite.jit.decorators import Record
from spite.support.errors import InputError

_PLAYERS_BY_SIZE = {encoding.observation_size(players): players for players in range(2, MAX_PLAYERS + 1)}


def encode(view: Mapping[str, Any], rules: RulesLike | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The observation and the action mask of the mover's view, just as the environments give them."""
    seen = load_view(view, rules_for(view, rules))
    return observation_of(seen), mask_of(seen)


def unpack(observations: np.ndarray) -> dict[str, np.ndarray]:
    """The named parts of an observation, or of any array of them. They share its memory."""
    observations = np.asarray(observations)
    players = _PLAYERS_BY_SIZE.get(observations.shape[-1]) if observations.ndim else None
    if players is None:
        sizes = ", ".join(map(str, _PLAYERS_BY_SIZE))
        raise InputError(f"an observation has one of the lengths {sizes}, not the shape {observations.shape}")
    batch = observations.shape[:-1]
    blocks = observations[..., encoding.TABLE_BYTES :].reshape(*batch, players, encoding.PLAYER_BYTES)
    return {
        "hand": observations[..., encoding.HAND : encoding.UNSEEN],
        "unseen": observations[..., encoding.UNSEEN : encoding.CENTRE],
        "centre": observations[..., encoding.CENTRE : encoding.STOCK_SIZE],
        "stock_size": observations[..., encoding.STOCK_SIZE],
        "set_aside_size": observations[..., encoding.SET_ASIDE_SIZE],
        "payoff_top": blocks[..., encoding.PAYOFF_TOP],
        "payoff_size": blocks[..., encoding.PAYOFF_SIZE],
        "hand_size": blocks[..., encoding.HAND_SIZE],
        "depths": blocks[..., encoding.DEPTHS : encoding.DISCARDS],
        "discards": blocks[..., encoding.DISCARDS :].reshape(
            *batch, players, MAX_PILES, encoding.CARDS_SHOWN
        ),
    }


def upper_bounds(rules: Rules) -> np.ndarray:
    """An observation that no other exceeds in any place."""
    bounds = np.full(encoding.observation_size(rules.players), rules.deck_size, np.uint8)
    parts = unpack(bounds)
    parts["hand"][:] = parts["hand_size"][:] = rules.hand
    parts["unseen"][:] = max(rules.copies, rules.wilds)
    parts["centre"][:] = QUEEN
    parts["payoff_top"][:] = parts["discards"][:] = KING
    parts["payoff_size"][:] = rules.payoff
    return bounds


def seen_by(game: Game, seat: int) -> Record:
    """The view record of any seat, as though it were to move."""
    record = game.record
    if seat == record["view"]["seat"]:
        return record["view"]
    view = game.clone().record["view"]
    view["seat"], view["hand"] = seat, record["hands"][seat]
    return view


def rewards_of(game: Game) -> list[float]:
    """By seat. All are 0 until the game is over."""
    winner, players = int(game.record["winner"]), game.rules.players
    return [encoding.reward(winner, seat, players) for seat in range(players)]
