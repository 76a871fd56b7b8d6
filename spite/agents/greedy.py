"""``greedy``: one move at a time, by a fixed order of preference.

It plays its pay-off card; else a king, if that closes the way to it; else the lowest plain card that
fits; else makes the tidiest discard. If the rules allow none, it plays a king rather than pass. It never
looks at the other players.
"""

from collections.abc import Mapping

import numpy as np

from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.legal import king_ranks
from spite.engine.moves import FROM_PAYOFF, FROM_PILE, MOVE_BITS, PASS, make_move
from spite.engine.rules import MAX_PILES, MAX_STACKS
from spite.engine.state import (
    ALL_RANKS,
    COUNT_MASK,
    RANK_BITS,
    cards_held,
    discard_top,
    held,
    lowest_rank,
    one,
    ranks_in,
)
from spite.jit.decorators import Record, helper, kernel
from spite.jit.native import count_bits, lowest_bit, new_record, record_reader
from spite.jit.vectors import WIDTH, plus, where_held
from spite.search.planner import Planner
from spite.search.tidiness import DISCARDS, best_piles, cheapest_held, discard_costs, discard_table
from spite.support.parameters import Parameter, Value

# The defaults are from `spite optimize`: see docs/agents.md.
GREEDY = (
    Parameter("king_reach", 4, 0, 5, "most kings that it spends to reach its pay-off card"),
    Parameter("near_payoff", 157, 0, 400, "cost of discarding the card just below the pay-off card"),
    Parameter("low_card", 35, -200, 200, "cost of discarding an ace rather than a queen"),
    Parameter("spare", 189, 0, 400, "gain from discarding a rank that the hand holds twice"),
    Parameter("open_pile", 114, 0, 400, "cost of using an empty pile"),
    Parameter("step_down", 170, -100, 400, "cost of a discard one rank below the card that it covers"),
    Parameter("gap_down", 185, 0, 400, "cost of a discard two ranks below"),
    Parameter("per_rank_down", 31, -20, 60, "further cost for each rank lower still"),
    Parameter("bury", 338, 0, 400, "cost of a discard one rank above the card that it covers"),
    Parameter("per_rank_up", -4, -20, 60, "further cost for each rank higher still"),
    Parameter("bury_king", 553, 0, 1000, "cost of covering a king"),
    Parameter("discard_king", 671, 0, 1000, "cost of discarding a king"),
)

SETTINGS = np.dtype(
    [
        ("discards", *DISCARDS),
        ("parting_costs", "i4", (KING + 1, WIDTH)),  # [pay-off card, card], shifted like the DISCARDS.
        ("spare", "i8"),
        ("king_reach", "i8"),
    ],
    align=True,
)
greedy_settings_at = record_reader(SETTINGS)


def greedy_settings(params: Mapping[str, Value]) -> Record:
    settings, ranks = new_record(SETTINGS), np.arange(KING + 1)
    settings["king_reach"], settings["spare"] = params["king_reach"], int(params["spare"]) << MOVE_BITS
    settings["discards"] = discard_table(discard_costs(params))
    parting = settings["parting_costs"][:, : KING + 1]
    for payoff in range(ACE, KING):
        for card in range(ACE, payoff):
            parting[payoff, card] = int(params["near_payoff"]) // (payoff - card)
    parting += int(params["low_card"]) * (KING - ranks) // QUEEN
    parting <<= MOVE_BITS
    return settings


def greedy_planner(params: Mapping[str, Value]) -> Planner:
    planner = Planner(greedy_policy, greedy_settings(params))
    planner.record["is_greedy"] = True
    return planner


@kernel
def greedy_policy(view: Record, planner: Record) -> int:
    planner["plan"][0] = greedy_move(view, greedy_settings_at(planner["memory"]))
    return 1


@helper
def greedy_move(view: Record, settings: Record) -> int:
    hand, payoff = view["hand"], view["payoff_tops"][view["seat"]]
    stacks = _stacks_by_rank(view)
    takers = _taking_a_king(view, stacks) if payoff == KING else held(stacks, payoff)
    if takers:
        return make_move(FROM_PAYOFF, lowest_bit(takers))
    piles = _piles_by_card(view)
    in_reach = ranks_in(hand | piles)
    playable = in_reach & ranks_in(stacks)
    if in_reach & one(KING):
        takers = _taking_a_king(view, stacks)
        # A hand of nothing but kings is played out rather than discarded.
        must_play = (hand | playable) & one(KING) - 1 == 0
        takers = takers & _worth_a_king(view, settings, in_reach) or takers * must_play
        if takers:
            return make_move(_source_for(piles, KING), lowest_bit(takers))
    if playable:
        rank = lowest_rank(playable)
        return make_move(_source_for(piles, rank), lowest_bit(held(stacks, rank)))
    move = _tidiest_discard(view, settings) if hand else PASS
    if move == PASS and in_reach & one(KING) and _taking_a_king(view, stacks):
        return make_move(_source_for(piles, KING), lowest_bit(_taking_a_king(view, stacks)))
    return move


@helper
def _stacks_by_rank(view: Record) -> int:
    """In the layout of a hand, a bit for each stack that wants the rank."""
    stacks = 0
    for stack in range(MAX_STACKS):
        stacks |= one(view["heights"][stack] + 1) << stack
    return stacks


@helper
def _taking_a_king(view: Record, stacks: int) -> int:
    """A bit for each stack that takes a king. Each is there once, so adding them up gathers them."""
    return cards_held(stacks & king_ranks(view["rules"]) * COUNT_MASK)


@helper
def _piles_by_card(view: Record) -> int:
    """In the layout of a hand, a bit for each discard pile that shows the card."""
    piles = 0
    for pile in range(MAX_PILES):
        piles |= one(discard_top(view, view["seat"], pile)) << pile
    return piles


@helper
def _source_for(piles: int, card: int) -> int:
    """A discard pile that shows this card, since playing from it uncovers another, or else the hand."""
    return FROM_PILE + lowest_bit(held(piles, card)) if held(piles, card) else card


@helper
def _worth_a_king(view: Record, settings: Record, in_reach: int) -> int:
    """A bit for each stack whose next card is lacking, and where kings close the way to the pay-off card."""
    kings = min(max(held(view["hand"], KING), 1), settings["king_reach"])
    lacking = one(view["payoff_tops"][view["seat"]]) - 1 & ALL_RANKS & ~in_reach
    stacks = 0
    for stack in range(MAX_STACKS):
        ahead = lacking >> RANK_BITS * (view["heights"][stack] + 1)
        stacks |= (ahead & (count_bits(ahead) <= kings)) << stack
    return stacks


@helper
def _tidiest_discard(view: Record, settings: Record) -> int:
    seat, hand = view["seat"], view["hand"]
    tops = (
        discard_top(view, seat, 0),
        discard_top(view, seat, 1),
        discard_top(view, seat, 2),
        discard_top(view, seat, 3),
    )
    costs = best_piles(settings["discards"], tops, view["rules"])
    costs = plus(costs, settings["parting_costs"][view["payoff_tops"][seat]])
    return cheapest_held(plus(costs, where_held(hand, 2, -settings["spare"])), hand)
