"""Putting a search together from its settings and an evaluation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from spite._jit import Record
from spite._native import address_of, entry_point, new_record
from spite.agents._compiled import Mind
from spite.agents._parameters import Parameter, Value
from spite.agents._tidiness import discard_costs
from spite.agents.search._outlook import OUTLOOK
from spite.agents.search._policy import search_policy
from spite.agents.search._state import MAX_BEAM, MAX_BUDGET, PER_MILLE, SEARCH
from spite.engine._state import VIEW

BUDGET = (
    Parameter("nodes", 300, 1, MAX_BUDGET, "most positions that it looks at for a decision", tune=False),
    Parameter("beam", 3, 0, MAX_BEAM, "how many of the best positions get every discard tried", tune=False),
    Parameter("eager", True, meaning="always play a pay-off card that fits, unless that loses at once"),
)
HANDICAPS = (
    Parameter(
        "sight", 0, 0, 50_000, "plays that it sees ahead, in thousandths (2500: two or three); 0 is all"
    ),
    Parameter("overlook", 0, 0, PER_MILLE, "chance per mille that it misses a discard pile in a decision"),
    Parameter("lapse", 0, 0, PER_MILLE, "chance per mille that it skips the exact checks on a last card"),
    Parameter("haste", 0, 0, 10_000, "thousandths of a card added to a plan for each card played"),
    Parameter("noise", 0, 0, 10_000, "most thousandths of a card added to a plan at random"),
)

# These only pick the first discard to try at each node. The evaluation has the last word.
FIRST_DISCARD_COSTS = discard_costs(
    {
        "open_pile": 30,
        "step_down": 10,
        "gap_down": 50,
        "per_rank_down": 8,
        "bury": 120,
        "per_rank_up": 3,
        "bury_king": 400,
        "discard_king": 400,
    }
)


@dataclass(frozen=True)
class Evaluation:
    """A compiled ``evaluate(view, outlook)``, and optionally its record and a ``prepare`` for each view."""

    evaluate: Any
    prepare: Any = None
    memory: Record = None
    keeps: object = None  # Whatever else the record holds the address of.


def search_settings(params: Mapping[str, Value]) -> dict[str, int]:
    """Every field of SETTINGS: from ``params`` where they have it, and else its default."""
    return {each.name: int(params.get(each.name, each.default)) for each in (*BUDGET, *HANDICAPS)}


def search_mind(evaluation: Evaluation, params: Mapping[str, Value] | None = None) -> Mind:
    """A mind that searches whole turns."""
    search = new_record(SEARCH)
    for name, value in search_settings(params or {}).items():
        search["settings"][name] = value
    search["discard_costs"] = FIRST_DISCARD_COSTS
    search["evaluate"] = entry_point(evaluation.evaluate, VIEW, OUTLOOK)
    if evaluation.prepare is not None:
        search["prepare"] = entry_point(evaluation.prepare, VIEW, OUTLOOK)
    if evaluation.memory is not None:
        search["outlook"]["memory"] = address_of(evaluation.memory)
    return Mind(search_policy, search, keeps=evaluation)
