"""Naming a mistake, and saying in a sentence what went wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spite.agents.history import card_moved
from spite.analysis.reviews import PHASES
from spite.analysis.turns import Turn, is_payoff, is_play, same_position
from spite.analysis.worlds import Prospects
from spite.engine.board import spoken
from spite.engine.moves import parse_move
from spite.engine.position import View
from spite.engine.rules import KING
from spite.engine.state import NO_CARD

_OPENED = 0.1  # A plan is a gift if it raises the next player's chance of a pay-off card by this much.
_CLEARLY = 0.1  # Cards by which a plan must trail for a hint to call it worse.


@dataclass(frozen=True)
class Option:
    """A plan as it was made in the game, and its prospects in sampled worlds."""

    plan: Turn
    prospects: Prospects

    @property
    def plays(self) -> int:
        return sum(map(is_play, self.plan.moves))

    @property
    def pays(self) -> bool:
        return is_payoff(self.plan.moves[-1])

    @property
    def discards(self) -> bool:
        return "-D" in self.plan.moves[-1]

    @property
    def cards(self) -> list[int]:
        """Those that it plays from the hand or a pile, or discards."""
        moves = zip(self.plan.states, self.plan.moves, strict=False)
        cards = (card_moved(game, parse_move(move)) for game, move in moves if not is_payoff(move))
        return [card for card in cards if card != NO_CARD]

    @property
    def kings(self) -> int:
        return self.cards.count(KING)


def phase_of(view: View) -> str:
    """By thirds of the leader's pay-off pile."""
    played = view.rules.payoff - min(player["payoff_size"] for player in view["players"])
    return PHASES[len(PHASES) * played // view.rules.payoff]


def diagnosis(played: Option, better: Option, blames_discard: Callable[[], bool]) -> tuple[str, str]:
    """The kind of a mistake that is no missed win, and the reason. The first kind that fits is taken."""
    view = played.plan.states[0].view()
    if better.pays and not played.pays:
        return "missed_play", f"The pay-off card, {spoken(_own(view)['payoff_top'])}, {_way(better)}."
    if (kings := played.kings - better.kings) > 0:
        return "king", f"It gives up {_count(kings, 'king')} that could have been kept for later."
    if not _same_plays(played, better):
        if played.prospects.opened - better.prospects.opened >= _OPENED:
            return "gift", f"It {_opens(view, played, better)}."
        if not (played.discards and blames_discard()):
            return "other", _other_reason(played, better)
    if not better.discards:
        return "discard", f"The {_discard(played)} is a poor discard, and the turn could have gone on."
    return "discard", f"The {_discard(better)} is a better discard than the {_discard(played)}."


def missed_win_reason(better: Option) -> str:
    return f"The game could be won in this turn, beginning with {_count(len(better.plan.moves), 'move')}."


def passing_up_reason(way: Option, hint: Option) -> str:
    """Why a hint does not take a way to the pay-off card."""
    view, kings = way.plan.states[0].view(), way.kings - hint.kings
    costs = [f"uses up {_count(kings, 'king')}"] if kings > 0 else []
    costs += [_opens(view, way, hint)] if way.prospects.opened - hint.prospects.opened >= _OPENED else []
    gap = hint.prospects.lead - way.prospects.lead
    if gap >= _CLEARLY:
        verdict = f"In sampled deals that ends {gap:.1f} cards worse than waiting."
    elif gap > -_CLEARLY:
        verdict = "In sampled deals waiting does about as well."
    else:
        verdict = "It is a close call: in other sampled deals, playing it does better."
    cost = f", but that {' and '.join(costs)}" if costs else ""
    return f"The pay-off card {_way(way)}{cost}. {verdict}"


def _own(view: View) -> dict[str, Any]:
    return view["players"][view["seat"]]


def _same_plays(played: Option, better: Option) -> bool:
    if not (played.discards and better.discards):
        return False
    return same_position(played.plan.states[-2], better.plan.states[-2], played.plan.seat)


def _named(card: int) -> str:
    return spoken(card).split()[1]


def _count(number: int, noun: str) -> str:
    return f"a {noun}" if number == 1 else f"{number} {noun}s"


def _way(option: Option) -> str:
    if not (cards := option.cards):
        return "could be played"
    return f"could be reached by playing {', '.join(map(_named, cards))}"


def _opens(view: View, option: Option, other: Option) -> str:
    rival = view["players"][(view["seat"] + 1) % len(view["players"])]
    return (
        f"opens the next player's {_named(rival['payoff_top'])}: "
        f"they play it in {option.prospects.opened:.0%} of deals instead of {other.prospects.opened:.0%}"
    )


def _discard(option: Option) -> str:
    source, pile = option.plan.moves[-1].split("-D")
    cards = _own(option.plan.states[-2].view())["discards"][int(pile) - 1]
    return f"{_named(int(source[1:]))} on {f'the {_named(cards[-1])}' if cards else 'an empty pile'}"


def _other_reason(played: Option, better: Option) -> str:
    more = better.plays - played.plays
    if played.pays and not better.pays:
        return "The pay-off card was better left for later, since the way to it costs too much."
    if played.pays:
        return "Another way to the pay-off card leaves a better position."
    if played.discards and not better.discards:
        return "Playing out the hand would have drawn a new one."
    if better.kings > played.kings:
        return "A king was worth playing here."
    if more > 0:
        return f"It stops early: playing {_count(more, 'card')} more leaves a better position."
    if more < 0:
        return f"It plays {_count(-more, 'card')} too many."
    return "Playing other cards leaves a better hand and better piles."
