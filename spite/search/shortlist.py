"""What all code shares that keeps a few plans aside, to play them out."""

import numpy as np

from spite.jit.decorators import Record, helper
from spite.search.state import search_at


@helper
def copy_plan(source: Record, target: Record, length: int) -> int:
    for index in range(length):
        target["plan"][index] = source["plan"][index]
    return length


@helper
def best_value(planner: Record) -> int:
    """Of the plan that a searching planner has just made."""
    search = search_at(planner["memory"])
    return int(np.int64(search["candidates"][search["best"]]["value"]))
