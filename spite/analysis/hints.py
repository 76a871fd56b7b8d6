"""The judge's advice for a person, with one sentence on what it reaches, blocks or keeps."""

from dataclasses import dataclass

from spite.analysis.judge import Advice, TurnJudge
from spite.analysis.kinds import OPENED, Option, payoff_card
from spite.analysis.turns import Turn, is_payoff, is_play, turn_from
from spite.analysis.wording import counted, named
from spite.engine.cards import KING


@dataclass(frozen=True)
class Hint:
    """Moves up to a discard or a newly revealed card, and why."""

    moves: tuple[str, ...]
    reason: str


def hint(judge: TurnJudge, turn: Turn) -> Hint:
    """What to play next, in a turn that has got so far."""
    advice, moves = judge.continuation(turn)
    return Hint(moves, _reason(judge, advice))


def _reason(judge: TurnJudge, advice: Advice) -> str:
    plan = advice.plan
    if advice.wins:
        return "This wins the game for certain."
    if is_payoff(plan.moves[-1]):
        return f"This reaches your pay-off card, the {named(payoff_card(plan))}."
    if is_play(plan.moves[-1]):
        return "This plays out your hand, so you draw a new one and go on."
    if advice.why_wait:
        return advice.why_wait
    option = judge.option(plan)
    return _blocks(judge, option) or _holds_back(judge, option) or _keeps(plan) or _leaves(plan)


def _blocks(judge: TurnJudge, option: Option) -> str:
    """Measured against ending the turn without a play."""
    start = option.plan.states[0]
    if not option.plays or not (ending := judge.best_ending(start)):
        return ""
    chances = _fewer_chances(option, judge.option(turn_from(start, ending)))
    return chances and f"This blocks the next player's {named(payoff_card(option.plan, 1))}: {chances}."


def _holds_back(judge: TurnJudge, option: Option) -> str:
    """Measured against playing one more card from the hand."""
    start, before_discard = option.plan.states[0], option.plan.states[-2]
    for move in before_discard.legal_moves():
        if not is_play(move) or move[0] != "H" or (card := int(move[1:].partition("-")[0])) == KING:
            continue
        longer = turn_from(start, (*option.plan.moves[:-1], move))
        if any(longer.plans()) or not (ending := judge.best_ending(longer.states[-1])):
            continue
        if chances := _fewer_chances(option, judge.option(turn_from(start, longer.moves + ending))):
            theirs = named(payoff_card(option.plan, 1))
            return f"Not playing your {named(card)} keeps the next player from their {theirs}: {chances}."
    return ""


def _fewer_chances(option: Option, other: Option) -> str:
    now, otherwise = option.prospects.opened, other.prospects.opened
    if otherwise - now < OPENED:
        return ""
    return f"they play it next turn in {now:.0%} of sampled deals instead of {otherwise:.0%}"


def _keeps(plan: Turn) -> str:
    """The cards left in the hand that lead from the nearest stack to the pay-off card, or else its kings."""
    view = plan.states[-2].view()
    hand, payoff = view["hand"], payoff_card(plan)
    if plan.moves[-1] != "pass":
        hand.remove(plan.card(-1))
    nearest = max((len(stack) for stack in view["centre"] if len(stack) < payoff), default=0)
    if payoff != KING and (useful := sorted({card for card in hand if nearest < card < payoff})):
        *others, last = map(named, useful)
        cards = f"{', '.join(others)} and {last}, which lead" if others else f"{last}, which leads"
        return f"This keeps your {cards} towards your pay-off card, the {named(payoff)}."
    kings = hand.count(KING)
    return f"This keeps {counted(kings, 'king')} for reaching your pay-off card later." if kings else ""


def _leaves(plan: Turn) -> str:
    """What the discard does to its pile."""
    if plan.moves[-1] == "pass":
        return "No card may be discarded, so the turn ends with a pass."
    card, covered = plan.card(-1), plan.covered
    if covered is None:
        return f"The {named(card)} goes on an empty pile, which keeps your other discards within reach."
    if covered == card:
        return f"The {named(card)} goes on its own rank, which keeps every rank on your piles within reach."
    if card < covered != KING:
        return f"The {named(card)} is needed before the {named(covered)}, so this keeps the pile in order."
    return f"This covers your {named(covered)}, which the judge finds the least harmful discard."
