"""Hints and graded turns, from the judge of ``spite analyse``. It sees only what the seat to move sees."""

from collections.abc import Hashable, Sequence
from functools import lru_cache

from spite.analysis.hints import hint
from spite.analysis.judge import JUDGE, TurnJudge
from spite.analysis.reviews import TurnReview
from spite.analysis.turns import Turn, turn_from
from spite.engine.game import Game
from spite.support.fields import Json
from spite.table.scenes import moves_json
from spite.table.worker import Worker

_GAMES_KEPT = 16


class _SeatedJudge(TurnJudge):
    def __init__(self) -> None:
        super().__init__()
        game = Game(seed=0)
        self.review(turn_from(game, game.legal_moves()[-1:]))  # This compiles it.

    def interrupt(self) -> None:
        """Its search is bounded, so it ends by itself."""

    def close(self) -> None:
        """It holds nothing but memory."""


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
