"""Determinization: whole games that a view could have come from."""

from spite.engine.chance import shuffle_in, stream
from spite.engine.deal import clear_counters, take_from_stock, take_hand
from spite.engine.rules import ACE, KING
from spite.engine.state import NO_CARD, copies_in_deck, held
from spite.jit.decorators import Array, Record, helper, kernel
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


@helper
def stock_unseen_cards(view: Record, unseen: Array, world: Record) -> None:
    """Copy the view into ``world``, with every unseen card in its stock, in order of rank."""
    copy_record(world["view"], view)
    clear_counters(world)
    size = 0
    for rank in range(ACE, KING + 1):
        for index in range(size, size + unseen[rank]):
            world["stock"][index] = rank
        size += unseen[rank]
    world["view"]["stock_size"] = size


@helper
def deal_hidden_cards(world: Record) -> None:
    """Deal the other hands, and then the covered pay-off cards, from a stock of all the unseen cards."""
    view = world["view"]
    for seat in range(view["rules"]["players"]):
        world["hands"][seat] = 0 if seat == view["seat"] else take_hand(world, view["hand_sizes"][seat])
    for seat in range(view["rules"]["players"]):
        size = view["payoff_sizes"][seat]
        for index in range(1, size):
            world["payoffs"][seat, index] = take_from_stock(world)
        world["payoffs"][seat, size] = view["payoff_tops"][seat]


@kernel
def sample_world(view: Record, unseen: Array, world: Record, seed: int) -> None:
    """Make ``world`` a game that matches the view, each placing of the ``unseen`` cards equally likely."""
    stock_unseen_cards(view, unseen, world)
    world["chance"] = stream(seed, 0)
    shuffle_in(world, world["stock"], 0, world["view"]["stock_size"])
    deal_hidden_cards(world)
