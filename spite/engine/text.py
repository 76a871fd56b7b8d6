"""The rules and a view in plain English, for a language model's prompt.

Results depend on these words. A released wording therefore never changes: a better one gets the next number.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from spite.engine.cards import KING, PACK_COPIES
from spite.support.values import whole_number

if TYPE_CHECKING:
    from spite.engine.position import View
    from spite.engine.rules import Rules

TEXT_VERSION = 1

_REFILL = {
    "turn_start": "At the start of your turn, you draw from the stock until you hold {cards}.",
    "turn_end": "Right after ending your turn, you draw from the stock until you hold {cards}.",
    "when_empty": "You never draw while you hold a card.",
}
_RECYCLE = {
    "shuffle": "Its cards are shuffled into the stock.",
    "bottom": "Its cards are shuffled and put under the stock.",
    "when_empty": "Its cards are set aside. When a card is due and the stock is empty, all the cards set "
    "aside are shuffled to form a new stock.",
}
_STOCK_OUT = {
    "fewest": "If a draw is due and there is no card at all to draw, the game stops.",
    "draw": "If a draw is due and there is no card at all to draw, the game ends as a tie.",
    "play_on": "If there is no card to draw, play goes on with short hands. On your turn, an empty hand is "
    "filled as soon as there are cards again.",
}
_FIRST = {
    "high_card": "The player with the highest pay-off card starts, a wild being highest.",
    "seat_0": "Seat 0 starts.",
}


def rules_in_words(rules: Rules, version: int) -> str:
    whole_number("version", version, 1, TEXT_VERSION)
    sections = {"Cards": _cards, "A turn": _turn, "The end": _end, "Moves": _moves}
    parts = [
        "\n".join([f"{title}:", *(f"- {line}" for line in lines(rules))]) for title, lines in sections.items()
    ]
    return "\n\n".join([f"The rules of Spite and Malice (text version {version})", *parts])


def _cards(rules: Rules) -> Iterator[str]:
    yield (
        f"There are {rules.players} players, in seats 0 to {rules.players - 1}, who take turns in that "
        f"order. {_FIRST[rules.first]}"
    )
    yield (
        f"Cards are numbers. The deck has {rules.copies} of each number from 1 to 12, and {rules.wilds} of "
        f"the number {KING}, which is wild."
    )
    yield (
        f"Each player has a pay-off pile of {_count(rules.payoff, 'card')}, of which only the top one is "
        "face up. You win by being the first to play all of yours."
    )
    if packs := rules.payoff_packs:
        yield (
            f"The pay-off piles were dealt from {_count(packs * PACK_COPIES * KING, 'card')} of the deck: "
            f"{packs * PACK_COPIES} of each number from 1 to {KING}."
        )
    yield (
        f"Each player starts with a hand of {_count(rules.hand, 'card')}, and has "
        f"{_count(rules.discard_piles, 'discard pile')} ({_names('D', rules.discard_piles)}), empty at "
        "first. The cards that were not dealt form the face-down stock."
    )
    yield (
        f"All players build on {_count(rules.centre_stacks, 'shared centre stack')} "
        f"({_names('C', rules.centre_stacks)}), empty at first."
    )
    yield "You cannot see other hands, the stock, or the cards under any pay-off card, your own included."


def _turn(rules: Rules) -> Iterator[str]:
    hand = _count(rules.hand, "card")
    yield (
        f"{_REFILL[rules.refill].format(cards=hand)} If your hand is empty at the start of your turn or "
        f"after a play to the centre, you draw {hand} and go on. Drawing is automatic."
    )
    yield (
        "You may play any number of cards to the centre stacks, one at a time: from your hand, the top of "
        "your pay-off pile, or the top of one of your own discard piles. Playing your pay-off card turns up "
        "the next one."
    )
    yield (
        f"A centre stack starts with a 1 and rises by one with each card. A {KING} stands for the number "
        f"that the stack needs, {'and may also' if rules.wild_starts else 'but may not'} "
        "start an empty stack."
    )
    yield f"A stack that reaches 12 is removed at once, which leaves it empty. {_RECYCLE[rules.recycle]}"
    yield (
        "You end your turn by discarding one card from your hand onto one of your own discard piles. No "
        "other card can be discarded."
    )
    if rules.discard_on == "descending":
        yield (
            "A card may be discarded only on an empty pile, on its own number, on the number one higher, or "
            f"on a {KING}."
        )
    else:
        yield "It does not matter what lies on that discard pile."
    wild_discard = (
        "may be discarded on any pile, and stays wild" if rules.wild_discards else "is never discarded"
    )
    yield f"A {KING} {wild_discard}."
    if rules.must_play == "aces":
        yield (
            "You may not end your turn while a centre stack is empty and you have a 1 in your hand, on top "
            "of your pay-off pile or on top of one of your discard piles. No other play is forced."
        )
    else:
        yield "No play to the centre is ever forced."
    if _has_passes(rules):
        yield "If you have no card that you may discard, and only then, you end your turn with a pass."


def _end(rules: Rules) -> Iterator[str]:
    yield "The game ends as soon as a player has played their last pay-off card. That player wins."
    yield f"If there are too few cards to fill your hand, you take those. {_STOCK_OUT[rules.stock_out]}"
    if _has_passes(rules):
        yield "If every player in a row passes without having played a card in that turn, the game stops."
    yield f"After {_count(rules.max_turns, 'turn')}, counting those of all players, the game stops."
    yield "When the game stops, whoever has the fewest pay-off cards left wins. If several do, it is a tie."
    played, win, left = rules.points
    yield (
        f"Each player scores {_count(played, 'point')} for each pay-off card that they played. The winner "
        f"scores {win} more, and {left} for each card left in the other pay-off piles."
    )


def _moves(rules: Rules) -> Iterator[str]:
    yield f"A move is written SOURCE-TARGET{', or else is the word pass' * _has_passes(rules)}."
    yield (
        f"The source is P for your pay-off card, H1 to H{KING} for the card of that number in your hand, or "
        "the name of one of your discard piles for its top card."
    )
    yield "The target is the name of a centre stack, or of one of your discard piles."
    yield (
        "For example, P-C1 plays your pay-off card to C1, D1-C1 plays the top card of your D1 to C1, and "
        "H9-D1 discards a 9 from your hand onto your D1."
    )


def view_in_words(view: View, version: int) -> str:
    whole_number("version", version, 1, TEXT_VERSION)
    own, players = view["seat"], view["players"]
    lines = [f"You are in seat {own}.{' It is your turn.' * view.is_movers}", ""]
    lines.append("Centre stacks, bottom card first:")
    lines += [
        f"- C{number}: {_pile(cards)} (needs {len(cards) + 1})"
        for number, cards in enumerate(view["centre"], 1)
    ]
    for seat in [*range(own, len(players)), *range(own)]:
        player, is_next = players[seat], seat == (own + 1) % len(players)
        hand = _pile(view["hand"]) if seat == own else _count(player["hand_size"], "hidden card")
        top = f", with {player['payoff_top']} on top" if player["payoff_top"] else ""
        lines += [
            "",
            "You:" if seat == own else f"The opponent in seat {seat}{', who plays after you' * is_next}:",
        ]
        lines += [f"- Pay-off pile: {_count(player['payoff_size'], 'card')}{top}", f"- Hand: {hand}"]
        lines += [
            f"- Discard pile D{number}: {_pile(cards)}" + (f" ({cards[-1]} on top)" if cards else "")
            for number, cards in enumerate(player["discards"], 1)
        ]
    lines += ["", f"Stock: {_count(view['stock_size'], 'card')}"]
    if view["set_aside"]:
        lines.append(f"Set aside: {_pile(view['set_aside'])}")
    if view.get("passes"):
        lines.append(f"Players in a row who have just passed without playing a card: {view['passes']}")
    return "\n".join(lines)


def _has_passes(rules: Rules) -> bool:
    return rules.limits_discards or rules.stock_out == "play_on"


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"


def _names(letter: str, count: int) -> str:
    return ", ".join(f"{letter}{number + 1}" for number in range(count))


def _pile(cards: Sequence[int]) -> str:
    return ", ".join(map(str, cards)) or "empty"
