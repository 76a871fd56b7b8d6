"""Stepping a BatchEnv, for the tests of environments."""

import itertools

import numpy as np

from spite.envs import ACTIONS

TO_CENTRE = np.array(["-C" in move for move in ACTIONS])


def eager_actions(step, rng):
    return np.where(step.masks, rng.random(step.masks.shape) + TO_CENTRE, -1).argmax(axis=1)


def run(env, steps, **reset):
    rng, history = np.random.default_rng(0), [env.reset(**reset)]
    for _ in range(steps):
        history.append(env.step(eager_actions(history[-1], rng)))
    return history


def same(first, second):
    return all(map(np.array_equal, itertools.chain(*first), itertools.chain(*second)))
