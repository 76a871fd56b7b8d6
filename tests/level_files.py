"""Exports of levels that were set by hand, for tests that need no tuning run."""

from spite import Rules
from spite.agents._levels import Level
from spite.agents.network._weights import Weights
from spite.tuning._document import current_numbers, document_of

UNMEASURED = {"win_rate": 0.5, "interval": [0.0, 1.0], "games": 0}
PROVENANCE = {"version": "test", "seed": 0, "games": 0}


def untuned_document(levels, weights=None):
    """``levels`` maps names to ``(rules, params)``, as in ``{"easy": ("skipbo", {"skill": 0.2})}``."""
    made = {
        name: (Level(Rules.load(rules), 0.5, {"skill": 0.5, "sharp": False, "pace": 0} | params), UNMEASURED)
        for name, (rules, params) in levels.items()
    }
    return document_of(made, current_numbers(weights or Weights.read()), "casual", PROVENANCE)
