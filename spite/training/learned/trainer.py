"""The first network's mix of rules, and how its rates fall."""

from concurrent.futures import Executor

import numpy as np

from spite.engine.state import new_game
from spite.jit.decorators import Array, Record
from spite.jit.native import new_record
from spite.network.learned.architecture import LEARNED, network_evaluation
from spite.search.evaluation import search_planner
from spite.training.learned.learner import BATCH, learn, new_learner, quantised
from spite.training.learned.selfplay import SAMPLE, SHARD, play_for_samples
from spite.training.rounds import SHARDS, Mix, Schedule, Trainer, training_rules

_SAMPLES_PER_SHARD = 1 << 14
_SEARCH = {"nodes": 150, "beam": 3, "noise": 50}
_FIRST_RATE, _LAST_RATE = 8e-4, 1e-5
# Lambda falls as the network's own estimates come to be worth more than the luck that follows.
_FIRST_TRACE, _LAST_TRACE = 0.45, 0.15

MIX = Mix(
    main=(
        *[training_rules("classic", payoff=13)] * 3,
        *[training_rules("classic", payoff=20)] * 6,
        *[training_rules("classic", payoff=26)] * 3,
        *[training_rules("traditional")] * 2,
    ),
    others=(
        training_rules("skipbo"),
        training_rules("traditional", players=3, payoff=13),
        training_rules("classic", wild_starts=True),
        training_rules("skipbo", payoff=15),
        training_rules("classic", recycle="bottom"),
        training_rules("skipbo", players=4, payoff=10),
        training_rules("classic", stock_out="draw"),
        training_rules("traditional", players=5, payoff=10),
    ),
)


class LearnedTrainer(Trainer):
    network, opponent = LEARNED, "lookahead"
    games_per_round, default_games = 512, 2_048_000
    quantised = staticmethod(quantised)

    def __init__(self, schedule: Schedule, learner: Record, threads: Executor) -> None:
        super().__init__(schedule, learner, threads)
        self._planners = [search_planner(network_evaluation(self._weights), _SEARCH) for _ in range(SHARDS)]
        self._samples = np.zeros((SHARDS, _SAMPLES_PER_SHARD), SAMPLE)

    @staticmethod
    def new_learner(schedule: Schedule) -> Record:
        return new_learner(schedule.seed)

    def _falling(self, first: float, last: float, number: int) -> float:
        return last + (first - last) * self._schedule.still_to_go(number) ** 2

    def _play(self, number: int, shard: int) -> Array:
        record, samples = new_record(SHARD), self._samples[shard]
        record["seed"], record["trace"] = (
            self._schedule.seed,
            self._falling(_FIRST_TRACE, _LAST_TRACE, number),
        )
        game, deals = new_game(MIX.rules(number, shard)), self._deals(number, shard)
        play_for_samples(game, self._planners[shard].record, deals, samples, record)
        return samples[: record["count"]]

    def _learn_from(self, samples: Array, number: int) -> tuple[float, int]:
        order = self._shuffled(np.flatnonzero(samples["rows"]["count"]), number)
        rate = self._falling(_FIRST_RATE, _LAST_RATE, number)
        return learn(self._learner, samples, order, rate), len(order) // BATCH * BATCH
