"""``master``: try the finalists in sampled worlds, for as long as another world is worth its time.

Every plan meets the same worlds, so luck cancels in their differences. In a world the plan is played, the
others take their turns, and the value of the mover's next plan is the outcome. A plan leaves the trial once
the gain to be expected from knowing it better falls below a price, which the budget sets.
"""

import math
from collections.abc import Callable, Mapping
from statistics import NormalDist

import numpy as np

from spite.engine.play import REFUSED, play
from spite.engine.rules import KING
from spite.engine.sampling import count_unseen, sample_world
from spite.engine.state import GAME, IN_PLAY, seat_after
from spite.jit.decorators import Record, helper, kernel
from spite.jit.native import address_of, call_at, copy_record, new_record, record_reader
from spite.search.finalists import final_at
from spite.search.outlook import CARD, value_at_end
from spite.search.planner import MAX_PLAN, PLANNER, Planner, follow_plan, seed_from_view
from spite.search.state import search_at
from spite.search.writing import write_candidate
from spite.support.parameters import Parameter, Value

MAX_PLANS = 16
MAX_WORLDS = 4096

SEQUENTIAL = (
    Parameter("worlds", 256, 1, MAX_WORLDS, "the budget: most worlds sampled for a decision", tune=False),
    Parameter("depth", 1, 1, 20, "decisions of its own that a world looks ahead", tune=False),
    Parameter("plans", 8, 1, MAX_PLANS, "most plans that are tried", tune=False),
    Parameter("prior", 40, 1, 400, "worlds that the network's own estimate of a plan is worth"),
)
ROOT_SEARCH = {"nodes": 1500, "beam": 6, "finalists": 16, "margin": 1200}
OWN_SEARCH = {"nodes": 100, "beam": 2, "finalists": 3}
OTHERS_SEARCH = {"nodes": 100, "beam": 1, "finalists": 3}

_WORLDS_BETWEEN_CUTS = 4
# The spread between two plans starts as if from a few worlds with the usual one, since most of it comes from
# rare events. Plans that leave the same centre differ far less than others.
_USUAL_WORLDS, _SAME_CENTRE_SPREAD, _OTHER_CENTRE_SPREAD = 12, 500, 1800
_PRICE = 2  # In thousandths of a card, for as many worlds as the budget.
_DECIDED = 8 * CARD  # At this value a card of lead does half as much for the chance of winning.

_STEPS, _ONE = 16, 1 << 16
_NORMAL = NormalDist()
# By a normal estimate's distance from the best, in sixteenths of its spread: the expected gain of learning
# the truth, in parts of that spread.
_GAINS = np.array(
    [round(_ONE * (_NORMAL.pdf(z) - z * _NORMAL.cdf(-z))) for z in np.arange(4 * _STEPS + 1) / _STEPS]
)

_CONTENDER = np.dtype(
    [
        ("value", "i8"),  # The network's own.
        ("centre", "i8"),
        ("total", "i8"),  # Over the worlds and the prior.
        ("worlds", "i8"),
        ("dropped", "i8"),
        ("length", "i8"),
        ("plan", "u1", (MAX_PLAN,)),
        ("shared", "i8"),  # How many of the others' first moves in this world owed nothing to its piles,
        ("replies", "u1", (MAX_PLAN,)),  # and those moves.
        ("outcomes", "i4", (MAX_WORLDS,)),
    ],
    align=True,
)
_TRIAL = np.dtype(
    [
        *((each.name, "i8") for each in SEQUENTIAL),
        ("searcher", "i8"),  # The addresses of the planner that finds the finalists,
        ("own", "i8"),  # and of those that play in the worlds.
        ("others", "i8"),
        ("share", "i8"),
        ("count", "i8"),
        ("shortlist", _CONTENDER, (MAX_PLANS,)),
        ("unseen", "i8", (KING + 1,)),
        ("world", GAME),
        ("game", GAME),
    ],
    align=True,
)
_trial_at, _planner_at = record_reader(_TRIAL), record_reader(PLANNER)


class SequentialPlanner(Planner):
    """``search`` makes a search in two stages from its settings."""

    def __init__(self, search: Callable[[Mapping[str, Value]], Planner], params: Mapping[str, Value]) -> None:
        self.searcher, own, others = search(ROOT_SEARCH), search(OWN_SEARCH), search(OTHERS_SEARCH)
        trial = new_record(_TRIAL)
        for each in SEQUENTIAL:
            trial[each.name] = params[each.name]
        for name, planner in (("searcher", self.searcher), ("own", own), ("others", others)):
            trial[name] = address_of(planner.record)
        super().__init__(_policy, trial, keeps=(own, others))


@kernel
def _policy(view: Record, planner: Record) -> int:
    trial = _trial_at(planner["memory"])
    _make_shortlist(view, trial)
    seed_from_view(view, planner)
    count_unseen(view, trial["unseen"])
    for number in range(trial["worlds"]):
        if number % _WORLDS_BETWEEN_CUTS == 0 and _drop_the_settled(trial) == 1:
            break
        sample_world(view, trial["unseen"], trial["world"], planner["random"] * MAX_WORLDS + number)
        for place in range(trial["count"]):
            contender = trial["shortlist"][place]
            if not contender["dropped"]:
                contender["outcomes"][number] = _play_out(place, trial)
                contender["total"] += contender["outcomes"][number]
                contender["worlds"] += 1
    leader = trial["shortlist"][_leader(trial)]
    return _copy_plan(leader, planner, leader["length"])


