"""The encodings of one game or view, for Python."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np

from spite._errors import IllegalMove, InputError
from spite._jit import Record
from spite._rules import KING, MAX_PILES, MAX_PLAYERS, QUEEN, Rules, RulesLike
from spite.engine._game import Game, rules_for
from spite.engine._loading import load_view
from spite.engine._moves import MOVES
from spite.envs import _encoding as layout
from spite.envs._encoding import (
    TARGET_WORDS,
    count_face_down,
    observation_size,
    reward,
    write_mask,
    write_observation,
)

_PLAYERS_BY_SIZE = {observation_size(players): players for players in range(2, MAX_PLAYERS + 1)}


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
    blocks = observations[..., layout.TABLE_BYTES :].reshape(*batch, players, layout.PLAYER_BYTES)
    return {
        "hand": observations[..., layout.HAND : layout.UNSEEN],
        "unseen": observations[..., layout.UNSEEN : layout.CENTRE],
        "centre": observations[..., layout.CENTRE : layout.STOCK_SIZE],
        "stock_size": observations[..., layout.STOCK_SIZE],
        "set_aside_size": observations[..., layout.SET_ASIDE_SIZE],
        "payoff_top": blocks[..., layout.PAYOFF_TOP],
        "payoff_size": blocks[..., layout.PAYOFF_SIZE],
        "hand_size": blocks[..., layout.HAND_SIZE],
        "depths": blocks[..., layout.DEPTHS : layout.DISCARDS],
        "discards": blocks[..., layout.DISCARDS :].reshape(*batch, players, MAX_PILES, layout.CARDS_SHOWN),
    }


def upper_bounds(rules: Rules) -> np.ndarray:
    """An observation that no other exceeds in any place."""
    bounds = np.full(observation_size(rules.players), rules.deck_size, np.uint8)
    parts = unpack(bounds)
    parts["hand"][:] = parts["hand_size"][:] = rules.hand
    parts["unseen"][:] = max(rules.copies, rules.wilds)
    parts["centre"][:] = QUEEN
    parts["payoff_top"][:] = parts["discards"][:] = KING
    parts["payoff_size"][:] = rules.payoff
    return bounds


def seen_by(game: Game, seat: int) -> Record:
    """The view record of any seat, as though it were to move."""
    record = game._record
    if seat == record["view"]["seat"]:
        return record["view"]
    view = game.clone()._record["view"]
    view["seat"], view["hand"] = seat, record["hands"][seat]
    return view


def observation_of(view: Record) -> np.ndarray:
    observation = np.empty(observation_size(view["rules"]["players"]), np.uint8)
    face_down = np.zeros(KING + 1, np.int16)
    count_face_down(view, face_down)
    write_observation(view, face_down, observation)
    return observation


def mask_of(view: Record) -> np.ndarray:
    mask = np.empty(MOVES, np.uint8)
    write_mask(view, np.empty(TARGET_WORDS, np.int64), mask)
    return mask.view(np.bool_)


def rewards_of(game: Game) -> list[float]:
    """By seat. All are 0 until the game is over."""
    winner, players = int(game._record["winner"]), game.rules.players
    return [reward(winner, seat, players) for seat in range(players)]


def action_number(action: Any) -> int:
    """An action as an int. It may come as a scalar of numpy or of a tensor library."""
    number = action.item() if getattr(action, "ndim", None) == 0 else action
    if isinstance(number, bool) or not isinstance(number, Integral) or not 0 <= int(number) < MOVES:
        raise IllegalMove(f"an action is a whole number from 0 to {MOVES - 1}, not {action!r:.60}")
    return int(number)
