"""The worlds of a compiled search, and their counterparts in Python."""

import numba
import numpy as np
import pytest
from arenas import EXAMPLES, play
from random_games import walk

from spite import Game, InputError, Rules, compiled, load_agent, toolkit
from spite.engine.moves import PASS

HOUSE = Rules(
    payoff=8,
    refill="turn_end",
    discard_on="descending",
    must_play="aces",
    wild_discards=False,
    payoff_pack=True,
)
RULES = [Rules(payoff=8), HOUSE, Rules.load("skipbo", players=3, payoff=5)]


@numba.njit
def require(holds):
    if not holds:
        raise AssertionError("a check failed")  # numba cannot compile the asserts that pytest rewrites.


@numba.njit
def write(numbers, index):
    numbers[index] = 0


@compiled.policy
def explorer(view, legal, world, rng, fault=0, player="greedy", judge="lookahead"):
    """It checks its worlds as it goes, unless it is to make a ``fault``, and plays by their values."""
    me, spare = view["seat"], compiled.clone(world)
    if fault == 1:
        compiled.play(world, 10**6)
    compiled.view_of(world, 6 if fault == 2 else me)["rules"]["players"] = 99
    while fault == 3:
        compiled.clone(world)
    tree = compiled.new_tree(3)
    for key in range(4 if fault == 4 else 3):
        require(compiled.node_of(tree, -7 * key) == key and compiled.node_of(tree, 0) == 0)
    if fault == 5:
        player["agent"] = 2
    write(np.zeros(2), 2 if fault == 6 else 1)
    view["stock_size"] = view["depths"][0, 0] = 10**9  # No world is made from this copy.

    known = compiled.key_of(world, me)
    compiled.sample(world, 1 + compiled.random_below(rng, 100))
    require(compiled.key_of(world, me) == known and compiled.view_of(world, me)["hand"] == view["hand"])
    require(compiled.to_move(world) == me and compiled.winner(world) == compiled.NOBODY)
    moves = compiled.legal_moves(world)
    require(len(moves) == len(legal))
    best, best_value = PASS, -np.inf
    for index in range(len(moves)):
        require(moves[index] == legal[index])
        compiled.copy_into(spare, world)
        require(compiled.play(spare, moves[index]) or compiled.turns_played(spare) == 0)
        compiled.play_out(spare, player, 1 - compiled.turns_played(spare))
        require(compiled.key_of(spare, me) != known == compiled.key_of(world, me))
        value = compiled.evaluate(spare, judge, me)
        if value > best_value:
            best, best_value = moves[index], value
    compiled.play_out(spare, player)
    require(compiled.to_move(spare) == compiled.NOBODY and len(compiled.legal_moves(spare)) == 0)
    return best


@pytest.mark.parametrize("rules", RULES[:2], ids=["classic", "house"])
def test_worlds_match_the_view_and_games_repeat(rules):
    first, again = (play(load_agent(explorer), rules=rules, games=games)[1] for games in (4, 2))
    assert not first.forfeits and again.moves == {game: first.moves[game] for game in (0, 1)}


def test_no_hidden_card_reaches_a_world():
    """The fast loop, which holds the real game, gives the moves that a player of views gives."""
    agent = load_agent(explorer)
    player = agent.new_player()

    class FromViews:
        def start(self, rules, seat, seed):
            player.start(rules, seat, seed)

        def move(self, view, legal):
            return player.move(view, legal, [])

    assert play(agent)[1].moves == play(FromViews)[1].moves


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"fault": 1}, "illegal in its world"),
        ({"fault": 2}, "no such seat"),
        ({"fault": 3}, "at most 1,000 worlds"),
        ({"fault": 4}, "the tree is full"),
        ({"fault": 5}, "no such agent"),
        ({"fault": 6}, "raised IndexError"),
        ({"judge": "greedy"}, "an evaluation of its own"),
    ],
)
def test_a_fault_in_a_world_forfeits(params, cause):
    assert cause in play(load_agent(explorer, **params), games=1)[1].forfeits[0].cause


