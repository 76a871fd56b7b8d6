"""A few steps of training under PyTorch, which only `make test-frameworks` installs."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from spite import InputError, run_tournament
from spite.envs import gymnasium

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not find_spec("sb3_contrib"), reason="needs sb3-contrib")]
EXAMPLE = Path(__file__).parents[2] / "examples" / "neural" / "clone.py"
SHORT = {"payoff": 10}


@pytest.mark.parametrize("make", [lambda rules: gymnasium.vector_env(4, rules).to_sb3(), gymnasium.env])
def test_maskable_ppo_trains_on_either_environment(make):
    from sb3_contrib import MaskablePPO

    model = MaskablePPO("MlpPolicy", make(SHORT), n_steps=128, n_epochs=1, seed=0).learn(128)
    # Without the masks nearly every game would end at its first action, which would be illegal.
    assert min(episode["l"] for episode in model.ep_info_buffer) > 2


def test_sb3s_functions_take_the_converted_vector_environment():
    from sb3_contrib import MaskablePPO
    from sb3_contrib.common.maskable.evaluation import evaluate_policy

    env = gymnasium.vector_env(4, SHORT).to_sb3()
    env.env_method("set_opponent", "random")
    _, lengths = evaluate_policy(
        MaskablePPO("MlpPolicy", env), env, 4, return_episode_rewards=True, warn=False
    )
    assert len(lengths) == 4 and min(lengths) > 2


def test_indices_choose_the_games_whose_opponent_changes():
    changed, unchanged = (gymnasium.vector_env(3).to_sb3() for _ in range(2))
    for env in (changed, unchanged):
        env.seed(0)
        env.reset()
    changed.env_method("set_opponent", "random", indices=[0])
    for _ in range(30):
        seen = [
            env.step(np.argmax(env.env_method("action_masks"), axis=1))[0] for env in (changed, unchanged)
        ]
    assert (seen[0] == seen[1]).all(axis=1).tolist() == [False, True, True]
    with pytest.raises(InputError, match="all the games"):
        changed.env_method("reset", indices=1)


def test_the_example_learns_and_exports_an_agent(tmp_path):
    options = ["--games", "100", "--test-games", "4", "--out", tmp_path]
    subprocess.run([sys.executable, EXAMPLE, *options], check=True)
    assert len(pd.read_csv(tmp_path / "curve.csv")) > 1
    result = run_tournament([tmp_path / "policy.onnx", "random"], games=20, out=tmp_path / "games", jobs=1)
    assert result.pairings.win_rate[0] > 0.7
