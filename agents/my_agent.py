"""Agents in plain Python. Copy this file and change it.

spite check agents/my_agent.py:MyAgent
spite tournament agents/my_agent.py:MyAgent agents/my_agent.py:eager greedy
"""

from spite import Parameter, toolkit

KING = 13


def eager(view, legal, rng):
    """The smallest kind of agent. ``rng`` is a ``random.Random`` that is seeded for each game."""
    plays = [move for move in legal if "-C" in move]
    from_payoff = [move for move in plays if move.startswith("P")]
    without_kings = [move for move in plays if not move.startswith(f"H{KING}")]
    return rng.choice(from_payoff or without_kings or legal)


class MyAgent:
    """Tries lookahead's best few plans in sampled worlds, and follows the one that does best."""

    # Set as attributes, from a name such as agents/my_agent.py:MyAgent:depth=3
    parameters = (
        Parameter("depth", 2, 1, 20, "turns that a rollout plays after the plan"),
        Parameter("worlds", 8, 1, 10_000, "sampled worlds for each plan", tune=False),
        Parameter("trust", 0.25, 0, 2, "weight of the rollouts beside lookahead's own value"),
    )

    def start(self, rules, seat, seed):
        self.plan = []

    def move(self, view, legal, rng):
        if not self.plan or self.plan[0] not in legal:
            seed = rng.getrandbits(32)  # One seed gives every plan the same worlds.
            best = max(toolkit.plans(view, limit=3), key=lambda plan: self.worth(view, plan, seed))
            self.plan = list(best.moves)
        return self.plan.pop(0)

    def worth(self, view, plan, seed):
        played = toolkit.rollouts(view, plan, worlds=self.worlds, turns=1 + self.depth, seed=seed)
        return plan.value + self.trust * played.leads.mean()
