"""The schedule of training: rounds of self-play on a mix of rules, each learnt from while the next is played.

A round's games depend only on the seed and on the weights of two rounds before, so the result is the same
on any number of cores.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from spite.engine.rules import Rules, RulesLike
from spite.jit.decorators import Array, Record
from spite.network.architecture import Architecture
from spite.network.weights import Weights

SHARDS = 16  # The parts of a round, which threads play side by side.
_MAX_TURNS = 600


def training_rules(rules: RulesLike, **changes: object) -> Rules:
    """With an early end to games that stall."""
    loaded = Rules.load(rules, **changes)
    return Rules.load(loaded, max_turns=min(loaded.max_turns, _MAX_TURNS))


@dataclass(frozen=True)
class Mix:
    """The first shards of every round are on the ``main`` rules. The rest take turns among the ``others``."""

    main: Sequence[Rules]
    others: Sequence[Rules]

    def rules(self, number: int, shard: int) -> Rules:
        if shard < len(self.main):
            return self.main[shard]
        turn = number * (SHARDS - len(self.main)) + shard - len(self.main)
        return self.others[turn % len(self.others)]


@dataclass(frozen=True)
class Schedule:
    seed: int
    rounds: int
    rules: Rules | None = None  # Instead of the usual mix.
    start: Weights | None = None

    def still_to_go(self, number: int) -> float:
        return 1 - number / self.rounds


class Trainer(ABC):
    """One network's way to learn. Its ``learner`` record is all that a checkpoint has to hold."""

    network: ClassVar[Architecture]
    opponent: ClassVar[str]  # Of the learning curve.
    games_per_round: ClassVar[int]
    default_games: ClassVar[int]  # As for the shipped weights.

    def __init__(self, schedule: Schedule, learner: Record, threads: Executor) -> None:
        self._schedule, self._learner, self._threads = schedule, learner, threads
        self._weights = self.quantised(learner)
        self._unlearnt: tuple[Array, int] | None = None
        self._squared_errors, self._learnt = 0.0, 0

    @staticmethod
    @abstractmethod
    def new_learner(schedule: Schedule) -> Record: ...

    @staticmethod
    @abstractmethod
    def quantised(learner: Record) -> Record:
        """The record of weights that games are played with."""

    @abstractmethod
    def _play(self, number: int, shard: int) -> Array:
        """The samples of one shard of the numbered round."""

    @abstractmethod
    def _learn_from(self, samples: Array, number: int) -> tuple[float, int]:
        """Return the sum of squared errors, and how many errors it is of."""

    def play_round(self, number: int) -> None:
        learning = self._threads.submit(self._learn)
        # The long shards go first, so that the cores finish together.
        shards = [self._threads.submit(self._play, number, shard) for shard in reversed(range(SHARDS))]
        played = [shard.result() for shard in shards]
        # As bytes, since numpy joins records field by field.
        samples = np.concatenate([each.view(np.uint8) for each in played]).view(played[0].dtype)
        self._adopt(learning.result())
        self._unlearnt = samples, number

    def catch_up(self) -> float:
        """Learn from the last round too. Return the typical error, in cards, since the last call."""
        self._adopt(self._learn())
        error = math.sqrt(self._squared_errors / max(self._learnt, 1))
        self._unlearnt, self._squared_errors, self._learnt = None, 0.0, 0
        return error

    def _deals(self, number: int, shard: int) -> Array:
        games = self.games_per_round // SHARDS
        return number * self.games_per_round + shard * games + np.arange(games)

    def _shuffled(self, indexes: Array, number: int) -> Array:
        return np.random.default_rng([self._schedule.seed, number]).permutation(indexes)

    def _learn(self) -> Record:
        if self._unlearnt is not None:
            squared_errors, count = self._learn_from(*self._unlearnt)
            self._squared_errors += squared_errors
            self._learnt += count
        return self.quantised(self._learner)

    def _adopt(self, weights: Record) -> None:
        for name in weights.dtype.names:
            self._weights[name] = weights[name]
