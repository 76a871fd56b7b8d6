"""From the position and view JSON to records. Kernels check no bounds, so everything is checked here."""

from collections import Counter
from typing import Any

import numpy as np
import orjson

from spite.engine.cards import ACE, KING, QUEEN
from spite.engine.ending import finish, finish_by_passes, forfeit
from spite.engine.rules import MAX_DECK, Rules
from spite.engine.sampling import count_unseen
from spite.engine.state import BY_LIMIT, BY_PAYOFF, BY_STOCK, IN_PLAY, NOBODY, new_game, one
from spite.jit.decorators import Array, Record
from spite.support.errors import InputError, located
from spite.support.fields import check_format_of, fields_of, list_of
from spite.support.values import whole_number

POSITION_FORMAT = 1

_POSITION = ("to_move", "centre", "stock", "players")
_POSITION_OPTIONAL = ("set_aside", "turn", "passes", "played", "forfeit", "rules", "format")
_VIEW = ("seat", "hand", "centre", "stock_size", "players")
_VIEW_OPTIONAL = ("set_aside", "passes", "rules", "format")
_MOST_PLAYS_IN_A_TURN = 2**31

_recent: tuple[object, Record, Array] = None, None, None


def _cards(name: str, value: object, most: int = MAX_DECK) -> list[int]:
    if not isinstance(value, list | tuple):
        raise InputError(f"{name} must be a list of cards, not {value!r:.60}")
    if len(value) > most:
        raise InputError(f"{name} holds {len(value)} cards, and these rules allow at most {most}")
    return [
        card
        if type(card) is int and ACE <= card <= KING
        else whole_number(f"a card of {name}", card, ACE, KING)
        for card in value
    ]


def _put_shared_cards(view: Record, fields: dict[str, Any], rules: Rules) -> None:
    for stack, value in enumerate(list_of("centre", fields["centre"], rules.centre_stacks)):
        cards = _cards(f"centre[{stack}]", value, QUEEN - 1)
        for rank, card in enumerate(cards, ACE):
            if card not in (rank, KING):
                raise InputError(f"centre[{stack}] has a {card} where a {rank} or a king belongs")
        if cards[:1] == [KING] and not rules.wild_starts:
            raise InputError(f"centre[{stack}] starts with a king, but wild_starts is false")
        view["heights"][stack] = len(cards)
        view["centre"][stack, : len(cards)] = cards
    set_aside = _cards("set_aside", fields.get("set_aside", []))
    if set_aside and rules.recycle != "when_empty":
        raise InputError(f"set_aside must be empty when recycle is {rules.recycle}")
    view["set_aside_size"] = len(set_aside)
    view["set_aside"][: len(set_aside)] = set_aside


def _put_discards(view: Record, seat: int, piles: object, rules: Rules) -> None:
    for pile, value in enumerate(list_of("discards", piles, rules.discard_piles)):
        cards = _cards(f"discards[{pile}]", value)
        view["depths"][seat, pile] = len(cards)
        view["discards"][seat, pile, 1 : len(cards) + 1] = cards


def unseen_cards(view: Record) -> np.ndarray:
    unseen = np.zeros(KING + 1, np.int64)
    count_unseen(view, unseen)
    return unseen


def _check_can_move(view: Record, rules: Rules) -> None:
    for seat in range(rules.players):
        if view["payoff_sizes"][seat] == 0:
            raise InputError(f"seat {seat} has no pay-off cards left, so the game is over and nobody moves")
    can_draw = view["stock_size"] + view["set_aside_size"] > 0
    if view["hand"] == 0 and (can_draw or rules.stock_out != "play_on"):
        raise InputError(
            f"seat {view['seat']} is to move with an empty hand, but that seat has already drawn"
        )


def _miscount(rank: int, surplus: int, rules: Rules) -> str:
    in_deck = rules.wilds if rank == KING else rules.copies
    return f"{in_deck + surplus} cards of rank {rank} where the deck has {in_deck}"


def load_view(data: object, rules: Rules) -> Record:
    """The record of a view of the seat to move."""
    fields = fields_of(data, _VIEW, _VIEW_OPTIONAL)
    if not getattr(data, "is_movers", True):
        raise InputError(
            f"seat {fields['seat']} is not to move, and only the mover's view can be played from"
        )
    check_format_of(fields, POSITION_FORMAT)
    view = new_game(rules)["view"]
    hand = _cards("hand", fields["hand"], rules.hand)
    view["seat"] = mover = whole_number("seat", fields["seat"], 0, rules.players - 1)
    view["hand"] = sum(map(one, hand))
    view["stock_size"] = whole_number("stock_size", fields["stock_size"], 0, rules.deck_size)
    passes = whole_number("passes", fields.get("passes", 0), 0, rules.players - 1)
    view["passes"] = passes if rules.limits_discards else 0
    _put_shared_cards(view, fields, rules)
    for seat, entry in enumerate(list_of("players", fields["players"], rules.players)):
        with located(f"players[{seat}]"):
            player = fields_of(entry, ("hand_size", "payoff_size", "payoff_top", "discards"))
            view["hand_sizes"][seat] = whole_number("hand_size", player["hand_size"], 0, rules.hand)
            view["payoff_sizes"][seat] = whole_number("payoff_size", player["payoff_size"], 0, rules.payoff)
            if view["payoff_sizes"][seat]:
                view["payoff_tops"][seat] = whole_number("payoff_top", player["payoff_top"], ACE, KING)
            _put_discards(view, seat, player["discards"], rules)
    if view["hand_sizes"][mover] != len(hand):
        raise InputError(
            f"hand holds {len(hand)} cards, but that seat's hand_size is {view['hand_sizes'][mover]}"
        )
    _check_can_move(view, rules)
    _check_view_adds_up(view, rules)
    return view


