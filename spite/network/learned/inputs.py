"""What the network is told about the end of a plan.

Each input is a few small numbers, such as the top two cards of a pile, and selects one row of weights.
The rows are added up. All piles share their rows, and so do all stacks. The inputs that
no plan can change are listed once for each view.
"""

from itertools import combinations
from math import prod

import numpy as np

from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.rules import MAX_PILES, MAX_STACKS
from spite.engine.sampling import count_unseen
from spite.engine.state import (
    NO_CARD,
    PILE_ROOM,
    PLAIN_RANKS,
    discard_at,
    held,
    lowest_rank,
    one,
    ranks_in,
    seat_after,
)
from spite.jit.decorators import Record, helper
from spite.jit.native import count_bits
from spite.jit.vectors import WIDTH, least_held, lesser, store
from spite.network.rows import Rows, add_row, row_list
from spite.search.afterstate import PLAN_ENDS, TURN_OVER, card_at
from spite.search.rank_sets import ALL, ONLY_ACE, ranks_of
from spite.search.reach import kings_on_top, missing_ranks, pack_piles, run_of, still_needed

_CARDS = KING + 1  # NO_CARD, the twelve ranks and the king.
_GAPS = QUEEN + 2  # See GAP.
_WINDOW = 16  # Which of four ranks in a row are in a set.
_MOST_LEAD, _MOST_LACKING = 12, 5

# The inputs OF_CENTRE follow from the view, the centre and how the plan ends. No discard changes them.
OF_CARDS, OF_CENTRE = 1, 2
_shapes: list[tuple[int, ...]] = []


def _input(*shape: int, group: int = OF_CARDS) -> tuple[int, int, int, int]:
    """Reserve the rows of an input of up to three numbers. Return its first row, strides and group."""
    first = sum(map(prod, _shapes))
    _shapes.append(shape)
    _, second, third = (*shape, 1, 1)[:3]
    return first, second * third, third, group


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
_LEAD = _input(2 * _MOST_LEAD + 1, group=OF_CENTRE)
_LAST_CARDS = _input(8, 8, PLAN_ENDS, group=OF_CENTRE)
_STOCK = _input(16, 5, group=OF_CENTRE)
_PAYOFFS = _input(_CARDS, _CARDS, group=OF_CENTRE)
_RIVAL_COVERS = _input(_WINDOW, group=OF_CENTRE)
_LACKING = _input(_MOST_LACKING + 1, _MOST_LACKING + 1, PLAN_ENDS)
_IN_REACH = _input(QUEEN + 1, PLAN_ENDS)
# Of each centre stack.
_STACK = _input(_CARDS, PLAN_ENDS, 2, group=OF_CENTRE)
_STACK_GAPS = _input(_GAPS, _GAPS, group=OF_CENTRE)
_STACK_THREAT = _input(_MOST_LACKING + 1, _GAPS, 2, group=OF_CENTRE)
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
ROW_LIST = row_list(MAX_ACTIVE)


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

# What several inputs share. It is worked out for each view, except where it is of the plan.
INPUTS = np.dtype(
    [
        ("rivals_piles", "i8", (MAX_PILES,)),
        ("rivals_ranks", "i8"),
        ("waits", "i8"),  # Of the plan: see _WAITS.
        ("tops", "i8"),  # Of the plan: the ranks on top of the piles.
        ("rival_lacks", "i2", (WIDTH,)),  # By the rank that a stack wants.
        ("missing", "i2", (WIDTH,)),  # Of the plan, likewise.
        ("unseen", "i8", (_CARDS,)),
        ("breaks_under", "i8", (MAX_PILES, PILE_ROOM + 1)),  # By depth: burials below the top card.
    ],
    align=True,
)


@helper
def _add(rows: Rows, kind: tuple[int, int, int, int], first: int, second: int, third: int) -> Rows:
    return add_row(rows, kind[0] + first * kind[1] + second * kind[2] + third, kind[3])


