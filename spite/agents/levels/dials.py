"""Skill dials: one number that sets all of a search's handicaps. A released dial never changes."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from spite.network.architecture import Architecture
from spite.network.expert.architecture import EXPERT
from spite.network.learned.architecture import LEARNED
from spite.support.parameters import Parameter, Value

Points = Mapping[str, Sequence[float]]  # Rising values of `skill`, and each setting's value at them.
MAX_PACE = 2000


@dataclass(frozen=True, kw_only=True)
class Dial:
    agent: str  # The built-in agent that has it, which is also how an export names it.
    network: Architecture | None  # Without one it judges by the hand-written evaluation,
    evaluation: Mapping[str, int] = field(default_factory=dict)  # with these weights.
    parameters: tuple[Parameter, ...]
    points: Points  # A setting of the search that it leaves out has its default.


def _parameters(skill_means: str) -> tuple[Parameter, ...]:
    return (
        Parameter("skill", 0.5, 0.0, 1.0, skill_means),
        Parameter(
            "sharp", False, meaning="never miss a win in plain sight, or a safe turn, whatever the skill"
        ),
        Parameter(
            "pace", 0, 0, MAX_PACE, "thousandths of a card that it gives up to play a card, not hoard it"
        ),
    )


SKILLED = Dial(
    agent="skilled",
    network=LEARNED,
    parameters=_parameters("from a beginner at 0 to the strength of `learned` at 1"),
    points={
        "skill": (0.0, 0.2, 0.4, 0.6, 0.8, 1.0),
        "nodes": (300,) * 6,
        "beam": (3,) * 6,
        "eager": (1,) * 6,
        "sight": (1000, 1300, 2200, 4500, 10_000, 20_000),
        "overlook": (750, 400, 150, 40, 0, 0),
        "lapse": (1000, 1000, 700, 300, 0, 0),
        "haste": (4000, 1400, 750, 450, 260, 0),
        # Noise never exceeds haste, so chance alone cannot make a plan beat one that plays more cards.
        "noise": (4000, 1200, 550, 280, 100, 0),
    },
)
COMPACT = Dial(
    agent="compact",
    network=None,
    # Its own copy, found by playing `casual` on piles of 26 with tidy discards.
    evaluation={
        "king": 565,
        "hand_card": 176,
        "twin": 125,
        "ace": 4,
        "variety": 84,
        "in_runs": 24,
        "near_payoff": 71,
        "reach": 460,
        "reach_decay": 40,
        "block": 1750,
        "block_decay": 57,
        "block_early": 68,
        "after_payoff": 1160,
        "new_hand": 550,
        "pile_card": -80,
        "open_pile": -32,
        "step_down": -38,
        "gap_down": -14,
        "per_rank_down": 5,
        "bury": 104,
        "per_rank_up": -8,
        "bury_king": 30,
        "discard_king": 12,
    },
    parameters=_parameters("from a true beginner at 0 to the strength of `lookahead` at 1"),
    points={
        "skill": (0.0, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0),
        "nodes": (300,) * 7,
        "beam": (3,) * 7,
        "eager": (1,) * 7,
        "sight": (1000, 1000, 1200, 1900, 2900, 4400, 12_000),
        "overlook": (880, 650, 470, 220, 90, 30, 0),
        "lapse": (1000, 1000, 1000, 900, 600, 300, 0),
        "haste": (800, 800, 750, 430, 240, 130, 0),
        "noise": (0, 200, 400, 350, 200, 110, 0),
        "tidy": (1,) * 7,
        "misjudge": (4400, 1700, 900, 0, 0, 0, 0),
    },
)
GRADED = Dial(
    agent="graded",
    network=EXPERT,
    parameters=_parameters("from a true beginner at 0 to the strength of `expert` at 1"),
    points={
        "skill": (0.0, 0.1, 0.2, 0.4, 0.6, 0.8, 0.99, 1.0),
        "nodes": (300,) * 8,
        "beam": (3,) * 8,
        # Holding a pay-off card back at times makes up for the second stage of `expert`'s search.
        "eager": (1, 1, 1, 1, 1, 1, 1, 0),
        "sight": (1000, 1000, 1150, 1750, 3000, 5500, 20_000, 20_000),
        "overlook": (800, 620, 470, 240, 90, 20, 0, 0),
        "lapse": (1000, 1000, 1000, 900, 500, 200, 0, 0),
        "haste": (900, 1000, 1000, 720, 480, 280, 10, 0),
        "noise": (0, 300, 600, 560, 340, 170, 0, 0),
        # Now and then an absurd-looking discard is the best one, so full skill may make it.
        "tidy": (1, 1, 1, 1, 1, 1, 1, 0),
        "misjudge": (2800, 1250, 800, 0, 0, 0, 0, 0),
    },
)
DIALS = {dial.agent: dial for dial in (SKILLED, COMPACT, GRADED)}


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
