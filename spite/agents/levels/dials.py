"""Skill dials: one number that sets all of a search's handicaps.

A released dial never changes. When a better one takes its name, it moves to retired.json, so that stored
games can still be played again.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from spite.network.architecture import Architecture
from spite.network.learned.architecture import LEARNED
from spite.network.registry import ARCHITECTURES
from spite.support.files import read_json
from spite.support.parameters import Parameter, Value

Points = Mapping[str, Sequence[float]]  # Rising values of `skill`, and each setting's value at them.
MAX_PACE = 2000

DIAL_PARAMETERS = (
    Parameter("skill", 0.5, 0.0, 1.0, "from a beginner at 0 to full strength at 1"),
    Parameter("sharp", False, meaning="never miss a win in plain sight, or a safe turn, whatever the skill"),
    Parameter("pace", 0, 0, MAX_PACE, "thousandths of a card that it gives up to play a card, not hoard it"),
)


@dataclass(frozen=True, kw_only=True)
class Dial:
    agent: str  # The built-in agent that has it, which is also how an export names it.
    summary: str
    network: Architecture | None  # Without one it judges by the hand-written evaluation,
    evaluation: Mapping[str, int] = field(default_factory=dict)  # with these weights.
    points: Points  # A setting of the search that it leaves out has its default.
    play_version: int = 1


_POINTS: dict[str, Sequence[float]] = {
    "skill": (0.0, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0),
    "nodes": (200,) * 7,
    "beam": (3,) * 7,
    "eager": (1,) * 7,
    # With less than two plays in sight, it would find no use for its kings.
    "sight": (2000, 2000, 2000, 2200, 3000, 5000, 20_000),
    "overlook": (1000, 750, 550, 250, 90, 20, 0),
    "lapse": (1000, 1000, 1000, 900, 500, 200, 0),
    "haste": (900, 800, 700, 500, 300, 130, 0),
    # Noise never exceeds haste, so chance alone cannot make a plan beat one that plays more cards.
    "noise": (0, 200, 400, 400, 250, 100, 0),
    "natural": (1,) * 7,
    "tidy": (1,) * 7,
    "misjudge": (10_000, 1700, 1000, 200, 0, 0, 0),
}
COMPACT = Dial(
    agent="compact",
    summary="Like `graded`, with a hand-written evaluation in place of the network, so it is easy to port.",
    play_version=2,
    network=None,
    # Its own copy, found by playing `casual` on piles of 26 with natural play.
    evaluation={
        "king": 643,
        "hand_card": 169,
        "twin": 122,
        "ace": 13,
        "variety": 89,
        "in_runs": 19,
        "near_payoff": 80,
        "reach": 470,
        "reach_decay": 39,
        "block": 1803,
        "block_decay": 60,
        "block_early": 72,
        "after_payoff": 1077,
        "new_hand": 495,
        "pile_card": -78,
        "open_pile": -42,
        "step_down": -33,
        "gap_down": -20,
        "per_rank_down": 6,
        "bury": 93,
        "per_rank_up": -8,
        "bury_king": 48,
        "discard_king": 8,
    },
    points=_POINTS | {"urgency": (13,) * 7},
)
GRADED = Dial(
    agent="graded",
    summary="A small network with human faults, on one dial. It plays naturally at every skill.",
    play_version=2,
    network=LEARNED,
    # The network has learnt to run the stock out when it leads, so it needs more urging.
    points=_POINTS | {"urgency": (50,) * 7},
)
DIALS = {dial.agent: dial for dial in (GRADED, COMPACT)}

_NETWORKS = {each.player: each for each in ARCHITECTURES}
RETIRED_DIALS = {
    name: Dial(agent=name, **fields | {"network": _NETWORKS.get(fields["network"])})
    for name, fields in read_json(Path(__file__).with_name("retired.json")).items()
}


def skill_settings(params: Mapping[str, Value], dial: Points) -> dict[str, int]:
    """The search's settings for a dial's parameters. Full skill has no handicap at all.

    Between the dial's points each setting runs in a straight line. Exports hold their own dial but are read
    by this function, so a dial that needs other arithmetic needs a function of its own.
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
