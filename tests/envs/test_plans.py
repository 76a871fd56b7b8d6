import copy

import numpy as np
import pytest
from env_steps import run, same

from spite import InputError, Rules, SpiteError, run_tournament
from spite.engine.encoding import observation_of
from spite.envs import BatchEnv, Plans, ValuePolicy, encode, unpack
from spite.envs import plans as plans_module
from spite.envs.observing import seen_by


def crude_values(observations):
    parts = unpack(observations.astype(float))
    return -9 * parts["payoff_size"][:, 0] + parts["hand"][:, 12] - parts["depths"][:, 0].max(axis=1) / 9


class Crude(ValuePolicy):
    def value_batch(self, observations):
        return crude_values(observations)


@pytest.mark.parametrize("rules", [Rules(payoff=6), Rules.load("skipbo", players=3, payoff=6)])
def test_a_plans_observation_is_where_it_leads_without_the_cards_that_it_reveals(rules):
    env, rng, kinds = BatchEnv(rules, size=4, seed=1), np.random.default_rng(0), set()
    env.reset()
    for _ in range(80):
        plans, games = env.plans(), [env.game(index) for index in range(4)]
        empties_hand = ~unpack(plans.observations)["hand"].any(axis=1)
        rows = plans.best(plans.values + rng.random(len(plans.games)) + 9 * empties_hand)
        moves, firsts, lasts = env._listing.moves_of(rows)
        step = env.step_plans(rows)
        for index, game in enumerate(games):
            seat, before = game.to_move, game.view()
            made = moves[firsts[index] : lasts[index] + 1].tolist()
            for move in made:
                game.play_number(move)
            if game.over:
                continue
            assert np.array_equal(step.observations[index], encode(game.view(), rules)[0])
            true = unpack(observation_of(seen_by(game, seat)))
            revealed = np.zeros(14, np.uint8)
            if game.view(seat)["players"][seat]["payoff_size"] < before["players"][seat]["payoff_size"]:
                revealed[true["payoff_top"][0]], true["payoff_top"][0] = 1, 0
                kinds.add("pay-off card")
            elif game.to_move == seat:
                revealed[1:], true["hand"][:] = true["hand"], 0
                kinds.add("hand")
            true["unseen"] += revealed[1:]
            shown = unpack(plans.observations[rows[index]])
            assert {name: part.tolist() for name, part in shown.items()} == {
                name: part.tolist() for name, part in true.items()
            }
    assert kinds == {"pay-off card", "hand"}


def test_choosing_by_the_searchs_own_values_plays_as_that_agent_does():
    turns, moves = (BatchEnv({"payoff": 5}, size=1, opponent="greedy", seed=2) for _ in range(2))
    turns.reset(), moves.reset()
    for _ in range(40):
        plans = turns.plans("learned")
        best = plans.best(plans.values)
        action, value = moves.label("learned")
        assert plans.values[best] == value
        numbers, first, last = turns._listing.moves_of(best)
        assert numbers[first] == action
        steps = [moves.step([move]) for move in numbers[first[0] : last[0] + 1]]
        assert same([turns.step_plans(best)], steps[-1:])


def test_the_plans_do_not_depend_on_the_room_first_made_for_them(monkeypatch):
    env = BatchEnv(size=8, opponent="greedy", seed=0)
    run(env, 30)
    roomy, twin = env.plans(), copy.copy(env)
    monkeypatch.setattr(plans_module, "_PLANS_A_GAME", 1)
    assert same([roomy], [twin.plans()])
    assert same([env.step_plans(roomy.best(roomy.values))], [twin.step_plans(roomy.best(roomy.values))])


def test_a_value_policy_chooses_as_in_the_environment_and_wins_a_tournament(tmp_path):
    env, policy = BatchEnv(size=1, seed=3), Crude()
    env.reset()
    for _ in range(15):
        game, plans = env.game(0), env.plans()
        env.step_plans(plans.best(crude_values(plans.observations)))
        while game.position() != env.game(0).position():
            game.play(policy.move(game.view(), game.legal_moves()))
            assert not game.over
    settings = {"rules": Rules(payoff=5), "games": 6, "jobs": 1, "progress": False}
    result = run_tournament([policy, "random"], out=tmp_path, **settings)
    assert result.pairings.win_rate[0] > 0.8


def test_bad_choices_are_refused():
    env = BatchEnv(size=2, seed=0)
    env.reset()
    with pytest.raises(SpiteError, match=r"call plans\(\) first"):
        env.step_plans([0, 1])
    with pytest.raises(InputError, match="greedy cannot list plans"):
        env.plans("greedy")
    plans = env.plans()
    with pytest.raises(InputError, match=r"plans of game 1 are rows .* not 0"):
        env.step_plans([0, 0])
    with pytest.raises(InputError, match="NaN"):
        plans.best(plans.values * np.nan)
    with pytest.raises(InputError, match="a number each"):
        plans.best([1.0])
    env.step_plans(rows := plans.best(plans.values))
    with pytest.raises(SpiteError, match=r"call plans\(\) first"):
        env.step_plans(rows)


def test_the_first_of_equal_plans_is_best():
    plans = Plans(None, np.array([0, 0, 0, 1, 2, 2]), None)
    assert plans.best([1, 3, 3, -np.inf, 0, 2]).tolist() == [1, 3, 5]
