"""The schedule of training: rounds of self-play on a mix of rules, each learnt from while the next is played.

A round's games depend only on the seed and on the weights of two rounds before, so the result is the same
on any number of cores.
"""

import math
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from spite.engine.rules import Rules
from spite.engine.state import new_game
from spite.jit.decorators import Record
from spite.jit.native import new_record
from spite.network.learned.architecture import network_evaluation
from spite.search.evaluation import search_planner
from spite.training.learner import BATCH, learn, quantised
from spite.training.selfplay import SAMPLE, SHARD, play_for_samples

_SHARDS, _GAMES_PER_SHARD = 16, 32
GAMES_PER_ROUND = _SHARDS * _GAMES_PER_SHARD
_SAMPLES_PER_SHARD = 1 << 14
_SEARCH = {"nodes": 150, "beam": 3, "noise": 50}
_MAX_TURNS = 600

_FIRST_RATE, _LAST_RATE = 8e-4, 1e-5
_FIRST_TRACE, _LAST_TRACE = 0.45, 0.15


def _rules(preset: str, **changes: object) -> Rules:
    return Rules.load(preset, max_turns=_MAX_TURNS, **changes)


# Most shards of each round are on these rules. The last two take turns among the others.
MAIN_RULES = (
    *[_rules("classic", payoff=13)] * 3,
    *[_rules("classic", payoff=20)] * 6,
    *[_rules("classic", payoff=26)] * 3,
    *[_rules("traditional")] * 2,
)
OTHER_RULES = (
    _rules("skipbo"),
    _rules("traditional", players=3, payoff=13),
    _rules("classic", wild_starts=True),
    _rules("skipbo", payoff=15),
    _rules("classic", recycle="bottom"),
    _rules("skipbo", players=4, payoff=10),
    _rules("classic", stock_out="draw"),
    _rules("traditional", players=5, payoff=10),
)


@dataclass(frozen=True)
class Schedule:
    seed: int
    rounds: int

    def rate(self, number: int) -> float:
        return _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * (1 - number / self.rounds) ** 2

    def trace(self, number: int) -> float:
        """Lambda falls as the network's own estimates come to be worth more than the luck that follows."""
        return _LAST_TRACE + (_FIRST_TRACE - _LAST_TRACE) * (1 - number / self.rounds) ** 2


class _Actor:
    """What one shard of every round needs."""

    def __init__(self, place: int, weights: Record) -> None:
        self._place = place
        self._planner = search_planner(network_evaluation(weights), _SEARCH)
        self._samples = np.zeros(_SAMPLES_PER_SHARD, SAMPLE)
        self._shard = new_record(SHARD)

    def play(self, schedule: Schedule, number: int) -> np.ndarray:
        extra = self._place - len(MAIN_RULES)
        turn = number * (_SHARDS - len(MAIN_RULES)) + extra
        rules = MAIN_RULES[self._place] if extra < 0 else OTHER_RULES[turn % len(OTHER_RULES)]
        deals = number * GAMES_PER_ROUND + self._place * _GAMES_PER_SHARD + np.arange(_GAMES_PER_SHARD)
        shard = self._shard
        shard["seed"], shard["trace"], shard["count"] = schedule.seed, schedule.trace(number), 0
        play_for_samples(new_game(rules), self._planner.record, deals, self._samples, shard)
        return self._samples[: shard["count"]]


class Trainer:
    def __init__(self, learner: Record, schedule: Schedule, threads: Executor) -> None:
        self._learner, self._schedule, self._threads = learner, schedule, threads
        self._weights = quantised(learner)
        # The long shards go first, so that the cores finish together.
        self._actors = [_Actor(place, self._weights) for place in reversed(range(_SHARDS))]
        self._unlearnt: tuple[np.ndarray, int] | None = None
        self._squared_errors, self._learnt = 0.0, 0

    def play_round(self, number: int) -> None:
        learning = self._threads.submit(self._learn)
        shards = [self._threads.submit(actor.play, self._schedule, number) for actor in self._actors]
        # As bytes, since numpy joins records field by field.
        samples = np.concatenate([shard.result().view(np.uint8) for shard in shards]).view(SAMPLE)
        self._adopt(learning.result())
        self._unlearnt = samples, number

    def catch_up(self) -> float:
        """Learn from the last round too. Return the typical error, in cards, since the last call."""
        self._adopt(self._learn())
        error = math.sqrt(self._squared_errors / max(self._learnt, 1))
        self._unlearnt, self._squared_errors, self._learnt = None, 0.0, 0
        return error

    def _learn(self) -> Record:
        if self._unlearnt is not None:
            samples, number = self._unlearnt
            order = np.random.default_rng([self._schedule.seed, number]).permutation(
                np.flatnonzero(samples["rows"]["count"])
            )
            self._squared_errors += learn(self._learner, samples, order, self._schedule.rate(number))
            self._learnt += len(order) // BATCH * BATCH
        return quantised(self._learner)

    def _adopt(self, weights: Record) -> None:
        for name in weights.dtype.names:
            self._weights[name] = weights[name]
