"""The ways to end a plan at a node, and what each is worth."""

import numpy as np

from spite.engine.ending import winner_by
from spite.engine.legal import has_to_pass, pile_takes
from spite.engine.moves import NO_MOVE, PASS, TO_PILE, make_move, source_of, target_of
from spite.engine.play import draws_at_turn_start
from spite.engine.rules import MAX_PILES
from spite.engine.state import (
    BY_BLOCK,
    DRAW,
    NO_CARD,
    NOBODY,
    RANK_BITS,
    TURN_END,
    cards_held,
    discard_at,
    lowest_rank,
    one,
    ranks_in,
    seat_after,
)
from spite.jit.decorators import Record, helper, subroutine
from spite.jit.native import call_at, copy_record, lowest_bit
from spite.search.afterstate import (
    CARD,
    NEW_HAND,
    PAYOFF_PLAYED,
    TURN_OVER,
    card_at,
    covered,
    deepest,
    final_value,
    lead_of,
)
from spite.search.natural import natural_discards, overdue_rank, wastes_king
from spite.search.planner import random_below
from spite.search.proofs import find_payoff, find_safety, forget_rival, rival_can_finish
from spite.search.room import room_value
from spite.search.settings import PER_MILLE
from spite.search.state import LOST, NUMBER_BITS, NUMBER_MASK, OPEN, UNSAFE, WIDENED, WON, search_at
from spite.search.tidiness import best_piles, cheapest_held, is_absurd
from spite.search.tree import (
    NO_NODE,
    depth_of,
    discardable,
    draws_new_hand,
    goes_on,
    has_paid,
    stock_at,
    stock_is_out,
    top_at,
)

# A priority holds the certainty, less the flaws against natural play, above any value.
_CERTAINTY_SHIFT, _FLAW_SHIFT = 40, 36
_WASTED_KING, _ODD_TURN = 1, 2
UNDECIDED = 2  # Beside the results 1, 0 and -1.


@helper
def prepare(view: Record, search: Record) -> None:
    """Work out what all the candidates of a view share."""
    seat = view["seat"]
    search["lead"] = lead_of(view, seat)
    packed = search["packed"]
    for depth in range(1, deepest(view) + 1):
        for pile in range(MAX_PILES):
            packed[pile, depth] = covered(packed[pile, depth - 1], discard_at(view, seat, pile, depth))
    if rival_is_on_last_card(view):
        forget_rival(search["rivals_proof"])
    if search["prepare"]:
        call_at(search["prepare"], view, search["afterstate"])


@helper
def rival_is_on_last_card(view: Record) -> bool:
    return view["payoff_sizes"][seat_after(view, view["seat"])] == 1


@helper
def look_from(view: Record, search: Record, index: int) -> None:
    """Set the afterstate to a node, before any discard."""
    node, afterstate, seat = search["tree"]["nodes"][index], search["afterstate"], view["seat"]
    paid = has_paid(node)
    afterstate["end"] = PAYOFF_PLAYED if paid else NEW_HAND if draws_new_hand(view, node) else TURN_OVER
    afterstate["hand"], afterstate["hand_size"] = node["hand"], cards_held(node["hand"])
    afterstate["wanted"], afterstate["plays"] = node["wanted"], node["plays"]
    afterstate["payoff_top"] = NO_CARD if paid else view["payoff_tops"][seat]
    afterstate["payoff_size"], afterstate["lead"] = view["payoff_sizes"][seat] - paid, search["lead"] + paid
    afterstate["stock_size"] = stock_at(view, node)
    for pile in range(MAX_PILES):
        depth = depth_of(node, pile)
        afterstate["depths"][pile], afterstate["piles"][pile] = depth, search["packed"][pile, depth]


@helper
def result_at(view: Record, node: Record, afterstate: Record) -> int:
    """1, 0 or -1 if ending the plan at this node ends the game, and otherwise UNDECIDED."""
    if afterstate["payoff_size"] == 0:
        return 1
    if _blocks(view, node):
        return _result_of_block(view)
    if not (stock_is_out(view, node) and _draw_is_due(view, node)):
        return UNDECIDED
    return 0 if view["rules"]["stock_out"] == DRAW else min(max(afterstate["lead"], -1), 1)


@helper
def _blocks(view: Record, node: Record) -> bool:
    """Whether the turn ends at this node by a pass without a play, as those of all the others just did."""
    return view["passes"] == view["rules"]["players"] - 1 and node["plays"] == 0 and has_to_pass(view)


@subroutine
def _result_of_block(view: Record) -> int:
    winner = winner_by(view, BY_BLOCK)
    return 0 if winner == NOBODY else 1 if winner == view["seat"] else -1


