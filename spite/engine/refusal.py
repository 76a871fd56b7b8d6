"""Why a move was refused, in words. The kernels decide; this only explains."""

from spite.engine.board import spoken
from spite.engine.cards import ACE, KING
from spite.engine.legal import card_from, must_play_first, pile_takes
from spite.engine.moves import FROM_PAYOFF, FROM_PILE, PASS, TO_PILE, source_of, target_of
from spite.engine.state import IN_PLAY, NO_CARD, discard_top, held
from spite.jit.decorators import Record

_ACE_FIRST = "an ace fits a free centre space, and under these rules it must be played before the turn ends"


def why_refused(game: Record, move: int) -> str:
    view = game["view"]
    if game["ending"] != IN_PLAY:
        return "the game is over"
    if move == PASS:
        return _why_no_pass(view)
    source, target, piles = source_of(move), target_of(move), view["rules"]["discard_piles"]
    if max(source - FROM_PILE, target - TO_PILE) >= piles:
        return f"the last discard pile is D{piles}"
    card = int(card_from(view, source))
    if card == NO_CARD:
        from_hand = source < FROM_PILE
        return f"the hand does not hold {spoken(source)}" if from_hand else "that discard pile is empty"
    if target < TO_PILE:
        return _why_no_play(view, card, target)
    if source == FROM_PAYOFF:
        return "a pay-off card never goes to a discard pile"
    if source >= FROM_PILE:
        return "a discard never moves to another discard pile"
    return _why_no_discard(view, card, target - TO_PILE)


def _why_no_play(view: Record, card: int, stack: int) -> str:
    if stack >= view["rules"]["centre_stacks"]:
        return f"the last centre space is C{view['rules']['centre_stacks']}"
    if card == KING:
        return "a king cannot start a stack under these rules"
    return f"C{stack + 1} needs {spoken(int(view['heights'][stack]) + 1)}, not {spoken(card)}"


def _why_no_discard(view: Record, card: int, pile: int) -> str:
    if must_play_first(view):
        return _ACE_FIRST
    if card == KING:
        return "a king cannot be discarded under these rules"
    taken = pile_takes(view["rules"], discard_top(view, view["seat"], pile))
    *others, last = (spoken(rank) for rank in range(ACE, KING + 1) if held(taken, rank))
    allowed = f"{', '.join(others)} or {last}" if others else last
    return f"D{pile + 1} takes only {allowed} under these rules, not {spoken(card)}"


def _why_no_pass(view: Record) -> str:
    if must_play_first(view):
        return _ACE_FIRST
    if view["rules"]["discard_limits"]:
        return "a turn ends with a discard while any card in the hand can be discarded"
    return "a turn ends with a discard while there are cards in the hand"
