"""The record that a search works in."""

import numpy as np

from spite.engine.rules import MAX_HAND, MAX_PILES, MAX_STACKS
from spite.jit.native import record_reader
from spite.search.afterstate import AFTERSTATE, PACKED_PILES
from spite.search.planner import MAX_PLAN
from spite.search.proofs import PROOF
from spite.search.settings import MAX_BEAM, MAX_BUDGET, SEARCH_SETTINGS
from spite.search.tidiness import DISCARDS
from spite.search.tree import MOST_BEYOND, NODE, TREE

_MAX_WEIGHED = MAX_BUDGET * (1 + MOST_BEYOND) + 1
NUMBER_BITS = _MAX_WEIGHED.bit_length()  # Of a candidate.
NUMBER_MASK = (1 << NUMBER_BITS) - 1
WIDENED = -(1 << 62)

# What is certain about a plan. A better certainty beats any value.
LOST, UNSAFE, OPEN, WON = range(4)

CANDIDATE = np.dtype(
    [
        ("node", "i4"),
        ("last_move", "i4"),  # A discard, `pass` or NO_MOVE.
        ("certainty", "i2"),
        ("flaws", "i2"),  # Against natural play.
        ("value", "i4"),
        ("priority", "i8"),  # What it is chosen by: the certainty, few flaws, the value with handicaps.
        # While its other discards are untried: the priority above the inverted number, so that one maximum
        # finds the first of the best. Otherwise WIDENED.
        ("promise", "i8"),
    ],
    align=True,
)

SEARCH = np.dtype(
    [
        ("settings", [(name, "i8") for name in SEARCH_SETTINGS]),
        ("prepare", "i8"),  # The address of what the evaluation does once for each view, or 0.
        ("evaluate", "i8"),
        ("discards", *DISCARDS),
        ("afterstate", AFTERSTATE),
        ("horizon", "i8"),  # The plays that this decision sees ahead.
        ("haste", "i8"),  # That of the settings, with their urgency.
        ("proves", "i8"),  # Whether this decision makes the exact checks.
        ("lead", "i8"),
        ("listed", "i8"),  # Candidates,
        ("count", "i8"),  # and those of them that have been weighed.
        ("best", "i8"),
        ("best_priority", "i8"),
        ("heights", "i8", (MAX_STACKS,)),  # The centre as far as the plan has been written.
        ("start", NODE),
        ("path", "i4", (MAX_PLAN,)),
        ("packed", *PACKED_PILES),
        ("candidates", CANDIDATE, (_MAX_WEIGHED + (MAX_BEAM + 1) * MAX_HAND * MAX_PILES,)),
        ("tree", TREE),
        ("proof", PROOF),
        ("rivals_proof", PROOF),
    ],
    align=True,
)
search_at = record_reader(SEARCH)
