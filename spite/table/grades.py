"""What the page is told of the judge's opinion of a finished game."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

from spite.analysis.reviews import KINDS, Decision, TurnReview, course, loss_by_kind
from spite.analysis.turns import Turn, turn_from
from spite.saved_games.saved import points_of
from spite.support.fields import Json
from spite.table.scenes import moves_json, scenes_json

_HABIT_CARDS = 0.25  # A kind of mistake that costs less in a game cannot be told from noise.


def turn_json(turn: Turn, review: TurnReview) -> Json:
    """A judged turn, with each of its plans that differs from the judge's."""
    decisions = [_decision_json(decision) for decision in review.decisions]
    return {"seat": review.seat, "at": review.at, "played": moves_json(turn), "decisions": decisions}


def summary_json(reviews: Sequence[TurnReview], seat: int, result: Json | None) -> Json:
    """How a seat has played in these turns. ``result`` is None until they are all of the game."""
    own = [review for review in reviews if review.seat == seat]
    losses = loss_by_kind(own)
    # Giving up is no stroke of luck, so that graph ends where the game stood.
    points = points_of(result, seat) if result and result["ending"] != "forfeit" else None
    return {
        "course": [asdict(swing) for swing in course(reviews, seat, points)],
        "loss": sum(losses.values()),
        "grades": Counter(mistake.grade for review in own for mistake in review.mistakes),
        "habit": habit_json(losses),
    }


def habit_json(losses: Mapping[str, float]) -> Json | None:
    """The costliest kind of mistake, given the cards that each loses in a game."""
    kind = max(losses, key=lambda each: losses[each])
    return (
        {"kind": kind, "words": KINDS[kind], "loss": losses[kind]} if losses[kind] >= _HABIT_CARDS else None
    )


def _decision_json(decision: Decision) -> Json:
    better = replace(turn_from(decision.start, decision.better), at=decision.at)
    return {
        **{name: getattr(decision, name) for name in ("at", "kind", "grade", "chance_lost", "reason")},
        "length": len(decision.played),
        "loss": decision.cards_lost,
        "better": scenes_json(better, range(decision.start.rules.players))[1:],
    }
