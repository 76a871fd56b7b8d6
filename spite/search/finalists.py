"""A search in two stages: a quick evaluation screens every plan, and a thorough one ranks the finalists."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from spite.engine.state import VIEW
from spite.jit.decorators import Record, helper, kernel
from spite.jit.native import address_of, call_at, copy_record, entry_point, new_record, record_reader
from spite.search.candidates import UNDECIDED, look_from, result_at, value_after
from spite.search.evaluation import Evaluation, search_planner
from spite.search.outlook import OUTLOOK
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
# The screen errs most between plans that leave different centres. So each finalist takes this much from
# the claim of the other plans with its centre.
_CROWDING = 60
_FINALISTS_APPEAL = 1 << 30  # More than any value, and less than a verdict.

_CLAIM = np.dtype([("number", "i8"), ("centre", "i8"), ("strength", "i8")], align=True)
FINAL = np.dtype(
    [
        ("search", SEARCH),  # First, so that the planner's memory is a search like any other.
        *((each.name, "i8") for each in FINALISTS),
        ("screening", "i8"),  # The address of the first stage's policy.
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
    """After a plan its search holds all the candidates, with the finalists ahead of the others in appeal."""

    def __init__(self, screen: Evaluation, thorough: Evaluation, params: Mapping[str, Value]) -> None:
        self._final = final = new_record(FINAL)
        screening = search_planner(screen, params, final["search"])
        for each in FINALISTS:
            final[each.name] = params.get(each.name, each.default)
        final["screening"] = screening.record["policy"]
        final["prepare"] = entry_point(thorough.prepare, VIEW, OUTLOOK)
        final["evaluate"] = entry_point(thorough.evaluate, VIEW, OUTLOOK)
        final["memory"] = address_of(thorough.memory)
        super().__init__(_policy, final["search"], keeps=(screening, thorough))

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
    length = call_at(final["screening"], view, planner)
    final["count"], verdict = 0, search["candidates"][search["best"]]["verdict"]
    if verdict in (WON, LOST):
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
    """Return how many candidates are within the margin. They all have the best verdict."""
    search, count = final["search"], 0
    lowest = search["candidates"][search["best"]]["appeal"] - final["margin"]
    for number in range(search["count"]):
        candidate, claim = search["candidates"][number], final["claims"][count]
        claim["number"], claim["strength"] = number, candidate["appeal"]
        claim["centre"] = centre_after(search, number)
        count += candidate["appeal"] >= lowest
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
    search, outlook = final["search"], final["search"]["outlook"]
    search["prepare"], final["prepare"] = final["prepare"], search["prepare"]
    search["evaluate"], final["evaluate"] = final["evaluate"], search["evaluate"]
    outlook["memory"], final["memory"] = final["memory"], outlook["memory"]


@helper
def _judge(view: Record, final: Record) -> None:
    search = final["search"]
    call_at(search["prepare"], view, search["outlook"])
    for claim in final["claims"][: final["count"]]:
        candidate = search["candidates"][claim["number"]]
        look_from(view, search, int(np.int64(candidate["node"])))
        if result_at(view, search["tree"]["nodes"][candidate["node"]], search["outlook"]) == UNDECIDED:
            value = value_after(view, search, int(np.int64(candidate["last_move"])))
            candidate["appeal"] += value - candidate["value"]
            candidate["value"] = value
        candidate["appeal"] += _FINALISTS_APPEAL
        if candidate["appeal"] > search["candidates"][search["best"]]["appeal"]:
            search["best"] = claim["number"]
