"""Pictures of results, in matplotlib. See docs/plots.md.

Each plot takes a result or its folder and an optional ``ax``, and returns the axes that it drew on.
They draw from a run's summaries, so their cost in memory does not grow with its games.
"""

from spite.plots._calibration import calibration
from spite.plots._course import course
from spite.plots._distributions import endings, lengths, scores
from spite.plots._gallery import save
from spite.plots._matrix import win_rates
from spite.plots._progress import evidence, learning_curve
from spite.plots._strength import ratings, strength_vs_time
from spite.plots._style import colours, style
from spite.plots._sweep import sweep

__all__ = [
    "calibration",
    "colours",
    "course",
    "endings",
    "evidence",
    "learning_curve",
    "lengths",
    "ratings",
    "save",
    "scores",
    "strength_vs_time",
    "style",
    "sweep",
    "win_rates",
]
