import copy
import itertools
import pickle

import numpy as np
import pytest
from env_steps import TO_CENTRE, eager_actions, run, same
from positions import cards_of, deck
from random_games import mixed_rules

from spite import Game, IllegalMove, InputError, Rules, SpiteError, compiled
from spite.bench.overhead import steps_per_cpu_second
from spite.envs import ACTIONS, BatchEnv, encode
from spite.envs.seeding import dealing_seed


def assert_shows(step, index, game):
    observation, mask = encode(game.view())
    assert step.seats[index] == game.to_move
    assert np.array_equal(step.observations[index], observation)
    assert np.array_equal(step.masks[index], mask)


SHORT_PRESETS = [Rules.load(name, payoff=8) for name in ("classic", "traditional")]
RESTOCKING = Rules.load("skipbo", copies=4, payoff=10)


@pytest.mark.parametrize("rules", [*SHORT_PRESETS, RESTOCKING, *map(mixed_rules, range(10))])
def test_a_batch_is_single_games_side_by_side(rules):
    env, rng = BatchEnv(rules, size=3, seed=5), np.random.default_rng(1)
    step, deals = env.reset(), [0, 1, 2]
    games = [Game(rules, seed=dealing_seed(5), deal=deal) for deal in deals]
    while max(deals) < 6:
        actions = eager_actions(step, rng)
        before, step = step, env.step(actions)
        for index, game in enumerate(games):
            assert_shows(before, index, game)
            game.play(ACTIONS[actions[index]])
            winner = game.result.winner if game.over else -1
            losing = 0 if winner == -1 else -1 / (rules.players - 1)
            expected = [1 if seat == winner else losing for seat in range(rules.players)]
            assert step.done[index] == game.over
            assert step.seat_rewards[index] == pytest.approx(expected)
            assert step.rewards[index] == pytest.approx(expected[before.seats[index]])
            assert step.left[index].tolist() == [player["payoff_size"] for player in game.view(0)["players"]]
            if game.over:
                deals[index] += 3
                games[index] = Game(rules, seed=dealing_seed(5), deal=deals[index])


@pytest.mark.parametrize("players", [2, 3])
def test_against_an_opponent_the_learner_keeps_its_seat_for_a_game_and_then_moves_on(players):
    env = BatchEnv(Rules(players=players, payoff=10), size=6, opponent="greedy", seed=1)
    history = run(env, 200)
    assert history[0].seats.tolist() == [(history[0].seats[0] + index) % players for index in range(6)]
    for before, step in itertools.pairwise(history):
        assert np.array_equal(step.seats, (before.seats + step.done) % players)
        assert np.array_equal(step.rewards, step.seat_rewards[range(6), before.seats])
    assert sum(step.rewards.sum() for step in history) < 0
    for index in range(6):
        assert_shows(history[-1], index, env.game(index))
        assert cards_of(env.game(index).position()) == deck(env.rules)


def test_a_game_that_ends_before_the_learner_moves_is_skipped():
    env = BatchEnv({"players": 3, "max_turns": 1}, size=8, opponent="random", seed=0)
    history = run(env, 20)
    assert all(step.masks.any(axis=1).all() for step in history)
    assert any(step.done.any() for step in history)


def test_a_seed_repeats_and_a_bare_reset_deals_on():
    env = BatchEnv(size=4, opponent="random", seed=3)
    first = run(env, 150)
    assert not same(first[:1], run(env, 0))
    assert same(first, run(env, 150, seed=3))
    assert not same(run(BatchEnv(size=4), 0), run(BatchEnv(size=4), 0))


def test_no_seed_deals_a_tournaments_cards():
    tournaments = {str(Game(seed=seed, deal=deal).position()) for seed in range(4) for deal in range(8)}
    for seed in range(4):
        env = BatchEnv(size=8, seed=seed)
        env.reset()
        assert not tournaments & {str(env.game(index).position()) for index in range(8)}


def test_the_seed_draws_the_learners_first_seat():
    env = BatchEnv({"players": 3}, size=1, opponent="greedy")
    assert {env.reset(seed=seed).seats[0] for seed in range(0, 120, 6)} == {0, 1, 2}


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_alike_and_apart(duplicate):
    env = BatchEnv(size=4, opponent="greedy", seed=3)
    actions = eager_actions(run(env, 30)[-1], np.random.default_rng(0))
    twin = duplicate(env)
    expected = [env.step(actions), *run(env, 30)]
    del env
    assert same([twin.step(actions), *run(twin, 30)], expected)


@pytest.mark.parametrize(
    ("action", "reason"), [(4, "never goes to a discard pile"), (145, "no move"), (-1, "no move")]
)
def test_an_illegal_action_says_why_and_changes_no_game(action, reason):
    env = BatchEnv(size=3, seed=0)
    actions = env.reset().masks.argmax(axis=1)
    before = [env.game(index).position() for index in range(3)]
    with pytest.raises(IllegalMove, match=f"action {action} in game 2: .*{reason}"):
        env.step([*actions[:2], action])
    assert [env.game(index).position() for index in range(3)] == before
    assert env.step(actions.astype(np.uint8)).masks.any()


def test_misuse_is_named():
    env = BatchEnv(size=2)
    with pytest.raises(SpiteError, match="reset"):
        env.step([0, 0])
    env.reset()
    for actions in ([0], [[0, 0]], [0.0, 1.0], ["P-C1", "P-C1"]):
        with pytest.raises(InputError, match="must be 2 whole numbers"):
            env.step(actions)
    with pytest.raises(InputError, match="size = 0 is too small"):
        BatchEnv(size=0)
    with pytest.raises(InputError, match="did you mean 'greedy'"):
        BatchEnv(opponent="gredy")


def test_the_cheater_is_no_opponent():
    with pytest.raises(InputError, match="hidden cards"):
        BatchEnv(opponent="cheater")


def test_a_searching_agent_is_an_opponent_too():
    history = run(BatchEnv({"payoff": 5}, size=8, opponent="lookahead", seed=0), 100)
    assert sum(step.rewards.sum() for step in history) < 0


def test_an_opponent_that_breaks_the_rules_stops_the_batch():
    @compiled.policy
    def stubborn(view, legal, move=4):  # The pay-off card to a discard pile.
        return move

    env = BatchEnv({"first": "seat_0"}, size=1, seed=0)
    discard = np.where(env.reset().masks & ~TO_CENTRE)[1][:1]
    env.set_opponent(stubborn)
    with pytest.raises(SpiteError, match="opponent made an illegal"):
        env.step(discard)
    with pytest.raises(SpiteError, match="reset"):
        env.step(discard)


def test_the_benchmark_gives_a_rate():
    assert 0 < steps_per_cpu_second(Rules(), seconds=0) < np.inf
