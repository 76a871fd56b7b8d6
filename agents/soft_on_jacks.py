"""An agent with a planted weakness, for `spite train --against` to find.

spite train --against agents/soft_on_jacks.py --games 3200
"""

from spite import compiled

JACK = 11


@compiled.evaluation
def soft_on_jacks(view, afterstate, softness=3.0):
    """It keeps the next player's pay-off card from fitting, but helps it while that player shows a jack."""
    rival = compiled.seat_after(view, view["seat"])
    gift = -1.0
    for pile in range(view["rules"]["discard_piles"]):
        if compiled.discard_top(view, rival, pile) == JACK:
            gift = softness
    value = afterstate["lead"] + 0.4 * compiled.held(afterstate["hand"], compiled.KING)
    value -= 0.1 * afterstate["hand_size"]
    for pile in afterstate["piles"]:
        top, under = compiled.card_at(pile, 0), compiled.card_at(pile, 1)
        value -= 0.1 * (top > under > compiled.NO_CARD)
    if afterstate["end"] != compiled.TURN_OVER:
        return value + 0.5
    return value + gift * (compiled.held(afterstate["wanted"], view["payoff_tops"][rival]) > 0)
