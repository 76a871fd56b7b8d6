"""What the judge says of turns, and the course of a game that follows from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from spite.engine.game import Game

KINDS = {
    "missed_win": "a missed win",
    "missed_play": "a missed way to the pay-off card",
    "king": "a king wasted",
    "gift": "the opponent's card opened",
    "discard": "a bad discard",
    "other": "too many, too few or the wrong cards played",
}
PHASES = ("opening", "middle", "end")

# A smaller loss than the last of these is within the noise of measuring.
# A decision gets the first grade for which it costs so many cards, or so much of the winning chance.
_GRADES = (("blunder", 1.0, 0.2), ("mistake", 0.5, 0.1), ("inaccuracy", 0.25, 0.05))


@dataclass(frozen=True, kw_only=True)
class Decision:
    """Moves up to a discard or a newly revealed card, beside the ``better`` ones that the judge would make.

    ``loss`` is in pay-off cards of final lead, and ``chance_lost`` in the chance of winning. Both are
    measured with noise, so they can be below zero. ``at`` moves of the game lead to its ``start``.
    """

    at: int
    start: Game = field(compare=False)
    played: tuple[str, ...]
    better: tuple[str, ...]
    loss: float
    chance_lost: float
    kind: str
    phase: str
    reason: str

    @property
    def grade(self) -> str:
        if self.kind == "missed_win":
            return "blunder"
        reached = (
            name for name, cards, chance in _GRADES if self.loss >= cards or self.chance_lost >= chance
        )
        return next(reached, "good")

    @property
    def cards_lost(self) -> float:
        """The loss as people are shown it, in tenths of a card, so that what they see adds up."""
        return round(max(self.loss, 0.0), 1)

    @property
    def is_mistake(self) -> bool:
        return self.grade != "good"


@dataclass(frozen=True, kw_only=True)
class TurnReview:
    """``decisions`` are those that differ from the judge's. Chances are the mover's."""

    seat: int
    at: int
    chance_before: float
    decisions: tuple[Decision, ...]

    @property
    def mistakes(self) -> list[Decision]:
        return [decision for decision in self.decisions if decision.is_mistake]

    @property
    def chance_after(self) -> float:
        lost = sum(decision.chance_lost for decision in self.decisions)
        return min(max(self.chance_before - lost, 0.0), 1.0)


def loss_by_kind(reviews: Iterable[TurnReview]) -> dict[str, float]:
    """The cards lost to the mistakes of each kind. They add up to the mistakes that a review lists."""
    losses = dict.fromkeys(KINDS, 0.0)
    for review in reviews:
        for mistake in review.mistakes:
            losses[mistake.kind] += mistake.cards_lost
    return losses


@dataclass(frozen=True)
class Swing:
    """A seat's winning chance at the start of a turn, and the three things that change it by the next."""

    at: int
    chance: float
    mistake: float
    others: float  # The other players' mistakes.
    luck: float


def course(reviews: Sequence[TurnReview], seat: int, result: float | None = None) -> list[Swing]:
    """A swing for each of the seat's turns. Its ``result`` is 1, 0.5 or 0, once every turn is reviewed."""
    own = [index for index, review in enumerate(reviews) if review.seat == seat]
    # What one player throws away is shared among the rest.
    rivals = max(len({review.seat for review in reviews}) - 1, 1)
    swings = []
    for index, following in zip(own, [*own[1:], None], strict=False):
        review, *replies = reviews[index:following]
        given = sum(each.chance_before - each.chance_after for each in replies) / rivals
        expected = min(max(review.chance_after + given, 0.0), 1.0)
        reached = result if following is None else reviews[following].chance_before
        mistake, others = review.chance_after - review.chance_before, expected - review.chance_after
        luck = 0.0 if reached is None else reached - expected
        swings.append(Swing(review.at, review.chance_before, mistake, others, luck))
    return swings
