"""The positions that a player can reach in one turn, by playing cards that are in sight.

A node holds only what a turn can change. The centre is the multiset of ranks that its stacks want next,
in the layout of a hand, so equal stacks, equal ranks and transpositions all meet in one node.
"""

import numpy as np

from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.legal import forced_ranks, king_ranks, pile_takes
from spite.engine.moves import FROM_PAYOFF, FROM_PILE
from spite.engine.play import cards_to_draw
from spite.engine.rules import MAX_PILES, MAX_STACKS
from spite.engine.state import NO_CARD, PLAY_ON, discard_at, held, lowest_rank, one, ranks_in
from spite.jit.decorators import Record, helper, subroutine
from spite.jit.native import lowest_bit

ROOT = 0
NO_NODE = -1
MAX_NODES = 1 << 16
# The nodes that each one within the limit can lead to beyond it: by the pay-off card, and by `grow_by_held`.
MOST_BEYOND = 2 * MAX_STACKS
_SMALL_TABLE = 1 << 11

DEPTH_BITS = 8
_PAID = 1 << DEPTH_BITS * MAX_PILES  # Set above the depths once the pay-off card is played.
_HASH_MULTIPLIERS = (0x2545F4914F6CDD1D, 0x1B873593CC9E2D51, 0x5851F42D4C957F2D)
_HASH_SHIFT = 47  # Leaves enough bits for every slot, and the ones that all the fields reach.

NODE = np.dtype(
    [
        ("hand", "i8"),
        ("wanted", "i8"),
        ("depths", "i8"),  # A byte for each discard pile.
        ("parent", "i4"),
        ("source", "u1"),  # The play that led here: a card from this source,
        ("rank", "u1"),  # standing for this rank.
        ("plays", "u1"),
        ("finished", "u1"),  # Stacks completed on the way.
    ],
    align=True,
)

TREE = np.dtype(
    [
        ("seat", "i8"),
        ("overlooked", "i8"),  # A bit for each discard pile that is not to be played from.
        ("stands_for", "i8", (KING + 1,)),  # By card, the ranks that it may be played as.
        ("count", "i8"),
        ("limit", "i8"),
        ("last_slot", "i8"),
        ("first_id", "i8"),  # Slots with a lower id are from an earlier search, so none need clearing.
        ("nodes", NODE, (MAX_NODES,)),
        ("slots", "i8", (2 * MAX_NODES,)),
    ],
    align=True,
)


@helper
def rank_after(rank: int) -> int:
    return ACE if rank == QUEEN else rank + 1


@helper
def depth_of(node: Record, pile: int) -> int:
    return node["depths"] >> DEPTH_BITS * pile & (1 << DEPTH_BITS) - 1


@helper
def has_paid(node: Record) -> bool:
    return node["depths"] >= _PAID


@helper
def stock_at(view: Record, node: Record) -> int:
    return cards_to_draw(view) + QUEEN * int(np.int64(node["finished"]))


@helper
def draws_new_hand(view: Record, node: Record) -> bool:
    return node["hand"] == 0 and stock_at(view, node) > 0


@helper
def stock_is_out(view: Record, node: Record) -> bool:
    """Whether the next draw that is due ends the game."""
    return stock_at(view, node) == 0 and view["rules"]["stock_out"] != PLAY_ON


@helper
def goes_on(view: Record, node: Record) -> bool:
    """Whether no card has come to light on the way to a node, and the game is not over."""
    hand_is_out = draws_new_hand(view, node) or (node["hand"] == 0 and stock_is_out(view, node))
    return not has_paid(node) and not hand_is_out


@helper
def set_table(view: Record, seat: int, node: Record) -> None:
    """Make ``node`` the table as it lies, for a seat that holds no cards."""
    wanted, depths = 0, 0
    for stack in range(view["rules"]["centre_stacks"]):
        wanted += one(view["heights"][stack] + 1)
    for pile in range(MAX_PILES):
        depths |= view["depths"][seat, pile] << DEPTH_BITS * pile
    node["hand"], node["wanted"], node["depths"] = 0, wanted, depths
    node["plays"] = node["finished"] = 0


@helper
def clear(view: Record, seat: int, tree: Record, limit: int) -> None:
    """Leave only the root, which the caller fills in, and make room for ``limit`` nodes."""
    tree["first_id"] += tree["count"] + 1
    tree["seat"], tree["count"], tree["limit"] = seat, 1, limit
    for card in range(ACE, KING + 1):
        tree["stands_for"][card] = king_ranks(view["rules"]) if card == KING else one(card)
    tree["last_slot"] = _SMALL_TABLE - 1  # Most searches are small, and then their slots stay in the cache.


@helper
def _ranks_for(tree: Record, node: Record, card: int) -> int:
    """The ranks as which a card can be played now."""
    return ranks_in(node["wanted"]) & tree["stands_for"][card]


@helper
def payoff_fits(view: Record, tree: Record, index: int) -> bool:
    node = tree["nodes"][index]
    return _ranks_for(tree, node, view["payoff_tops"][tree["seat"]]) != 0 and not has_paid(node)


@helper
def grow_by_payoff(view: Record, tree: Record, index: int) -> None:
    node = tree["nodes"][index]
    if not has_paid(node):
        _add_plays(tree, index, FROM_PAYOFF, _ranks_for(tree, node, view["payoff_tops"][tree["seat"]]))


@helper
def top_at(view: Record, node: Record, pile: int) -> int:
    return discard_at(view, view["seat"], pile, depth_of(node, pile))


