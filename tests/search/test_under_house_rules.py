"""The built-in agents under house rules."""

from itertools import islice

import pytest
from positions import A, K, Q, game_at
from random_games import mixed_rules
from search.test_last_cards import after_the_turn, can_win, endgame, lets_the_rival_win

from spite import Game, Rules, load_agent, run_tournament
from spite.agents.plans import Judge
from spite.engine.moves import parse_move
from spite.engine.play import FORESEEN

DESCENDING = Rules(discard_on="descending")
ALL = {"refill": "turn_end", "discard_on": "descending", "wild_discards": False, "must_play": "aces"}
NO_DISCARD = {"hand": [3, 3, 4], "discards": [[9], [9], [10], [10]]}


def best(game, name="lookahead"):
    return Judge(load_agent(name)).ranked(game.view())[0]


@pytest.mark.parametrize(
    "agents",
    [
        ("random", "greedy"),
        ("casual", "lookahead:nodes=1,eager=false"),
        ("casual:sight=1000,overlook=1000", "learned"),
        ("expert", "montecarlo:worlds=2"),
    ],
)
def test_nobody_forfeits_under_any_mix(agents):
    for seed in range(40):
        games = run_tournament(agents, rules=mixed_rules(seed), games=2, jobs=1, progress=False).games()
        assert "forfeit" not in set(games["ending"]), mixed_rules(seed)


def test_greedy_plays_alike_where_the_loop_checks_its_moves_and_where_it_does_not():
    for seed in range(25):
        options = {"rules": mixed_rules(seed), "games": 60, "jobs": 1, "progress": False}
        checked, unchecked = (run_tournament(["greedy"] * 2, record=n, **options).games() for n in (1000, 0))
        assert checked.equals(unchecked), mixed_rules(seed)


@pytest.mark.parametrize(("left", "verdict"), [(2, "wins"), (3, "open"), (4, "loses")])
def test_a_block_is_the_result_that_it_is(left, verdict):
    game = game_at(DESCENDING, **NO_DISCARD, payoff=[7] * left, others=[{"payoff": [8] * 3}], passes=1)
    plan = best(game)
    assert (plan.moves, plan.verdict) == (("pass",), verdict)


def test_a_block_is_a_draw_when_two_others_share_the_lead():
    rules, others = Rules.load(DESCENDING, players=3), [{"payoff": [8]}, {"payoff": [6]}]
    assert best(game_at(rules, **NO_DISCARD, payoff=[7] * 4, others=others, passes=2)).verdict == "open"


@pytest.mark.parametrize("name", ["lookahead", "expert", "casual"])
def test_a_leader_blocks_even_when_the_pay_off_card_fits_and_a_trailer_plays_on(name):
    cards = NO_DISCARD | {"centre": [2, 6], "others": [{"payoff": [8] * 3}], "passes": 1}
    assert best(game_at(DESCENDING, payoff=[7] * 2, **cards), name).moves == ("pass",)
    assert best(game_at(DESCENDING, payoff=[Q] * 4, **cards), name).moves[0] == "H3-C1"


@pytest.mark.parametrize(
    ("refill", "rivals_hand", "ends"),
    [("turn_end", [6] * 5, True), ("when_empty", [6], False), ("when_empty", [], True)],
)
def test_an_empty_stock_wins_only_when_a_draw_is_due(refill, rivals_hand, ends):
    rival = {"hand": rivals_hand, "payoff": [8] * 3}
    game = game_at(Rules(refill=refill), hand=[4, 5], payoff=[7] * 2, others=[rival], stock_size=0)
    assert (best(game).verdict == "wins") == ends


def test_a_forced_ace_is_followed_by_the_card_that_keeps_the_rival_out():
    cards = {"hand": [A, 2, 9], "payoff": 7, "centre": [0, 4, 4], "others": [{"payoff": [2]}]}
    plan = best(game_at(Rules(must_play="aces"), **cards), "lookahead:nodes=1")
    assert plan.moves[:2] == ("H1-C1", "H2-C1")


def under_all_rules(game):
    return Game.from_position(game.position(), Rules.load(game.rules, **ALL))


def ends_of_turn(game):
    """Every game after a turn that reveals no card on the way."""
    for move in game.legal_moves():
        after = game.clone()
        if after.play_number(parse_move(move)) == FORESEEN:
            yield from ends_of_turn(after)
        elif "-C" not in move:
            yield after


def test_exactly_the_wins_in_sight_are_claimed():
    judge = Judge(load_agent("lookahead:nodes=1"))
    games = [under_all_rules(endgame(seed, 1, 5)) for seed in range(80)]
    assert [judge.ranked(game.view())[0].verdict == "wins" for game in games] == list(map(can_win, games))


def test_a_safe_turn_is_found_wherever_the_rules_let_one_end():
    dangers = 0
    for game in (under_all_rules(endgame(seed, 5, 1)) for seed in range(300)):
        if set(map(lets_the_rival_win, islice(ends_of_turn(game), 40))) == {True, False}:
            dangers += 1
            after = after_the_turn(game, "lookahead:nodes=1")
            assert after.over or not lets_the_rival_win(after), game
    assert dangers > 20


def test_greedy_plays_a_king_rather_than_pass():
    game = game_at(Rules(**ALL), **NO_DISCARD | {"hand": [3, K]}, payoff=Q, centre=[4])
    player = load_agent("greedy").new_player()
    player.start(game.rules, 0, 0)
    assert player.move(game.view(), game.legal_moves(), []) == "H13-C1"


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes", [*({name: value} for name, value in ALL.items()), {"refill": "when_empty"}, ALL], ids=str
)
@pytest.mark.parametrize("agents", [("lookahead", "greedy"), ("expert", "lookahead")], ids="-".join)
def test_skill_still_counts(agents, changes):
    result = run_tournament(agents, rules=Rules(**changes), games=600, jobs=1, progress=False)
    (pairing,) = result.pairings.to_dict("records")
    assert pairing["win_rate"] > 0.55
    assert pairing["by_limit"] == pairing["by_forfeit"] == 0
