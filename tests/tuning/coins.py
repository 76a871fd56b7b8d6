"""Simulated games whose true win rate is known, in the place of a tuning run's matches."""

import numpy as np

from spite.stats.rates import WIN, Rate
from spite.tuning.matches.measuring import Measured


class Notes(dict):
    """Stands for a journal."""

    def add(self, entry, value):
        self[entry] = value


class Coins:
    """``truth`` gives the win rate of a request."""

    def __init__(self, seed, truth=lambda request: request.agent):
        self.random, self.truth, self.deals, self.journal = np.random.default_rng(seed), truth, [], Notes()

    def announce(self, stage):
        pass

    def measure(self, requests):
        self.deals += [(each.purpose, each.deals) for each in requests]
        wins = [self.random.binomial(2, self.truth(each), len(each.deals)) for each in requests]
        return [Measured(Rate.of(WIN * each, 2)) for each in wins]
