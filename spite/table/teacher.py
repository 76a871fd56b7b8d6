"""Hints and graded turns, from the judge of ``spite analyse``. It sees only what the seat to move sees."""

from collections.abc import Hashable, Sequence

from spite.analysis.judge import JUDGE, TurnJudge
from spite.analysis.reviews import TurnReview
from spite.analysis.turns import Turn, current_turn, split_turns, turn_from
from spite.engine.game import Game
from spite.engine.rules import Rules
from spite.saved_games.saved import Step
from spite.support.fields import Json
from spite.table.scenes import moves_json
from spite.table.worker import Worker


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
    """``game`` is any key that tells a game from the others. An answer that takes long raises Pending."""

    def __init__(self) -> None:
        self.worker = Worker(JUDGE, _SeatedJudge)

    def hint(self, game: Hashable, steps: Sequence[Step], rules: Rules) -> Json:
        """What to play after the last of these steps."""
        turn = current_turn(*_replayed(steps, rules))
        hint = self.worker.ask((game, steps[-1].number), lambda judge: judge.hint(turn))
        plan = moves_json(turn_from(turn.states[-1], hint.moves))
        return {"adviser": JUDGE, "plan": plan, "reason": hint.reason}

    def reviews(self, game: Hashable, turns: Sequence[Turn]) -> list[TurnReview]:
        question = (game, tuple(turn.at for turn in turns))
        return self.worker.ask(question, lambda judge: [judge.review(turn) for turn in turns])


def turns_of(steps: Sequence[Step], rules: Rules) -> list[Turn]:
    return split_turns(*_replayed(steps, rules))


def _replayed(steps: Sequence[Step], rules: Rules) -> tuple[list[Game], list[str]]:
    return [Game.from_position(step.position, rules) for step in steps], [
        str(step.move) for step in steps[1:]
    ]
