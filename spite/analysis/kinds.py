"""Naming a mistake, and saying in a sentence what went wrong."""

from collections.abc import Callable
from dataclasses import dataclass

from spite.analysis.reviews import PHASES
from spite.analysis.turns import Turn, is_payoff, is_play
from spite.analysis.wording import counted, named
from spite.analysis.worlds import Prospects
from spite.engine.board import spoken
from spite.engine.cards import KING
from spite.engine.position import View
from spite.engine.state import NO_CARD

OPENED = 0.1  # A plan is a gift if it raises the next player's chance of a pay-off card by this much.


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
        cards = (self.plan.card(place) for place, move in enumerate(self.plan.moves) if not is_payoff(move))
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
    if better.pays and not played.pays:
        return "missed_play", f"The pay-off card, {spoken(payoff_card(played.plan))}, {_way(better)}."
    if (kings := played.kings - better.kings) > 0:
        return "king", f"It gives up {counted(kings, 'king')} that could have been kept for later."
    if not _same_plays(played, better):
        if played.prospects.opened - better.prospects.opened >= OPENED:
            return "gift", f"It {_opens(played, better)}."
        if not (played.discards and blames_discard()):
            return "other", _other_reason(played, better)
    if not better.discards:
        return "discard", f"The {_discard(played)} is a poor discard, and the turn could have gone on."
    if _discard(better) == _discard(played):
        return "discard", "The same discard is better on the other pile, or after other plays."
    return "discard", f"The {_discard(better)} is a better discard than the {_discard(played)}."


def waiting_reason(way: Option, wait: Option, *, is_unsafe: bool) -> str:
    """Why the judge does not take a way to the pay-off card."""
    if is_unsafe:
        return f"The pay-off card {_way(way)}, but the next player could then win."
    kings = way.kings - wait.kings
    costs = [f"uses up {counted(kings, 'king')}"] if kings > 0 else []
    costs += [_opens(way, wait)] if way.prospects.opened - wait.prospects.opened >= OPENED else []
    gap = f"ends {wait.prospects.lead - way.prospects.lead:.1f} cards worse than waiting in sampled deals"
    return f"The pay-off card {_way(way)}, but that {' and '.join(costs) or gap}."


def payoff_card(plan: Turn, seats_on: int = 0) -> int:
    """The mover's as the plan starts, or with ``seats_on`` = 1 the next player's."""
    players = plan.states[0].view()["players"]
    return players[(plan.seat + seats_on) % len(players)]["payoff_top"]


def _same_plays(played: Option, better: Option) -> bool:
    if not (played.discards and better.discards):
        return False
    return played.plan.part(0, -1).effect == better.plan.part(0, -1).effect


def _way(option: Option) -> str:
    if not (cards := option.cards):
        return "could be played"
    return f"could be reached by playing {', '.join(map(spoken, cards))}"


def _opens(option: Option, other: Option) -> str:
    return (
        f"opens the next player's {named(payoff_card(option.plan, 1))}: "
        f"they play it in {option.prospects.opened:.0%} of deals instead of {other.prospects.opened:.0%}"
    )


def _discard(option: Option) -> str:
    covered = option.plan.covered
    return f"{named(option.plan.card(-1))} on {f'the {named(covered)}' if covered else 'an empty pile'}"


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
        return f"It stops early: playing {counted(more, 'card')} more leaves a better position."
    if more < 0:
        return f"It plays {counted(-more, 'card')} too many."
    return "Playing other cards leaves a better hand and better piles."
