from collections import Counter

import numpy as np
import pytest
from positions import K, game_at

from spite import Game, IllegalMove, InputError, Rules, toolkit


@pytest.fixture
def midgame():
    game = Game(Rules.load("skipbo", players=3), seed=8)
    toolkit.play_out(game, turns=25)
    return game


def test_unseen_counts_the_hidden_cards(midgame):
    position = midgame.position()
    hidden = Counter(position["stock"])
    for seat, player in enumerate(position["players"]):
        hidden.update(player["payoff"][:-1] + (player["hand"] if seat != midgame.to_move else []))
    assert toolkit.unseen(midgame.view()) == {rank: hidden[rank] for rank in range(1, K + 1)}


def test_sampled_worlds_differ_and_match_the_view(midgame):
    worlds = [toolkit.sample(midgame.view(), seed=seed) for seed in range(100)]
    assert len({str(world.position()) for world in worlds}) == 100
    assert all(world.view() == midgame.view() and world.rules == midgame.rules for world in worlds)


def test_plans_are_legal_distinct_and_best_first(midgame):
    plans = toolkit.plans(midgame.view())
    assert len({plan.moves for plan in plans}) == len(plans) > 3
    assert [plan.value for plan in plans] == sorted((plan.value for plan in plans), reverse=True)
    assert toolkit.plans(midgame.view(), limit=2) == plans[:2]
    for plan in plans:
        world = midgame.clone()
        for move in plan.moves:
            world.play(move)


@pytest.mark.parametrize("agent", ["lookahead", "learned"])
def test_evaluate_gives_a_finished_turn_the_value_of_its_plan(agent):
    rival = {"payoff": 8, "hand": [2, 6]}  # It draws three cards as soon as the turn ends.
    game = game_at(hand=[3, 4, 9, 9, K], payoff=11, centre=[2], discards=[[7]], others=[rival], stock_size=7)
    turns = [plan for plan in toolkit.plans(game.view(), agent=agent) if "-D" in plan.moves[-1]]
    assert len({plan.value for plan in turns}) > 3
    for plan in turns:
        after = game.clone()
        for move in plan.moves:
            after.play(move)
        assert toolkit.evaluate(after, 0, agent=agent) == pytest.approx(plan.value, abs=0.002)


@pytest.mark.parametrize("agent", ["lookahead", "learned"])
def test_weigh_gives_any_moves_the_value_that_plans_do(midgame, agent):
    plans = toolkit.plans(midgame.view(), agent=agent)
    assert [toolkit.weigh(midgame.view(), plan, agent=agent) for plan in plans] == plans
    assert toolkit.weigh(midgame.view(), "", agent=agent) == plans[0]
    view = game_at(hand=[3, 6, 9, 9, 12], payoff=11, centre=[2, 5]).view()
    orders = ("H3-C1 H6-C2 H9-D1", "H6-C2 H3-C1 H9-D1", "H6-C2 H9-D1")
    one, other, shorter = (toolkit.weigh(view, moves, agent=agent).value for moves in orders)
    assert one == other != shorter


def test_loss_takes_a_plan_from_a_view_and_a_whole_turn_from_a_game():
    game = game_at(hand=[6, 9, 9], payoff=[8, 8, 1], centre=[5], others=[{"payoff": [7]}])
    assert toolkit.loss(game.view(), "H6-C1 H9-D1") > 0.5
    assert toolkit.loss(game, "P-C2 H6-C1 H9-D1") > 0.5
    assert toolkit.loss(game.view(), "") == 0
    with pytest.raises(InputError, match="P-C2 ends the turn or reveals a card"):
        toolkit.loss(game.view(), "P-C2 H9-D1")
    with pytest.raises(InputError, match="H9-D1 ends the turn"):
        toolkit.loss(game, "H9-D1 P-C2")


def test_evaluate_knows_a_finished_game():
    game = game_at(payoff=[1], others=[{"payoff": [5, 5, 5]}])
    game.play("P-C1")
    assert toolkit.evaluate(game, 0) == -toolkit.evaluate(game, 1) > 3


def test_play_out_stops_after_the_turns_or_at_the_end(midgame):
    assert midgame.position()["turn"] == 25
    toolkit.play_out(midgame, agent="lookahead")
    assert midgame.over


def test_rollouts_tell_a_losing_plan_from_a_safe_one():
    view = game_at(hand=[6, 9], payoff=[2], centre=[5], others=[{"payoff": [7]}], to_move=1).view()
    opened, shut = (toolkit.rollouts(view, moves, worlds=200) for moves in ("H6-C1 H9-D1", ["H9-D1"]))
    assert (opened.wins == 0).all() and (opened.leads == -1).all()
    assert 0.1 < shut.wins.mean() < 1


def test_rollouts_repeat_with_the_seed_and_more_worlds_only_append(midgame):
    few, many, other = (
        toolkit.rollouts(midgame.view(), worlds=worlds, turns=6, seed=seed)
        for worlds, seed in ((70, 1), (200, 1), (70, 2))
    )
    assert (few.leads == many.leads[:70]).all() and (few.leads != other.leads).any()
    assert (many.leads[:64] != many.leads[64:128]).any()
    assert (many.wins == (1 + np.sign(many.leads)) / 2).all()


def test_what_cannot_work_is_refused():
    game = game_at(hand=[1, 5, 6, 7, 9], payoff=1)
    with pytest.raises(IllegalMove, match="C1 needs an ace"):
        toolkit.rollouts(game.view(), "H5-C1")
    with pytest.raises(InputError, match="P-C1 ends the turn or reveals a card"):
        toolkit.rollouts(game.view(), "P-C1 H5-D1")
    with pytest.raises(InputError, match="plays fair"):
        toolkit.play_out(game, agent="cheater")
    with pytest.raises(InputError, match="does not rank plans"):
        toolkit.plans(game.view(), agent="greedy")
    with pytest.raises(InputError, match="no evaluation"):
        toolkit.evaluate(game, 0, agent="greedy")
