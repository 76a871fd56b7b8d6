"""OpenSpiel's own information-set MCTS bot as an entrant. It needs the ``openspiel`` extra.

spite tournament agents/openspiel_ismcts.py:ISMCTS:simulations=50 random --games 20
"""

import numpy as np

from spite import Parameter
from spite.envs import ACTIONS
from spite.envs.openspiel import state_from_view

# isort: split
# After the import above, whose error names the extra if OpenSpiel is missing.
from open_spiel.python.algorithms import ismcts, mcts


class ISMCTS:
    """OpenSpiel's ISMCTS, with one random rollout for each simulation."""

    parameters = (
        Parameter("simulations", 50, 2, 1_000_000, "simulations for each move", tune=False),
        Parameter("exploration", 1.4, 0, 10, "the constant of UCT"),
    )

    def __init__(self, simulations, exploration):
        self.simulations, self.exploration = simulations, exploration

    def start(self, rules, seat, seed):
        self.rng = np.random.RandomState(np.random.MT19937(seed))

    def move(self, view, legal):
        state = state_from_view(view)
        evaluator = mcts.RandomRolloutEvaluator(n_rollouts=1, random_state=self.rng)
        bot = ismcts.ISMCTSBot(
            state.get_game(), evaluator, self.exploration, self.simulations, random_state=self.rng
        )
        # The bot's own resampler is not seeded, so games would not repeat.
        bot.set_resampler(lambda state, player: state.resample_from_infostate(player, self.rng.random))
        return ACTIONS[bot.step(state)]
