"""``master``: try the finalists in sampled worlds, for as long as another world is worth its time.

Every plan meets the same worlds, so luck cancels in their differences. In a world the plan is played, the
others take their turns, and the value of the mover's next plan is the outcome.

Plans that leave the same centre share the others' replies too. That leaves so little luck between them that
a few worlds find the best of each centre, and the budget goes to the choice among those.
"""

import math
from collections.abc import Callable, Mapping
from statistics import NormalDist

import numpy as np

from spite.engine.cards import KING
from spite.engine.play import REFUSED, play
from spite.engine.sampling import count_unseen, sample_world
from spite.engine.state import GAME, IN_PLAY
from spite.jit.decorators import Record, helper, kernel
from spite.jit.native import address_of, call_at, copy_record, new_record, record_reader
from spite.search.afterstate import CARD, value_at_end
from spite.search.finalists import final_at
from spite.search.planner import MAX_PLAN, PLANNER, Planner, follow_plan, seed_from_view
from spite.search.settings import SEARCH_SETTINGS
from spite.search.shortlist import best_value, copy_plan
from spite.search.state import search_at
from spite.search.writing import write_candidate
from spite.support.parameters import Parameter, Value, with_defaults

MAX_PLANS = 32
MAX_WORLDS = 4096

_BUDGET = (
    Parameter("worlds", 512, 1, MAX_WORLDS, "the budget: most worlds sampled for a decision", tune=False),
    Parameter("depth", 1, 1, 20, "decisions of its own that a world looks ahead", tune=False),
    Parameter("plans", 20, 1, MAX_PLANS, "most plans on the shortlist", tune=False),
)
SEQUENTIAL = (*_BUDGET, *with_defaults([SEARCH_SETTINGS["eager"]], {"eager": False}))
_ROOT_SEARCH = {"nodes": 1500, "beam": 8, "margin": 1500}
_OWN_SEARCH = {"nodes": 100, "beam": 2, "finalists": 3}
_OTHERS_SEARCH = {"nodes": 60, "beam": 1, "finalists": 3}

# Of two plans that leave different centres, and of two that leave the same: how much their outcomes usually
# differ in one world, and how many worlds the network's own estimate of that difference is worth.
_USUAL_SPREADS, _PRIORS = (1800, 280), (22, 5)
_USUAL_WORLDS = 8  # The usual spread counts as this many, since a few worlds miss the rare events.
_WORLDS_BETWEEN_CUTS = 4
_PRICE = 8  # The gain, in thousandths of a card, that a whole budget of worlds must promise.
_DECIDED = 8 * CARD  # The price is twice as high at this value, where a card matters less to the result.

_STEPS, _FARTHEST, _ONE = 16, 4, 1 << 16
_NORMAL = NormalDist()
# By how far an estimate trails, in sixteenths of its spread: the expected gain of learning the truth, as a
# share of that spread.
_GAINS = np.array(
    [round(_ONE * (_NORMAL.pdf(z) - z * _NORMAL.cdf(-z))) for z in np.arange(_FARTHEST * _STEPS + 1) / _STEPS]
)

_CONTENDER = np.dtype(
    [
        ("value", "i8"),  # The network's own.
        ("centre", "i8"),
        ("total", "i8"),  # Of its outcomes.
        ("worlds", "i8"),
        ("dropped", "i8"),
        ("length", "i8"),
        ("plan", "u1", (MAX_PLAN,)),
        ("replied", "i8"),  # How many moves the others made after it in the current world,
        ("replies", "u1", (MAX_PLAN,)),  # and those moves.
        ("outcomes", "i4", (MAX_WORLDS,)),
    ],
    align=True,
)
_SAMPLER = np.dtype(
    [
        *((each.name, "i8") for each in _BUDGET),
        ("searcher", "i8"),  # The addresses of the planner that makes the shortlist,
        ("own", "i8"),  # and of those that play in the worlds.
        ("others", "i8"),
        ("count", "i8"),
        ("leader", "i8"),
        ("shortlist", _CONTENDER, (MAX_PLANS,)),
        ("unseen", "i8", (KING + 1,)),
        ("world", GAME),
        ("game", GAME),
    ],
    align=True,
)
_sampler_at, _planner_at = record_reader(_SAMPLER), record_reader(PLANNER)