@helper
def held_ranks(view: Record, node: Record) -> int:
    """Those in the mover's hand and on top of their discard piles."""
    ranks = ranks_in(node["hand"])
    for pile in range(MAX_PILES):
        ranks |= one(top_at(view, node, pile))
    return ranks


@helper
def discardable(view: Record, node: Record) -> int:
    """The ranks in the hand that one of the mover's piles takes."""
    taken = 0
    for pile in range(view["rules"]["discard_piles"]):
        taken |= pile_takes(view["rules"], top_at(view, node, pile))
    return taken & ranks_in(node["hand"])


@helper
def forced_rank(view: Record, node: Record) -> int:
    """A card that the rules make the mover play before the turn may end at this node, or NO_CARD."""
    forced = forced_ranks(view["rules"])
    if not forced or not (forced := forced & ranks_in(node["wanted"])):
        return NO_CARD
    forced &= held_ranks(view, node) | one(view["payoff_tops"][view["seat"]]) * (not has_paid(node))
    return lowest_rank(forced) if forced else NO_CARD


@subroutine
def grow_by_held(view: Record, tree: Record, index: int, rank: int) -> None:
    """Add the play of a card that fits, past the limit: from the first pile that shows it, or the hand."""
    source = rank
    for pile in range(MAX_PILES - 1, -1, -1):
        source = FROM_PILE + pile if top_at(view, tree["nodes"][index], pile) == rank else source
    limit, tree["limit"] = tree["limit"], tree["count"] + 1
    _add_plays(tree, index, source, one(rank))
    tree["limit"] = limit


@helper
def grow_by_others(view: Record, tree: Record, index: int) -> None:
    """Add the nodes that one more card from the hand or a discard pile reaches, by source and then rank."""
    if tree["count"] >= tree["limit"]:
        return
    node = tree["nodes"][index]
    in_hand, wanted = ranks_in(node["hand"]), ranks_in(node["wanted"])
    # Loops over the sources that can be played, since a test of each cannot be predicted.
    fitting, piles = in_hand & wanted, 0
    while fitting:
        _add_play(tree, index, lowest_rank(fitting), lowest_rank(fitting))
        fitting &= fitting - 1
    # A king never stands in for a rank in the same hand: the other way round is at least as good.
    _add_plays(tree, index, KING, _ranks_for(tree, node, KING) * held(in_hand, KING) & ~in_hand)
    for pile in range(MAX_PILES):
        piles |= held(wanted | one(KING), discard_at(view, tree["seat"], pile, depth_of(node, pile))) << pile
    piles &= ~tree["overlooked"]
    while piles:
        pile = lowest_bit(piles)
        piles &= piles - 1
        top = discard_at(view, tree["seat"], pile, depth_of(node, pile))
        _add_plays(tree, index, FROM_PILE + pile, _ranks_for(tree, node, top))


@helper
def _add_plays(tree: Record, parent: int, source: int, ranks: int) -> None:
    if tree["last_slot"] < min(2 * tree["count"], _SMALL_TABLE):
        _use_all_slots(tree)
    while ranks:
        _add_play(tree, parent, source, lowest_rank(ranks))
        ranks &= ranks - 1


@helper
def _add_play(tree: Record, parent: int, source: int, rank: int) -> None:
    count = tree["count"]
    if count < tree["limit"]:
        child = tree["nodes"][count]
        advance(tree["nodes"][parent], source, rank, child)
        child["parent"] = parent
        tree["count"] = count + (_first_like(tree, count) == count)


@helper
def advance(node: Record, source: int, rank: int, child: Record) -> None:
    """Make ``child`` the position after a card from ``source`` is played as ``rank``."""
    hand, depths = node["hand"], node["depths"]
    if source == FROM_PAYOFF:
        depths += _PAID
    elif source < FROM_PILE:
        hand -= one(source)
    else:
        depths -= 1 << DEPTH_BITS * (source - FROM_PILE)
    child["hand"], child["depths"] = hand, depths
    child["wanted"] = node["wanted"] - one(rank) + one(rank_after(rank))
    child["source"], child["rank"] = source, rank
    child["plays"], child["finished"] = node["plays"] + 1, node["finished"] + (rank == QUEEN)


@helper
def _first_like(tree: Record, index: int) -> int:
    """Look a node up by open addressing, and enter it if it is not there. Return the index of its entry."""
    node, (first, second, third) = tree["nodes"][index], _HASH_MULTIPLIERS
    slot = node["hand"] * first + node["wanted"] * second + node["depths"] * third >> _HASH_SHIFT
    while True:
        slot &= tree["last_slot"]
        # A free slot stands for the node itself, since a branch on whether it is free cannot be predicted.
        known = int(np.int64(min(np.uint64(tree["slots"][slot] - tree["first_id"]), np.uint64(index))))
        if _is_same(tree["nodes"][known], node):
            tree["slots"][slot] = tree["first_id"] + known
            return known
        slot += 1


@helper
def _is_same(node: Record, other: Record) -> bool:
    cards = node["hand"] ^ other["hand"] | node["depths"] ^ other["depths"]
    return cards | node["wanted"] ^ other["wanted"] == 0


@subroutine
def _use_all_slots(tree: Record) -> None:
    """Enter the nodes again, in the whole table."""
    tree["first_id"] += tree["count"]
    tree["last_slot"] = 2 * MAX_NODES - 1
    for index in range(ROOT + 1, tree["count"]):
        _first_like(tree, index)
