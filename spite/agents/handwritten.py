"""The hand-written evaluation: the lead, plus the usual advice with a weight for each piece of it."""

from collections.abc import Mapping

import numpy as np

from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.rules import MAX_PILES
from spite.engine.state import PILE_ROOM, RANK_BITS, discard_at, held, ranks_in, seat_after
from spite.jit.decorators import Record, helper, kernel
from spite.jit.native import count_bits, new_record, record_reader
from spite.jit.vectors import WIDTH, least_held, store, vector_of
from spite.search.afterstate import (
    CARD,
    NEW_HAND,
    PAYOFF_PLAYED,
    PLAN_ENDS,
    TURN_OVER,
    card_at,
    covered,
    deepest,
)
from spite.search.evaluation import Evaluation
from spite.search.rank_sets import ALL, SETS_IN_A_HALF, halves, only_rank, ranks_of
from spite.search.reach import kings_on_top, missing_ranks, pack_piles, run_of, still_needed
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
_PLAIN_WEIGHTS = ("king", "hand_card", "twin", "ace", "in_runs")
_NEAR_RANKS = 3
_PERCENT = 100
_TOP_TWO = (1 << 2 * RANK_BITS) - 1

WEIGHING = np.dtype(
    [
        *((name, "i8") for name in _PLAIN_WEIGHTS),
        ("by_end", "i8", (NEW_HAND + 1,)),
        ("reach", "i8", (PLAN_ENDS, QUEEN + 1)),  # By how the plan ends, and the cards lacking.
        ("block", "i8", (PLAN_ENDS, QUEEN + 1)),
        ("offered", "i4", (KING + 1, 2, SETS_IN_A_HALF)),  # By the pay-off card and the `halves`.
        ("discard_costs", "i8", (_TOP_TWO + 1,)),  # By the two upper cards of a packed pile.
        # The rest is worked out for each view.
        ("rivals_piles", "i8", (MAX_PILES,)),
        ("rival_lacks", "i2", (WIDTH,)),  # By the rank that a stack wants.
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
    weighing["reach"][PAYOFF_PLAYED] = 0
    weighing["block"][[PAYOFF_PLAYED, NEW_HAND]] = (
        weighing["block"][TURN_OVER] * weights["block_early"] // _PERCENT
    )
    weighing["offered"] = _values_of_offers(weights["variety"], weights["near_payoff"])
    costs = discard_costs(weights)
    costs[ACE:] += weights["pile_card"]
    for card, under in np.ndindex(costs.shape):
        weighing["discard_costs"][covered(under, card)] = costs[card, under]
    return Evaluation(_evaluate, _prepare, weighing)


def _values_of_offers(variety: int, near_payoff: int) -> np.ndarray:
    by_rank = np.full((KING + 1, QUEEN), variety)  # [pay-off card, rank - ACE]
    for payoff in range(ACE, QUEEN + 1):
        for below in range(1, _NEAR_RANKS + 1):
            by_rank[payoff, payoff - ACE - below] += near_payoff // below
    in_set = np.arange(SETS_IN_A_HALF) >> np.arange(QUEEN // 2)[:, None] & 1  # [rank of a half, set]
    return by_rank.reshape(KING + 1, 2, -1) @ in_set


@kernel
def _prepare(view: Record, afterstate: Record) -> int:
    weighing, seat = _weighing_at(afterstate["memory"]), view["seat"]
    rival, piles = seat_after(view, seat), weighing["rivals_piles"]
    pack_piles(view, rival, piles)
    missing = missing_ranks(view["payoff_tops"][rival], 0, piles)
    store(still_needed(view, missing, kings_on_top(piles)), weighing["rival_lacks"])
    mess = weighing["mess_under"]
    for depth in range(1, deepest(view) + 1):
        for pile in range(MAX_PILES):
            cards = covered(discard_at(view, seat, pile, depth - 1), discard_at(view, seat, pile, depth))
            mess[pile, depth + 1] = mess[pile, depth] + weighing["discard_costs"][cards]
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
    hand, size = afterstate["hand"], afterstate["hand_size"]
    offered, in_runs = ranks_of(hand), 0
    twins = size - held(hand, KING) - count_bits(offered)
    value = weighing["ace"] * held(ranks_in(hand), ACE)  # Taken from `offered`, it compiles to a branch.
    value -= weighing["hand_card"] * size + weighing["twin"] * twins
    for pile in range(MAX_PILES):
        cards = afterstate["piles"][pile]
        offered |= only_rank(card_at(cards, 0))
        in_runs |= run_of(cards)
        value -= weighing["mess_under"][pile, afterstate["depths"][pile]]
        value -= weighing["discard_costs"][cards & _TOP_TWO]
    (low, high), values = halves(offered & ALL), weighing["offered"][afterstate["payoff_top"]]
    return value + values[0, low] + values[1, high] + weighing["in_runs"] * count_bits(in_runs & ~offered)


@helper
def _race(view: Record, weighing: Record, afterstate: Record, kings: int) -> int:
    """How near the centre is to the own pay-off card, against how near it is to the next player's."""
    missing = missing_ranks(afterstate["payoff_top"], ranks_of(afterstate["hand"]), afterstate["piles"])
    lacks = least_held(still_needed(view, missing, kings), afterstate["wanted"])
    rival_lacks = least_held(vector_of(weighing["rival_lacks"]), afterstate["wanted"])
    return weighing["reach"][afterstate["end"], lacks] - weighing["block"][afterstate["end"], rival_lacks]