@helper
def wins_by_block(view: Record, node: Record) -> bool:
    return _blocks(view, node) and _result_of_block(view) > 0


@subroutine
def _draw_is_due(view: Record, node: Record) -> bool:
    """Whether somebody must draw as soon as a plan ends at this node."""
    rules = view["rules"]
    if node["hand"] == 0 or has_paid(node):
        return node["hand"] == 0
    if rules["refill"] == TURN_END and (
        cards_held(node["hand"]) < rules["hand"] or discardable(view, node) != 0
    ):
        return True
    return draws_at_turn_start(rules, view["hand_sizes"][seat_after(view, view["seat"])])


@helper
def _wins_with_any_new_hand(view: Record, search: Record, node: Record) -> bool:
    afterstate = search["afterstate"]
    if not (search["proves"] and afterstate["end"] == NEW_HAND and afterstate["payoff_size"] == 1):
        return False
    return find_payoff(view, view["seat"], node, search["proof"]) != NO_NODE


@helper
def _is_safe(view: Record, search: Record, node: Record) -> bool:
    if not (search["proves"] and rival_is_on_last_card(view)):
        return True
    if search["afterstate"]["end"] == TURN_OVER:
        return not rival_can_finish(view, node["wanted"], search["rivals_proof"])
    return find_safety(view, node, search["proof"], search["rivals_proof"]) != NO_NODE


@helper
def _to_discard_from(view: Record, search: Record, node: Record) -> int:
    """Cards of the hand, and at least one."""
    return (natural_discards(view, node) if search["settings"]["natural"] else 0) or node["hand"]


@helper
def overdue(view: Record, search: Record, node: Record) -> int:
    """The card that these settings would have played before the turn ends at this node, or NO_CARD."""
    return overdue_rank(view, node) if search["settings"]["natural"] and goes_on(view, node) else NO_CARD


@helper
def _flaws(view: Record, search: Record, index: int) -> int:
    if not search["settings"]["natural"]:
        return 0
    is_odd = overdue(view, search, search["tree"]["nodes"][index]) != NO_CARD
    return _ODD_TURN * is_odd + _WASTED_KING * wastes_king(view, search["tree"], index)


@helper
def _tidiest_discard(view: Record, search: Record, node: Record) -> int:
    tops = top_at(view, node, 0), top_at(view, node, 1), top_at(view, node, 2), top_at(view, node, 3)
    costs = best_piles(search["discards"], tops, view["rules"])
    return cheapest_held(costs, _to_discard_from(view, search, node))


@helper
def is_discard(move: int) -> bool:
    return move != NO_MOVE and move != PASS


@helper
def evaluate(view: Record, search: Record) -> int:
    return call_at(search["evaluate"], view, search["afterstate"]) + room_value(view, search["afterstate"])


@helper
def value_after(view: Record, search: Record, last_move: int) -> int:
    """Evaluate the afterstate with the last move made, and leave it as it was."""
    afterstate = search["afterstate"]
    if not is_discard(last_move):
        return evaluate(view, search)
    card, pile = source_of(last_move), target_of(last_move) - TO_PILE
    before = afterstate["piles"][pile]
    make_discard(afterstate, last_move)
    value = evaluate(view, search)
    _move_card(afterstate, card, pile, -1)
    afterstate["piles"][pile] = before
    return value


@helper
def make_discard(afterstate: Record, move: int) -> None:
    card, pile = source_of(move), target_of(move) - TO_PILE
    _move_card(afterstate, card, pile, 1)
    afterstate["piles"][pile] = covered(afterstate["piles"][pile], card)


@helper
def _move_card(afterstate: Record, card: int, pile: int, count: int) -> None:
    afterstate["hand"] -= count * one(card)
    afterstate["hand_size"] -= count
    afterstate["depths"][pile] += count


@helper
def _enter(planner: Record, search: Record, candidate: Record) -> None:
    """Count the next candidate in. Among equals the first stays the best, so shorter plans win ties."""
    settings = search["settings"]
    priority = (int(np.int64(candidate["certainty"])) << _CERTAINTY_SHIFT) + candidate["value"]
    priority -= int(np.int64(candidate["flaws"])) << _FLAW_SHIFT
    if candidate["certainty"] != WON:
        priority += search["haste"] * search["afterstate"]["plays"]
        priority += random_below(planner, settings["noise"]) if settings["noise"] else 0
        if settings["misjudge"]:
            judged = candidate["value"] - CARD * search["afterstate"]["lead"]
            priority -= judged * settings["misjudge"] // PER_MILLE
    candidate["priority"] = priority
    # Without a branch, since nobody can predict which candidate is best.
    is_best = (search["count"] == 0) | (priority > search["best_priority"])
    search["best"] += is_best * (search["count"] - search["best"])
    search["best_priority"] += is_best * (priority - search["best_priority"])
    search["count"] += 1


