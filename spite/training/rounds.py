"""The trainer: rounds of games, each learnt from while the next is played.

A round's games depend only on the seed and on the weights of two rounds before, so the result is the same
on any number of cores.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np

from spite.agents.base import Agent
from spite.arena.supervisor import ArenaSupervisor
from spite.engine.rules import Rules
from spite.engine.seeds import practice_seed
from spite.engine.state import new_game
from spite.jit.decorators import Array, Record
from spite.jit.native import address_of, new_record
from spite.network.architecture import Architecture
from spite.network.weights import Weights
from spite.search.finalists import FinalistsPlanner
from spite.training.learner import Learner
from spite.training.mixes import MIXES, SHARDS, Mix, training_rules
from spite.training.opponent import Opponent
from spite.training.selfplay import SAMPLE, SHARD, play_for_samples

GAMES_PER_ROUND = 128
_SAMPLES_PER_SHARD = 1 << 14
# Not eager, so that the network learns what holding a pay-off card back is worth.
_SEARCH = {"nodes": 120, "beam": 2, "finalists": 5, "margin": 800, "eager": False}
_REFINING_RATE = 2e-4
_REPLYING_RATE = 5e-4
_LEARNING_RATE = 1.5e-3  # For random weights, and those that have lost units, which have far to go.
_LEVEL_WEIGHT = 0.5  # Of an error that all the siblings of a decision share.
_WARMING_ROUNDS = 4  # Adam's first steps are large and blind.


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """All that decides a training's weights."""

    network: Architecture
    units: int
    rounding: int  # The hidden weights of its files are multiples of this.
    start: Weights | None  # None stands for random weights.
    rules: Rules | None  # Instead of the network's mix.
    against: Agent | None  # Instead of self-play.
    seed: int
    rounds: int

    def rate(self, number: int) -> float:
        """Adam's, in the numbered round. It falls to nothing."""
        if self.start is None or self.start.units > self.units:
            first = _LEARNING_RATE
        else:
            first = _REPLYING_RATE if self.against else _REFINING_RATE
        return first * (1 - number / self.rounds) * min((number + 1) / _WARMING_ROUNDS, 1)

    @property
    def level_weight(self) -> float:
        """Against a weak opponent every position is worth more. A reply need not learn that to play well."""
        return 0.0 if self.against else _LEVEL_WEIGHT


class Trainer:
    """It has threads, and maybe a bot's process, until it is closed."""

    def __init__(self, schedule: Schedule, learner: Learner, jobs: int, supervisor: ArenaSupervisor) -> None:
        self._schedule, self._learner, self._weights = schedule, learner, learner.quantised()
        rules, against = schedule.rules, schedule.against
        self._mix = MIXES[schedule.network.player] if rules is None else Mix((), [training_rules(rules)])
        self._planners = [(self._planner(), self._planner()) for _ in range(SHARDS)]
        self._samples = np.zeros((SHARDS, _SAMPLES_PER_SHARD), SAMPLE)
        self._opponent = against and Opponent(against, self._mix.rules(0, 0), supervisor)
        self._threads = ThreadPoolExecutor(1 if against and against.in_python else jobs)
        self._unlearnt: tuple[Array, int] | None = None
        self._squared_errors, self._learnt = 0.0, 0

    def play_round(self, number: int) -> None:
        learning = self._threads.submit(self._learn)
        # The long shards go first, so that the cores finish together.
        shards = [self._threads.submit(self._play, number, shard) for shard in reversed(range(SHARDS))]
        played = [shard.result() for shard in shards]
        # As bytes, since numpy joins records field by field.
        samples = np.concatenate([each.view(np.uint8) for each in played]).view(SAMPLE)
        self._adopt(learning.result())
        self._unlearnt = samples, number

    def catch_up(self) -> float:
        """Learn from the last round too. Return the typical error, in cards, since the last call."""
        self._adopt(self._learn())
        error = math.sqrt(self._squared_errors / max(self._learnt, 1))
        self._unlearnt, self._squared_errors, self._learnt = None, 0.0, 0
        return error

    def close(self) -> None:
        if self._opponent:
            self._opponent.interrupt()
        self._threads.shutdown(cancel_futures=True)
        if self._opponent:
            self._opponent.close()

    def _planner(self) -> FinalistsPlanner:
        """The siblings are its finalists, so a network without a first stage is its own."""
        network, weights = self._schedule.network, self._weights
        first_stage = network.first_stage or network.evaluation
        return FinalistsPlanner(first_stage(weights), network.evaluation(weights), _SEARCH)

    def _play(self, number: int, shard: int) -> Array:
        record, samples, games = new_record(SHARD), self._samples[shard], GAMES_PER_ROUND // SHARDS
        record["seed"] = practice_seed(self._schedule.seed, "training")
        record["planner"], record["twin"] = (address_of(each.record) for each in self._planners[shard])
        record["has_stages"] = self._schedule.network.first_stage is not None
        deals = number * GAMES_PER_ROUND + shard * games + np.arange(games)
        with self._opponent.seated(record["opponent"], shard) if self._opponent else nullcontext():
            play_for_samples(new_game(self._mix.rules(number, shard)), deals, samples, record)
        return samples[: record["count"]]

    def _learn(self) -> Record:
        if self._unlearnt is not None:
            samples, number = self._unlearnt
            chance = np.random.default_rng([self._schedule.seed, number])
            decisions = chance.permutation(np.flatnonzero(samples["siblings"]))
            rate, level_weight = self._schedule.rate(number), self._schedule.level_weight
            self._squared_errors += self._learner.learn(samples, decisions, rate, level_weight)
            self._learnt += len(decisions)
        return self._learner.quantised()

    def _adopt(self, weights: Record) -> None:
        for name in weights.dtype.names:
            self._weights[name] = weights[name]
