"""``montecarlo``: try the search's best plans in sampled worlds, and keep the one that turns out best.

Every plan meets the same worlds, so luck cancels in their differences. In a world each seat searches for
itself, from its own view, and after a few turns the evaluation says how things stand. A plan's own value
counts as some worlds' worth of evidence, and a plan is dropped once it is clearly behind.
"""

from collections.abc import Mapping

import numpy as np

from spite.engine.cards import KING
from spite.engine.chance import stream
from spite.engine.sampling import count_unseen, sample_world
from spite.engine.state import GAME, IN_PLAY
from spite.jit.decorators import Record, helper, kernel
from spite.jit.native import address_of, call_at, copy_record, new_record, record_reader
from spite.search.afterstate import value_at_end
from spite.search.evaluation import Evaluation, search_planner
from spite.search.planner import MAX_PLAN, PLANNER, Planner, follow_plan, seed_from_view
from spite.search.shortlist import best_value, copy_plan
from spite.search.state import WON, search_at
from spite.search.writing import write_candidate
from spite.support.parameters import Parameter, Value

MAX_SHORTLIST = 16
MAX_WORLDS = 4096
_WORLDS_BETWEEN_CUTS = 4
# The spread between two plans starts as if from a few worlds with this one, so that it cannot begin at zero.
_USUAL_SPREAD, _USUAL_WORLDS = 600, 4
_TENTHS = 10

SAMPLING = (
    Parameter("turns", 1, 1, 20, "turns of the other players that are played out in a world", tune=False),
    Parameter("plans", 8, 1, MAX_SHORTLIST, "most plans on the shortlist", tune=False),
    Parameter("window", 450, 0, 5000, "thousandths of a card by which a listed plan may trail the best"),
    Parameter("prior", 15, 0, 400, "worlds that a plan's own value counts for"),
    Parameter("doubt", 16, 0, 100, "tenths of a standard error by which a plan must trail to be dropped"),
)
_ROOT_SEARCH = {"nodes": 1500, "beam": 6}
_ROLLOUT_SEARCH = {"nodes": 60, "beam": 1}

ENTRY = np.dtype(
    [
        ("value", "i8"),  # The search's own.
        ("total", "i8"),  # Over the worlds and the prior.
        ("worlds", "i8"),
        ("dropped", "i8"),
        ("length", "i8"),
        ("plan", "u1", (MAX_PLAN,)),
        ("outcomes", "i4", (MAX_WORLDS,)),
    ],
    align=True,
)

SAMPLER = np.dtype(
    [
        *((name, "i8") for name in ("worlds", *(each.name for each in SAMPLING))),
        ("searcher", "i8"),  # The addresses of the planner that makes the shortlist,
        ("player", "i8"),  # and of the one that plays in the worlds.
        ("count", "i8"),
        ("shortlist", ENTRY, (MAX_SHORTLIST,)),
        ("unseen", "i8", (KING + 1,)),
        ("world", GAME),
        ("game", GAME),
    ],
    align=True,
)
_sampler_at, _planner_at, _game_at = record_reader(SAMPLER), record_reader(PLANNER), record_reader(GAME)


class SamplingPlanner(Planner):
    def __init__(self, evaluation: Evaluation, params: Mapping[str, Value]) -> None:
        self.searcher, player = (
            search_planner(evaluation, _ROOT_SEARCH),
            search_planner(evaluation, _ROLLOUT_SEARCH),
        )
        sampler = new_record(SAMPLER)
        for name in ("worlds", *(each.name for each in SAMPLING)):
            sampler[name] = params[name]
        sampler["searcher"], sampler["player"] = address_of(self.searcher.record), address_of(player.record)
        super().__init__(_policy, sampler, keeps=player)

    def shortlist(self) -> list[tuple[list[int], float]]:
        """The last decision's plans with their values, best first."""
        sampler = self.memory

        def mean(entry: Record) -> float:
            evidence = entry["worlds"] + sampler["prior"]
            return float(entry["total"] / evidence if evidence else entry["value"])

        entries = sorted(
            sampler["shortlist"][: sampler["count"]], key=lambda each: (each["dropped"], -mean(each))
        )
        return [(each["plan"][: each["length"]].tolist(), mean(each)) for each in entries]