class SequentialPlanner(Planner):
    """``search`` makes a search in two stages from its settings."""

    def __init__(self, search: Callable[[Mapping[str, Value]], Planner], params: Mapping[str, Value]) -> None:
        self.searcher = search({**_ROOT_SEARCH, "finalists": params["plans"], "eager": params["eager"]})
        own, others, sampler = search(_OWN_SEARCH), search(_OTHERS_SEARCH), new_record(_SAMPLER)
        for each in _BUDGET:
            sampler[each.name] = params[each.name]
        for name, planner in (("searcher", self.searcher), ("own", own), ("others", others)):
            sampler[name] = address_of(planner.record)
        super().__init__(_policy, sampler, keeps=(own, others))

    def shortlist(self) -> list[tuple[list[int], float]]:
        """The last decision's plans with their values, best first. Each is set against the one played."""
        contenders, first = self.memory["shortlist"][: self.memory["count"]], self.memory["leader"]
        leader = contenders[first]
        level = (leader["total"] + _PRIORS[0] * leader["value"]) / (leader["worlds"] + _PRIORS[0])

        def gap(other: Record) -> float:
            worlds, prior = other["worlds"], _PRIORS[int(other["centre"] == leader["centre"])]
            sampled = leader["outcomes"][:worlds].sum() - other["total"]
            return max((sampled + prior * (leader["value"] - other["value"])) / (worlds + prior), 0)

        order = sorted(range(len(contenders)), key=lambda place: (place != first, gap(contenders[place])))
        return [(each["plan"][: each["length"]].tolist(), level - gap(each)) for each in contenders[order]]


@kernel
def _policy(view: Record, planner: Record) -> int:
    sampler = _sampler_at(planner["memory"])
    _make_shortlist(view, sampler)
    seed_from_view(view, planner)
    count_unseen(view, sampler["unseen"])
    for number in range(sampler["worlds"]):
        if number % _WORLDS_BETWEEN_CUTS == 0 and _drop_the_settled(sampler) == 1:
            break
        sample_world(view, sampler["unseen"], sampler["world"], planner["random"] * MAX_WORLDS + number)
        for place in range(sampler["count"]):
            contender = sampler["shortlist"][place]
            if not contender["dropped"]:
                contender["outcomes"][number] = _play_out(place, sampler)
                contender["total"] += contender["outcomes"][number]
                contender["worlds"] += 1
    sampler["leader"] = _leader(sampler)
    leader = sampler["shortlist"][sampler["leader"]]
    return copy_plan(leader, planner, leader["length"])


@helper
def _make_shortlist(view: Record, sampler: Record) -> None:
    """Only plans that keep a proven win or avoid a proven loss are listed, so no world can undo that."""
    searcher = _planner_at(sampler["searcher"])
    call_at(searcher["policy"], view, searcher)
    final = final_at(searcher["memory"])
    sampler["count"] = max(final["count"], 1)  # Where the game is decided, there are no finalists.
    for place in range(sampler["count"]):
        contender, claim = sampler["shortlist"][place], final["claims"][place]
        number = claim["number"] if final["count"] else final["search"]["best"]
        contender["length"] = copy_plan(searcher, contender, write_candidate(view, searcher, number))
        contender["value"] = search_at(searcher["memory"])["candidates"][number]["value"]
        contender["centre"] = claim["centre"]
        contender["total"] = contender["worlds"] = contender["dropped"] = 0


@helper
def _play_out(place: int, sampler: Record) -> int:
    """The value to the mover of following a contender's plan in the current world."""
    game, contender, planner = sampler["game"], sampler["shortlist"][place], _planner_at(sampler["own"])
    copy_record(game, sampler["world"])
    view, seat, decisions = game["view"], game["view"]["seat"], 0
    follow_plan(game, planner, copy_plan(contender, planner, contender["length"]))
    _repeat_replies(place, sampler)
    contender["replied"] = 0
    while game["ending"] == IN_PLAY:
        planner = _planner_at(sampler["own"] if view["seat"] == seat else sampler["others"])
        length = call_at(planner["policy"], view, planner)
        decisions += view["seat"] == seat
        if decisions == sampler["depth"]:
            return best_value(planner)
        for index in range(min(length, MAX_PLAN - contender["replied"]) if decisions == 0 else 0):
            contender["replies"][contender["replied"]] = planner["plan"][index]
            contender["replied"] += 1
        follow_plan(game, planner, length)
    return value_at_end(game, seat)


