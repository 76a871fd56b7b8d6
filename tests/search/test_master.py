"""How master spends its worlds, and what it says of its plans."""

from itertools import islice

import pytest
from random_games import walk

from spite import Game, load_agent
from spite.agents.plans import Judge


@pytest.fixture(scope="module")
def views():
    game = Game(seed=2)
    return [game.view() for _ in islice(walk(game, 2), 0, 120, 4) if not game.over]


def worlds_tried(budget, views):
    planner, tried = load_agent("master", worlds=budget).new_planner(), []
    for view in views:
        planner.plan(Game.sample(view, seed=0).record["view"], 0)
        tried.append(planner.memory["shortlist"]["worlds"][: planner.memory["count"]].tolist())
    return tried


def test_it_stops_early_where_the_choice_is_clear_and_later_on_a_larger_budget(views):
    small, large = worlds_tried(32, views), worlds_tried(256, views)
    assert max(map(max, small)) <= 32 < max(map(max, large))
    assert sum(map(sum, small)) < sum(map(sum, large)) < 256 * sum(map(len, large)) / 4


def test_its_plans_are_listed_best_first_and_sampling_overrules_the_network_at_times(views):
    master, expert, overruled = Judge(load_agent("master:worlds=32")), Judge(load_agent("expert")), 0
    for view in views:
        plans = master.ranked(view)
        assert [plan.value for plan in plans] == sorted((plan.value for plan in plans), reverse=True)
        assert len({plan.moves for plan in plans}) == len(plans)
        overruled += plans[0].moves != expert.ranked(view, limit=1)[0].moves
    assert 0 < overruled < len(views)
