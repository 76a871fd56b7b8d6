"""The hand-written evaluation: the lead, plus the usual advice with a weight for each piece of it."""

from collections.abc import Mapping

import numpy as np

from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.rules import MAX_PILES
from spite.engine.state import (
    PILE_ROOM,
    PLAIN_RANKS,
    discard_at,
    held,
    lowest_rank,
    one,
    ranks_in,
    seat_after,
)
from spite.jit.decorators import Record, helper, kernel
from spite.jit.native import count_bits, new_record, record_reader
from spite.search.afterstate import CARD, NEW_HAND, PAYOFF_PLAYED, PLAN_ENDS, TURN_OVER, card_at
from spite.search.evaluation import Evaluation
from spite.search.reach import WAYS, kings_on_top, missing_on, pack_piles, run_of, still_needed
from spite.search.tidiness import discard_costs
from spite.support.parameters import Parameter, Value

# In thousandths of a pay-off card. The defaults are from `spite optimize`: see docs/agents.md.
HANDWRITTEN_WEIGHTS = (
    Parameter("king", 472, 0, 1200, "value of a king in the hand or on top of a pile"),
    Parameter("hand_card", 148, -100, 400, "cost of keeping a hand card, which is one less to draw"),
    Parameter("twin", 107, -100, 300, "further cost of keeping a second card of a rank"),
    Parameter("ace", 3, -100, 400, "value of an ace in the hand"),
    Parameter("variety", 91, -50, 200, "value of each rank that the hand or a pile top offers"),
    Parameter("in_runs", 36, -50, 200, "value of each further rank that lies in order under a pile top"),
    Parameter("near_payoff", 75, 0, 500, "value of having the rank just below the pay-off card"),
    Parameter("reach", 513, 0, 1200, "value of lacking no card on the way to the pay-off card"),
    Parameter("reach_decay", 34, 0, 100, "percent of that which is left for each card lacking"),
    Parameter("block", 1349, 0, 2000, "cost of leaving the next player no card short of their pay-off card"),
    Parameter("block_decay", 61, 0, 100, "percent of that which is left for each card that they lack"),
    Parameter("block_early", 76, 0, 120, "percent of that which counts while the turn goes on"),
    Parameter("after_payoff", 1029, -500, 1500, "value of going on with a new pay-off card"),
    Parameter("new_hand", 604, -500, 1500, "value of going on with a new hand"),
    Parameter("pile_card", -80, -150, 150, "cost of each card in a discard pile"),
    Parameter("open_pile", -44, -100, 300, "cost of using an empty pile"),
    Parameter("step_down", -24, -100, 200, "cost of a card one rank below the card that it covers"),
    Parameter("gap_down", -14, -100, 300, "cost of a card two ranks below"),
    Parameter("per_rank_down", 5, -20, 40, "further cost for each rank lower still"),
    Parameter("bury", 96, -100, 400, "cost of a card one rank above the card that it covers"),
    Parameter("per_rank_up", -10, -20, 40, "further cost for each rank higher still"),
    Parameter("bury_king", 31, -200, 600, "cost of covering a king"),
    Parameter("discard_king", 55, -200, 600, "cost of showing a king on a pile"),
)
_PLAIN_WEIGHTS = ("king", "hand_card", "twin", "ace", "variety", "in_runs")
_NEAR_RANKS = 3
_PERCENT = 100

WEIGHING = np.dtype(
    [
        *((name, "i8") for name in _PLAIN_WEIGHTS),
        ("by_end", "i8", (NEW_HAND + 1,)),
        ("reach", "i8", (QUEEN + 1,)),  # By the cards lacking.
        ("block", "i8", (PLAN_ENDS, QUEEN + 1)),
        ("near_payoff", "i8", (_NEAR_RANKS,)),
        ("discard_costs", "i8", (KING + 1, KING + 1)),
        # The rest is worked out for each view.
        ("rivals_piles", "i8", (MAX_PILES,)),
        ("rival_lacks", "i8", (QUEEN + 1,)),  # By the rank that a stack wants.
        ("mess_under", "i8", (MAX_PILES, PILE_ROOM + 1)),  # By depth: the cost of all but the top card.
    ],
    align=True,
)
_weighing_at = record_reader(WEIGHING)


