"""What a player can do with the cards in sight: the ranks in its reach, and its way to the pay-off card.

A *way* is the steps by which a stack comes to want the pay-off card. See rank_sets.py for steps and ranks.
"""

import numpy as np

from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.rules import MAX_PILES
from spite.engine.state import NO_CARD, lowest_rank
from spite.jit.decorators import Array, Record, helper
from spite.jit.native import count_bits
from spite.network.expert.climbs import MOST_KINGS, STEPS
from spite.search.afterstate import card_at
from spite.search.rank_sets import (
    ALL,
    as_ranks,
    as_steps,
    first_steps,
    has_rank,
    up_to_first,
    without,
    without_first,
)

COSTS = MOST_KINGS + 2  # The reach is known for 0, 1, 2 ... more cards.
LEVELS = 5  # Cards of a pile that are looked through for a rank.

SIDE = np.dtype(
    [
        ("kings", "i8"),  # In the hand and on top of the piles.
        ("held", "i8"),  # The ranks in the hand.
        ("payoff", "i8"),
        ("climbs", "i8", (QUEEN + 1,)),  # By wanted rank.
        ("reach", "i8", (COSTS,)),  # The ranks that a stack can be brought to want, with so many more cards.
        ("wanted", "i8"),  # By the stack with the nearest way to the pay-off card,
        ("way", "i8"),  # its steps,
        ("missing", "i8"),  # and those of them that are lacking.
        ("levels", "i8", (KING + 1,)),  # By rank: the cards that lie on its highest copy.
    ],
    align=True,
)


@helper
def find_levels(piles: Array, levels: Array) -> None:
    for rank in range(KING + 1):
        levels[rank] = LEVELS
    for level in range(LEVELS - 1, -1, -1):
        for pile in range(MAX_PILES):
            levels[card_at(piles[pile], level)] = level


@helper
def missing_steps(side: Record, wanted: int) -> int:
    """Those that neither its piles nor its hand supply to the stack that wants this rank."""
    return without(ALL, side["climbs"][wanted] | as_steps(side["held"], wanted))


@helper
def survey(side: Record, stacks: int, never_wild: int) -> None:
    """Find a side's reach, and its nearest way: the one that lacks least, and then the shortest.

    ``stacks`` holds the wanted ranks as a hand does, and ``never_wild`` the ranks that no king stands for.
    """
    for cost in range(COSTS):
        side["reach"][cost] = 0
    least, nearest, length = QUEEN * QUEEN, ACE, 0
    while stacks:
        wanted, stacks = lowest_rank(stacks), without_first(stacks)
        missing, steps = missing_steps(side, wanted), _steps_to(side["payoff"], wanted, never_wild)
        distance = count_bits(missing & first_steps(steps)) * QUEEN + steps
        if distance < least:
            least, nearest, length = distance, wanted, steps
        _extend_reach(side, wanted, missing, never_wild)
    side["wanted"], side["way"] = nearest, first_steps(length)
    side["missing"] = missing_steps(side, nearest) & side["way"]


@helper
def _steps_to(payoff: int, wanted: int, never_wild: int) -> int:
    if payoff == KING:
        return has_rank(never_wild, wanted)
    return 0 if payoff == NO_CARD else STEPS[wanted, payoff]


@helper
def _extend_reach(side: Record, wanted: int, missing: int, never_wild: int) -> None:
    """By one stack. Each further card fills the first gap that is left. The side's kings come first."""
    no_king_fills = missing & as_steps(never_wild, wanted)
    for cost in range(COSTS):
        gaps = missing | no_king_fills if cost <= side["kings"] else missing
        side["reach"][cost] |= as_ranks(up_to_first(gaps), wanted)
        missing = without_first(missing)


@helper
def cost_of(side: Record, card: int) -> int:
    """The cards that a side lacks before it can play this one."""
    cost = COSTS
    for spare in range(COSTS):
        cost -= has_rank(side["reach"][spare], card)
    return 0 if card == KING else cost