@helper
def _repeat_replies(place: int, sampler: Record) -> None:
    """Have the others move as they did after the first plan with the same centre, if this is not it."""
    game, seat = sampler["game"], sampler["world"]["view"]["seat"]
    for earlier in sampler["shortlist"][:place]:
        if not earlier["dropped"] and earlier["centre"] == sampler["shortlist"][place]["centre"]:
            for move in earlier["replies"][: earlier["replied"]]:
                # They may have drawn other cards, if a finished stack held other kings.
                if game["view"]["seat"] == seat or play(game, int(np.int64(move))) == REFUSED:
                    break
            return


@helper
def _lead(first: Record, second: Record) -> int:
    """Over all the evidence on two plans that are both still in: their worlds, and the prior."""
    prior = _PRIORS[int(first["centre"] == second["centre"])]
    return first["total"] - second["total"] + prior * (first["value"] - second["value"])


@helper
def _best_like(place: int, sampler: Record) -> int:
    """The place of the best plan with the same centre as this one. Among equals it is the first."""
    shortlist, best = sampler["shortlist"], -1
    for other in range(sampler["count"]):
        is_alike = (
            not shortlist[other]["dropped"] and shortlist[other]["centre"] == shortlist[place]["centre"]
        )
        if is_alike and (best < 0 or _lead(shortlist[other], shortlist[best]) > 0):
            best = other
    return best


@helper
def _leader(sampler: Record) -> int:
    shortlist, leader = sampler["shortlist"], -1
    for place in range(sampler["count"]):
        is_best_of_centre = not shortlist[place]["dropped"] and _best_like(place, sampler) == place
        if is_best_of_centre and (leader < 0 or _lead(shortlist[place], shortlist[leader]) > 0):
            leader = place
    return leader


@helper
def _drop_the_settled(sampler: Record) -> int:
    """Drop a plan that is settled against the best of its centre, or whose centre is. Count the rest."""
    shortlist, first, settled, left = sampler["shortlist"], _leader(sampler), 0, 0
    decided = shortlist[first]["value"] ** 2 * _STEPS // _DECIDED**2
    price = _PRICE * (_ONE + _ONE * decided**2 // _STEPS**2) // sampler["worlds"]
    for place in range(sampler["count"]):
        if not shortlist[place]["dropped"]:
            best = _best_like(place, sampler)
            is_settled = place != best and _promise(shortlist[best], shortlist[place]) < price
            is_settled |= best != first and _promise(shortlist[first], shortlist[best]) < price
            settled |= is_settled << place
    for place in range(sampler["count"]):
        shortlist[place]["dropped"] |= settled >> place & 1
        left += not shortlist[place]["dropped"]
    return left


@helper
def _promise(ahead: Record, behind: Record) -> int:
    """The gain to be expected from each further world, in parts of _ONE, if their evidence is doubled."""
    is_alike, worlds, total, squares = int(ahead["centre"] == behind["centre"]), ahead["worlds"], 0, 0
    for number in range(worlds):
        difference = int(np.int64(ahead["outcomes"][number])) - behind["outcomes"][number]
        total += difference
        squares += difference * difference
    squares += _USUAL_WORLDS * _USUAL_SPREADS[is_alike] ** 2 - total * total // max(worlds, 1)
    evidence = worlds + _PRIORS[is_alike]
    # How far the lead may yet move. Every processor rounds a square root alike.
    spread = int(math.sqrt(squares // (worlds + _USUAL_WORLDS) * evidence // 2)) + 1
    steps = min(_STEPS * _lead(ahead, behind) // spread, _FARTHEST * _STEPS)
    return spread * _GAINS[steps] // evidence**2
