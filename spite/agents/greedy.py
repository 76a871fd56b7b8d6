"""``greedy``: one move at a time, by a fixed order of preference.

It plays its pay-off card; else a king, if that closes the way to it; else the lowest plain card that
fits; else makes the tidiest discard. It never looks at the other players.
"""

from collections.abc import Mapping

import numpy as np

from spite.engine.legal import king_ranks
from spite.engine.moves import FROM_PAYOFF, FROM_PILE, MOVE_BITS, PASS, TO_PILE, make_move
from spite.engine.rules import ACE, KING, MAX_PILES, MAX_STACKS, QUEEN
from spite.engine.state import (
    ALL_RANKS,
    CLOSED,
    COUNT_MASK,
    RANK_BITS,
    cards_held,
    discard_top,
    held,
    lowest_rank,
    one,
    ranks_in,
)
from spite.jit.decorators import Record, helper, vector_kernel
from spite.jit.native import count_bits, lowest_bit, new_record, record_reader
from spite.search.tidiness import discard_costs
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

_ROW = 16  # Room for every card, in whole vectors.
_NEVER = np.int32(1 << 29)

# A discard's cost is kept with its move in the low bits, so that a minimum finds both without a branch.
SETTINGS = np.dtype(
    [
        ("discards", "i4", (MAX_PILES, CLOSED + 1, _ROW)),  # [pile, its top card or CLOSED, card]
        ("parting_costs", "i4", (KING + 1, _ROW)),  # [pay-off card, card]
        ("spare", "i4"),
        ("king_reach", "i8"),
    ],
    align=True,
)
_settings_at = record_reader(SETTINGS)


def greedy_settings(params: Mapping[str, Value]) -> Record:
    settings, ranks = new_record(SETTINGS), np.arange(KING + 1)
    settings["king_reach"], settings["spare"] = params["king_reach"], int(params["spare"]) << MOVE_BITS
    settings["discards"] = _NEVER
    costs = discard_costs(params).T << MOVE_BITS
    for pile in range(MAX_PILES):
        moves = [make_move(card, TO_PILE + pile) for card in range(KING + 1)]
        settings["discards"][pile, : KING + 1, : KING + 1] = costs | moves
    parting = settings["parting_costs"][:, : KING + 1]
    for payoff in range(ACE, KING):
        for card in range(ACE, payoff):
            parting[payoff, card] = int(params["near_payoff"]) // (payoff - card)
    parting += int(params["low_card"]) * (KING - ranks) // QUEEN
    parting <<= MOVE_BITS
    return settings


@vector_kernel
def greedy_policy(view: Record, planner: Record) -> int:
    planner["plan"][0] = _choose(view, _settings_at(planner["memory"]))
    return 1


@helper
def _choose(view: Record, settings: Record) -> int:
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
    return _tidiest_discard(view, settings) if hand else PASS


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
    """Every card is weighed, held or not, and in 32 bits, so that this becomes a few vector operations."""
    seat, hand = view["seat"], view["hand"]
    payoff, piles = view["payoff_tops"][seat], view["rules"]["discard_piles"]
    best, spare = _NEVER, settings["spare"]
    for card in range(_ROW):
        cost = _NEVER
        for pile in range(MAX_PILES):
            top = discard_top(view, seat, pile) + CLOSED * (pile >= piles)
            cost = min(cost, settings["discards"][pile, top, card])
        cost = np.int32(cost + settings["parting_costs"][payoff, card])
        cost = np.int32(cost - spare) if held(hand, card) > 1 else cost
        best = min(best, cost if held(hand, card) else _NEVER)
    return int(np.int64(best)) & (1 << MOVE_BITS) - 1