@helper
def _coarse(count: int) -> int:
    """A count in 16 steps, which are finer at the low end."""
    return count if count < 6 else min(3 + count // 2, 9) if count < 14 else min(8 + count // 6, 15)


@helper
def _twice_round(ranks: int) -> int:
    """A set of ranks, and then again, so that runs may turn the corner."""
    return ranks | ranks << QUEEN


@helper
def _window(twice_round: int, rank: int) -> int:
    return twice_round >> rank - ACE & _WINDOW - 1


@helper
def add_view_inputs(rows: Rows, view: Record, inputs: Record) -> Rows:
    """Also fills in ``inputs``, for the plans of this view."""
    rules, rival = view["rules"], seat_after(view, view["seat"])
    rows = _add(rows, _RULES, rules["wild_starts"], rules["recycle"], rules["stock_out"])
    rows = _add(rows, _TABLE_SIZE, min(rules["players"] - 2, 3), rules["centre_stacks"] - 1, 0)
    rivals_hand = min(view["hand_sizes"][rival], 5)
    rows = _add(rows, _RIVALS_SIZES, _coarse(view["payoff_sizes"][rival]), rivals_hand, 0)
    _count_breaks(view, view["seat"], inputs)
    rows = _add_rivals_piles(rows, view, rival, inputs)
    return _add_unseen(rows, view, rival, inputs)


@helper
def _count_breaks(view: Record, seat: int, inputs: Record) -> None:
    for pile in range(MAX_PILES):
        breaks = 0
        for depth in range(2, view["depths"][seat, pile] + 1):
            breaks += discard_at(view, seat, pile, depth) > discard_at(view, seat, pile, depth - 1)
            inputs["breaks_under"][pile, depth + 1] = breaks


@helper
def _add_rivals_piles(rows: Rows, view: Record, rival: int, inputs: Record) -> Rows:
    payoff, piles = view["payoff_tops"][rival], inputs["rivals_piles"]
    pack_piles(view, rival, piles)
    kings, ranks, discards = kings_on_top(piles), 0, 0
    for pile in range(MAX_PILES):
        top, run = card_at(piles[pile], 0), run_of(piles[pile])
        rows = _add(rows, _RIVALS_PILE, top, card_at(piles[pile], 1), 0)
        rows = _add(rows, _RIVALS_PILE_GAP, GAP[payoff, top], count_bits(run), 0)
        ranks |= run
        discards += view["depths"][rival, pile]
    rows = _add(rows, _RIVALS_PAYOFF, payoff, min(kings, 2), 0)
    rows = _add(rows, _RIVALS_DISCARDS, _coarse(discards), 0, 0)
    inputs["rivals_ranks"] = _twice_round(ranks & ALL)
    lacks = still_needed(view, missing_ranks(payoff, 0, piles), kings)
    store(lesser(lacks, _MOST_LACKING), inputs["rival_lacks"])
    return rows


@helper
def _add_unseen(rows: Rows, view: Record, rival: int, inputs: Record) -> Rows:
    """The supply of the cards that matter most: kings, aces, and the one before each pay-off card."""
    count_unseen(view, inputs["unseen"])
    tops = view["payoff_tops"]
    for place, rank in enumerate((KING, ACE, _before(tops[view["seat"]]), _before(tops[rival]))):
        rows = _add(rows, _UNSEEN, place, min(max(inputs["unseen"][rank] - 1, 0), 7), 0)
    return rows


@helper
def _before(rank: int) -> int:
    return QUEEN if rank <= ACE else rank - 1


@helper
def add_plan_inputs(rows: Rows, view: Record, afterstate: Record, inputs: Record) -> Rows:
    inputs["waits"] = _WAITS[ranks_of(afterstate["wanted"])]
    rows = _add_piles(rows, afterstate, inputs)
    rows = _add_hand(rows, view, afterstate, inputs)
    rows = _add_stacks(rows, view, afterstate, inputs)
    return _add_race(rows, view, afterstate, inputs)


@helper
def _add_piles(rows: Rows, afterstate: Record, inputs: Record) -> Rows:
    payoff, tops = afterstate["payoff_top"], 0
    for pile in range(MAX_PILES):
        cards, depth = afterstate["piles"][pile], afterstate["depths"][pile]
        top, second = card_at(cards, 0), card_at(cards, 1)
        breaks = inputs["breaks_under"][pile, depth] + (top > second > NO_CARD)
        rows = _add(rows, _PILE_TOP, top, second, 0)
        rows = _add(rows, _PILE_UNDER, second, card_at(cards, 2), 0)
        rows = _add(rows, _PILE_GAP, GAP[payoff, top], count_bits(run_of(cards)), held(tops, top))
        rows = _add(rows, _PILE_DEPTH, min(depth, 9), min(breaks, 4), 0)
        wait, second_is_held = held(inputs["waits"], top), held(ranks_in(afterstate["hand"]), second)
        rows = _add(rows, _PILE_WAITS, wait, held(inputs["waits"], second), 0)
        rows = _add(rows, _PILE_SECOND, GAP[payoff, second], min(wait, 3), second_is_held)
        tops |= one(top)
    inputs["tops"] = tops
    return rows


@helper
def _add_hand(rows: Rows, view: Record, afterstate: Record, inputs: Record) -> Rows:
    hand, rivals_payoff = afterstate["hand"], view["payoff_tops"][seat_after(view, view["seat"])]
    rows = _add(rows, _HAND, min(afterstate["hand_size"], 5), min(held(hand, KING), 3), afterstate["end"])
    ranks, on_top = ranks_in(hand) & PLAIN_RANKS, _twice_round(ranks_of(inputs["tops"]))
    while ranks:
        rank = lowest_rank(ranks)
        ranks &= ranks - 1
        rows = _add(rows, _HELD, rank, min(held(hand, rank), 3) - 1, held(inputs["tops"], rank))
        rows = _add(rows, _HELD_GAPS, GAP[afterstate["payoff_top"], rank], GAP[rivals_payoff, rank], 0)
        rows = _add(rows, _HELD_WAIT, held(inputs["waits"], rank), _window(on_top, _before(rank)), 0)
    return rows


@helper
def _add_stacks(rows: Rows, view: Record, afterstate: Record, inputs: Record) -> Rows:
    payoff, rivals_payoff = afterstate["payoff_top"], view["payoff_tops"][seat_after(view, view["seat"])]
    in_hand, wanted, end = ranks_of(afterstate["hand"]), afterstate["wanted"], afterstate["end"]
    kings = held(afterstate["hand"], KING) + kings_on_top(afterstate["piles"])
    offered = _twice_round(in_hand | ranks_of(inputs["tops"]))
    on_ways = missing_ranks(payoff, in_hand, afterstate["piles"])
    store(on_ways, inputs["missing"])
    lacks = min(least_held(still_needed(view, on_ways, kings), wanted), _MOST_LACKING)
    rival_lacks = _MOST_LACKING
    in_reach = 0
    for _ in range(view["rules"]["centre_stacks"]):
        rank = lowest_rank(wanted)
        wanted -= one(rank)
        gap, rivals_gap = GAP[payoff, rank], GAP[rivals_payoff, rank]
        missing = inputs["missing"][rank]
        rows = _add(rows, _STACK, rank, end, int(held(wanted, rank) > 0))
        rows = _add(rows, _STACK_GAPS, gap, rivals_gap, 0)
        rows = _add(rows, _STACK_THREAT, inputs["rival_lacks"][rank], rivals_gap, int(end == TURN_OVER))
        rows = _add(rows, _STACK_WAY, min(count_bits(missing), _MOST_LACKING), gap, missing & ONLY_ACE)
        rows = _add(rows, _STACK_NEXT, _window(offered, rank), _window(inputs["rivals_ranks"], rank), 0)
        rival_lacks = min(rival_lacks, inputs["rival_lacks"][rank])
        in_reach |= _reach(offered, rank, kings)
    rows = _add(rows, _LACKING, lacks, rival_lacks, end)
    return _add(rows, _IN_REACH, count_bits((in_reach | in_reach >> QUEEN) & (1 << QUEEN) - 1), end, 0)


@helper
def _reach(offered: int, rank: int, kings: int) -> int:
    """The ranks that a stack could be brought to want, with up to two kings, in the layout of ``offered``."""
    run = offered >> rank - ACE
    # `run + 1` has the first gap as its lowest bit.
    run |= run + 1 if kings > 0 else 0
    run |= run + 1 if kings > 1 else 0
    return ((run ^ run + 1) & (1 << QUEEN) - 1) << rank - ACE


@helper
def _add_race(rows: Rows, view: Record, afterstate: Record, inputs: Record) -> Rows:
    lead, size, payoff = afterstate["lead"], afterstate["payoff_size"], afterstate["payoff_top"]
    rival = seat_after(view, view["seat"])
    rows = _add(rows, _LEAD, min(max(lead, -_MOST_LEAD), _MOST_LEAD) + _MOST_LEAD, 0, 0)
    rows = _add(rows, _LAST_CARDS, min(size, 8) - 1, min(size + lead, 8) - 1, afterstate["end"])
    rows = _add(rows, _STOCK, _coarse(afterstate["stock_size"]), min(max(lead, -2), 2) + 2, 0)
    rows = _add(rows, _PAYOFFS, payoff, view["payoff_tops"][rival], 0)
    covers = _window(inputs["rivals_ranks"], _before(_before(payoff))) if ACE <= payoff <= QUEEN else 0
    return _add(rows, _RIVAL_COVERS, covers, 0, 0)
