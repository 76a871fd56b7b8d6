"""From records to the position and view JSON."""

from typing import Any

from spite.engine.cards import ACE, KING
from spite.engine.html import board_html
from spite.engine.rules import Rules
from spite.engine.state import COUNT_MASK, IN_PLAY, RANK_BITS
from spite.engine.text import view_in_words
from spite.jit.decorators import Record


class View(dict[str, Any]):
    """What one seat may know: the view JSON as a dict of fresh lists, with the ``rules`` as an attribute."""

    rules: Rules
    is_movers = True  # Nothing in the JSON tells the view of a seat that is waiting from the mover's.

    def text(self, version: int = 1) -> str:
        """All of the view in plain English, in the terms of ``Rules.text``."""
        return view_in_words(self, version)

    def _repr_html_(self) -> str:
        return board_html(f"What seat {self['seat']} sees", self)


def cards_in(hand: int) -> list[int]:
    cards = []
    for rank in range(ACE, KING + 1):
        if copies := hand >> RANK_BITS * rank & COUNT_MASK:
            cards += [rank] * copies
    return cards


def hand_of(game: Record, seat: int) -> list[int]:
    view = game["view"]
    return cards_in(int(view["hand"] if seat == view["seat"] else game["hands"][seat]))


def _centre(view: Record, rules: Rules) -> list[list[int]]:
    heights, centre = view["heights"].tolist(), view["centre"].tolist()
    return [centre[stack][: heights[stack]] for stack in range(rules.centre_stacks)]


def _discards(view: Record, rules: Rules) -> list[list[list[int]]]:
    depths, cards, piles = view["depths"].tolist(), view["discards"], range(rules.discard_piles)
    return [
        [cards[seat, pile, 1 : depths[seat][pile] + 1].tolist() for pile in piles]
        for seat in range(rules.players)
    ]


def _set_aside(view: Record) -> list[int]:
    return view["set_aside"][: view["set_aside_size"]].tolist()


def view_json(game: Record, rules: Rules, seat: int) -> View:
    view = game["view"]
    sizes = (view["hand_sizes"].tolist(), view["payoff_sizes"].tolist(), view["payoff_tops"].tolist())
    result = View(
        seat=seat,
        hand=hand_of(game, seat),
        centre=_centre(view, rules),
        stock_size=int(view["stock_size"]),
        set_aside=_set_aside(view),
        players=[
            {"hand_size": hand, "payoff_size": payoff, "payoff_top": top or None, "discards": discards}
            for hand, payoff, top, discards in zip(*sizes, _discards(view, rules), strict=False)
        ],
    )
    if rules.limits_discards:
        result["passes"] = int(view["passes"])
    result.rules = rules
    result.is_movers = bool(game["ending"] == IN_PLAY and seat == view["seat"])
    return result


def position_json(game: Record, rules: Rules) -> dict[str, Any]:
    view = game["view"]
    return {
        "to_move": int(view["seat"]) if game["ending"] == IN_PLAY else None,
        "centre": _centre(view, rules),
        "stock": game["stock"][: view["stock_size"]].tolist(),
        "set_aside": _set_aside(view),
        "players": [
            {
                "hand": hand_of(game, seat),
                "payoff": game["payoffs"][seat, 1 : view["payoff_sizes"][seat] + 1].tolist(),
                "discards": discards,
            }
            for seat, discards in enumerate(_discards(view, rules))
        ],
        **{counter: int(game[counter]) for counter in ("turn", "passes", "played")},
    }
