"""What the harness itself costs: for each move of a protocol bot, and each step of the environment."""

import shlex
import sys
import time
from pathlib import Path

import numpy as np

from spite.agents.bots.command import CommandAgent
from spite.arena.arena import Arena
from spite.arena.setup import make_setup
from spite.engine.rules import Rules
from spite.envs.batch import BatchEnv

_FIRST_LEGAL_MOVE = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "move":
        print(json.dumps({"move": message["legal"][0]}), flush=True)
"""
_STEPS = 600  # Several games long, so that every stage of a game and the restarts count.


def seconds_added_per_bot_move(games: int = 40) -> float:
    """This process's CPU time per move, system calls included, in classic games between two bots."""
    command = shlex.join([sys.executable, "-I", "-c", _FIRST_LEGAL_MOVE])
    setup = make_setup([CommandAgent("bot", command, Path())] * 2, (), Rules(), seed=0)
    rows = setup.schedule.rows(range(games))
    with Arena(setup) as arena:
        arena.play(rows[:1])  # This compiles, and starts the bots.
        began = time.process_time()
        arena.play(rows)
        return (time.process_time() - began) / int(rows["moves"].sum())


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
