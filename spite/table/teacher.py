"""Hints and graded turns, from the judge of ``spite analyse``. It sees only what the seat to move sees."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import lru_cache

from spite.analysis.hints import hint
from spite.analysis.judge import JUDGE, TurnJudge
from spite.analysis.reviews import KINDS, Decision, TurnReview, course, loss_by_kind
from spite.analysis.turns import Turn, turn_from
from spite.engine.game import Game
from spite.saved_games.saved import points_of
from spite.support.fields import Json
from spite.table.scenes import moves_json, scenes_json
from spite.table.worker import Tool, Worker

_GAMES_KEPT = 16
_HABIT_CARDS = 0.25  # A kind of mistake that costs less in a game cannot be told from noise.


class _SeatedJudge(TurnJudge, Tool):
    def __init__(self) -> None:
        super().__init__()
        game = Game(seed=0)
        self.review(turn_from(game, game.legal_moves()[-1:]))  # This compiles it.


class Teacher:
    """``game`` is any key that tells a game, as it stands, from others. A slow answer raises Pending."""

    def __init__(self) -> None:
        self.worker = Worker(JUDGE, _SeatedJudge)
        # By the move at which each turn starts, so that a review and a player's page share the work.
        self._reviews_of = lru_cache(_GAMES_KEPT)(lambda _: dict[int, TurnReview]())

    def hint(self, game: Hashable, turn: Turn) -> Json:
        """What to play next in this turn."""
        found = self.worker.ask(game, lambda judge: hint(judge, turn))
        return {"plan": moves_json(turn_from(turn.states[-1], found.moves)), "reason": found.reason}

    def reviews(self, game: Hashable, turns: Sequence[Turn]) -> list[TurnReview]:
        known = self._reviews_of(game)

        def review(judge: TurnJudge) -> list[TurnReview]:
            known.update({turn.at: judge.review(turn) for turn in turns if turn.at not in known})
            return [known[turn.at] for turn in turns]

        return self.worker.ask((game, tuple(turn.at for turn in turns)), review)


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
    return {"words": KINDS[kind], "loss": losses[kind]} if losses[kind] >= _HABIT_CARDS else None


def _decision_json(decision: Decision) -> Json:
    better = replace(turn_from(decision.start, decision.better), at=decision.at)
    return {
        **{name: getattr(decision, name) for name in ("at", "kind", "grade", "chance_lost", "reason")},
        "length": len(decision.played),
        "loss": decision.cards_lost,
        "better": scenes_json(better, range(decision.start.rules.players))[1:],
    }
