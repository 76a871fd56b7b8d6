"""Finding a person an even game: the level to suggest, and the skill of the opponent that adapts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from spite.agents.catalogue import BuiltIn
from spite.agents.levels.adaptive import FIRST_SKILL, next_skill
from spite.agents.levels.level import SHIPPED_LEVELS, level_of
from spite.saved_games.saved import ADAPTS, HUMAN, SavedGame, points_of
from spite.table.opponents import Opponent

_SKILL_DIGITS = 2
# It steps as if so many games had gone before. A first step would reach the end of the dial.
_HEAD_START = 10
_GAMES_WEIGHED = 20  # People improve, so only their latest games count.
_PRIOR_SPREAD = 1.0  # How far people differ from the reference player, in the logarithm of their odds.
# The reference player's win rate, on piles of so many cards. That against `master` follows from its rating.
_WITHOUT_TARGET = {"expert": (0.07, 20), "master": (0.05, 20)}
_EDGES = np.arange(-500, 501) / 100


@dataclass(frozen=True)
class Suggestion:
    opponent: Opponent
    win_rate: float  # The person's, as expected from so many ``games``.
    games: int


def adapted_skill(games: Sequence[SavedGame]) -> float:
    """The adaptive opponent's skill after these games of one person."""
    skill = FIRST_SKILL
    results = [points for game, points in _results(games) if ADAPTS in game.identity]
    for earlier, points in enumerate(results):
        skill = next_skill(skill, points, games=earlier + _HEAD_START)
    return round(skill, _SKILL_DIGITS)


def even_level(games: Sequence[SavedGame], opponents: Sequence[Opponent]) -> Suggestion | None:
    """The level against which a person's expected win rate is nearest to a half.

    Each level has the odds of the reference player against it. The person multiplies all these odds by one
    factor, which is estimated from their games without hints.
    """
    levels = [(each, odds) for each in opponents if (odds := _odds_against(each)) is not None]
    if not levels:
        return None
    results = [(_odds_in(game, levels), points) for game, points in _results(games) if not game.hints]
    evidence = [(odds, points) for odds, points in results if odds is not None][-_GAMES_WEIGHED:]
    edge = _likeliest_edge(evidence)
    level, odds = min(levels, key=lambda pair: abs(pair[1] + edge))
    return Suggestion(level, float(_chance(odds + edge)), len(evidence))


def _odds_against(opponent: Opponent) -> float | None:
    """The logarithm of the reference player's odds, where they are known."""
    agent = opponent.agent
    if level := level_of(agent):
        return _odds_on(opponent.rules.payoff, level.target, level.rules.payoff)
    is_known = isinstance(agent, BuiltIn) and agent.name == agent.kind and agent.name in _WITHOUT_TARGET
    return _odds_on(opponent.rules.payoff, *_WITHOUT_TARGET[agent.name]) if is_known else None


def _odds_in(game: SavedGame, levels: Sequence[tuple[Opponent, float]]) -> float | None:
    if ADAPTS in game.identity:  # The built-in levels mark the way along its dial, which ends near `expert`.
        marks = [
            (level.params["skill"], level.target, level.rules.payoff) for level in SHIPPED_LEVELS.values()
        ]
        skills, rates, piles = zip(*sorted([*marks, (1.0, *_WITHOUT_TARGET["expert"])]), strict=True)
        odds = [_odds_on(game.rules.payoff, *measured) for measured in zip(rates, piles, strict=True)]
        return float(np.interp(game.identity["params"]["skill"], skills, odds))
    if game.target:
        return _log_odds(game.target)
    return next((odds for level, odds in levels if level.has_played(game)), None)


def _odds_on(payoff: int, win_rate: float, measured_on: int) -> float:
    """Taller piles leave less to luck. From 13 to 26 cards, measured logarithms grew by 1.2 to 1.3 times."""
    return _log_odds(win_rate) * (payoff / measured_on) ** (1 / 3)


def _results(games: Sequence[SavedGame]) -> list[tuple[SavedGame, float]]:
    """The finished games as they ended, each with the person's points."""
    in_order = sorted(games, key=lambda game: game.updated)
    return [(game, points_of(game.result, HUMAN)) for game in in_order if game.result]


def _likeliest_edge(evidence: Sequence[tuple[float, float]]) -> float:
    """What the person adds to the logarithm of the odds, given those and the points in each game."""
    odds, points = np.reshape(evidence, (-1, 2)).T
    chances = _chance(_EDGES[:, None] + odds)
    fit = np.log(chances) @ points + np.log1p(-chances) @ (1 - points)
    return _EDGES[np.argmax(fit - (_EDGES / _PRIOR_SPREAD) ** 2 / 2)]


def _log_odds(chance: float) -> float:
    return math.log(chance / (1 - chance))


def _chance(log_odds: Any) -> Any:
    return 1 / (1 + np.exp(-log_odds))
