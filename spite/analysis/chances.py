"""Splitting a network's value into the cards of lead and the chance of winning that it is made of.

A value is the expected final lead, plus WIN for a win and minus WIN for a loss. Counted as it stands, a
loss would be about twice the cards that it really costs. The chance is taken to be logistic in the lead,
with a spread that narrows as the game nears its end, and that leaves one lead for each value.

That logistic chance is too sure of a large lead, since one long run of cards can undo it. So the chance that
is reported has its odds drawn in, the more so the longer they are.
"""

import math

from spite.engine.play import cards_to_draw
from spite.jit.decorators import Record, helper
from spite.search.afterstate import CARD, WIN

_WIN_IN_CARDS = WIN / CARD
# The square of the spread. These are fitted to the results of self-play: see docs/analysis.md.
AT_THE_END, PER_PAYOFF_CARD, PER_STOCK_CARD = 2.5, 0.48, 0.28
ODDS_SLOPE, ODDS_BEND = 0.86, 3.6  # Logarithms of odds shrink by the first, and flatten beyond the second.
_NEWTON_STEPS = 8


@helper
def spread_of(view: Record) -> float:
    """The lead, in cards, that multiplies the odds of winning by e. The piles or the stock end a game."""
    fewest = view["payoff_sizes"][0]
    for seat in range(1, view["rules"]["players"]):
        fewest = min(fewest, view["payoff_sizes"][seat])
    return math.sqrt(AT_THE_END + min(PER_PAYOFF_CARD * fewest, PER_STOCK_CARD * cards_to_draw(view)))


@helper
def split_value(value: float, spread: float) -> tuple[float, float]:
    """The expected lead and the chance of winning, for a value in cards."""
    lead = edge = 0.0  # The edge is the chance of winning less that of losing.
    for _ in range(_NEWTON_STEPS):
        slope = 1 + _WIN_IN_CARDS * (1 - edge * edge) / (2 * spread)
        lead += (value - lead - _WIN_IN_CARDS * edge) / slope
        edge = math.tanh(lead / (2 * spread))
    log_odds = ODDS_SLOPE * ODDS_BEND * math.asinh(lead / spread / ODDS_BEND)
    return lead, 1 / (1 + math.exp(-log_odds))
