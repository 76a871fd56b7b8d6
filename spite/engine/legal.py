"""Which moves the rules allow. This needs a view only."""

from spite.engine.moves import FROM_PAYOFF, FROM_PILE, PASS, TO_PILE, make_move, source_of, target_of
from spite.engine.rules import ACE, KING, QUEEN
from spite.engine.state import NO_CARD, PLAIN_RANKS, discard_top, held, lowest_rank, one, ranks_in
from spite.jit.decorators import Array, Record, helper, kernel


@helper
def fits(rules: Record, card: int, height: int) -> bool:
    """Whether a card may go on a centre stack of this height."""
    takes_king = (height < QUEEN) & (height + rules["wild_starts"] > 0)
    return (card == height + 1) | ((card == KING) & takes_king)


@helper
def king_ranks(rules: Record) -> int:
    """The ranks that a king may stand for."""
    return PLAIN_RANKS if fits(rules, KING, 0) else PLAIN_RANKS - one(ACE)


@helper
def card_from(view: Record, source: int) -> int:
    """The card that a source offers the mover, or NO_CARD."""
    if source == FROM_PAYOFF:
        return view["payoff_tops"][view["seat"]]
    if source < FROM_PILE:
        return source if held(view["hand"], source) else NO_CARD
    return discard_top(view, view["seat"], source - FROM_PILE)


@helper
def is_legal(view: Record, move: int) -> bool:
    if not 0 <= move < PASS:
        # Only `play_on` lets a game go on while the mover's hand is empty.
        return move == PASS and view["hand"] == 0
    source, target = source_of(move), target_of(move)
    card = card_from(view, source)
    if target < TO_PILE:
        return fits(view["rules"], card, view["heights"][target])
    from_hand = FROM_PAYOFF < source < FROM_PILE
    return from_hand and card != NO_CARD and target - TO_PILE < view["rules"]["discard_piles"]


@helper
def _list_plays(view: Record, source: int, moves: Array, count: int) -> int:
    card = card_from(view, source)
    for stack in range(view["rules"]["centre_stacks"]):
        # Writing every candidate and counting the legal ones avoids a branch that cannot be predicted.
        moves[count] = make_move(source, stack)
        count += fits(view["rules"], card, view["heights"][stack])
    return count


@kernel
def list_legal(view: Record, moves: Array) -> int:
    """Write the legal moves, in rising order, to an array with room for MOVES. Return how many."""
    piles = view["rules"]["discard_piles"]
    count = _list_plays(view, FROM_PAYOFF, moves, 0)
    ranks = ranks_in(view["hand"])
    while ranks:
        rank = lowest_rank(ranks)
        ranks &= ranks - 1
        count = _list_plays(view, rank, moves, count)
        for pile in range(piles):
            moves[count] = make_move(rank, TO_PILE + pile)
            count += 1
    for pile in range(piles):
        count = _list_plays(view, FROM_PILE + pile, moves, count)
    moves[count] = PASS
    return count + is_legal(view, PASS)
