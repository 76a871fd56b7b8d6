from itertools import islice

import pytest
from positions import K, Q, game_at
from random_games import mixed_rules, walk

from spite import Game, InputError, load_agent
from spite.agents.plans import Judge

EXHAUSTIVE = "lookahead:nodes=4096,beam=64,eager=false"


def positions(rules, seed, count):
    game = Game(rules, seed=seed)
    return [game.clone() for _ in islice(walk(game, seed), 0, 7 * count, 7)]


def outcome(game, moves):
    """What a plan changes, whichever of two equal stacks or empty piles it uses."""
    after, seat = game.clone(), game.to_move
    for move in moves:
        after.play(move)
    view = after.view(seat)
    own = view["players"][seat]
    return repr((view["hand"], sorted(map(len, view["centre"])), sorted(own["discards"]), own["payoff_size"]))


def every_plan(game, moves=()):
    for move in game.legal_moves():
        if "-D" in move or move[0] == "P" or (move[0] == "H" and len(game.view()["hand"]) == 1):
            yield (*moves, move)
        else:
            after = game.clone()
            after.play(move)
            yield from every_plan(after, (*moves, move))


def test_the_search_sees_every_turn_that_the_engine_allows():
    judge = Judge(load_agent(EXHAUSTIVE))
    piles = [[7, 6], [4], [Q, 5]]
    game = game_at(hand=[3, 4, 4, 6, 9], payoff=7, discards=piles, centre=[2, 3, 3])
    found = {outcome(game, plan.moves) for plan in judge.ranked(game.view())}
    assert found == {outcome(game, moves) for moves in every_plan(game)}
    assert len(found) > 200


@pytest.mark.parametrize("name", ["lookahead", "learned"])
def test_every_ranked_plan_is_whole_and_has_the_same_value_when_weighed_alone(name):
    judge, checked = Judge(load_agent(name)), 0
    for seed in range(35):
        for game in positions(mixed_rules(seed), seed, 3):
            for plan in judge.ranked(game.view(), limit=4):
                assert judge.weigh(game.view(), plan.moves) == plan, game
                checked += 1
    assert checked > 150


def test_half_a_plan_is_refused():
    game = game_at(hand=[3, 9], centre=[2])
    with pytest.raises(InputError, match="as far as a discard"):
        Judge(load_agent("lookahead")).weigh(game.view(), ["H3-C1"])


def test_five_kings_and_deep_piles_stay_within_the_budget():
    piles = [[9, 8, 7, 6, 5, 4], [8, 7, 6, 5, 4, 3], [7, 6, 5, 4, 3, 2], [10, 9, 8, 7]]
    game = game_at(hand=[K] * 5, payoff=Q, discards=piles, centre=[1, 2, 3])
    plans = Judge(load_agent("lookahead:nodes=50,beam=0")).ranked(game.view())
    assert len(plans) == 50


def test_an_eager_player_passes_over_its_card_only_to_stop_a_win():
    def first_move(rivals_pile):
        game = game_at(hand=[2, 10], payoff=6, centre=[5], others=[{"payoff": rivals_pile}])
        return Judge(load_agent("lookahead:block=2000,after_payoff=-500")).ranked(game.view())[0].moves[0]

    assert first_move([3, 7]) == "P-C1"
    assert first_move([7]) != "P-C1"


def test_a_short_sighted_player_looks_again_and_still_ends_its_turn():
    game = game_at(hand=[3, 4, 5, 9, 9], payoff=Q, centre=[2])
    plan = Judge(load_agent("casual:sight=1000,haste=5000")).ranked(game.view())[0]
    assert plan.moves[:3] == ("H3-C1", "H4-C1", "H5-C1")
    assert plan.moves[3].startswith("H9-D")


def test_a_pile_that_is_overlooked_is_not_played_from():
    game = game_at(hand=[9, 9], payoff=4, discards=[[3]], centre=[2])
    seen, missed = (
        Judge(load_agent("casual", overlook=chance)).ranked(game.view())[0] for chance in (0, 1000)
    )
    assert seen.moves == ("D1-C1", "P-C1")
    assert missed.moves[0].startswith("H9-D")
