"""What expert's network is told about the end of a plan, beyond what its first stage is.

As there, each input is up to three small numbers that select one row of weights. A number beyond an
input's shape counts as the largest that fits. The rival is the next player.
"""

from math import isqrt, prod

import numpy as np

from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.rules import MAX_PILES, MAX_PLAYERS
from spite.engine.state import NO_CARD, PLAIN_RANKS, cards_held, held, lowest_rank, one, ranks_in, seat_after
from spite.jit.decorators import Record, helper
from spite.jit.native import count_bits
from spite.network.expert.climbs import CERTAIN, MOST_KINGS, PLAY_OUT, chance_to_fill, climb, play_out
from spite.network.expert.sides import COSTS, LEVELS, SIDE, cost_of, find_levels, missing_steps, survey
from spite.network.learned import inputs as first
from spite.network.learned.inputs import GAP
from spite.network.rows import add_row
from spite.search.afterstate import PAYOFF_PLAYED, PLAN_ENDS, TURN_OVER, card_at
from spite.search.rank_sets import (
    ONLY_ACE,
    SETS_IN_A_HALF,
    as_ranks,
    first_rank,
    first_steps,
    from_half,
    halves,
    ranks_of,
    without,
    without_first,
)
from spite.search.reach import kings_on_top

Input = tuple[int, int, int, int]  # Its first row, and its shape.

_GAPS = QUEEN + 2  # See GAP.
_CHANCES, _SIXTEENTHS = 16, 17

LAYOUT: list[tuple[str, tuple[int, int, int]]] = []


def _input(name: str, *shape: int) -> Input:
    first_row = first.ROWS + sum(prod(each) for _, each in LAYOUT)
    a, b, c = (*shape, 1, 1)[:3]
    LAYOUT.append((name, (a, b, c)))
    return first_row, a, b, c