def test_a_world_cannot_be_written_to_or_made_up():
    @compiled.policy
    def writer(view, legal, world):
        world["game"]["turn"] = 5
        return legal[0]

    @compiled.policy
    def forger(view, legal):
        return compiled.to_move(view)

    for agent in (writer, forger):
        with pytest.raises(InputError, match="numba cannot compile it"):
            play(load_agent(agent))


def test_the_agents_of_a_world_are_fair_built_ins_and_part_of_the_identity():
    identity = load_agent(explorer, judge="lookahead:king=1").identity()
    assert identity["agents"]["judge"]["params"]["king"] == 1
    for name in ("cheater", "mine.py"):
        with pytest.raises(InputError, match=f"player cannot be '{name}'"):
            load_agent(explorer, player=name).identity()


def test_the_example_search_beats_greedy_and_plays_any_rules():
    rows, played = play(f"{EXAMPLES}/ismcts.py:simulations=150", rules=Rules(), games=60)
    assert not played.forfeits and (rows["winner"] == rows["game"] % 2).mean() > 0.55
    deep = load_agent(f"{EXAMPLES}/ismcts.py:simulations=40,turns=4")
    for rules in RULES[1:]:
        game = Game(rules, seed=1)
        while not game.over:
            game.play(toolkit.move(game.view(), agent=deep))


def outcome(game, move):
    """Where a move leads, whatever the order of the stacks and of the mover's piles."""
    seat, after = game.to_move, game.clone()
    after.play(move)
    view = after.view(seat)
    view["centre"].sort(), view["players"][seat]["discards"].sort()
    return str(view)


@pytest.mark.parametrize("rules", RULES, ids=["classic", "house", "skipbo"])
def test_distinct_moves_keep_every_outcome_and_keys_tell_views_apart(rules):
    game, keys = Game(rules, seed=2), {}
    for _ in zip(range(80), walk(game), strict=False):
        if game.over:
            break
        moves, distinct = game.legal_moves(), game.legal_moves(distinct=True)
        assert sorted(outcome(game, move) for move in distinct) == sorted({outcome(game, m) for m in moves})
        world = toolkit.sample(game.view(), seed=0)
        assert world.key() == game.key()
        for each in (game, world):
            for seat in range(rules.players):
                keys.setdefault(str((each.to_move, each.view(seat))), set()).add(each.key(seat))
    assert len(set().union(*keys.values())) == sum(map(len, keys.values())) == len(keys) > 50


def test_a_view_that_was_changed_is_sampled_anew():
    view = Game(seed=1).view()
    toolkit.sample(view, seed=0)
    view["players"][0]["payoff_top"] = top = view["players"][0]["payoff_top"] % 12 + 1
    assert toolkit.sample(view, seed=0).view()["players"][0]["payoff_top"] == top
    view["stock_size"] += 1
    with pytest.raises(InputError, match="accounts for"):
        toolkit.sample(view, seed=0)


def test_rollouts_take_an_agent_for_each_seat():
    view = Game(Rules(first="seat_0", payoff=8), seed=1).view()
    ahead, behind = (
        toolkit.rollouts(view, agent=seats, worlds=30)
        for seats in (["greedy", "random"], ["random", "greedy"])
    )
    assert ahead.wins.mean() > 0.8 and behind.wins.mean() < 0.2
    with pytest.raises(InputError, match="agent must be a list of 2"):
        toolkit.rollouts(view, agent=["greedy"])


@pytest.mark.parametrize("agent", ["random", "greedy", "lookahead"])
def test_move_asks_a_built_in_agent(agent):
    game, player = Game(seed=5), load_agent(agent).new_player()
    for _ in range(20):
        player.start(game.rules, game.to_move, 7)
        move = toolkit.move(game.view(), agent=agent, seed=7)
        assert move == player.move(game.view(), game.legal_moves(), [])
        game.play(move)
