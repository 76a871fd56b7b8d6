"""Choosing a plan: look at whole turns breadth first, weigh them, and write the best one out as moves."""

import numpy as np

from spite.engine.moves import NO_MOVE
from spite.engine.play import cards_to_draw
from spite.engine.rules import MAX_PILES, MAX_STACKS
from spite.engine.state import NO_CARD
from spite.jit.decorators import Record, helper, kernel
from spite.jit.native import copy_record
from spite.search.candidates import (
    add_candidate,
    add_other_discards,
    is_discard,
    list_candidate,
    overdue,
    prepare,
    rival_is_on_last_card,
    weigh_listed,
    wins_by_block,
)
from spite.search.planner import MAX_PLAN, random_below, seed_from_view
from spite.search.proofs import find_payoff, find_safety
from spite.search.settings import LOW_STOCK, PER_MILLE
from spite.search.state import NUMBER_MASK, OPEN, WIDENED, WON, search_at
from spite.search.tree import (
    NO_NODE,
    ROOT,
    clear,
    draws_new_hand,
    forced_rank,
    goes_on,
    grow_by_held,
    grow_by_others,
    grow_by_payoff,
    has_paid,
    payoff_fits,
    set_table,
)
from spite.search.writing import copy_heights, trace, write_last_move, write_plays


@kernel
def search_policy(view: Record, planner: Record) -> int:
    """Afterwards the planner's search holds all the candidates of the last look."""
    search = search_at(planner["memory"])
    _draw_handicaps(view, planner, search)
    prepare(view, search)
    start = search["start"]
    set_table(view, view["seat"], start)
    start["hand"] = view["hand"]
    copy_heights(view, search)
    length = 0
    while True:
        _weigh_turns(view, planner, search)
        is_proven = search["proves"] and _check_last_cards(view, planner, search)
        best = search["candidates"][search["best"]]
        node = search["tree"]["nodes"][best["node"]]
        length = write_plays(search, best, planner, length)
        at_horizon = _plays_ahead(search, node) >= search["horizon"]
        if is_proven or not at_horizon or best["last_move"] == NO_MOVE or best["certainty"] == WON:
            return write_last_move(best, planner, length)
        # A player who sees only so far plays that far, and then looks again.
        copy_record(start, node)


@helper
def _draw_handicaps(view: Record, planner: Record, search: Record) -> None:
    settings = search["settings"]
    search["horizon"], search["proves"], search["tree"]["overlooked"] = MAX_PLAN, True, 0
    search["haste"] = settings["haste"] + settings["urgency"] * max(LOW_STOCK - cards_to_draw(view), 0)
    if settings["sight"] | settings["overlook"] | settings["lapse"] | settings["noise"]:
        seed_from_view(view, planner)
        sight = (settings["sight"] + random_below(planner, PER_MILLE)) // PER_MILLE
        search["horizon"] = max(sight, 1) if settings["sight"] else MAX_PLAN
        search["proves"] = random_below(planner, PER_MILLE) >= settings["lapse"]
        for pile in range(MAX_PILES):
            search["tree"]["overlooked"] |= (random_below(planner, PER_MILLE) < settings["overlook"]) << pile


@helper
def _weigh_turns(view: Record, planner: Record, search: Record) -> None:
    tree, settings = search["tree"], search["settings"]
    copy_record(tree["nodes"][ROOT], search["start"])
    clear(view, view["seat"], tree, settings["nodes"])
    search["count"] = search["listed"] = 0
    index = ROOT
    while index < tree["count"]:
        node = tree["nodes"][index]
        is_open = goes_on(view, node)
        can_pay = is_open and payoff_fits(view, tree, index)
        forced = forced_rank(view, node) if is_open else NO_CARD
        if can_pay:
            # The pay-off card is never too far away to see, nor beyond the budget.
            tree["limit"] = tree["count"] + MAX_STACKS
            grow_by_payoff(view, tree, index)
            tree["limit"] = settings["nodes"]
        if not (can_pay and settings["eager"]) or wins_by_block(view, node):
            if not forced:
                list_candidate(view, search, index)
            if is_open and _plays_ahead(search, node) < search["horizon"]:
                grow_by_others(view, tree, index)
            if (rank := forced or overdue(view, search, node)) and not can_pay:
                grow_by_held(view, tree, index, rank)  # So that some plan ends as it should.
        index += 1
    weigh_listed(view, planner)
    _widen(view, planner, search)


@helper
def _plays_ahead(search: Record, node: Record) -> int:
    return int(np.int64(node["plays"] - search["start"]["plays"]))


@helper
def _widen(view: Record, planner: Record, search: Record) -> None:
    """Try every discard after the nodes of highest priority."""
    candidates, count = search["candidates"], search["count"]
    for _ in range(search["settings"]["beam"]):
        most = WIDENED
        for number in range(count):
            most = max(most, candidates[number]["promise"])
        if most == WIDENED:
            return
        chosen = ~most & NUMBER_MASK
        candidates[chosen]["promise"] = WIDENED
        add_other_discards(view, planner, chosen)


@helper
def _check_last_cards(view: Record, planner: Record, search: Record) -> bool:
    """Add a win or a safe turn that the search did not see. Return whether there is one."""
    certainty, proof = search["candidates"][search["best"]]["certainty"], search["proof"]
    found = NO_NODE
    if certainty < WON and view["payoff_sizes"][view["seat"]] == 1:
        found = find_payoff(view, view["seat"], search["start"], proof)
    if found == NO_NODE and certainty < OPEN and rival_is_on_last_card(view):
        found = find_safety(view, search["start"], proof, search["rivals_proof"])
    if found == NO_NODE:
        return False
    number = search["count"]
    add_candidate(view, planner, _graft(view, search, found))
    if is_discard(search["candidates"][number]["last_move"]):
        add_other_discards(view, planner, number)
    return True


@helper
def _graft(view: Record, search: Record, found: int) -> int:
    """Copy a proof's line into the tree, as far as the first card that it reveals. Return its last node."""
    tree, proven = search["tree"], search["proof"]["tree"]
    last = ROOT
    for step in range(trace(proven, found, search) - 1, -1, -1):
        node = tree["nodes"][tree["count"]]
        copy_record(node, proven["nodes"][search["path"][step]])
        node["parent"], last = last, tree["count"]
        tree["count"] += 1
        if has_paid(node) or draws_new_hand(view, node):
            break
    return last