# Of the view.
_DECK = _input("deck", 6, 8)
_SIZES = _input("sizes", 9, MAX_PILES)
_RIVALS_PLACE = _input("rival's place", MAX_PLAYERS - 1, 8)
_OTHERS_PLACE = _input("other's place", 2, 13)
# Of the nearest way to each pay-off card.
_LACKS = _input("lacks", 7, MOST_KINGS + 1, PLAN_ENDS)
_WAY_HAND = _input("way's hand cards", 5, 5, 6)
_WAY_PILES = _input("way's pile cards", 5, 8, 3)
_RIVAL_LACKS = _input("rival lacks", 7, 3, PLAN_ENDS)
_RIVALS_WAY = _input("rival's way", 6, QUEEN, PLAN_ENDS)
_WAYS = _input("ways", 6, 6, 3)
_CHANCE = _input("chance", _CHANCES + 1, PLAN_ENDS)
_RIVALS_CHANCE = _input("rival's chance", _CHANCES, PLAN_ENDS)
_BLOCK = _input("block", _CHANCES // 2, _CHANCES // 2, 2)
_HIDDEN = _input("hidden", 5, _CHANCES // 2, 2)
_OTHERS_WAY = _input("other's way", 2, QUEEN, _GAPS)
# Of the share of the unseen cards that would be in reach as a pay-off card.
_REACH = _input("reach", _SIXTEENTHS, PLAN_ENDS)
_REACH_KINGS = _input("reach with kings", _SIXTEENTHS, PLAN_ENDS, 3)
_REACH_NEXT = _input("reach with a card more", _SIXTEENTHS, PLAN_ENDS)
_RIVALS_REACH = _input("rival's reach", _SIXTEENTHS, PLAN_ENDS)
_RIVALS_REACH_NEXT = _input("rival's reach with a card more", _SIXTEENTHS, PLAN_ENDS)
# Of playing all that fits.
_STUCK = _input("stuck", 6, 6, PLAN_ENDS)
_DUG = _input("dug", 8, PLAN_ENDS, 3)
_OUTS = _input("outs", 12, 4, PLAN_ENDS)
_FINISHED = _input("finished", 3, 12, 3)
_RIVAL_DUG = _input("rival dug", 8, PLAN_ENDS, 8)
# Of the cards that it takes to play a card, and of each rank.
_HELD_COST = _input("held cost", COSTS + 1, 2, 3 * PLAN_ENDS)
_HAND_COST = _input("hand cost", COSTS + 1, 6, 3)
_TOP_COST = _input("top cost", COSTS, 6, _GAPS)
_RANK = _input("rank", _GAPS, LEVELS + 3, 5)
_WANTED = _input("wanted", 7, LEVELS + 3, LEVELS + 1)
# Of each of the rival's piles.
_RIVALS_WAIT = _input("rival's wait", _GAPS, _GAPS)
_RIVALS_TOP = _input("rival's top", _GAPS, 6)
# Of the race against the stock.
_STOCK_LEAD = _input("stock and lead", 20, 9)
_STOCK_LEFT = _input("stock and cards left", 12, 10)
_STOCK_DRAWS = _input("stock and draws", 12, 8, 3)

ROWS = first.ROWS + sum(prod(shape) for _, shape in LAYOUT)
MOST_ACTIVE = 80

# Finer for small chances.
_CHANCE_STEPS = np.array([isqrt(chance * (_CHANCES - 1) ** 2 // CERTAIN) for chance in range(CERTAIN + 1)])

INPUTS = np.dtype(
    [
        ("first", first.INPUTS),
        ("own", SIDE),
        ("rival", SIDE),
        ("climbed", "i8"),  # The wanted ranks whose climbs of the rival are known.
        ("shares", "i8", (KING + 1,)),
        ("half_shares", "i8", (2, SETS_IN_A_HALF)),  # Of each set of the lower ranks, and of the upper.
        ("never_wild", "i8"),  # The ranks that no king stands for.
        ("undrawn", "i8", (MOST_KINGS + 2,)),
        ("end", PLAY_OUT),
    ],
    align=True,
)


@helper
def _add(rows: Record, kind: Input, a: int, b: int, c: int) -> None:
    first_row, size_a, size_b, size_c = kind
    a, b, c = min(a, size_a - 1), min(b, size_b - 1), min(c, size_c - 1)
    add_row(rows, first_row + (a * size_b + b) * size_c + c)


@helper
def _centred(number: int, most: int) -> int:
    """A number from ``-most`` to ``most``, as one from 0."""
    return min(max(number, -most), most) + most


@helper
def note_view(view: Record, inputs: Record) -> None:
    """Work out what the plans of a view share. The first stage's view inputs come before this."""
    unseen, rival, total = inputs["first"]["unseen"], inputs["rival"], 0
    for rank in range(ACE, KING + 1):
        total += unseen[rank]
    for rank in range(ACE, KING + 1):
        inputs["shares"][rank] = unseen[rank] * CERTAIN // max(total, 1)
    for half in range(2):
        sums = inputs["half_shares"][half]
        for ranks in range(1, SETS_IN_A_HALF):
            sums[ranks] = sums[without_first(ranks)] + inputs["shares"][first_rank(from_half(ranks, half))]
    inputs["never_wild"], inputs["climbed"] = 0 if view["rules"]["wild_starts"] else ONLY_ACE, 0
    rival["payoff"] = view["payoff_tops"][seat_after(view, view["seat"])]
    rival["kings"] = min(kings_on_top(inputs["first"]["rivals_piles"]), MOST_KINGS)
    find_levels(inputs["first"]["rivals_piles"], rival["levels"])


@helper
def add_view_inputs(rows: Record, view: Record) -> None:
    rules, sizes = view["rules"], view["payoff_sizes"]
    _add(rows, _DECK, (3 * rules["wilds"] + rules["copies"] - 1) // rules["copies"], rules["copies"] // 3, 0)
    _add(rows, _SIZES, rules["hand"] - 1, rules["discard_piles"] - 1, 0)
    rival = seat_after(view, view["seat"])
    other, fewest = seat_after(view, rival), sizes[rival]
    while other != view["seat"]:
        behind = _centred(sizes[other] - sizes[view["seat"]], 6)
        _add(rows, _OTHERS_PLACE, int(other == seat_after(view, rival)), behind, 0)
        other, fewest = seat_after(view, other), min(fewest, sizes[other])
    _add(rows, _RIVALS_PLACE, rules["players"] - 2, sizes[rival] - fewest, 0)


@helper
def add_plan_inputs(rows: Record, view: Record, afterstate: Record, inputs: Record) -> None:
    """The first stage's plan inputs come before this."""
    _note_plan(afterstate, inputs)
    _add_ways(rows, afterstate, inputs)
    _add_chances(rows, view, afterstate, inputs)
    _add_others(rows, view, afterstate, inputs["first"]["waits"])
    _add_reach(rows, afterstate["end"], inputs)
    _add_play_outs(rows, afterstate, inputs)
    _add_costs(rows, afterstate, inputs["own"])
    _add_ranks(rows, afterstate, inputs)
    _add_rivals_piles(rows, view, afterstate, inputs)
    _add_stock(rows, view, afterstate)


@helper
def _note_plan(afterstate: Record, inputs: Record) -> None:
    own, rival, scratch = inputs["own"], inputs["rival"], inputs["end"]["piles"]
    own["kings"] = min(held(afterstate["hand"], KING) + kings_on_top(afterstate["piles"]), MOST_KINGS)
    own["held"], own["payoff"] = ranks_of(afterstate["hand"]), afterstate["payoff_top"]
    find_levels(afterstate["piles"], own["levels"])
    stacks = ranks_in(afterstate["wanted"])
    while stacks:
        wanted, stacks = lowest_rank(stacks), without_first(stacks)
        own["climbs"][wanted] = climb(afterstate["piles"], wanted, scratch)
        if not held(inputs["climbed"], wanted):
            rival["climbs"][wanted] = climb(inputs["first"]["rivals_piles"], wanted, scratch)
            inputs["climbed"] |= one(wanted)
    survey(own, ranks_in(afterstate["wanted"]), inputs["never_wild"])
    survey(rival, ranks_in(afterstate["wanted"]), inputs["never_wild"])


@helper
def _add_ways(rows: Record, afterstate: Record, inputs: Record) -> None:
    own, rival, end = inputs["own"], inputs["rival"], afterstate["end"]
    lacks, rival_lacks = count_bits(own["missing"]), count_bits(rival["missing"])
    if end != PAYOFF_PLAYED:
        from_piles = count_bits(own["climbs"][own["wanted"]] & own["way"])
        _add(rows, _LACKS, lacks, own["kings"], end)
        _add(rows, _WAY_HAND, lacks, count_bits(own["way"]) - lacks - from_piles, afterstate["hand_size"])
        _add(rows, _WAY_PILES, lacks, from_piles, own["kings"])
    _add(rows, _RIVAL_LACKS, rival_lacks, rival["kings"], end)
    _add(rows, _RIVALS_WAY, rival_lacks, count_bits(rival["way"]), end)
    short = QUEEN if end == PAYOFF_PLAYED else max(lacks - own["kings"], 0)
    # 0 if their ways are on different stacks, and otherwise 2 if the player's is the shorter, and 1 if not.
    shared = (own["wanted"] == rival["wanted"]) * (1 + (own["way"] < rival["way"]))
    _add(rows, _WAYS, short, max(rival_lacks - rival["kings"], 0), shared)


@helper
def _chance(side: Record, wanted: int, way: int, draws: int, inputs: Record) -> int:
    missing = as_ranks(missing_steps(side, wanted) & way, wanted)
    return _CHANCE_STEPS[chance_to_fill(missing, side["kings"], draws, inputs)]


@helper
def _add_chances(rows: Record, view: Record, afterstate: Record, inputs: Record) -> None:
    own, rival, end, hand = inputs["own"], inputs["rival"], afterstate["end"], view["rules"]["hand"]
    _add(rows, _RIVALS_CHANCE, _chance(rival, rival["wanted"], rival["way"], hand, inputs), end, 0)
    if end == PAYOFF_PLAYED:
        _add(rows, _CHANCE, _CHANCES, end, 0)
        return
    chance = _chance(own, own["wanted"], own["way"], hand - afterstate["hand_size"], inputs)
    _add(rows, _CHANCE, chance, end, 0)
    if own["payoff"] != KING:
        # The rival blocks by taking that stack one step further.
        block = _chance(rival, own["wanted"], first_steps(count_bits(own["way"]) + 1), hand, inputs)
        _add(rows, _BLOCK, block // 2, chance // 2, int(end != TURN_OVER))
        seems_to_lack = count_bits(without(own["way"], own["climbs"][own["wanted"]]))
        _add(rows, _HIDDEN, seems_to_lack, chance // 2, int(end != TURN_OVER))


@helper
def _add_others(rows: Record, view: Record, afterstate: Record, waits: int) -> None:
    """The players after the rival."""
    second = other = seat_after(view, seat_after(view, view["seat"]))
    while other != view["seat"]:
        payoff = view["payoff_tops"][other]
        steps = 0 if payoff == KING else held(waits, payoff)
        _add(rows, _OTHERS_WAY, int(other == second), steps, GAP[afterstate["payoff_top"], payoff])
        other = seat_after(view, other)


@helper
def _share(ranks: int, inputs: Record) -> int:
    """Of the unseen cards, those that have these ranks."""
    lower, upper = halves(ranks)
    return inputs["half_shares"][0, lower] + inputs["half_shares"][1, upper]


@helper
def _sixteenths(ranks: int, inputs: Record) -> int:
    return (_share(ranks, inputs) + inputs["shares"][KING]) * (_SIXTEENTHS - 1) // CERTAIN


@helper
def _add_reach(rows: Record, end: int, inputs: Record) -> None:
    reach, kings = inputs["own"]["reach"], inputs["own"]["kings"]
    _add(rows, _REACH, _sixteenths(reach[0], inputs), end, 0)
    _add(rows, _REACH_KINGS, _sixteenths(reach[kings], inputs), end, kings)
    _add(rows, _REACH_NEXT, _sixteenths(reach[kings + 1], inputs), end, 0)
    reach, kings = inputs["rival"]["reach"], inputs["rival"]["kings"]
    _add(rows, _RIVALS_REACH, _sixteenths(reach[kings], inputs), end, 0)
    _add(rows, _RIVALS_REACH_NEXT, _sixteenths(reach[kings + 1], inputs), end, 0)


@helper
def _standing(afterstate: Record) -> int:
    """Behind, level or ahead."""
    return _centred(afterstate["lead"], 1)


@helper
def _add_play_outs(rows: Record, afterstate: Record, inputs: Record) -> None:
    after, end = inputs["end"], afterstate["end"]
    play_out(afterstate["hand"], afterstate["piles"], afterstate["wanted"], after)
    stuck = cards_held(after["hand"]) - held(after["hand"], KING)
    _add(rows, _STUCK, stuck, afterstate["hand_size"], end)
    _add(rows, _DUG, after["from_piles"], end, stuck)
    _add(rows, _OUTS, _share(ranks_of(after["wanted"]), inputs) * 24 // CERTAIN, stuck, end)
    _add(rows, _FINISHED, after["finished"], afterstate["stock_size"] // 3, _standing(afterstate))
    play_out(0, inputs["first"]["rivals_piles"], afterstate["wanted"], after)
    _add(
        rows, _RIVAL_DUG, after["from_piles"], end, _share(ranks_of(after["wanted"]), inputs) * 20 // CERTAIN
    )


@helper
def _add_costs(rows: Record, afterstate: Record, own: Record) -> None:
    ranks, highest, kings = ranks_in(afterstate["hand"]) & PLAIN_RANKS, 0, min(own["kings"], 2)
    while ranks:
        rank, ranks = lowest_rank(ranks), without_first(ranks)
        cost = cost_of(own, rank)
        _add(rows, _HELD_COST, cost, held(afterstate["hand"], rank) - 1, 3 * afterstate["end"] + kings)
        highest = max(highest, cost)
    _add(rows, _HAND_COST, highest, afterstate["hand_size"], kings)
    for pile in range(MAX_PILES):
        top, second = card_at(afterstate["piles"][pile], 0), card_at(afterstate["piles"][pile], 1)
        if top != NO_CARD:
            _add(rows, _TOP_COST, cost_of(own, top), afterstate["depths"][pile] - 1, GAP[second, top])


@helper
def _add_ranks(rows: Record, afterstate: Record, inputs: Record) -> None:
    """Where the player has each rank, and how many more there are."""
    for rank in range(ACE, KING):
        level = inputs["own"]["levels"][rank]
        place = LEVELS + 1 + (level == 0) if held(afterstate["hand"], rank) else level
        supply = inputs["shares"][rank] * 26 // CERTAIN
        _add(rows, _RANK, GAP[afterstate["payoff_top"], rank], place, supply)
        if held(afterstate["wanted"], rank):
            _add(rows, _WANTED, inputs["first"]["unseen"][rank], place, inputs["rival"]["levels"][rank])


@helper
def _add_rivals_piles(rows: Record, view: Record, afterstate: Record, inputs: Record) -> None:
    for pile in range(MAX_PILES):
        cards = inputs["first"]["rivals_piles"][pile]
        top, depth = card_at(cards, 0), view["depths"][seat_after(view, view["seat"]), pile]
        _add(rows, _RIVALS_WAIT, held(inputs["first"]["waits"], top), GAP[card_at(cards, 1), top], 0)
        _add(rows, _RIVALS_TOP, GAP[afterstate["payoff_top"], top], depth, 0)


@helper
def _add_stock(rows: Record, view: Record, afterstate: Record) -> None:
    stock, lead, size = afterstate["stock_size"], afterstate["lead"], afterstate["payoff_size"]
    held_by_both = afterstate["hand_size"] + view["hand_sizes"][seat_after(view, view["seat"])]
    _add(rows, _STOCK_LEAD, stock // 2, _centred(lead, 4), 0)
    _add(rows, _STOCK_LEFT, stock // 4, min(size, size + lead) // 2, 0)
    _add(rows, _STOCK_DRAWS, stock, 2 * view["rules"]["hand"] - held_by_both, _standing(afterstate))
