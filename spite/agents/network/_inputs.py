"""What the network is told about the end of a plan.

Each input is a few small numbers, such as the top two cards of a pile, and selects one row of weights.
The rows are added up. All piles share their rows, and so do all stacks. The inputs that
no plan can change are listed once for each view.
"""

from itertools import combinations
from math import prod

import numpy as np

from spite._jit import Record, helper, kernel
from spite._native import count_bits
from spite._rules import ACE, KING, MAX_PILES, MAX_STACKS, QUEEN
from spite.agents.search._outlook import PLAN_ENDS, TURN_OVER, card_at
from spite.agents.search._sight import WAYS, kings_on_top, missing_on, pack_piles, run_of, still_needed
from spite.engine._sampling import count_unseen
from spite.engine._state import (
    NO_CARD,
    PILE_ROOM,
    PLAIN_RANKS,
    RANK_BITS,
    discard_at,
    held,
    lowest_rank,
    one,
    ranks_in,
    seat_after,
)

_CARDS = KING + 1  # NO_CARD, the twelve ranks and the king.
_GAPS = QUEEN + 2  # See GAP.
_WINDOW = 16  # Which of four ranks in a row are in a set.
_MOST_LEAD, _MOST_LACKING = 12, 5

_shapes: list[tuple[int, ...]] = []


def _input(*shape: int) -> tuple[int, int, int]:
    """Reserve the rows of an input of up to three numbers. Return its first row and its strides."""
    first = sum(map(prod, _shapes))
    _shapes.append(shape)
    _, second, third = (*shape, 1, 1)[:3]
    return first, second * third, third


# Of the view. The rival is the next player.
_RULES = _input(2, 3, 3)
_TABLE_SIZE = _input(4, MAX_STACKS)
_RIVALS_SIZES = _input(16, 6)
_RIVALS_PAYOFF = _input(_CARDS, 3)
_RIVALS_PILE = _input(_CARDS, _CARDS)
_RIVALS_PILE_GAP = _input(_GAPS, 4)
_RIVALS_DISCARDS = _input(16)
_UNSEEN = _input(4, 8)
# Of the race.
_LEAD = _input(2 * _MOST_LEAD + 1)
_LAST_CARDS = _input(8, 8, PLAN_ENDS)
_STOCK = _input(16, 5)
_PAYOFFS = _input(_CARDS, _CARDS)
_RIVAL_COVERS = _input(_WINDOW)
_LACKING = _input(_MOST_LACKING + 1, _MOST_LACKING + 1, PLAN_ENDS)
_IN_REACH = _input(QUEEN + 1, PLAN_ENDS)
# Of each centre stack.
_STACK = _input(_CARDS, PLAN_ENDS, 2)
_STACK_GAPS = _input(_GAPS, _GAPS)
_STACK_THREAT = _input(_MOST_LACKING + 1, _GAPS, 2)
_STACK_WAY = _input(_MOST_LACKING + 1, _GAPS, 2)
_STACK_NEXT = _input(_WINDOW, _WINDOW)
# Of the hand, and of each rank in it.
_HAND = _input(6, 4, PLAN_ENDS)
_HELD = _input(_CARDS, 3, 2)
_HELD_GAPS = _input(_GAPS, _GAPS)
_HELD_WAIT = _input(_GAPS, _WINDOW)
# Of each discard pile.
_PILE_TOP = _input(_CARDS, _CARDS)
_PILE_UNDER = _input(_CARDS, _CARDS)
_PILE_GAP = _input(_GAPS, 4, 2)
_PILE_DEPTH = _input(10, 5)
_PILE_WAITS = _input(_GAPS, _GAPS)
_PILE_SECOND = _input(_GAPS, 4, 2)

LAYOUT = tuple(_shapes)
ROWS = sum(map(prod, LAYOUT))
MAX_ACTIVE = 112


def _gap(payoff: int, card: int) -> int:
    if NO_CARD in (payoff, card):
        return QUEEN + 1
    return QUEEN if KING in (payoff, card) else (payoff - card) % QUEEN


# [pay-off card, card]: how far the card is below the pay-off card, round the corner from queen to ace.
GAP = np.array([[_gap(payoff, card) for card in range(_CARDS)] for payoff in range(_CARDS)], np.int64)


def _waits(wanted: tuple[int, ...]) -> int:
    plain = sum(one(card) * min((card - rank) % QUEEN for rank in wanted) for card in range(ACE, KING))
    return plain + one(KING) * QUEEN + one(NO_CARD) * (QUEEN + 1)


# By the wanted ranks, a bit each: for every card, in the layout of a hand, the plays before it fits.
_WAITS = np.zeros(1 << QUEEN, np.int64)
for _stacks in range(1, MAX_STACKS + 1):
    for _wanted in combinations(range(ACE, KING), _stacks):
        _WAITS[sum(1 << rank - ACE for rank in _wanted)] = _waits(_wanted)

