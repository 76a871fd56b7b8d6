import copy

import numpy as np
import pytest
from env_steps import eager_actions

from spite import InputError, Rules, SpiteError
from spite.envs import BatchEnv, unpack

gym = pytest.importorskip("gymnasium")
from gymnasium.utils.env_checker import check_env  # noqa: E402

from spite.envs import gymnasium  # noqa: E402

SHORT = Rules(payoff=3)
ILLEGAL = 4  # The pay-off card to a discard pile.


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", ["classic", Rules.load("skipbo", players=3)])
def test_it_passes_gymnasiums_checker(rules):
    check_env(gymnasium.env(rules))


def test_both_environments_play_the_games_of_the_batched_one():
    batch, rng = BatchEnv(SHORT, size=1, opponent="greedy"), np.random.default_rng(0)
    single, vector = (
        gymnasium.env(SHORT),
        gym.wrappers.vector.RecordEpisodeStatistics(gymnasium.vector_env(1, SHORT)),
    )
    step, (observation, _), (observations, info) = (each.reset(seed=7) for each in (batch, single, vector))
    rewards = set()
    for _ in range(400):
        assert observation in single.observation_space and observations in vector.observation_space
        assert np.array_equal([[observation], observations], [step.observations] * 2)
        assert np.array_equal([[single.action_masks()], info["action_mask"]], [step.masks] * 2)
        seat, actions = step.seats[0], eager_actions(step, rng)
        step = batch.step(actions)
        observation, reward, ended, truncated, _ = single.step(actions[0])
        observations, vector_rewards, vector_ended, _, info = vector.step(actions)
        assert reward == vector_rewards[0] == step.rewards[0]
        assert ended == vector_ended[0] == step.done[0] and not truncated
        if ended:
            rewards.add(reward)
            assert np.array_equal(observation, info["final_obs"][0])
            assert unpack(observation)["payoff_size"].tolist() == np.roll(step.left[0], -seat).tolist()
            with pytest.raises(SpiteError, match="over"):
                single.step(0)
            observation, _ = single.reset()
    assert rewards >= {-1, 1}


def test_an_illegal_action_loses_that_game_alone():
    vector = gymnasium.vector_env(3)
    vector.reset(seed=0)
    actions = vector.action_masks().argmax(axis=1)
    actions[1] = ILLEGAL
    _, rewards, ended, _, info = vector.step(actions)
    assert rewards.tolist() == [0, -1, 0] and actions[1] == ILLEGAL
    assert ended.tolist() == info["final_info"]["illegal_action"].tolist() == [False, True, False]
    single = gymnasium.env(opponent=lambda view, legal: legal[0])
    single.reset(seed=0)
    _, reward, ended, _, info = single.step(ILLEGAL)
    assert (reward, ended, info["illegal_action"]) == (-1, True, True)


def test_the_action_spaces_take_the_masks():
    single, vector = gym.make("spite.envs.gymnasium:SpiteAndMalice-v0", rules=SHORT), gymnasium.vector_env(3)
    info, infos = single.reset(seed=0)[1], vector.reset(seed=0)[1]
    for _ in range(2):
        info = single.step(single.action_space.sample(info["action_mask"]))[-1]
        *_, ended, _, infos = vector.step(vector.action_space.sample(tuple(infos["action_mask"])))
        assert not info["illegal_action"] and not ended.any()


@pytest.mark.parametrize("make", [gymnasium.env, lambda: gymnasium.vector_env(1)])
def test_copies_of_an_unseeded_environment_deal_apart(make):
    fresh, used = make(), make()
    used.reset()
    used.step(np.full(used.action_space.shape, ILLEGAL))
    for env in (fresh, used):
        assert len({copy.deepcopy(env).reset()[0].tobytes() for _ in range(3)}) == 3


@pytest.mark.parametrize("opponent", ["greedy", lambda view, legal: legal[0]])
def test_the_next_step_mode_is_that_of_gymnasiums_own_vector_environment(opponent):
    ours = gymnasium.vector_env(1, SHORT, opponent, autoreset_mode=gym.vector.AutoresetMode.NEXT_STEP)
    theirs = gym.vector.SyncVectorEnv([lambda: gymnasium.env(SHORT, opponent)])
    ours, theirs = map(gym.wrappers.vector.NormalizeObservation, (ours, theirs))
    (_, info), _, endings = ours.reset(seed=1), theirs.reset(seed=1), 0
    while endings < 3:
        actions = info["action_mask"].argmax(axis=1)
        (*step, info), (*expected, _) = ours.step(actions), theirs.step(actions)
        assert all(map(np.array_equal, step, expected))
        assert info["action_mask"].any() and not info["illegal_action"].any()
        endings += step[2][0]


def test_an_unknown_autoreset_mode_is_named():
    with pytest.raises(InputError, match=r"autoreset_mode.*NextStep"):
        gymnasium.vector_env(2, autoreset_mode=gym.vector.AutoresetMode.DISABLED)


def test_it_needs_an_opponent_and_a_reset():
    with pytest.raises(InputError, match="needs an opponent"):
        gymnasium.env(opponent=None)
    with pytest.raises(SpiteError, match="reset"):
        gymnasium.vector_env(2).action_masks()
