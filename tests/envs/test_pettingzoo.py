import copy

import numpy as np
import pytest
from pettingzoo import test as conformance
from positions import A, game_at

from spite import Game, IllegalMove, InputError, Rules
from spite.envs import ACTIONS, encode, unpack
from spite.envs.pettingzoo import env
from spite.envs.seeding import dealing_seed


# The mask of a finished game is empty.
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize(
    "rules", ["classic", "traditional", "skipbo", Rules.load("skipbo", players=6), {"max_turns": 3}]
)
def test_pettingzoos_own_tests(rules):
    conformance.api_test(env(rules=rules), num_cycles=300)
    conformance.seed_test(lambda: env(rules=rules), num_cycles=100)


def test_it_deals_and_encodes_like_the_other_environments():
    table = env()
    for deal, seed in enumerate([7, None]):
        table.reset(seed=seed)
        game = Game(seed=dealing_seed(7), deal=deal)
        observation, mask = encode(game.view())
        assert table.agent_selection == f"player_{game.to_move}"
        assert np.array_equal(table.last()[0]["observation"], observation)
        assert np.array_equal(table.last()[0]["action_mask"], mask)


def test_copies_of_an_unseeded_table_deal_apart():
    table = env()
    table.reset()
    copies = [copy.deepcopy(table) for _ in range(3)]
    for each in copies:
        each.reset()
    assert len({str(each.unwrapped.game) for each in copies}) == 3


def test_a_waiting_player_sees_their_own_hand_and_has_no_action():
    table = env()
    table.reset(seed=1)
    game = table.unwrapped.game
    seat, before = 1 - game.to_move, game.position()
    seen = table.observe(f"player_{seat}")
    assert np.repeat(range(1, 14), unpack(seen["observation"])["hand"]).tolist() == game.view(seat)["hand"]
    assert not seen["action_mask"].any()
    assert game.position() == before


def test_everybody_collects_their_reward_at_the_end():
    table = env({"players": 3})
    table.reset(seed=0)
    table.unwrapped.game = game_at({"players": 3}, payoff=[A], to_move=table.unwrapped.game.to_move)
    winner, collected = table.agent_selection, {}
    table.step(ACTIONS.index("P-C1"))
    for agent in table.agent_iter():
        _, collected[agent], terminated, truncated, info = table.last()
        assert (terminated, truncated, info["ending"]) == (True, False, "payoff")
        table.step(None)
    assert collected == dict.fromkeys(table.possible_agents, -0.5) | {winner: 1}


@pytest.mark.parametrize("action", [4, 145, -1, None, 1.5, "P-C1"])
def test_an_illegal_action_changes_nothing(action):
    table = env(render_mode="ansi")
    table.reset(seed=0)
    before = table.render()
    with pytest.raises(IllegalMove):
        table.step(action)
    assert table.render() == before == str(Game(seed=dealing_seed(0)))


def test_a_misspelt_render_mode_is_refused():
    with pytest.raises(InputError, match="did you mean 'human'"):
        env(render_mode="humans")