@helper
def list_candidate(view: Record, search: Record, index: int) -> None:
    """End a plan at a node, with the tidiest discard, or else `pass`, if the turn is over there."""
    node, candidate = search["tree"]["nodes"][index], search["candidates"][search["listed"]]
    candidate["node"], candidate["last_move"] = index, NO_MOVE
    if goes_on(view, node):
        candidate["last_move"] = _tidiest_discard(view, search, node) if node["hand"] else PASS
    search["listed"] += 1


@subroutine
def weigh_listed(view: Record, planner: Record) -> None:
    """This is a pass of its own, so that no evaluation waits for its discard to be chosen."""
    search = search_at(planner["memory"])
    for number in range(search["count"], search["listed"]):
        candidate = search["candidates"][number]
        _weigh(view, search, candidate)
        _enter(planner, search, candidate)
        promise = candidate["priority"] << NUMBER_BITS | ~number & NUMBER_MASK
        candidate["promise"] = promise if is_discard(candidate["last_move"]) else WIDENED


@subroutine
def add_candidate(view: Record, planner: Record, index: int) -> None:
    search = search_at(planner["memory"])
    search["listed"] = search["count"]
    list_candidate(view, search, index)
    weigh_listed(view, planner)


@helper
def _weigh(view: Record, search: Record, candidate: Record) -> None:
    index, last_move = int(np.int64(candidate["node"])), int(np.int64(candidate["last_move"]))
    node, afterstate = search["tree"]["nodes"][index], search["afterstate"]
    look_from(view, search, index)
    candidate["flaws"] = _flaws(view, search, index)
    result = result_at(view, node, afterstate)
    if result == UNDECIDED and _wins_with_any_new_hand(view, search, node):
        # A little less than the same win without the detour.
        candidate["certainty"], candidate["value"] = WON, final_value(afterstate["lead"] + 1, 1) - 1
    elif result == UNDECIDED:
        candidate["certainty"] = OPEN if _is_safe(view, search, node) else UNSAFE
        if is_discard(last_move):
            make_discard(afterstate, last_move)
        candidate["value"] = evaluate(view, search)
    else:
        candidate["certainty"] = WON if result > 0 else LOST if result < 0 else OPEN
        candidate["value"] = final_value(afterstate["lead"], result)


@helper
def _looks_absurd(view: Record, afterstate: Record, card: int, pile: int) -> bool:
    on_top = 0
    for each in range(view["rules"]["discard_piles"]):
        on_top |= one(card_at(afterstate["piles"][each], 0))
    return is_absurd(card, card_at(afterstate["piles"][pile], 0), ranks_in(afterstate["hand"]), on_top)


@subroutine
def add_other_discards(view: Record, planner: Record, number: int) -> None:
    """Weigh every other discard that could end the plan of the numbered candidate."""
    search = search_at(planner["memory"])
    first, afterstate = search["candidates"][number], search["afterstate"]
    look_from(view, search, int(np.int64(first["node"])))
    node = search["tree"]["nodes"][first["node"]]
    if result_at(view, node, afterstate) != UNDECIDED:
        return
    discards = _discards_of(view, afterstate, ranks_in(_to_discard_from(view, search, node)))
    tried = int(np.int64(first["last_move"]))
    discards &= ~(one(source_of(tried)) << target_of(tried) - TO_PILE)
    while discards:
        card, pile = lowest_rank(discards), lowest_bit(discards) % RANK_BITS
        discards &= discards - 1
        if not (search["settings"]["tidy"] and _looks_absurd(view, afterstate, card, pile)):
            move, candidate = make_move(card, TO_PILE + pile), search["candidates"][search["count"]]
            copy_record(candidate, first)
            candidate["last_move"], candidate["value"] = move, value_after(view, search, move)
            _enter(planner, search, candidate)


@helper
def _discards_of(view: Record, afterstate: Record, ranks: int) -> int:
    """In the layout of a hand, a bit for each pile that takes the rank. One empty pile stands for all."""
    discards = empty_piles = 0
    for pile in range(view["rules"]["discard_piles"]):
        is_empty = afterstate["depths"][pile] == 0
        taken = ranks & pile_takes(view["rules"], card_at(afterstate["piles"][pile], 0))
        discards |= taken * (is_empty * empty_piles == 0) << pile
        empty_piles += is_empty
    return discards
