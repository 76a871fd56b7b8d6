"""Moving a dial's skill after each game, so that a player wins a chosen share of their games.

The exported module's ``nextSkill`` is the same rule.
"""

from math import sqrt

FIRST_SKILL = 0.5

# Steps shrink as games add up, but only to _LEAST_STEP, which still follows a player who improves.
_STEP_SCALE = 3
_STEP_DELAY = 5
_LEAST_STEP = 0.05


def next_skill(skill: float, result: float, *, target: float = 0.5, games: int) -> float:
    """``result`` is the player's 1, 0.5 or 0, in a game that ``games`` others came before."""
    step = max(_STEP_SCALE / (games + _STEP_DELAY), _LEAST_STEP)
    # Moving the root makes steps small near the top, so one loss does not pull a strong player far off it.
    root = min(max(sqrt(1 - skill) - step * (result - target), 0.0), 1.0)
    return 1 - root * root
