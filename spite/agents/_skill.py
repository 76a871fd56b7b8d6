"""The skill dial: one number that sets all of the search's handicaps."""

from collections.abc import Mapping

import numpy as np

from spite.agents._parameters import Parameter, Value
from spite.agents.search._minds import search_settings

SKILL = (
    Parameter("skill", 0.5, 0.0, 1.0, "from a beginner at 0 to the strength of `learned` at 1"),
    Parameter("sharp", False, meaning="never miss a win in plain sight, or a safe turn, whatever the skill"),
    Parameter("pace", 0, 0, 2000, "thousandths of a card that it gives up to play a card, not hoard it"),
)

# Between these points each handicap runs in a straight line.
_SKILLS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
_HANDICAPS = {
    "sight": (1000, 1500, 2500, 4000, 7000, 14000),
    "overlook": (600, 300, 150, 60, 15, 0),
    "lapse": (1000, 1000, 600, 0, 0, 0),
    "haste": (2500, 1100, 600, 300, 110, 0),
    "noise": (2500, 1100, 600, 330, 150, 0),
}


def skill_settings(params: Mapping[str, Value]) -> dict[str, int]:
    """The search's settings for the parameters of ``skilled``. Full skill has no handicap at all."""
    skill = float(params["skill"])
    settings = {name: round(float(np.interp(skill, _SKILLS, points))) for name, points in _HANDICAPS.items()}
    settings["eager"] = int(skill < 1)
    settings["haste"] += int(params["pace"])
    if skill == 1:
        settings["sight"] = 0
    if params["sharp"]:
        settings["lapse"] = 0
    return search_settings(settings)
