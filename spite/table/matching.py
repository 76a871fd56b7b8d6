"""Finding a person an even game: the level to suggest, and the skill of the opponent that adapts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from spite.agents.levels.adaptive import FIRST_SKILL, next_skill
from spite.saved_games.saved import ADAPTS, HUMAN, SavedGame, points_of
from spite.table.opponents import Opponent

_SKILL_DIGITS = 2
_GAMES_WEIGHED = 20  # People improve, so only their latest games count.
_PRIOR_SPREAD = 1.0  # How far people differ from the reference player, in the logarithm of their odds.
_EDGES = [step / 100 for step in range(-500, 501)]


@dataclass(frozen=True)
class Suggestion:
    opponent: Opponent
    win_rate: float  # The person's, as expected from so many ``games``.
    games: int


def adapted_skill(games: Sequence[SavedGame]) -> float:
    """The adaptive opponent's skill after these games of one person."""
    skill = FIRST_SKILL
    results = [game.result for game in sorted(games, key=_end) if game.result and ADAPTS in game.identity]
    for earlier, result in enumerate(results):
        skill = next_skill(skill, points_of(result, HUMAN), games=earlier)
    return round(skill, _SKILL_DIGITS)


def even_level(games: Sequence[SavedGame], opponents: Sequence[Opponent]) -> Suggestion | None:
    """The level against which a person's expected win rate is nearest to a half.

    Each level has the odds of the reference player against it. The person multiplies all these odds by one
    factor, which is estimated from their games without hints.
    """
    levels = [(each, _log_odds(rate)) for each in opponents if (rate := each.reference_rate)]
    evidence = [
        (odds, points_of(game.result, HUMAN))
        for game in sorted(games, key=_end)
        for level, odds in levels
        if game.result and not game.hints and level.has_played(game)
    ][-_GAMES_WEIGHED:]
    if not levels:
        return None
    edge = max(_EDGES, key=lambda each: _log_posterior(each, evidence))
    level, odds = min(levels, key=lambda pair: abs(pair[1] + edge))
    return Suggestion(level, _chance(odds + edge), len(evidence))


def _end(game: SavedGame) -> str:
    return game.updated


def _log_odds(chance: float) -> float:
    return math.log(chance / (1 - chance))


def _chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def _log_posterior(edge: float, evidence: Sequence[tuple[float, float]]) -> float:
    chances = ((_chance(odds + edge), points) for odds, points in evidence)
    fit = sum(points * math.log(chance) + (1 - points) * math.log(1 - chance) for chance, points in chances)
    return fit - (edge / _PRIOR_SPREAD) ** 2 / 2