INPUTS = np.dtype(
    [
        ("of_view", "i8"),  # How many of the rows belong to the view.
        ("count", "i8"),
        ("rows", "u2", (MAX_ACTIVE,)),
        ("rivals_piles", "i8", (MAX_PILES,)),
        ("rivals_ranks", "i8"),
        ("waits", "i8"),
        ("rival_lacks", "i8", (QUEEN + 1,)),  # By the rank that a stack wants.
        ("unseen", "i8", (_CARDS,)),
        (
            "breaks_under",
            "i8",
            (MAX_PILES, PILE_ROOM + 1),
        ),  # By depth: burials below the top card.
    ],
    align=True,
)


@helper
def _add(inputs: Record, kind: tuple[int, int, int], first: int, second: int, third: int) -> None:
    inputs["rows"][np.uint64(inputs["count"])] = kind[0] + first * kind[1] + second * kind[2] + third
    inputs["count"] += 1


@helper
def _coarse(count: int) -> int:
    """A count in 16 steps, which are finer at the low end."""
    return count if count < 6 else min(3 + count // 2, 9) if count < 14 else min(8 + count // 6, 15)


@helper
def _twice_round(ranks: int) -> int:
    """A rank set as a bit a rank, from the ace in bit 0, and then again, so that runs may turn the corner."""
    bits = (ranks & PLAIN_RANKS) >> RANK_BITS
    bits = (bits | bits >> 3) & 0x030303030303
    bits = (bits | bits >> 6) & 0x000F000F000F
    bits = (bits | bits >> 12 | bits >> 24) & 0xFFF
    return bits | bits << QUEEN


@helper
def _window(twice_round: int, rank: int) -> int:
    return twice_round >> rank - ACE & _WINDOW - 1


@kernel
def list_view_inputs(view: Record, inputs: Record) -> None:
    rules, rival = view["rules"], seat_after(view, view["seat"])
    inputs["count"] = 0
    _add(inputs, _RULES, rules["wild_starts"], rules["recycle"], rules["stock_out"])
    _add(inputs, _TABLE_SIZE, min(rules["players"] - 2, 3), rules["centre_stacks"] - 1, 0)
    _add(inputs, _RIVALS_SIZES, _coarse(view["payoff_sizes"][rival]), min(view["hand_sizes"][rival], 5), 0)
    _list_rivals_piles(view, rival, inputs)
    _list_unseen(view, rival, inputs)
    inputs["of_view"] = inputs["count"]
    for pile in range(MAX_PILES):
        breaks = 0
        for depth in range(2, view["depths"][view["seat"], pile] + 1):
            breaks += discard_at(view, view["seat"], pile, depth) > discard_at(
                view, view["seat"], pile, depth - 1
            )
            inputs["breaks_under"][pile, depth + 1] = breaks


@helper
def _list_rivals_piles(view: Record, rival: int, inputs: Record) -> None:
    payoff, piles = view["payoff_tops"][rival], inputs["rivals_piles"]
    pack_piles(view, rival, piles)
    kings, ranks, discards = kings_on_top(piles), 0, 0
    for pile in range(MAX_PILES):
        top, run = card_at(piles[pile], 0), run_of(piles[pile])
        _add(inputs, _RIVALS_PILE, top, card_at(piles[pile], 1), 0)
        _add(inputs, _RIVALS_PILE_GAP, GAP[payoff, top], count_bits(run), 0)
        ranks |= run
        discards += view["depths"][rival, pile]
    _add(inputs, _RIVALS_PAYOFF, payoff, min(kings, 2), 0)
    _add(inputs, _RIVALS_DISCARDS, _coarse(discards), 0, 0)
    inputs["rivals_ranks"] = _twice_round(ranks)
    for wanted in range(ACE, QUEEN + 1):
        lacks = still_needed(view, missing_on(WAYS[payoff, wanted], 0, piles), kings)
        inputs["rival_lacks"][wanted] = min(lacks, _MOST_LACKING)


@helper
def _list_unseen(view: Record, rival: int, inputs: Record) -> None:
    """The supply of the cards that matter most: kings, aces, and the one before each pay-off card."""
    count_unseen(view, inputs["unseen"])
    tops = view["payoff_tops"]
    for place, rank in enumerate((KING, ACE, _before(tops[view["seat"]]), _before(tops[rival]))):
        _add(inputs, _UNSEEN, place, min(max(inputs["unseen"][rank] - 1, 0), 7), 0)


@helper
def _before(rank: int) -> int:
    return QUEEN if rank <= ACE else rank - 1


@kernel
def list_plan_inputs(view: Record, outlook: Record, inputs: Record) -> None:
    """Replace the last plan's rows, after those of the view."""
    inputs["count"] = inputs["of_view"]
    inputs["waits"] = _WAITS[_twice_round(ranks_in(outlook["wanted"])) >> QUEEN]
    tops = _list_piles(outlook, inputs)
    _list_hand(view, outlook, inputs, tops)
    _list_stacks(view, outlook, inputs, tops)
    _list_race(view, outlook, inputs)


@helper
def _list_piles(outlook: Record, inputs: Record) -> int:
    """Return the ranks on top."""
    tops = 0
    for pile in range(MAX_PILES):
        cards, depth = outlook["piles"][pile], outlook["depths"][pile]
        top, second = card_at(cards, 0), card_at(cards, 1)
        breaks = inputs["breaks_under"][pile, depth] + (top > second > NO_CARD)
        _add(inputs, _PILE_TOP, top, second, 0)
        _add(inputs, _PILE_UNDER, second, card_at(cards, 2), 0)
        _add(inputs, _PILE_GAP, GAP[outlook["payoff_top"], top], count_bits(run_of(cards)), held(tops, top))
        _add(inputs, _PILE_DEPTH, min(depth, 9), min(breaks, 4), 0)
        wait, second_is_held = held(inputs["waits"], top), held(ranks_in(outlook["hand"]), second)
        _add(inputs, _PILE_WAITS, wait, held(inputs["waits"], second), 0)
        _add(inputs, _PILE_SECOND, GAP[outlook["payoff_top"], second], min(wait, 3), second_is_held)
        tops |= one(top)
    return tops


@helper
def _list_hand(view: Record, outlook: Record, inputs: Record, tops: int) -> None:
    hand, rivals_payoff = outlook["hand"], view["payoff_tops"][seat_after(view, view["seat"])]
    _add(inputs, _HAND, min(outlook["hand_size"], 5), min(held(hand, KING), 3), outlook["end"])
    ranks, on_top = ranks_in(hand) & PLAIN_RANKS, _twice_round(tops)
    while ranks:
        rank = lowest_rank(ranks)
        ranks &= ranks - 1
        _add(inputs, _HELD, rank, min(held(hand, rank), 3) - 1, held(tops, rank))
        _add(inputs, _HELD_GAPS, GAP[outlook["payoff_top"], rank], GAP[rivals_payoff, rank], 0)
        _add(inputs, _HELD_WAIT, held(inputs["waits"], rank), _window(on_top, _before(rank)), 0)


@helper
def _list_stacks(view: Record, outlook: Record, inputs: Record, tops: int) -> None:
    payoff, rivals_payoff = outlook["payoff_top"], view["payoff_tops"][seat_after(view, view["seat"])]
    in_hand, wanted, end = ranks_in(outlook["hand"]), outlook["wanted"], outlook["end"]
    kings = held(outlook["hand"], KING) + kings_on_top(outlook["piles"])
    offered = _twice_round(in_hand | tops)
    lacks = rival_lacks = _MOST_LACKING
    in_reach = 0
    for _ in range(view["rules"]["centre_stacks"]):
        rank = lowest_rank(wanted)
        wanted -= one(rank)
        gap, rivals_gap = GAP[payoff, rank], GAP[rivals_payoff, rank]
        missing = missing_on(WAYS[payoff, rank], in_hand, outlook["piles"])
        _add(inputs, _STACK, rank, end, int(held(wanted, rank) > 0))
        _add(inputs, _STACK_GAPS, gap, rivals_gap, 0)
        _add(inputs, _STACK_THREAT, inputs["rival_lacks"][rank], rivals_gap, int(end == TURN_OVER))
        _add(inputs, _STACK_WAY, min(count_bits(missing), _MOST_LACKING), gap, held(missing, ACE))
        _add(inputs, _STACK_NEXT, _window(offered, rank), _window(inputs["rivals_ranks"], rank), 0)
        lacks = min(lacks, still_needed(view, missing, kings))
        rival_lacks = min(rival_lacks, inputs["rival_lacks"][rank])
        in_reach |= _reach(offered, rank, kings)
    _add(inputs, _LACKING, lacks, rival_lacks, end)
    _add(inputs, _IN_REACH, count_bits((in_reach | in_reach >> QUEEN) & (1 << QUEEN) - 1), end, 0)


@helper
def _reach(offered: int, rank: int, kings: int) -> int:
    """The ranks that a stack could be brought to want, with up to two kings, in the layout of ``offered``."""
    run = offered >> rank - ACE
    # `run + 1` has the first gap as its lowest bit.
    run |= run + 1 if kings > 0 else 0
    run |= run + 1 if kings > 1 else 0
    return ((run ^ run + 1) & (1 << QUEEN) - 1) << rank - ACE


@helper
def _list_race(view: Record, outlook: Record, inputs: Record) -> None:
    lead, size, payoff = outlook["lead"], outlook["payoff_size"], outlook["payoff_top"]
    rival = seat_after(view, view["seat"])
    _add(inputs, _LEAD, min(max(lead, -_MOST_LEAD), _MOST_LEAD) + _MOST_LEAD, 0, 0)
    _add(inputs, _LAST_CARDS, min(size, 8) - 1, min(size + lead, 8) - 1, outlook["end"])
    _add(inputs, _STOCK, _coarse(outlook["stock_size"]), min(max(lead, -2), 2) + 2, 0)
    _add(inputs, _PAYOFFS, payoff, view["payoff_tops"][rival], 0)
    covers = _window(inputs["rivals_ranks"], _before(_before(payoff))) if ACE <= payoff <= QUEEN else 0
    _add(inputs, _RIVAL_COVERS, covers, 0, 0)