@kernel
def _policy(view: Record, planner: Record) -> int:
    sampler = _sampler_at(planner["memory"])
    _make_shortlist(view, sampler)
    seed_from_view(view, planner)
    count_unseen(view, sampler["unseen"])
    contenders = sampler["count"]
    for number in range(sampler["worlds"]):
        if contenders == 1:
            break
        _imagine_world(view, planner, sampler, planner["random"] * MAX_WORLDS + number)
        for entry in sampler["shortlist"][: sampler["count"]]:
            if not entry["dropped"]:
                entry["outcomes"][number] = _play_out(entry, sampler)
                entry["total"] += entry["outcomes"][number]
                entry["worlds"] += 1
        if (number + 1) % _WORLDS_BETWEEN_CUTS == 0:
            contenders -= _drop_stragglers(sampler)
    return copy_plan(_leader(sampler), planner, _leader(sampler)["length"])


@helper
def _make_shortlist(view: Record, sampler: Record) -> None:
    """The best candidates in order. Only plans that keep a proven win or avoid a proven loss are listed."""
    searcher = _planner_at(sampler["searcher"])
    call_at(searcher["policy"], view, searcher)
    search = search_at(searcher["memory"])
    best = search["candidates"][search["best"]]
    lowest = best["priority"] - (0 if best["certainty"] == WON else sampler["window"])
    sampler["count"] = 0
    while sampler["count"] < sampler["plans"]:
        number = _first_in_priority(search)
        candidate = search["candidates"][number]
        if candidate["priority"] < lowest:
            return
        entry = sampler["shortlist"][sampler["count"]]
        entry["length"] = copy_plan(searcher, entry, write_candidate(view, searcher, number))
        entry["value"], entry["total"] = candidate["value"], candidate["value"] * sampler["prior"]
        entry["worlds"] = entry["dropped"] = 0
        candidate["priority"] = np.iinfo(np.int64).min
        sampler["count"] += 1


@helper
def _first_in_priority(search: Record) -> int:
    chosen = 0
    for number in range(search["count"]):
        if search["candidates"][number]["priority"] > search["candidates"][chosen]["priority"]:
            chosen = number
    return chosen


@helper
def _imagine_world(view: Record, planner: Record, sampler: Record, seed: int) -> None:
    world = sampler["world"]
    if planner["peeks_at"]:
        # The cheater sees where every card lies, but not how the stock will be shuffled later.
        copy_record(world, _game_at(planner["peeks_at"]))
        world["chance"] = stream(seed, 0)
    else:
        sample_world(view, sampler["unseen"], world, seed)


@helper
def _play_out(entry: Record, sampler: Record) -> int:
    """The value to the mover of following a plan in the current world."""
    game, player = sampler["game"], _planner_at(sampler["player"])
    copy_record(game, sampler["world"])
    view = game["view"]
    seat, last_turn = view["seat"], game["turn"] + sampler["turns"] * view["rules"]["players"]
    length = copy_plan(entry, player, entry["length"])
    while True:
        follow_plan(game, player, length)
        if game["ending"] != IN_PLAY:
            return value_at_end(game, seat)
        length = call_at(player["policy"], view, player)
        if game["turn"] == last_turn:
            return best_value(player)


@helper
def _leader(sampler: Record) -> Record:
    leader = 0
    for number in range(1, sampler["count"]):
        entry, best = sampler["shortlist"][number], sampler["shortlist"][leader]
        if not entry["dropped"] and (best["dropped"] or entry["total"] > best["total"]):
            leader = number
    return sampler["shortlist"][leader]


@helper
def _drop_stragglers(sampler: Record) -> int:
    """Return how many were dropped."""
    leader, dropped = _leader(sampler), 0
    evidence = leader["worlds"] + sampler["prior"]
    for entry in sampler["shortlist"][: sampler["count"]]:
        if not entry["dropped"]:
            gap = _TENTHS * (leader["total"] - entry["total"])
            # Squared, this sets the mean gap against its standard error.
            entry["dropped"] = gap * gap // evidence > sampler["doubt"] ** 2 * _variance_between(
                leader, entry
            )
            dropped += entry["dropped"]
    return dropped


@helper
def _variance_between(first: Record, second: Record) -> int:
    """Of the difference in their outcomes. Two discards differ far less than two ways to block."""
    worlds, total, squares = first["worlds"], 0, 0
    for number in range(worlds):
        difference = int(np.int64(first["outcomes"][number])) - second["outcomes"][number]
        total += difference
        squares += difference * difference
    return (squares - total * total // worlds + _USUAL_WORLDS * _USUAL_SPREAD**2) // (worlds + _USUAL_WORLDS)
