from collections import Counter

import numpy as np
import pytest
from positions import A, K, deck, game_at
from random_games import mixed_rules, walk

from spite import Game, InputError
from spite.envs import ACTIONS, encode, unpack


def as_documented(view):
    """The observation, built the obvious way from the table in the docs."""
    seat, players = view["seat"], view["players"]
    piles = [view["hand"], view["set_aside"], *view["centre"]]
    piles += [pile for player in players for pile in (*player["discards"], [player["payoff_top"]])]
    unseen = deck(view.rules) - Counter(card for pile in piles for card in pile)
    row = [view["hand"].count(rank) for rank in range(1, 14)] + [unseen[rank] for rank in range(1, 14)]
    row += [*map(len, view["centre"]), 12, 12, 12][:4]
    row += [view["stock_size"], len(view["set_aside"])]
    for player in players[seat:] + players[:seat]:
        discards = [*player["discards"], [], [], []][:4]
        row += [player["payoff_top"], player["payoff_size"], player["hand_size"], *map(len, discards)]
        for pile in discards:
            row += (pile[::-1] + [0] * 8)[:8]
    return row


def test_observations_and_masks_are_as_documented_under_any_rules():
    passes = deep_piles = 0
    for seed in range(50):
        game = Game(mixed_rules(seed), seed=seed)
        for move in walk(game, seed):
            observation, mask = encode(game.view())
            assert observation.tolist() == as_documented(game.view())
            assert [ACTIONS[action] for action in np.flatnonzero(mask)] == game.legal_moves()
            passes += move == "pass"
            deep_piles += unpack(observation)["depths"].max() > 8
    assert passes and deep_piles


def test_the_numbers_of_the_actions_never_change():
    numbers = {"P-C1": 0, "P-C4": 3, "H1-C1": 8, "H1-D1": 12, "H13-D4": 111, "D1-C1": 112, "pass": 144}
    assert {move: ACTIONS.index(move) for move in numbers} == numbers
    assert len(ACTIONS) == 145


def test_unpack_names_the_parts():
    rival = {"hand": [5], "payoff": [3, 4]}
    game = game_at(hand=[A, A, K], payoff=7, discards=[[], [9, 8]], centre=[2], others=[rival], to_move=1)
    observation, _ = encode(game.view())
    parts = {name: part.tolist() for name, part in unpack(observation).items()}
    assert parts == {
        "hand": [2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1],
        "unseen": [5, 7, 8, 7, 8, 8, 7, 7, 7, 8, 8, 8, 7],
        "centre": [2, 0, 0, 12],
        "stock_size": 74,
        "set_aside_size": 0,
        "payoff_top": [7, 4],
        "payoff_size": [20, 2],
        "hand_size": [3, 1],
        "depths": [[0, 2, 0, 0], [0, 0, 0, 0]],
        "discards": [[[0] * 8, [8, 9, 0, 0, 0, 0, 0, 0], [0] * 8, [0] * 8], [[0] * 8] * 4],
    }
    assert unpack(np.tile(observation, (5, 3, 1)))["discards"].shape == (5, 3, 2, 4, 8)
    with pytest.raises(InputError, match="110, 149"):
        unpack(observation[:-1])
