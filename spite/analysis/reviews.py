"""What the judge says of turns, and the course of a game that follows from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from spite.engine.position import View

KINDS = {
    "missed_win": "a missed win",
    "missed_play": "a missed way to the pay-off card",
    "king": "a king wasted",
    "gift": "the opponent's card opened",
    "discard": "a bad discard",
    "other": "too many, too few or the wrong cards played",
}
PHASES = ("opening", "middle", "end")

INACCURACY = 0.25  # Cards. A smaller loss is within the noise of measuring one turn.
# A turn gets the first grade for which it costs so many cards, or so much of the winning chance.
_GRADES = (("blunder", 1.0, 0.2), ("mistake", 0.5, 0.1), ("inaccuracy", INACCURACY, 0.05))


@dataclass(frozen=True, kw_only=True)
class Decision:
    """Moves up to a discard or a newly revealed card, beside the ``better`` ones that the judge would make.

    ``loss`` is in pay-off cards of final lead, and ``chance_lost`` in the chance of winning. Both are
    measured with noise, so they can be below zero. ``at`` moves of the game lead to the ``view``.
    """

    at: int
    view: View
    played: tuple[str, ...]
    better: tuple[str, ...]
    loss: float
    chance_lost: float
    kind: str
    phase: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class TurnReview:
    """``decisions`` are those that differ from the judge's. Chances are the mover's."""

    seat: int
    at: int
    moves: tuple[str, ...]
    chance_before: float
    decisions: tuple[Decision, ...]

    @property
    def loss(self) -> float:
        return sum((decision.loss for decision in self.decisions), 0.0)

    @property
    def chance_lost(self) -> float:
        return sum((decision.chance_lost for decision in self.decisions), 0.0)

    @property
    def chance_after(self) -> float:
        return min(max(self.chance_before - self.chance_lost, 0.0), 1.0)

    @property
    def grade(self) -> str:
        if not self.decisions:
            return "best"
        if any(decision.kind == "missed_win" for decision in self.decisions):
            return "blunder"
        reached = (
            name for name, cards, chance in _GRADES if self.loss >= cards or self.chance_lost >= chance
        )
        return next(reached, "good")

    @property
    def worst(self) -> Decision | None:
        return max(self.decisions, key=lambda decision: decision.loss, default=None)

    @property
    def kind(self) -> str | None:
        return self.worst.kind if self.worst else None

    @property
    def reason(self) -> str:
        return self.worst.reason if self.worst else ""

    @property
    def better(self) -> tuple[str, ...]:
        return self.worst.better if self.worst else ()


def loss_by_kind(reviews: Iterable[TurnReview]) -> dict[str, float]:
    """The cards lost to each kind of mistake, the costliest first."""
    losses = dict.fromkeys(KINDS, 0.0)
    for review in reviews:
        for decision in review.decisions:
            losses[decision.kind] += decision.loss
    return dict(sorted(losses.items(), key=lambda item: -item[1]))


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
        review = reviews[index]
        given = (
            sum(each.chance_before - each.chance_after for each in reviews[index + 1 : following]) / rivals
        )
        expected = min(max(review.chance_after + given, 0.0), 1.0)
        reached = result if following is None else reviews[following].chance_before
        mistake, others = review.chance_after - review.chance_before, expected - review.chance_after
        luck = 0.0 if reached is None else reached - expected
        swings.append(Swing(review.at, review.chance_before, mistake, others, luck))
    return swings
