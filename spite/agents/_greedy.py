"""``greedy``: one move at a time, by a fixed order of preference.

It plays its pay-off card; else steps towards it, if the way is all in sight; else plays any plain card
that fits; else makes the tidiest discard. It never looks at the other players.
"""

from collections.abc import Mapping

import numpy as np

from spite._jit import Record, helper, kernel
from spite._native import count_bits, new_record, record_reader
from spite._rules import ACE, KING, MAX_PILES, MAX_STACKS, QUEEN
from spite.agents._parameters import Parameter, Value
from spite.agents._tidiness import discard_costs
from spite.engine._legal import fits
from spite.engine._moves import FROM_PAYOFF, FROM_PILE, MOVE_BITS, NO_MOVE, PASS, TO_PILE, make_move
from spite.engine._state import ALL_RANKS, discard_top, held, lowest_rank, one, ranks_in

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

HABITS = np.dtype(
    [
        ("king_reach", "i8"),
        ("discard_costs", "i4", (KING + 1, KING + 1)),  # [card, the card that it covers]
        ("parting_costs", "i4", (KING + 1, KING + 1)),  # [pay-off card, card]
        ("spare", "i8"),
    ],
    align=True,
)
_habits_at = record_reader(HABITS)


def greedy_habits(params: Mapping[str, Value]) -> Record:
    habits = new_record(HABITS)
    habits["king_reach"], habits["spare"] = params["king_reach"], params["spare"]
    habits["discard_costs"] = discard_costs(params)
    for payoff in range(ACE, KING):
        for card in range(ACE, payoff):
            habits["parting_costs"][payoff, card] = int(params["near_payoff"]) // (payoff - card)
    habits["parting_costs"] += int(params["low_card"]) * (KING - np.arange(KING + 1)) // QUEEN
    return habits


@kernel
def greedy_policy(view: Record, mind: Record) -> int:
    mind["plan"][0] = _choose(view, _habits_at(mind["memory"]))
    return 1


@helper
def _choose(view: Record, habits: Record) -> int:
    seat, hand = view["seat"], view["hand"]
    payoff = view["payoff_tops"][seat]
    wanted, tops = 0, 0
    for stack in range(MAX_STACKS):
        wanted |= one(view["heights"][stack] + 1)
    for pile in range(MAX_PILES):
        tops |= one(discard_top(view, seat, pile))
    if wanted & one(payoff) or payoff == KING:
        stack = _stack_for(view, payoff)
        if stack != NO_MOVE:
            return make_move(FROM_PAYOFF, stack)
    in_reach = (ranks_in(hand) | tops) & ALL_RANKS
    if in_reach & one(KING):
        move = _king_play(view, habits, in_reach, wanted)
        if move != NO_MOVE:
            return move
    if in_reach & wanted:
        rank = _next_rank(in_reach & wanted, payoff)
        return make_move(_source_for(view, rank), _stack_for(view, rank))
    return _tidiest_discard(view, habits) if hand else PASS


@helper
def _stack_for(view: Record, card: int) -> int:
    found = NO_MOVE
    for stack in range(MAX_STACKS - 1, -1, -1):
        found = stack if fits(view["rules"], card, view["heights"][stack]) else found
    return found


@helper
def _source_for(view: Record, rank: int) -> int:
    """A discard pile that shows this rank, since playing from it uncovers a card, or else the hand."""
    source = rank
    for pile in range(MAX_PILES - 1, -1, -1):
        source = FROM_PILE + pile if discard_top(view, view["seat"], pile) == rank else source
    return source


@helper
def _next_rank(playable: int, payoff: int) -> int:
    """The lowest playable rank on the way to the pay-off card, or else the lowest of all."""
    on_the_way = playable & (one(payoff) - 1)
    return lowest_rank(on_the_way if on_the_way else playable)


@helper
def _king_play(view: Record, habits: Record, in_reach: int, wanted: int) -> int:
    """Spend a king to close the way to the pay-off card, or when the hand holds nothing else."""
    payoff, hand = view["payoff_tops"][view["seat"]], view["hand"]
    kings = min(max(held(hand, KING), 1), habits["king_reach"])
    for stack in range(view["rules"]["centre_stacks"]):
        height = view["heights"][stack]
        if height + 1 < payoff < KING and fits(view["rules"], KING, height):
            missing = (one(payoff) - one(height + 1)) & ALL_RANKS & ~in_reach
            if missing & one(height + 1) and count_bits(missing) <= kings:
                return make_move(_source_for(view, KING), stack)
    if hand == one(KING) * held(hand, KING) and not in_reach & wanted:
        stack = _stack_for(view, KING)
        if stack != NO_MOVE:
            return make_move(_source_for(view, KING), stack)
    return NO_MOVE


@helper
def _tidiest_discard(view: Record, habits: Record) -> int:
    seat, hand = view["seat"], view["hand"]
    payoff, piles = view["payoff_tops"][seat], view["rules"]["discard_piles"]
    best = np.iinfo(np.int64).max
    ranks = ranks_in(hand)
    while ranks:
        rank = lowest_rank(ranks)
        ranks &= ranks - 1
        parting = habits["parting_costs"][payoff, rank] - habits["spare"] * (held(hand, rank) > 1)
        for pile in range(MAX_PILES):
            cost = parting + habits["discard_costs"][rank, discard_top(view, seat, pile)]
            # With the move in the low bits, a minimum finds the cheapest one without a branch.
            if pile < piles:
                best = min(best, cost << MOVE_BITS | make_move(rank, TO_PILE + pile))
    return best & ((1 << MOVE_BITS) - 1)
