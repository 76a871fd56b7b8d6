"""Agents that numba compiles, and that play in the fast loop beside the built-in ones.

spite tournament agents/compiled_agent.py:tidy agents/compiled_agent.py:hoarder:king=0.2 greedy
"""

from spite import Parameter, compiled
from spite.compiled import KING, NO_CARD, TURN_OVER


@compiled.policy
def tidy(view, legal, rng, open_pile=2):
    """A policy picks one of the legal moves. Arguments with a default are its parameters."""
    best, best_score = legal[0], -1000.0
    for move in legal:
        card = compiled.card_of(view, move)
        if compiled.is_from_payoff(move):
            score = 100
        elif compiled.is_discard(move):
            top = compiled.discard_top(view, view["seat"], compiled.destination(move))
            score = -open_pile if top == NO_CARD else card - top if card <= top else -KING
        else:
            # A king is played only as the step before the pay-off card.
            next_rank = view["heights"][compiled.destination(move)] + 2
            score = 50 if card != KING or next_rank == view["payoff_tops"][view["seat"]] else -50
        tie_break = compiled.random_below(rng, 100) / 100
        if score + tie_break > best_score:
            best, best_score = move, score + tie_break
    return best


@compiled.evaluation(parameters=[Parameter("king", 0.4, 0, 2, "value of a king in the hand")])
def hoarder(view, afterstate, king):
    """An evaluation values the end of a plan, in pay-off cards. The built-in search does the rest."""
    value = (
        afterstate["lead"] + king * compiled.held(afterstate["hand"], KING) - 0.1 * afterstate["hand_size"]
    )
    if afterstate["end"] != TURN_OVER:
        value += 0.5
    elif compiled.held(afterstate["wanted"], view["payoff_tops"][compiled.seat_after(view, view["seat"])]):
        value -= 1.0  # The next player's pay-off card fits.
    for pile in afterstate["piles"]:
        for level in range(6):
            card, under = compiled.card_at(pile, level), compiled.card_at(pile, level + 1)
            if under != NO_CARD:
                value -= 0.1 if card > under else 0.01 * (under - card)
    return value
