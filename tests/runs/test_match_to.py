"""The chance of winning a match to a total."""

import json
from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from commands import printed_by

import spite
from spite import InputError
from spite.stats.match_to import match_chance


def exact(scores, total):
    """By going through every series of games, in fractions."""
    results = Counter(tuple(game) for game in scores if any(game))

    @cache
    def chance(a, b):
        if max(a, b) >= total:
            return Fraction(1, 2) if a == b else int(a > b)
        return sum(count * chance(a + x, b + y) for (x, y), count in results.items()) / Fraction(
            results.total()
        )

    return float(chance(0, 0))


def chance_of(scores, total):
    return match_chance(np.array(scores), np.arange(len(scores)) // 2, total)


@pytest.mark.parametrize(
    ("scores", "total", "expected"),
    [
        ([(25, 0), (25, 0), (0, 25)], 50, 20 / 27),  # The best of three, at two to one.
        ([(25, 0), (25, 0), (0, 25), (0, 0)], 26, 20 / 27),
        ([(30, 20), (20, 20)], 20, 3 / 4),  # Both get there: by more, or equally.
    ],
)
def test_small_cases(scores, total, expected):
    assert chance_of(scores, total)[0] == pytest.approx(expected) == exact(scores, total)


def test_a_sweep_of_few_games_is_not_certain():
    chance, low, high = chance_of([(25, 0)] * 6, 50)
    assert chance == high == 1 and 0.2 < low < 0.5


@pytest.mark.parametrize(("win_rate", "games"), [(0.9, 20), (0.6, 200)])
def test_the_interval_covers_the_true_chance(win_rate, games):
    results = np.array([(5, 1), (7, 0), (1, 5), (0, 7)])
    counts = np.array([win_rate, win_rate, 1 - win_rate, 1 - win_rate]) / 2
    truth, rng = (
        exact(results.repeat(np.rint(20 * counts).astype(int), axis=0).tolist(), 12),
        np.random.default_rng(0),
    )
    found = np.array([chance_of(rng.choice(results, games, p=counts), 12) for _ in range(200)])
    assert np.mean((found[:, 1] <= truth) & (truth <= found[:, 2])) > 0.92
    assert games < 100 or np.mean(found[:, 2] - found[:, 1]) < 1.15 * 2 * 1.96 * found[:, 0].std()


@pytest.mark.parametrize("players", [2, 3])
def test_the_command_gives_each_pairing_the_chance_of_its_scores(play, players):
    agents, rules = ["greedy", "casual", "random"], {"payoff": 4, "players": players}
    play(agents, rules=rules, games=12, out="one")
    play(agents[::-1], rules=rules, games=12, seed=1, out="other")
    games = spite.load_run("one", "other").games().to_dict("records")
    by_agent = [{game[f"agent_{k}"]: game[f"score_{k}"] for k in range(players)} for game in games]
    for pairing in json.loads(printed_by("show", "other", "one", "--match-to", 300, "--json"))["pairings"]:
        a, b, (low, high) = pairing["a"], pairing["b"], pairing["match_interval"]
        scores = [(game[a], game[b]) for game in by_agent if a in game and b in game]
        assert low <= pairing["match_win_rate"] == pytest.approx(exact(scores, 300))
        assert high >= pairing["match_win_rate"]
    assert "first with 300 points" in printed_by("show", "one", "--match-to", 300)


def test_what_has_no_such_chance(play):
    play([lambda view, legal: "P-D9", "greedy"], games=2, out="forfeits")
    assert spite.load_run("forfeits", match_to=100).to_dict()["pairings"][0]["match_win_rate"] is None
    play(["greedy", "random"], out="run")
    for points, message in ((0, "too small"), (10**9, "over the limit of 10,000")):
        with pytest.raises(InputError, match=message):
            spite.load_run("run", match_to=points)