@helper
def _copy_plan(source: Record, target: Record, length: int) -> int:
    for index in range(length):
        target["plan"][index] = source["plan"][index]
    return length


@helper
def _make_shortlist(view: Record, trial: Record) -> None:
    """The best finalists in order. They all keep a proven win or avoid a proven loss, if any plan does."""
    searcher = _planner_at(trial["searcher"])
    call_at(searcher["policy"], view, searcher)
    final = final_at(searcher["memory"])
    candidates, trial["count"] = final["search"]["candidates"], 0
    if final["count"] == 0:  # The game is decided.
        _enlist(view, trial, int(np.int64(final["search"]["best"])), 0)
    for _ in range(min(trial["plans"], final["count"])):
        best = final["claims"][0]
        for claim in final["claims"][: final["count"]]:
            best = (
                claim
                if candidates[claim["number"]]["appeal"] > candidates[best["number"]]["appeal"]
                else best
            )
        _enlist(view, trial, best["number"], best["centre"])
        candidates[best["number"]]["appeal"] = np.iinfo(np.int64).min


@helper
def _enlist(view: Record, trial: Record, number: int, centre: int) -> None:
    searcher, contender = _planner_at(trial["searcher"]), trial["shortlist"][trial["count"]]
    contender["length"] = _copy_plan(searcher, contender, write_candidate(view, searcher, number))
    contender["value"] = search_at(searcher["memory"])["candidates"][number]["value"]
    contender["centre"], contender["total"] = centre, contender["value"] * trial["prior"]
    contender["worlds"] = contender["dropped"] = 0
    trial["count"] += 1


@helper
def _play_out(place: int, trial: Record) -> int:
    """The value to the mover of following a contender's plan in the current world."""
    game, contender, planner = trial["game"], trial["shortlist"][place], _planner_at(trial["own"])
    copy_record(game, trial["world"])
    view, seat, decisions = game["view"], game["view"]["seat"], 0
    follow_plan(game, planner, _copy_plan(contender, planner, contender["length"]))
    contender["shared"], is_shared = 0, not _repeat_replies(place, trial)
    while game["ending"] == IN_PLAY:
        planner = _planner_at(trial["own"] if view["seat"] == seat else trial["others"])
        length = call_at(planner["policy"], view, planner)
        search = search_at(planner["memory"])
        decisions += view["seat"] == seat
        if decisions == trial["depth"]:
            return int(np.int64(search["candidates"][search["best"]]["value"]))
        # Only the player who sits before the mover heeds its piles, and only with a card to play.
        heeds = seat_after(view, view["seat"]) == seat and search["tree"]["count"] > 1 and not trial["share"]
        is_shared &= decisions == 0 and not heeds and contender["shared"] + length <= MAX_PLAN
        for index in range(length * is_shared):
            contender["replies"][contender["shared"]] = planner["plan"][index]
            contender["shared"] += 1
        follow_plan(game, planner, length)
    return value_at_end(game, seat)


@helper
def _repeat_replies(place: int, trial: Record) -> bool:
    """Spare the others the thinking that they did after a plan with the same centre. Say if there is one."""
    game, seat = trial["game"], trial["world"]["view"]["seat"]
    for earlier in trial["shortlist"][:place]:
        if not earlier["dropped"] and earlier["centre"] == trial["shortlist"][place]["centre"]:
            for move in earlier["replies"][: earlier["shared"]]:
                # They may have drawn other cards, if a finished stack held other kings.
                if game["view"]["seat"] == seat or play(game, int(np.int64(move))) == REFUSED:
                    break
            return True
    return False


@helper
def _leader(trial: Record) -> int:
    leader = 0
    for place in range(1, trial["count"]):
        contender, best = trial["shortlist"][place], trial["shortlist"][leader]
        if not contender["dropped"] and (best["dropped"] or contender["total"] > best["total"]):
            leader = place
    return leader


@helper
def _drop_the_settled(trial: Record) -> int:
    """Drop the plans for which twice the evidence is not worth its price. Return how many are left."""
    first, left = _leader(trial), 0
    leader = trial["shortlist"][first]
    evidence = leader["worlds"] + trial["prior"]
    price = _PRICE * (_ONE + _ONE * leader["value"] ** 2 // _DECIDED**2 * leader["value"] ** 2 // _DECIDED**2)
    for place in range(trial["count"]):
        contender = trial["shortlist"][place]
        if not contender["dropped"] and place != first:
            # How far the difference of their totals may yet move. The root is exact, so it is a whole number.
            spread = int(math.sqrt(_variance_between(leader, contender) * evidence // 2)) + 1
            gain = spread * _GAINS[min(_STEPS * (leader["total"] - contender["total"]) // spread, 4 * _STEPS)]
            contender["dropped"] = gain // evidence * trial["worlds"] < price * evidence
        left += not contender["dropped"]
    return left


@helper
def _variance_between(first: Record, second: Record) -> int:
    """Of the difference in their outcomes."""
    worlds, total, squares = first["worlds"], 0, 0
    for number in range(worlds):
        difference = int(np.int64(first["outcomes"][number])) - second["outcomes"][number]
        total += difference
        squares += difference * difference
    usual = _SAME_CENTRE_SPREAD if first["centre"] == second["centre"] else _OTHER_CENTRE_SPREAD
    return (squares - total * total // max(worlds, 1) + _USUAL_WORLDS * usual**2) // (worlds + _USUAL_WORLDS)
