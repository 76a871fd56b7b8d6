"""How fast the batched environment steps."""

import time

import numpy as np

from spite._rules import Rules
from spite.envs._batch import BatchEnv

_STEPS = 600  # Several games long, so that every stage of a game and the restarts count.


def steps_per_cpu_second(rules: Rules, seconds: float = 1.0) -> float:
    """Random legal actions through ``BatchEnv.step``. They are chosen beforehand, and so are not timed."""
    env = BatchEnv(rules)
    script = _random_actions(env)
    steps, start = 0, time.process_time()
    while True:
        env.reset(seed=0)
        for actions in script:
            env.step(actions)
        steps += len(script) * env.size
        if (spent := time.process_time() - start) >= seconds and spent > 0:
            return steps / spent


def _random_actions(env: BatchEnv) -> list[np.ndarray]:
    chance, masks = np.random.default_rng(0), env.reset(seed=0).masks
    script = []
    for _ in range(_STEPS):
        script.append(np.where(masks, chance.random(masks.shape, np.float32), -1).argmax(axis=1))
        masks = env.step(script[-1]).masks
    return script
