"""Determinization: whole games that a view could have come from."""

from spite.engine.cards import ACE, KING
from spite.engine.chance import shuffle_in, stream
from spite.engine.deal import clear_counters, take_from_stock, take_hand
from spite.engine.state import NO_CARD, copies_in_deck, held
from spite.jit.decorators import Array, Record, helper, kernel, subroutine
from spite.jit.native import copy_record


@kernel
def count_unseen(view: Record, unseen: Array) -> None:
    """Set ``unseen[rank]`` to the number of cards of that rank that the view does not show."""
    rules = view["rules"]
    for rank in range(ACE, KING + 1):
        unseen[rank] = copies_in_deck(rules, rank) - held(view["hand"], rank)
    for stack in range(rules["centre_stacks"]):
        for index in range(view["heights"][stack]):
            unseen[view["centre"][stack, index]] -= 1
    for index in range(view["set_aside_size"]):
        unseen[view["set_aside"][index]] -= 1
    for seat in range(rules["players"]):
        unseen[view["payoff_tops"][seat]] -= 1
        for pile in range(rules["discard_piles"]):
            for depth in range(1, view["depths"][seat, pile] + 1):
                unseen[view["discards"][seat, pile, depth]] -= 1
    unseen[NO_CARD] = 0


@kernel
def sample_world(view: Record, unseen: Array, world: Record, seed: int) -> None:
    """Make ``world`` a game that matches the view, with the ``unseen`` cards placed at random."""
    copy_record(world["view"], view)
    clear_counters(world)
    world["passes"], world["chance"], world["view"]["stock_size"] = view["passes"], stream(seed, 0), 0
    from_packs = view["rules"]["payoff_pack"] != 0 and _deal_from_packs(world, unseen)
    if not from_packs:
        for rank in range(ACE, KING + 1):
            _add_to_stock(world, rank, unseen[rank])
    shuffle_in(world, world["stock"], 0, world["view"]["stock_size"])
    for seat in range(view["rules"]["players"]):
        world["hands"][seat] = 0 if seat == view["seat"] else take_hand(world, view["hand_sizes"][seat])
    if not from_packs:
        _deal_covered_payoffs(world)


@helper
def _add_to_stock(world: Record, rank: int, count: int) -> None:
    size = world["view"]["stock_size"]
    for index in range(size, size + count):
        world["stock"][index] = rank
    world["view"]["stock_size"] += count


@helper
def _deal_covered_payoffs(world: Record) -> None:
    view = world["view"]
    for seat in range(view["rules"]["players"]):
        size = view["payoff_sizes"][seat]
        for index in range(1, size):
            world["payoffs"][seat, index] = take_from_stock(world)
        world["payoffs"][seat, size] = view["payoff_tops"][seat]


@helper
def _most_covered(view: Record, unseen: Array, rank: int) -> int:
    """How many cards of a rank can lie under the tops of pay-off piles that come from their own packs."""
    left = view["rules"]["pack_copies"]
    for seat in range(view["rules"]["players"]):
        left -= view["payoff_tops"][seat] == rank
    return min(max(left, 0), unseen[rank])


@subroutine
def _deal_from_packs(world: Record, unseen: Array) -> bool:
    """Deal the covered pay-off cards from what the packs can still hold, and stock all the other cards.

    Return false, with nothing done, for a made-up view that no deal from packs leads to.
    """
    view, spare = world["view"], 0
    for rank in range(ACE, KING + 1):
        spare += _most_covered(view, unseen, rank)
    for seat in range(view["rules"]["players"]):
        spare -= max(view["payoff_sizes"][seat] - 1, 0)
    if spare < 0:
        return False
    for rank in range(ACE, KING + 1):
        _add_to_stock(world, rank, _most_covered(view, unseen, rank))
    shuffle_in(world, world["stock"], 0, view["stock_size"])
    _deal_covered_payoffs(world)
    for rank in range(ACE, KING + 1):
        _add_to_stock(world, rank, unseen[rank] - _most_covered(view, unseen, rank))
    return True
