"""The search's table of positions."""

from spite import Game, Rules
from spite.agents.handwritten import handwritten
from spite.search.evaluation import search_planner


def test_a_search_that_outgrows_its_first_table_still_meets_each_position_once():
    planner = search_planner(handwritten({}), {"nodes": 4096, "eager": False})
    tree, sizes = planner.memory["tree"], []
    for deal in range(20):
        game = Game(Rules(hand=15, wilds=24, wild_starts=True, centre_stacks=4), seed=0, deal=deal)
        while not game.over:
            plan = planner.plan(game.record["view"], 0)
            positions = tree["nodes"][: tree["count"]][["hand", "wanted", "depths"]].tolist()
            assert len(set(positions)) == len(positions)
            sizes.append(len(positions))
            game.play_number(plan[0])
    assert min(sizes) < 1000 and max(sizes) > 4000
