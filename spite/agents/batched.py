"""Players that are handed many games at once.

Sums of floats can depend on the shape of an array and on a row's place in it. So a batch always has
BATCH_GAMES rows, and a game always has the same one. Rows without a game repeat another row.
"""

import time
from abc import abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np

from spite.agents.base import Fault, History, Player
from spite.agents.observer import BATCH_GAMES, OBSERVER, observe
from spite.engine.encoding import observation_size
from spite.engine.game import Game
from spite.engine.moves import MOVES, NOTATION
from spite.engine.rules import Rules
from spite.jit.decorators import Array
from spite.jit.native import new_record

NO_ACTION = -1


class Inputs:
    """A row for each of some games."""

    def __init__(self, games: int, players: int) -> None:
        self.observations = np.zeros((games, observation_size(players)), np.uint8)
        self.masks = np.zeros((games, MOVES), np.uint8)
        self.chances = np.zeros(games)


def best_actions(scores: Array, masks: Array) -> Array:
    """Each row's legal action with the highest score, or NO_ACTION if a legal one has the score NaN."""
    legal_scores = np.where(masks, scores, -np.inf)
    actions = legal_scores.argmax(axis=1)
    best = legal_scores[np.arange(len(actions)), actions]
    if not np.isfinite(best).all():
        actions = np.where(best == -np.inf, masks.argmax(axis=1), actions)
        actions[np.isnan(best)] = NO_ACTION
    return actions


class BatchPlayer(Player):
    """It remembers nothing, so one serves for all seats and games. ``row`` is for a game played alone."""

    row = 0
    _seeds: Mapping[int, int] = {}  # By seat, in the game that it plays alone.

    @abstractmethod
    def answer(self, observations: Array, masks: Array, extras: Mapping[str, Array]) -> Array:
        """An action, or a score for every action, in each row. The extras are a Policy's."""

    def check(self, rules: Rules) -> None:
        """Raise InputError if it cannot play under these rules."""

    def actions(self, inputs: Inputs, shown: Sequence[int] | Array) -> Array:
        """An action for each row of a batch. ``shown`` says which row of ``inputs`` to put there.

        A row is real if it is in its own place, and any other is padding.
        """
        self.supervisor.before_call()
        began, masks = time.process_time(), inputs.masks.take(shown, axis=0).view(np.bool_)
        extras = {"chances": inputs.chances.take(shown), "real": np.arange(BATCH_GAMES) == shown}
        answer = self.answer(inputs.observations.take(shown, axis=0), masks.copy(), extras)
        self.seconds += time.process_time() - began
        if answer.shape == (BATCH_GAMES, MOVES) and answer.dtype.kind in "biuf":
            return best_actions(answer, masks)
        if answer.shape in ((BATCH_GAMES,), (BATCH_GAMES, 1)) and answer.dtype.kind in "iu":
            return answer.ravel()
        raise Fault(
            f"answered {answer.dtype} of shape {answer.shape}, where {BATCH_GAMES} actions "
            f"or scores of shape {(BATCH_GAMES, MOVES)} were due"
        )

    def start(self, rules: Rules, seat: int, seed: int) -> None:
        self.check(rules)
        self._observer, self._alone = new_record(OBSERVER), Inputs(BATCH_GAMES, rules.players)
        self._seeds = {**self._seeds, seat: seed}

    def move_in(self, game: Game, history: History) -> str:
        view, alone, row = game.record["view"], self._alone, self.row
        self._observer["seed"] = self._seeds[int(view["seat"])]
        alone.chances[row] = observe(view, self._observer, alone.observations[row], alone.masks[row])
        action = int(self.actions(alone, np.full(BATCH_GAMES, row))[row])
        if action == NO_ACTION:
            raise Fault("gave a legal action the score NaN, or chose action -1")
        if not 0 <= action < MOVES:
            raise Fault(f"chose action {action}, but actions go from 0 to {MOVES - 1}")
        return NOTATION[action]