def handwritten(params: Mapping[str, Value]) -> Evaluation:
    weights = {each.name: int(params.get(each.name, each.default)) for each in HANDWRITTEN_WEIGHTS}
    weighing = new_record(WEIGHING)
    for name in _PLAIN_WEIGHTS:
        weighing[name] = weights[name]
    weighing["by_end"][[PAYOFF_PLAYED, NEW_HAND]] = weights["after_payoff"], weights["new_hand"]
    for name in ("reach", "block"):
        decay = weights[f"{name}_decay"]
        weighing[name] = [weights[name] * decay**lacking // _PERCENT**lacking for lacking in range(QUEEN + 1)]
    weighing["block"][[PAYOFF_PLAYED, NEW_HAND]] = (
        weighing["block"][TURN_OVER] * weights["block_early"] // _PERCENT
    )
    weighing["near_payoff"] = [weights["near_payoff"] // (1 + below) for below in range(_NEAR_RANKS)]
    weighing["discard_costs"] = discard_costs(weights)
    weighing["discard_costs"][ACE:] += weights["pile_card"]
    return Evaluation(_evaluate, _prepare, weighing)


@kernel
def _prepare(view: Record, afterstate: Record) -> int:
    weighing, seat = _weighing_at(afterstate["memory"]), view["seat"]
    rival, piles = seat_after(view, seat), weighing["rivals_piles"]
    pack_piles(view, rival, piles)
    kings = kings_on_top(piles)
    for wanted in range(ACE, QUEEN + 1):
        missing = missing_on(WAYS[view["payoff_tops"][rival], wanted], 0, piles)
        weighing["rival_lacks"][wanted] = still_needed(view, missing, kings)
    for pile in range(MAX_PILES):
        mess = 0
        for depth in range(1, view["depths"][seat, pile] + 1):
            card, under = discard_at(view, seat, pile, depth), discard_at(view, seat, pile, depth - 1)
            mess += weighing["discard_costs"][card, under]
            weighing["mess_under"][pile, depth + 1] = mess
    return 0


@kernel
def _evaluate(view: Record, afterstate: Record) -> int:
    weighing = _weighing_at(afterstate["memory"])
    kings = held(afterstate["hand"], KING) + kings_on_top(afterstate["piles"])
    value = CARD * afterstate["lead"] + weighing["by_end"][afterstate["end"]] + weighing["king"] * kings
    return value + _holdings(weighing, afterstate) + _race(view, weighing, afterstate, kings)


@helper
def _holdings(weighing: Record, afterstate: Record) -> int:
    """The worth of the hand and the discard piles."""
    hand, size, payoff = afterstate["hand"], afterstate["hand_size"], afterstate["payoff_top"]
    offered = in_runs = ranks_in(hand)
    twins = size - held(hand, KING) - count_bits(offered & PLAIN_RANKS)
    value = weighing["ace"] * held(offered, ACE) - weighing["hand_card"] * size - weighing["twin"] * twins
    for pile in range(MAX_PILES):
        cards = afterstate["piles"][pile]
        offered |= one(card_at(cards, 0))
        in_runs |= run_of(cards)
        value -= weighing["mess_under"][pile, afterstate["depths"][pile]]
        value -= weighing["discard_costs"][card_at(cards, 0), card_at(cards, 1)]
    value += weighing["variety"] * count_bits(offered & PLAIN_RANKS)
    value += weighing["in_runs"] * count_bits(in_runs & ~offered)
    if ACE <= payoff <= QUEEN:
        for below in range(_NEAR_RANKS):
            rank = payoff - 1 - below
            value += weighing["near_payoff"][below] * held(offered, rank if rank >= ACE else rank + QUEEN)
    return value


@helper
def _race(view: Record, weighing: Record, afterstate: Record, kings: int) -> int:
    """How near the centre is to the own pay-off card, against how near it is to the next player's."""
    in_hand, wanted = ranks_in(afterstate["hand"]), ranks_in(afterstate["wanted"])
    lacks = rival_lacks = QUEEN
    while wanted:
        rank = lowest_rank(wanted)
        wanted &= wanted - 1
        missing = missing_on(WAYS[afterstate["payoff_top"], rank], in_hand, afterstate["piles"])
        lacks = min(lacks, still_needed(view, missing, kings))
        rival_lacks = min(rival_lacks, weighing["rival_lacks"][rank])
    reach = 0 if afterstate["end"] == PAYOFF_PLAYED else weighing["reach"][lacks]
    return reach - weighing["block"][afterstate["end"], rival_lacks]
