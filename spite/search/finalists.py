"""A search in two stages: a quick evaluation rates every plan, and a thorough one ranks the finalists."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from spite.engine.state import VIEW
from spite.jit.decorators import Record, helper, kernel
from spite.jit.native import address_of, call_at, copy_record, entry_point, new_record, record_reader
from spite.search.afterstate import AFTERSTATE
from spite.search.candidates import UNDECIDED, look_from, result_at, value_after
from spite.search.evaluation import Evaluation, search_planner
from spite.search.planner import Planner
from spite.search.state import LOST, SEARCH, WON
from spite.search.tree import has_paid
from spite.search.writing import write_candidate
from spite.support.parameters import Parameter, Value

MAX_FINALISTS = 64
FINALISTS = (
    Parameter("finalists", 6, 1, MAX_FINALISTS, "most plans that the whole network judges", tune=False),
    Parameter("margin", 800, 0, 50_000, "thousandths of a card by which a finalist may trail the best"),
)
# The first stage errs most between plans that leave different centres. So each finalist takes this much from
# the claim of the other plans with its centre.
_CROWDING = 60
_FINALISTS_PRIORITY = 1 << 30  # More than any value, and less than a certainty.

_CLAIM = np.dtype([("number", "i8"), ("centre", "i8"), ("strength", "i8")], align=True)
FINAL = np.dtype(
    [
        ("search", SEARCH),  # First, so that the planner's memory is a search like any other.
        *((each.name, "i8") for each in FINALISTS),
        ("first_policy", "i8"),  # The address of the first stage's policy.
        ("prepare", "i8"),  # These three are the thorough evaluation's.
        ("evaluate", "i8"),
        ("memory", "i8"),
        ("count", "i8"),  # The first claims are the finalists'.
        ("spare", _CLAIM),
        ("claims", _CLAIM, SEARCH["candidates"].shape),
    ],
    align=True,
)
final_at = record_reader(FINAL)


class FinalistsPlanner(Planner):
    """After a plan its search holds all the candidates, and the finalists have the highest priority."""

    def __init__(self, first_stage: Evaluation, thorough: Evaluation, params: Mapping[str, Value]) -> None:
        self._final = final = new_record(FINAL)
        first_planner = search_planner(first_stage, params, final["search"])
        for each in FINALISTS:
            final[each.name] = params.get(each.name, each.default)
        final["first_policy"] = first_planner.record["policy"]
        final["prepare"] = entry_point(thorough.prepare, VIEW, AFTERSTATE)
        final["evaluate"] = entry_point(thorough.evaluate, VIEW, AFTERSTATE)
        final["memory"] = address_of(thorough.memory)
        super().__init__(_policy, final["search"], keeps=(first_planner, thorough))

    @contextmanager
    def thorough(self) -> Iterator[None]:
        """Meanwhile its search weighs with the thorough evaluation."""
        swap_evaluations(self._final)
        try:
            yield
        finally:
            swap_evaluations(self._final)


@kernel
def _policy(view: Record, planner: Record) -> int:
    final = final_at(planner["memory"])
    search = final["search"]
    length = call_at(final["first_policy"], view, planner)
    final["count"], certainty = 0, search["candidates"][search["best"]]["certainty"]
    if certainty in (WON, LOST):
        return length
    _choose_finalists(final, _list_claims(final))
    swap_evaluations(final)
    _judge(view, final)
    swap_evaluations(final)
    return write_candidate(view, planner, search["best"])


@helper
def centre_after(search: Record, number: int) -> int:
    """A number that is the same for candidates that leave the same centre and end in the same way."""
    node = search["tree"]["nodes"][search["candidates"][number]["node"]]
    return node["wanted"] << 2 | has_paid(node) << 1 | (node["hand"] == 0)


@helper
def _list_claims(final: Record) -> int:
    """Return how many candidates are within the margin. They all have the best certainty."""
    search, count = final["search"], 0
    lowest = search["candidates"][search["best"]]["priority"] - final["margin"]
    for number in range(search["count"]):
        candidate, claim = search["candidates"][number], final["claims"][count]
        claim["number"], claim["strength"] = number, candidate["priority"]
        claim["centre"] = centre_after(search, number)
        count += candidate["priority"] >= lowest
    return count


@helper
def _choose_finalists(final: Record, count: int) -> None:
    """Move the strongest claims to the front. Among equals the earlier candidate goes first."""
    claims, final["count"] = final["claims"], min(count, final["finalists"])
    for place in range(final["count"]):
        strongest = place
        for other in range(place + 1, count):
            strongest = other if claims[other]["strength"] > claims[strongest]["strength"] else strongest
        copy_record(final["spare"], claims[strongest])
        for other in range(strongest, place, -1):
            copy_record(claims[other], claims[other - 1])
        copy_record(claims[place], final["spare"])
        for other in range(place + 1, count):
            claims[other]["strength"] -= _CROWDING * (claims[other]["centre"] == claims[place]["centre"])


@helper
def swap_evaluations(final: Record) -> None:
    search, afterstate = final["search"], final["search"]["afterstate"]
    search["prepare"], final["prepare"] = final["prepare"], search["prepare"]
    search["evaluate"], final["evaluate"] = final["evaluate"], search["evaluate"]
    afterstate["memory"], final["memory"] = final["memory"], afterstate["memory"]


@helper
def _judge(view: Record, final: Record) -> None:
    search = final["search"]
    call_at(search["prepare"], view, search["afterstate"])
    for claim in final["claims"][: final["count"]]:
        candidate = search["candidates"][claim["number"]]
        look_from(view, search, int(np.int64(candidate["node"])))
        if result_at(view, search["tree"]["nodes"][candidate["node"]], search["afterstate"]) == UNDECIDED:
            value = value_after(view, search, int(np.int64(candidate["last_move"])))
            candidate["priority"] += value - candidate["value"]
            candidate["value"] = value
        candidate["priority"] += _FINALISTS_PRIORITY
        if candidate["priority"] > search["candidates"][search["best"]]["priority"]:
            search["best"] = claim["number"]
