import pickle

import numpy as np
import pytest
from env_steps import TO_CENTRE, eager_actions, run, same

from spite import InputError, Rules, SpiteError, load_agent
from spite.agents.plans import Judge
from spite.envs import ACTIONS, BatchEnv, Policy

SHORT = Rules(payoff=3)


class Eager(Policy):
    def act_batch(self, observations, masks):
        return np.tile(TO_CENTRE, (len(masks), 1))


def eager(view, legal):
    return next((move for move in legal if "-C" in move), legal[0])


@pytest.mark.parametrize("players", [2, 3])
def test_a_batched_policy_and_a_function_that_play_alike_give_the_same_steps(players):
    rules = Rules(payoff=2, players=players)
    first, second = (run(BatchEnv(rules, size=3, opponent=each, seed=1), 50) for each in (Eager, eager))
    assert same(first, second) and any(step.done.any() for step in first)


def test_a_policy_gets_more_games_than_fit_in_one_batch():
    first, second = (run(BatchEnv(SHORT, size=200, opponent=each, seed=1), 0) for each in (Eager, eager))
    assert same(first, second)


def test_an_agent_in_python_gives_the_steps_of_its_compiled_twin():
    class Twin:
        def start(self, rules, seat, seed):
            self.player = load_agent("greedy").new_player()
            self.player.start(rules, seat, seed)

        def move(self, view, legal):
            return self.player.move(view, legal, [])

    first, second = (run(BatchEnv(SHORT, size=2, opponent=each, seed=1), 50) for each in (Twin, "greedy"))
    assert same(first, second) and any(step.done.any() for step in first)


@pytest.mark.parametrize("whole_turns", [False, True])
def test_an_agent_with_a_memory_follows_one_game_from_its_start_to_its_end(whole_turns):
    results = []

    class Counter:
        def start(self, rules, seat, seed):
            self.left = [rules.payoff] * rules.players

        def move(self, view, legal, history):
            for entry in history:
                self.left[entry["seat"]] -= entry["move"].startswith("P")
            assert self.left == [player["payoff_size"] for player in view["players"]]
            return eager(view, legal)

        def end(self, result):
            results.append(result)

    env, rng, ended = BatchEnv(Rules(payoff=4), size=3, opponent=Counter, seed=2), np.random.default_rng(0), 0
    step = env.reset()
    for _ in range(60):
        plans = env.plans()
        step = env.step_plans(plans.best(plans.values)) if whole_turns else env.step(eager_actions(step, rng))
        ended += step.done.sum()
    assert len(results) == ended > 0


def test_each_game_draws_its_opponent_by_weight_and_plays_that_one():
    pool = BatchEnv(SHORT, size=400, opponent={"random": 3, "casual": 0, "greedy": 1}, seed=3)
    step = pool.reset()
    assert np.bincount(pool.opponents) == pytest.approx([300, 0, 100], abs=30)
    for place, name in [(0, "random"), (2, "greedy")]:
        alone, its = BatchEnv(SHORT, size=400, opponent=name, seed=3).reset(), pool.opponents == place
        assert np.array_equal(step.observations[its], alone.observations[its])
        assert not np.array_equal(step.observations[~its], alone.observations[~its])


def test_the_opponent_changes_between_steps_and_a_copy_keeps_the_pool():
    env = BatchEnv(SHORT, size=8, opponent="random", seed=3)
    step = run(env, 5)[-1]
    unchanged = pickle.loads(pickle.dumps(env))
    env.set_opponent([Eager, "greedy"])
    twin = pickle.loads(pickle.dumps(env))
    assert set(env.opponents) == {0, 1}
    discards = (step.masks & ~TO_CENTRE).argmax(axis=1)
    step = env.step(discards)
    assert same([step], [twin.step(discards)]) and not same([step], [unchanged.step(discards)])
    env.set_opponent(None)
    assert set(env.opponents) == {-1}
    assert (env.step((step.masks & ~TO_CENTRE).argmax(axis=1)).seats != step.seats).all()


@pytest.mark.parametrize(
    ("opponent", "cause"),
    [
        ({"greedy": -1}, "weight of greedy"),
        ({"greedy": "x"}, "weight of"),
        ([], "above 0"),
        ("cmd:true", "bot"),
    ],
)
def test_a_bad_pool_is_refused_and_the_old_one_stays(opponent, cause):
    env = BatchEnv(size=2, opponent="greedy", seed=0)
    with pytest.raises(InputError, match=cause):
        env.set_opponent(opponent)
    assert same(run(env, 5), run(BatchEnv(size=2, opponent="greedy", seed=0), 5))


class Stubborn(Policy):
    def act_batch(self, observations, masks):
        return np.full(len(masks), 4)  # The pay-off card to a discard pile.


@pytest.mark.parametrize("agent", [Stubborn, lambda view, legal: "P-D1", lambda view, legal: 1 / 0])
def test_an_opponent_or_teacher_that_fails_is_an_error(agent):
    with pytest.raises(SpiteError, match=r"failed: .*(illegal|ZeroDivisionError|P-D1)"):
        BatchEnv(size=8, opponent=agent, seed=0).reset()
    env = BatchEnv(size=2, seed=0)
    env.reset()
    with pytest.raises(SpiteError, match="failed"):
        env.label(agent)


def test_labels_are_what_the_teacher_would_do_and_change_nothing():
    env, twin = BatchEnv(size=6, opponent="greedy", seed=4), BatchEnv(size=6, opponent="greedy", seed=4)
    run(env, 20), run(twin, 20)
    games, judge = [env.game(index) for index in range(6)], Judge(load_agent("lookahead"))
    best = [judge.ranked(game.view())[0] for game in games]
    actions, values = env.label("lookahead")
    assert [ACTIONS[action] for action in actions] == [plan.moves[0] for plan in best]
    assert values == pytest.approx([plan.value for plan in best])
    for teacher in (Eager, eager):
        actions, values = env.label(teacher)
        assert [ACTIONS[action] for action in actions] == [eager(None, game.legal_moves()) for game in games]
        assert np.isnan(values).all()
    assert same([env.step(actions)], [twin.step(actions)])


def test_a_change_for_some_games_leaves_the_others_as_they_were():
    class Forgetful:
        """Its play depends on how often it was asked, so a fresh player would show."""

        asked = 0

        def move(self, view, legal):
            self.asked += 1
            return legal[self.asked % len(legal)]

    changed, unchanged = (BatchEnv(size=3, opponent=[Forgetful], seed=1) for _ in range(2))
    steps = [run(env, 10)[-1] for env in (changed, unchanged)]
    for pool in ("random", {"random": 0, "greedy": 1}):
        changed.set_opponent(pool, games=[1])
    for _ in range(20):
        steps = [
            env.step(step.masks.argmax(axis=1)) for env, step in zip((changed, unchanged), steps, strict=True)
        ]
    assert (steps[0].observations == steps[1].observations).all(axis=1).tolist() == [True, False, True]
    assert changed.opponents.tolist() == [0, 1, 0]
    with pytest.raises(InputError, match="index = 3"):
        changed.set_opponent("random", games=[3])
