import tracemalloc

import numpy as np
import pytest

from spite import Rules, load_agent
from spite.runs.matches import Match, play_matches
from spite.workers.workers import Workers


@pytest.mark.parametrize("players", [2, 3])
def test_matches_are_the_games_of_a_gauntlet_on_any_workers(play, players):
    rules, greedy = Rules(players=players), load_agent("greedy")
    agents = [greedy.with_params(bury=bury) for bury in range(0, 300, 25)]
    matches = [
        Match(agent, greedy, rules, deals, 7) for agent in agents for deals in (range(5), range(5, 30))
    ]
    with Workers(jobs=1) as one, Workers(jobs=3) as three:
        results, again = list(play_matches(one, matches)), list(play_matches(three, matches))
    assert all(np.array_equal(a.batch.rows, b.batch.rows) for a, b in zip(results, again, strict=True))
    pairing = play(agents[0], against=greedy, rules=rules, games=30 * players, seed=7).pairings.iloc[0]
    early, late = results[:2]
    assert (early.rate + late.rate).interval == (pairing["low"], pairing["high"])
    assert np.mean([*early.wins, *late.wins]) == pytest.approx(pairing["win_rate"])
    assert np.mean([*early.margins, *late.margins]) == pytest.approx(pairing["margin"])


def test_memory_does_not_grow_with_the_games(play, monkeypatch):
    monkeypatch.setattr("spite.runs.store.game_rows._PART_GAMES", 5000)
    monkeypatch.setattr("spite.workers.workers._MOST_CHUNK_GAMES", 1000)
    monkeypatch.setattr("spite.runs.manifest._MAX_MANIFEST_BYTES", 100_000)  # Reading reserves this much.
    quick, games = {"max_turns": 1}, 300_000
    play(["greedy", "random"], rules=quick)
    tracemalloc.start()
    try:
        play(["greedy", "random"], rules=quick, games=games)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < games * 16  # A game's row alone is four times that.
