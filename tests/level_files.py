"""Exports of levels that were set by hand, for tests that need no tuning run."""

from spite import Rules
from spite.agents.levels.dials import SKILLED
from spite.agents.levels.exported import LevelData
from spite.agents.levels.level import Level
from spite.export.document import document_of
from spite.network.learned.architecture import LEARNED
from spite.network.weights import Weights
from spite.search.evaluation import FIRST_DISCARD_COSTS

UNMEASURED = {"win_rate": 0.5, "interval": [0.0, 1.0], "games": 0}
PROVENANCE = {"version": "test", "seed": 0, "games": 0}


def untuned_document(levels, weights=None):
    """``levels`` maps names to ``(rules, params)``, as in ``{"easy": ("skipbo", {"skill": 0.2})}``."""
    made = {
        name: (Level(Rules.load(rules), 0.5, {"skill": 0.5, "sharp": False, "pace": 0} | params), UNMEASURED)
        for name, (rules, params) in levels.items()
    }
    data = LevelData(
        SKILLED.points, FIRST_DISCARD_COSTS.tolist(), (weights or Weights.read(LEARNED)).record.tobytes()
    )
    return document_of(made, data, "casual", PROVENANCE)
