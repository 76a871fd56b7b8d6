"""The settings and the scratch space of a search."""

import numpy as np

from spite._native import record_reader
from spite._rules import KING, MAX_HAND, MAX_PILES, MAX_STACKS
from spite.agents._mind import MAX_PLAN
from spite.agents.search._outlook import OUTLOOK, PACKED_PILES
from spite.agents.search._proofs import PROOF
from spite.agents.search._tree import NODE, TREE

MAX_BUDGET = 4096
MAX_BEAM = 64
_MAX_WEIGHED = MAX_BUDGET * (1 + MAX_STACKS) + 1  # Plays of the pay-off card come on top of the budget.
PER_MILLE = 1000

# What is certain about a plan. A better verdict beats any value.
LOST, UNSAFE, OPEN, WON = range(4)

# The parameters in _minds.py say what these mean.
SETTINGS = np.dtype(
    [(name, "i8") for name in ("nodes", "beam", "eager", "sight", "overlook", "lapse", "haste", "noise")]
)

CANDIDATE = np.dtype(
    [
        ("node", "i4"),
        ("last_move", "i4"),  # A discard, `pass` or NO_MOVE.
        ("verdict", "i4"),
        ("value", "i4"),
        ("appeal", "i8"),  # What it is chosen by: the verdict, then the value with handicaps.
    ],
    align=True,
)

SEARCH = np.dtype(
    [
        ("settings", SETTINGS),
        ("prepare", "i8"),  # The address of what the evaluation does once for each view, or 0.
        ("evaluate", "i8"),
        ("discard_costs", "i4", (KING + 1, KING + 1)),
        ("outlook", OUTLOOK),
        ("horizon", "i8"),  # The plays that this decision sees ahead.
        ("alert", "i8"),  # Whether this decision makes the exact checks.
        ("lead", "i8"),
        ("count", "i8"),  # Of candidates.
        ("best", "i8"),
        ("heights", "i8", (MAX_STACKS,)),  # The centre as far as the plan has been written.
        ("start", NODE),
        ("path", "i4", (MAX_PLAN,)),
        ("packed", *PACKED_PILES),
        ("narrow", "u1", (_MAX_WEIGHED,)),  # Candidates whose other discards are still untried.
        ("candidates", CANDIDATE, (_MAX_WEIGHED + (MAX_BEAM + 1) * MAX_HAND * MAX_PILES,)),
        ("tree", TREE),
        ("proof", PROOF),
        ("rivals_proof", PROOF),
    ],
    align=True,
)
search_at = record_reader(SEARCH)
