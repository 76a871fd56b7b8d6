"""The settings of a search. Its record, agents' parameters and the export's checks follow from these.

A new one needs a default under which the search plays as before, and a group of its own: agents list
their parameters by these groups.
"""

from collections.abc import Mapping

from spite.support.parameters import Parameter, Value

MAX_BUDGET = 4096
MAX_BEAM = 64
PER_MILLE = 1000
LOW_STOCK = 20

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
HABITS = (
    Parameter("natural", False, meaning="make no odd turn, waste no king, and hoard no rank in the hand"),
    Parameter("urgency", 0, 0, 1000, f"more haste for each card that the stock is short of {LOW_STOCK}"),
    Parameter("tidy", False, meaning="never make a discard that looks absurd, whatever it is judged worth"),
    Parameter(
        "misjudge", 0, 0, 10_000, "per mille of its judgement that is lost; past 1000 it prefers bad plans"
    ),
)

SEARCH_SETTINGS = {each.name: each for each in (*BUDGET, *HANDICAPS, *HABITS)}


def search_settings(params: Mapping[str, Value]) -> dict[str, int]:
    """Every setting: from ``params`` where they have it, and else its default."""
    return {name: int(params.get(name, each.default)) for name, each in SEARCH_SETTINGS.items()}
