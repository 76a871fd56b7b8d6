"""A linear policy, trained by REINFORCE on the batched environment in a few seconds.

python agents/reinforce.py policy.npy
spite tournament agents/reinforce.py:Trained:weights=policy.npy random
"""

import argparse
from pathlib import Path

import numpy as np

from spite import Parameter
from spite.envs import ACTIONS, BatchEnv, Policy, unpack

GAMES, HORIZON = 128, 24  # An update learns from this many steps of this many games.
DISCOUNT, LEARNING_RATE = 0.8, 30.0
ONE_HOT = np.eye(14, dtype=np.float32)


def features(observations):
    """Which ranks the hand holds, the own pay-off card, and the height of each stack."""
    parts = unpack(observations)
    centre = ONE_HOT[parts["centre"]].reshape(len(observations), -1)
    return np.hstack([parts["hand"] > 0, ONE_HOT[parts["payoff_top"][:, 0]], centre])


def gradient(env, step, weights, rng):
    """Play on from ``step``. Return the policy gradient of those moves, and the last step."""
    inputs, surprises, rewards, alive = [], [], [], []
    games = np.arange(env.size)
    for _ in range(HORIZON):
        inputs.append(features(step.observations))
        logits = np.where(step.masks, inputs[-1] @ weights, -np.inf)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        totals = odds.cumsum(axis=1)
        actions = (totals > totals[:, -1:] * rng.random((env.size, 1))).argmax(axis=1)
        surprises.append(-odds / totals[:, -1:])
        surprises[-1][games, actions] += 1

        seats, had = step.seats, unpack(step.observations)["payoff_size"][:, 0]
        step = env.step(actions)
        rewards.append(had - step.left[games, seats])  # Pay-off cards come far more often than wins.
        alive.append(~step.done)
    returns = np.array(rewards, np.float32)
    for time in reversed(range(HORIZON - 1)):
        returns[time] += DISCOUNT * alive[time] * returns[time + 1]
    advantages = (returns - returns.mean(axis=1, keepdims=True)).reshape(-1, 1)
    return np.vstack(inputs).T @ (advantages * np.vstack(surprises)) / len(advantages), step


def train(updates=150, seed=0):
    env, rng = BatchEnv(size=GAMES, opponent="random", seed=seed), np.random.default_rng(seed)
    step = env.reset()
    weights = np.zeros((features(step.observations).shape[1], len(ACTIONS)), np.float32)
    for _ in range(updates):
        uphill, step = gradient(env, step, weights, rng)
        weights += LEARNING_RATE * uphill
    return weights


class Trained(Policy):
    """The linear policy that this file trains."""

    parameters = (Parameter("weights", "policy.npy", meaning="the file that training wrote", path=True),)

    def __init__(self, weights):
        self.matrix = np.load(weights)

    def act_batch(self, observations, masks):
        return features(observations) @ self.matrix


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train a linear policy against random.")
    parser.add_argument("out", nargs="?", default="policy.npy", type=Path, help="where the weights go")
    parser.add_argument("--updates", default=150, type=int, help="how long it trains")
    arguments = parser.parse_args()
    out = arguments.out.with_suffix(".npy")
    np.save(out, train(arguments.updates))
    print(f"Now try: spite tournament agents/reinforce.py:Trained:weights={out} random")
