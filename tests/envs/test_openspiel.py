import itertools
import pickle
import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from positions import cards_of, deck
from random_games import eager_move

from spite import Game, InputError, Rules
from spite.envs import ACTIONS, encode
from spite.envs.openspiel import state_from_view

NAME = "python_spite_and_malice"


def states(params, seed=0):
    """Every state of one game, as the same object."""
    state, chance = pyspiel.load_game(NAME, params).new_initial_state(), random.Random(seed)
    while not state.is_terminal():
        yield state
        if state.is_chance_node():
            state.apply_action(chance.choice(state.legal_actions()))
        else:
            state.apply_action(ACTIONS.index(eager_move(state.game.legal_moves(), chance)))
    yield state


@pytest.mark.parametrize(
    "params", [{}, {"rules": "traditional", "players": 3}, {"rules": "skipbo", "players": 6}, {"payoff": 1}]
)
def test_openspiels_own_test(params):
    pyspiel.random_sim_test(pyspiel.load_game(NAME, params), num_sims=2, serialize=True, verbose=False)


def test_parameters_go_on_top_of_a_preset():
    game = pyspiel.load_game(f"{NAME}(rules=skipbo,players=5,wild_starts=0,wilds=0,recycle=bottom)")
    assert game.rules == Rules.load("skipbo", players=5, wild_starts=False, wilds=0, recycle="bottom")
    assert pyspiel.load_game(str(game)).rules == pickle.loads(pickle.dumps(game)).rules == game.rules
    with pytest.raises(InputError, match="largest payoff that fits is 47"):
        pyspiel.load_game(NAME, {"payoff": 48})


def test_it_encodes_and_rewards_like_the_other_environments():
    for state in states({"payoff": 4}):
        if state.is_player_node():
            observation, mask = encode(state.game.view())
            assert state.observation_tensor() == observation.tolist()
            assert state.legal_actions_mask() == mask.tolist()
    assert state.returns()[state.game.result.winner] == 1
    assert sorted(state.returns()) == [-1, 1]


def test_a_history_repeats_its_game():
    *_, state = states({})
    again = state.get_game().new_initial_state()
    for action in state.history():
        again.apply_action(action)
    assert again.game.position() == state.game.position()


def test_a_state_goes_to_another_process_by_pickle():
    state = state_from_view(Game("skipbo", seed=1).view())
    twin = pickle.loads(pickle.dumps(state))
    assert twin.game.position() == state.game.position()
    assert twin.resample_from_infostate(0, lambda: 0.5).game.view() == state.game.view()


def test_an_information_state_forgets_nothing():
    known = [state.information_state_string(0) for state in states({}) if not state.is_chance_node()]
    for before, after in itertools.pairwise(known):
        assert before != after
        assert all(map(str.startswith, after.splitlines(), before.splitlines()))


def test_resampling_keeps_what_any_player_knows_and_nothing_else():
    sampler = pyspiel.UniformProbabilitySampler(1, 0.0, 1.0)
    for state in states({"rules": "traditional", "players": 3, "max_turns": 25}):
        for player in range(3):
            world = state.resample_from_infostate(player, sampler)
            assert world.current_player() == state.current_player()
            assert world.returns() == state.returns()
            assert world.information_state_string(player) == state.information_state_string(player)
            assert world.observation_string(player) == state.observation_string(player)
            assert world.observation_tensor(player) == state.observation_tensor(player)
            if not state.is_chance_node():
                assert cards_of(world.game.position()) == deck(state.game.rules)
                assert world.game.position()["players"] != state.game.position()["players"]


def test_a_resampled_state_holds_no_trace_of_the_true_cards():
    truth = Game(seed=1)
    twins = [state_from_view(truth.view(), seed=seed) for seed in (1, 2)]
    assert twins[0].game.position() != twins[1].game.position()
    first, second = (state.resample_from_infostate(truth.to_move, lambda: 0.25) for state in twins)
    assert first.game.position() == second.game.position()
    assert first.information_state_string(1 - truth.to_move) == second.information_state_string(
        1 - truth.to_move
    )


def test_a_state_from_a_view_has_its_rules_and_its_moves():
    game = Game(Rules.load("skipbo", players=3, wild_starts=False), seed=2)
    state = state_from_view(game.view())
    assert state.get_game().rules == game.rules
    assert [state.action_to_string(action) for action in state.legal_actions()] == game.legal_moves()
    state.child(state.legal_actions()[0])
    assert state.game.view() == game.view()


def test_openspiels_learning_environment_plays_it():
    env, rng = rl_environment.Environment(NAME, payoff=2), np.random.default_rng(0)
    env.seed(0)
    step = env.reset()
    while not step.last():
        step = env.step([rng.choice(step.observations["legal_actions"][step.observations["current_player"]])])
    assert sorted(step.rewards) in ([-1, 1], [0, 0])
