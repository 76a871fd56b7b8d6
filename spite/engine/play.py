"""Making a move. This is the one implementation of the rules of play: everything else calls it."""

from spite.engine.cards import QUEEN
from spite.engine.chance import shuffle_in
from spite.engine.deal import take_hand, turn_up_payoff
from spite.engine.ending import finish, finish_by_passes
from spite.engine.legal import card_from, is_legal
from spite.engine.moves import FROM_PAYOFF, FROM_PILE, PASS, TO_PILE, source_of, target_of
from spite.engine.state import (
    BOTTOM,
    BY_LIMIT,
    BY_PAYOFF,
    BY_STOCK,
    IN_PLAY,
    PLAY_ON,
    SHUFFLE,
    TURN_END,
    TURN_START,
    one,
    seat_after,
)
from spite.jit.decorators import Record, helper, kernel, subroutine

# What a move came to. After FORESEEN the mover knows nothing new, so a plan can go on.
REFUSED, FORESEEN, REVEALED = range(3)


@kernel
def play(game: Record, move: int) -> int:
    """Make a move and return FORESEEN or REVEALED, or change nothing and return REFUSED."""
    if game["ending"] != IN_PLAY or not is_legal(game["view"], move):
        return REFUSED
    return play_unchecked(game, move)


@helper
def play_unchecked(game: Record, move: int) -> int:
    view = game["view"]
    if move == PASS:
        game["passes"] = game["passes"] + 1 if game["played"] == 0 else 0
        view["passes"] = game["passes"] if view["rules"]["discard_limits"] else 0
    elif target_of(move) >= TO_PILE:
        _discard(view, source_of(move), target_of(move) - TO_PILE)
        game["passes"] = view["passes"] = 0
    else:
        return _build(game, source_of(move), target_of(move))
    _end_turn(game)
    return REVEALED


@helper
def _take_from_hand(view: Record, rank: int) -> None:
    view["hand"] -= one(rank)
    view["hand_sizes"][view["seat"]] -= 1


@helper
def _discard(view: Record, rank: int, pile: int) -> None:
    seat = view["seat"]
    _take_from_hand(view, rank)
    depth = view["depths"][seat, pile] + 1
    view["depths"][seat, pile] = depth
    view["discards"][seat, pile, depth] = rank


@helper
def _build(game: Record, source: int, stack: int) -> int:
    view = game["view"]
    seat, height = view["seat"], view["heights"][stack]
    view["centre"][stack, height] = card_from(view, source)
    view["heights"][stack] = height + 1
    game["played"] += 1
    view["passes"] = 0
    if source == FROM_PAYOFF:
        view["payoff_sizes"][seat] -= 1
        turn_up_payoff(game, seat)
    elif source < FROM_PILE:
        _take_from_hand(view, source)
    else:
        view["depths"][seat, source - FROM_PILE] -= 1
    if height + 1 == QUEEN:
        _recycle(game, stack)
    if view["payoff_sizes"][seat] == 0:
        finish(game, BY_PAYOFF)
        return REVEALED
    if view["hand"] == 0:
        _draw(game)
        if view["hand"] != 0 or game["ending"] != IN_PLAY:
            return REVEALED
    return REVEALED if source == FROM_PAYOFF else FORESEEN


@subroutine
def _recycle(game: Record, stack: int) -> None:
    view = game["view"]
    stock, size, recycle = game["stock"], view["stock_size"], view["rules"]["recycle"]
    view["heights"][stack] = 0
    if recycle == SHUFFLE:
        for index in range(QUEEN):
            stock[size + index] = view["centre"][stack, index]
        shuffle_in(game, stock, size, size + QUEEN)
        view["stock_size"] += QUEEN
    elif recycle == BOTTOM:
        for index in range(size - 1, -1, -1):
            stock[index + QUEEN] = stock[index]
        for index in range(QUEEN):
            stock[index] = view["centre"][stack, index]
        shuffle_in(game, stock, 0, QUEEN)
        view["stock_size"] += QUEEN
    else:
        for index in range(QUEEN):
            view["set_aside"][view["set_aside_size"] + index] = view["centre"][stack, index]
        view["set_aside_size"] += QUEEN


@helper
def cards_to_draw(view: Record) -> int:
    return view["stock_size"] + view["set_aside_size"]


@helper
def _draw(game: Record) -> None:
    """Fill the mover's hand as far as the cards go. With none at all, the stock may end the game."""
    view = game["view"]
    seat, rules = view["seat"], view["rules"]
    due, available = rules["hand"] - view["hand_sizes"][seat], cards_to_draw(view)
    if due > 0 and available == 0 and rules["stock_out"] != PLAY_ON:
        finish(game, BY_STOCK)
    drawn, in_stock = min(due, available), view["stock_size"]
    view["hand"] += take_hand(game, min(drawn, in_stock))
    if drawn > in_stock:
        _restock(game)
        view["hand"] += take_hand(game, drawn - in_stock)
    view["hand_sizes"][seat] += drawn


@subroutine
def _draw_after_turn(game: Record) -> None:
    _draw(game)  # Called, not copied in, so that games without this rule keep their speed.


@subroutine
def _restock(game: Record) -> None:
    view = game["view"]
    size = view["set_aside_size"]
    for index in range(size):
        game["stock"][index] = view["set_aside"][index]
    shuffle_in(game, game["stock"], 0, size)
    view["stock_size"], view["set_aside_size"] = size, 0


@helper
def draws_at_turn_start(rules: Record, hand_size: int) -> bool:
    """Whether a player who holds so many cards is due to draw when their turn comes."""
    return hand_size < (rules["hand"] if rules["refill"] == TURN_START else 1)


@helper
def _end_turn(game: Record) -> None:
    view = game["view"]
    rules = view["rules"]
    game["turn"] += 1
    game["played"] = 0
    if game["passes"] >= rules["players"]:
        finish_by_passes(game)
    elif game["turn"] >= rules["max_turns"]:
        finish(game, BY_LIMIT)
    elif rules["refill"] == TURN_END:
        _draw_after_turn(game)
    game["hands"][view["seat"]] = view["hand"]
    view["seat"] = seat_after(view, view["seat"])
    view["hand"] = game["hands"][view["seat"]]
    if game["ending"] == IN_PLAY and draws_at_turn_start(rules, view["hand_sizes"][view["seat"]]):
        _draw(game)