def recent_view(data: object, rules: Rules) -> tuple[Record, Array]:
    """``load_view`` and its ``unseen_cards``, which must not be written to.

    A search samples one view many times, and checking it costs far more than sampling, so the last is kept.
    """
    global _recent
    try:
        key: object = orjson.dumps(data), rules, getattr(data, "is_movers", True)
    except TypeError:  # It holds more than plain JSON.
        key = object()
    found = _recent  # Another thread may replace it.
    if found[0] != key:
        view = load_view(data, rules)
        found = _recent = key, view, unseen_cards(view)
    return found[1:]


def _check_view_adds_up(view: Record, rules: Rules) -> None:
    unseen = unseen_cards(view)
    if unseen.min() < 0:
        raise InputError(f"the view shows {_miscount(int(unseen.argmin()), -unseen.min(), rules)}")
    other_hands = view["hand_sizes"].sum() - view["hand_sizes"][view["seat"]]
    hidden = view["stock_size"] + other_hands + view["payoff_sizes"].sum() - rules.players
    if hidden != unseen.sum():
        total = rules.deck_size + hidden - unseen.sum()
        raise InputError(f"the view accounts for {total} cards, but the deck has {rules.deck_size}")


def load_position(data: object, rules: Rules) -> Record:
    fields = fields_of(data, _POSITION, _POSITION_OPTIONAL)
    check_format_of(fields, POSITION_FORMAT)
    game = new_game(rules)
    view = game["view"]
    over = fields["to_move"] is None
    mover = 0 if over else whole_number("to_move", fields["to_move"], 0, rules.players - 1)
    stock = _cards("stock", fields["stock"])
    game["stock"][: len(stock)] = stock
    view["stock_size"], view["seat"] = len(stock), mover
    _put_shared_cards(view, fields, rules)
    hidden = Counter(stock)
    for seat, entry in enumerate(list_of("players", fields["players"], rules.players)):
        with located(f"players[{seat}]"):
            hand, payoff = _put_player(game, seat, entry, rules)
        hidden.update(payoff[:-1] if seat == mover else payoff[:-1] + hand)
    view["hand"] = game["hands"][mover]
    surplus = {rank: hidden[rank] - int(count) for rank, count in enumerate(unseen_cards(view))}
    if wrong := [_miscount(rank, count, rules) for rank, count in surplus.items() if count]:
        raise InputError("the position holds " + ", and ".join(wrong[:2]))
    game["turn"] = whole_number("turn", fields.get("turn", 0), 0, rules.max_turns - (not over))
    game["passes"] = whole_number("passes", fields.get("passes", 0), 0, rules.players - (not over))
    played = fields.get("played", 0)
    game["played"] = (
        played if isinstance(played, bool) else whole_number("played", played, 0, _MOST_PLAYS_IN_A_TURN)
    )
    view["passes"] = game["passes"] if rules.limits_discards and not game["played"] else 0
    game["first"] = (mover - game["turn"]) % rules.players
    game["ending"], game["winner"] = IN_PLAY, NOBODY
    if over:
        _settle(game, fields.get("forfeit"), rules)
    elif fields.get("forfeit") is not None:
        raise InputError("a forfeit ends the game, so to_move must be null")
    else:
        _check_can_move(view, rules)
    return game


def _put_player(game: Record, seat: int, entry: object, rules: Rules) -> tuple[list[int], list[int]]:
    player = fields_of(entry, ("hand", "payoff", "discards"))
    hand = _cards("hand", player["hand"], rules.hand)
    payoff = _cards("payoff", player["payoff"], rules.payoff)
    view = game["view"]
    game["hands"][seat] = sum(map(one, hand))
    game["payoffs"][seat, 1 : len(payoff) + 1] = payoff
    view["hand_sizes"][seat], view["payoff_sizes"][seat] = len(hand), len(payoff)
    view["payoff_tops"][seat] = game["payoffs"][seat, len(payoff)]
    _put_discards(view, seat, player["discards"], rules)
    return hand, payoff


def _settle(game: Record, forfeiter: object, rules: Rules) -> None:
    """Work out how a position with nobody to move has ended."""
    view = game["view"]
    emptied = int((view["payoff_sizes"][: rules.players] == 0).sum())
    if emptied > 1:
        raise InputError("more than one pay-off pile is empty, but the first to empty ends the game")
    if emptied:
        finish(game, BY_PAYOFF)
    elif forfeiter is not None:
        forfeit(game, whole_number("forfeit", forfeiter, 0, rules.players - 1))
    elif game["passes"] == rules.players:
        finish_by_passes(game)
    elif game["turn"] >= rules.max_turns:
        finish(game, BY_LIMIT)
    elif view["stock_size"] + view["set_aside_size"] == 0:
        finish(game, BY_STOCK)
    else:
        raise InputError("to_move is null, but no pay-off pile is empty, cards remain and turns remain")
