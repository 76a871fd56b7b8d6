"""The second network's mix of rules, and how its rate falls."""

from concurrent.futures import Executor

import numpy as np

from spite.engine.state import new_game
from spite.jit.decorators import Array, Record
from spite.jit.native import address_of, new_record
from spite.network.expert.architecture import EXPERT
from spite.search.planner import Planner
from spite.training.expert.learner import learn, new_learner, quantised
from spite.training.expert.selfplay import SAMPLE, SHARD, play_for_samples
from spite.training.rounds import SHARDS, Mix, Schedule, Trainer, training_rules

_SAMPLES_PER_SHARD = 1 << 14
# Not eager, so that the network learns what holding a pay-off card back is worth.
_SEARCH = {"nodes": 120, "beam": 2, "finalists": 5, "margin": 800, "eager": False}
_FIRST_RATE = 2e-4
_WARMING_ROUNDS = 4  # Adam's first steps are large and blind.

MIX = Mix(
    main=(
        *[training_rules("classic")] * 5,
        *[training_rules("classic", wilds=0)] * 6,  # These games are short, and unlike all the others.
        training_rules("traditional"),
        training_rules("skipbo"),
        training_rules("traditional", players=4),
    ),
    others=(
        *[training_rules("classic", payoff=payoff) for payoff in (13, 26)] * 3,
        *[training_rules("traditional", players=players) for players in (3, 3, 5, 6)],
        training_rules("skipbo", players=4, payoff=15),
        training_rules("classic", stock_out="draw"),
        training_rules("classic", hand=3),
        training_rules("classic", hand=7),
        training_rules("classic", discard_piles=2),
        training_rules("classic", centre_stacks=2),
    ),
)


class ExpertTrainer(Trainer):
    network, opponent = EXPERT, "learned"
    games_per_round, default_games = 128, 716_800
    quantised = staticmethod(quantised)

    def __init__(self, schedule: Schedule, learner: Record, threads: Executor) -> None:
        super().__init__(schedule, learner, threads)
        self._mix = MIX if schedule.rules is None else Mix((), [training_rules(schedule.rules)])
        self._planners = [(self._planner(), self._planner()) for _ in range(SHARDS)]
        self._samples = np.zeros((SHARDS, _SAMPLES_PER_SHARD), SAMPLE)

    @staticmethod
    def new_learner(schedule: Schedule) -> Record:
        assert schedule.start is not None
        return new_learner(schedule.start.record)

    def _planner(self) -> Planner:
        return EXPERT.planner(self._weights, _SEARCH)

    def _play(self, number: int, shard: int) -> Array:
        record, samples = new_record(SHARD), self._samples[shard]
        record["seed"] = self._schedule.seed
        record["planner"], record["twin"] = (address_of(each.record) for each in self._planners[shard])
        play_for_samples(
            new_game(self._mix.rules(number, shard)), self._deals(number, shard), samples, record
        )
        return samples[: record["count"]]

    def _learn_from(self, samples: Array, number: int) -> tuple[float, int]:
        decisions = self._shuffled(np.flatnonzero(samples["siblings"]), number)
        rate = _FIRST_RATE * self._schedule.still_to_go(number) * min((number + 1) / _WARMING_ROUNDS, 1)
        return learn(self._learner, samples, decisions, rate), len(decisions)
