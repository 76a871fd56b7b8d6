"""Putting a search together from its settings and an evaluation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from spite.engine.state import VIEW
from spite.jit.decorators import Record
from spite.jit.native import address_of, entry_point, new_record
from spite.search.afterstate import AFTERSTATE
from spite.search.planner import Planner
from spite.search.policy import search_policy
from spite.search.settings import search_settings
from spite.search.state import SEARCH
from spite.search.tidiness import discard_costs, discard_table
from spite.support.parameters import Value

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
    """A compiled ``evaluate(view, afterstate)``, maybe with its record and a ``prepare`` for each view."""

    evaluate: Any
    prepare: Any = None
    memory: Record = None
    keeps: object = None  # Whatever else the record holds the address of.


def search_planner(evaluation: Evaluation, params: Mapping[str, Value], search: Record = None) -> Planner:
    """A planner that searches whole turns, in a SEARCH record that is given or new."""
    search = new_record(SEARCH) if search is None else search
    for name, value in search_settings(params).items():
        search["settings"][name] = value
    search["discards"] = discard_table(FIRST_DISCARD_COSTS)
    search["evaluate"] = entry_point(evaluation.evaluate, VIEW, AFTERSTATE)
    if evaluation.prepare is not None:
        search["prepare"] = entry_point(evaluation.prepare, VIEW, AFTERSTATE)
    if evaluation.memory is not None:
        search["afterstate"]["memory"] = address_of(evaluation.memory)
    return Planner(search_policy, search, keeps=evaluation)
