"""Pictures of results, in matplotlib. See docs/plots.md.

Each plot takes a result or its folder and an optional ``ax``, and returns the axes that it drew on.
They draw from a run's summaries, so their cost in memory does not grow with its games.
"""

from spite.plots.calibration_curves import calibration
from spite.plots.distributions import endings, lengths, scores
from spite.plots.findings import mistakes, rating, winning_chance
from spite.plots.gallery import save
from spite.plots.game_course import course
from spite.plots.matrix import win_rates
from spite.plots.progress import evidence, learning_curve
from spite.plots.strength import ratings, strength_vs_time
from spite.plots.sweeps import sweep
from spite.plots.theme import colours, style

__all__ = [
    "calibration",
    "colours",
    "course",
    "endings",
    "evidence",
    "learning_curve",
    "lengths",
    "mistakes",
    "rating",
    "ratings",
    "save",
    "scores",
    "strength_vs_time",
    "style",
    "sweep",
    "win_rates",
    "winning_chance",
]
