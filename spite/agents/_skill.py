"""The skill dial: one number that sets all of the search's handicaps."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence

from spite.agents._parameters import Parameter, Value
from spite.agents.search._minds import search_settings

Dial = Mapping[str, Sequence[float]]  # Rising values of `skill`, and each setting's value at them.

MAX_PACE = 2000
SKILL = (
    Parameter("skill", 0.5, 0.0, 1.0, "from a beginner at 0 to the strength of `learned` at 1"),
    Parameter("sharp", False, meaning="never miss a win in plain sight, or a safe turn, whatever the skill"),
    Parameter("pace", 0, 0, MAX_PACE, "thousandths of a card that it gives up to play a card, not hoard it"),
)

_SKILLS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
# Noise never exceeds haste, so chance alone cannot make a plan beat one that plays more cards.
_HANDICAPS = {
    "sight": (1000, 1300, 2200, 4500, 10_000, 20_000),
    "overlook": (750, 400, 150, 40, 0, 0),
    "lapse": (1000, 1000, 700, 300, 0, 0),
    "haste": (4000, 1400, 750, 450, 260, 0),
    "noise": (4000, 1200, 550, 280, 100, 0),
}
DIAL: Dial = {
    "skill": _SKILLS,
    **{name: _HANDICAPS.get(name, (usual,) * len(_SKILLS)) for name, usual in search_settings({}).items()},
}


def skill_settings(params: Mapping[str, Value], dial: Dial = DIAL) -> dict[str, int]:
    """The search's settings for the parameters of ``skilled``. Full skill has no handicap at all.

    Between the dial's points each setting runs in a straight line. Exports hold their own dial but are read
    by this function, so reshape the dial by its numbers alone.
    """
    skill, skills = float(params["skill"]), dial["skill"]
    above = min(bisect_right(skills, skill), len(skills) - 1)
    share = (skill - skills[above - 1]) / (skills[above] - skills[above - 1])
    settings = {
        name: round(points[above - 1] + share * (points[above] - points[above - 1]))
        for name, points in dial.items()
        if name != "skill"
    }
    settings["haste"] += int(params["pace"])
    if skill == 1:
        settings["sight"] = 0
    if params["sharp"]:
        settings["lapse"] = 0
    return settings
