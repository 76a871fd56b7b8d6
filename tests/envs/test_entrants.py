"""Policies and OpenSpiel's bot in real tournaments."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from spite import Game, IllegalMove, InputError, run_tournament
from spite.envs import ACTIONS, Policy

AGENTS = Path(__file__).parents[2] / "agents"


class Fixed(Policy):
    def __init__(self, answer):
        self.answer = answer

    def act(self, observation, mask):
        return self.answer


def move_for(answer):
    game = Game(seed=0)
    return Fixed(answer).move(game.view(), game.legal_moves())


@pytest.mark.parametrize("answer", [12, np.int8(12), np.array(12), np.array([12]), [12]])
def test_a_policy_may_answer_with_an_action(answer):
    assert move_for(answer) == "H1-D1"


def test_of_a_policys_scores_the_best_legal_one_is_played():
    legal, rising = Game(seed=0).legal_moves(), np.arange(len(ACTIONS))
    assert move_for(rising) == move_for(rising[np.newaxis]) == legal[-1]
    assert move_for(np.full(len(ACTIONS), -np.inf)) == legal[0]


@pytest.mark.parametrize(
    ("answer", "error", "cause"),
    [
        (-1, IllegalMove, "from 0 to 144"),
        (None, IllegalMove, "from 0 to 144"),
        (np.zeros(10), InputError, "145 scores"),
        (np.full(145, np.nan), InputError, "NaN"),
    ],
)
def test_a_bad_answer_is_named(answer, error, cause):
    with pytest.raises(error, match=cause):
        move_for(answer)


@pytest.mark.slow
def test_the_training_example_beats_random(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # Its threads crawl while other tests hold the cores.
    weights = tmp_path / "policy.npy"
    command = [sys.executable, AGENTS / "reinforce.py", weights, "--updates=40"]
    subprocess.run(command, check=True, capture_output=True)
    entrant = f"{AGENTS / 'reinforce.py'}:Trained:weights={weights}"
    games = run_tournament([entrant, "random"], games=60, seed=1, jobs=1, out=tmp_path / "run").games()
    assert "forfeit" not in set(games["ending"])
    winners = [game[f"agent_{game['winner']}"] for game in games.to_dict("records") if game["winner"] >= 0]
    assert sum(winner != "random" for winner in winners) >= 48


def test_openspiels_ismcts_plays_a_tournament_and_repeats_it(tmp_path):
    agents = [f"{AGENTS / 'openspiel_ismcts.py'}:ISMCTS:simulations=4", "random"]
    rules = {"max_turns": 12}
    first, second = (
        run_tournament(agents, rules=rules, games=4, seed=1, jobs=1, out=tmp_path / name).games()
        for name in "ab"
    )
    assert set(first["ending"]) == {"limit"}
    assert first.equals(second)
