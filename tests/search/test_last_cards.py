"""The exact checks on a last pay-off card, against trying every line in the engine."""

import random
from contextlib import suppress
from functools import cache

import pytest
from positions import A, J, K, Q, game_at

from spite import load_agent
from spite.agents.plans import Judge

# With one node, nothing but the exact checks can find a line.
SEARCHERS = [
    "lookahead",
    "lookahead:nodes=1",
    "learned",
    "learned:nodes=1,eager=false",
    "montecarlo:worlds=2",
    "skilled:skill=0,sharp=true",
]


def endgame(seed, own_left, rivals_left):
    chance = random.Random(seed)
    while True:
        heights = [chance.randrange(Q) for _ in range(3)]

        def card(heights=heights):
            return K if chance.random() < 0.08 else (chance.choice(heights) + chance.randrange(5)) % Q + 1

        def side(left):
            piles = [[card() for _ in range(chance.randrange(3))] for _ in range(4)]
            return {"payoff": [card() for _ in range(left)], "discards": piles}

        with suppress(AssertionError, ValueError):
            return game_at(
                chance.choice(["classic", "traditional"]),
                hand=[card() for _ in range(chance.randint(1, 4))],
                centre=heights,
                others=[side(rivals_left)],
                **side(own_left),
            )


def lines(game, hand):
    """Every game that plays of cards in sight lead to. After a new hand, only the piles are in sight."""
    seat, seen, waiting = game.to_move, set(), [(game, hand, True)]
    while waiting:
        game, hand, payoff = waiting.pop()
        view = game.view(seat)
        key = repr((hand, payoff, sorted(map(len, view["centre"])), view["players"][seat]["discards"]))
        if key in seen:
            continue
        seen.add(key)
        yield game
        for move in game.legal_moves():
            if "-C" in move and {"P": payoff, "H": bool(hand), "D": True}[move[0]]:
                after = game.clone()
                after.play(move)
                waiting.append((after, hand[1:] if move[0] == "H" else hand, payoff and move[0] != "P"))


def can_win(game, *, with_hand=True):
    seat = game.to_move
    hand = game.view()["hand"] if with_hand else []
    return any(each.over and each.result.winner == seat for each in lines(game, hand))


def lets_the_rival_win(game):
    return can_win(game, with_hand=False)


def after_a_discard(game):
    game = game.clone()
    game.play(next(move for move in game.legal_moves() if "-D" in move))
    return game


@cache
def wins():
    games = (endgame(seed, 1, 5) for seed in range(150))
    return [game for game in games if can_win(game)]


@cache
def dangers():
    """The rival wins after a plain discard, but not after some other turn."""
    games = (endgame(seed, 5, 1) for seed in range(300))
    return [
        game
        for game in games
        if lets_the_rival_win(after_a_discard(game))
        and any(not lets_the_rival_win(after_a_discard(each)) for each in lines(game, game.view()["hand"]))
    ]


@cache
def player_of(name):
    return load_agent(name).new_player()


def after_the_turn(game, name):
    game, seat, player = game.clone(), game.to_move, player_of(name)
    player.start(game.rules, seat, 1)
    while game.to_move == seat:
        game.play(player.move(game.view(), game.legal_moves(), []))
    return game


@pytest.mark.parametrize("name", SEARCHERS)
def test_a_win_in_plain_sight_is_taken(name):
    assert len(wins()) > 50
    for game in wins():
        assert after_the_turn(game, name).over, game


@pytest.mark.parametrize("name", SEARCHERS)
def test_a_safe_turn_is_found(name):
    assert len(dangers()) > 30
    for game in dangers():
        after = after_the_turn(game, name)
        assert after.over or not lets_the_rival_win(after), game


def test_no_win_is_claimed_where_there_is_none():
    judge = Judge(load_agent("lookahead:nodes=1"))
    games = [endgame(seed, 1, 5) for seed in range(150)]
    assert [judge.ranked(game.view())[0].verdict == "wins" for game in games] == list(map(can_win, games))


@pytest.mark.parametrize("name", SEARCHERS)
def test_a_win_eleven_plays_deep_and_past_a_new_hand(name):
    piles = [[J, 10, 9], [8, 7, 6], [5, 4, 3]]
    game = game_at(hand=[A, 2], payoff=[Q], discards=piles, others=[{"payoff": [5, 5]}])
    assert after_the_turn(game, name).result.winner == 0


def test_a_leader_takes_the_win_that_an_empty_stock_offers():
    game = game_at(
        hand=[Q, 5], payoff=[9, 9], centre=[J], others=[{"hand": [3], "payoff": [4] * 3}], stock_size=0
    )
    assert after_the_turn(game, "lookahead").result.winner == 0


def test_a_trailer_refills_an_empty_stock():
    game = game_at(
        hand=[Q, 5], payoff=[9] * 3, centre=[J], others=[{"hand": [3], "payoff": [4] * 2}], stock_size=0
    )
    assert not after_the_turn(game, "lookahead").over
