"""Exports of levels that were set by hand, for tests that need no tuning run."""

from spite import Rules
from spite.agents.catalogue import BuiltIn
from spite.agents.levels.dials import DIALS, RETIRED_DIALS
from spite.agents.levels.exported import numbers_of
from spite.agents.levels.level import Level
from spite.export.document import document_of

UNMEASURED = {"win_rate": 0.5, "interval": [0.0, 1.0], "games": 0}
PROVENANCE = {"version": "test", "seed": 0, "games": 0}


def untuned_document(levels, weights=None, dial="graded"):
    """``levels`` maps names to ``(rules, params)``, as in ``{"easy": ("skipbo", {"skill": 0.2})}``."""
    made = {
        name: (
            Level(Rules.load(rules), 0.5, {"skill": 0.5, "sharp": False, "pace": 0} | params, dial),
            UNMEASURED,
        )
        for name, (rules, params) in levels.items()
    }
    numbers = numbers_of((DIALS | RETIRED_DIALS)[dial], weights or BuiltIn(dial).weights())
    return document_of(made, numbers, "casual", PROVENANCE)
