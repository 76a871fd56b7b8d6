"""Why a move was refused, in words. The kernels decide; this only explains."""

from spite.engine.board import spoken
from spite.engine.legal import card_from
from spite.engine.moves import FROM_PAYOFF, FROM_PILE, PASS, TO_PILE, source_of, target_of
from spite.engine.rules import KING
from spite.engine.state import IN_PLAY, NO_CARD
from spite.jit.decorators import Record


def why_refused(game: Record, move: int) -> str:
    view = game["view"]
    rules = view["rules"]
    if game["ending"] != IN_PLAY:
        return "the game is over"
    if move == PASS:
        return "a turn ends with a discard while there are cards in the hand"
    source, target = source_of(move), target_of(move)
    if max(source - FROM_PILE, target - TO_PILE) >= rules["discard_piles"]:
        return f"the last discard pile is D{rules['discard_piles']}"
    card = card_from(view, source)
    if card == NO_CARD:
        from_hand = source < FROM_PILE
        return f"the hand does not hold {spoken(source)}" if from_hand else "that discard pile is empty"
    if target >= TO_PILE:
        if source == FROM_PAYOFF:
            return "a pay-off card never goes to a discard pile"
        return "a discard never moves to another discard pile"
    if target >= rules["centre_stacks"]:
        return f"the last centre space is C{rules['centre_stacks']}"
    if card == KING:
        return "a king cannot start a stack under these rules"
    return f"C{target + 1} needs {spoken(int(view['heights'][target]) + 1)}, not {spoken(int(card))}"
