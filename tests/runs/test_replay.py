import json
from pathlib import Path

import pytest

import spite
from spite import InputError
from spite.agents.catalogue import BuiltIn
from spite.runs.store.replay import replays

AGENTS = ["greedy:spare=5", "random"]


def first_move(view, legal):
    return legal[0]


@pytest.mark.parametrize("rules", ["classic", {"preset": "skipbo", "players": 3, "payoff": 8}])
def test_a_game_played_again_is_the_recorded_one(play, small_parts, rules):
    recorded, bare = (play(AGENTS, rules=rules, games=12, record=record) for record in (12, 0))
    again = list(replays(bare.folder, range(12)))
    assert [game.moves for game in again] == [game.moves for game in replays(recorded.folder, range(12))]
    for game, row in zip(again, bare.games().itertuples(), strict=True):
        assert (game.result.winner, len(game.moves), game.agents[1]) == (row.winner, row.moves, row.agent_1)
    shown = again[5].to_dict()
    assert len(shown["positions"]) == len(shown["moves"]) + 1
    assert [position["to_move"] is None for position in shown["positions"][-2:]] == [False, True]
    assert " ".join(again[5].moves[-1:]) in str(again[5])


def test_record_counts_the_games_of_each_pairing(play):
    result = play([first_move, *AGENTS], games=4, record=2)
    assert all(spite.replay(result, game).moves for game in range(6))
    with pytest.raises(InputError, match="not recorded, and first_move is not a built-in"):
        spite.replay(result, 6)
    assert spite.replay(result, 10).agents == tuple(AGENTS)


def test_an_agent_file_is_replayed_as_it_was(play):
    Path("mine.toml").write_text('agent = "greedy"\n[params]\nking_reach = 0')
    result = play(["mine.toml", "greedy"])
    Path("mine.toml").unlink()
    assert len(spite.replay(result, 3).moves) == result.games()["moves"][3]


def test_changed_play_is_refused_unless_the_game_was_recorded(play, monkeypatch):
    result, planner = play(AGENTS, record=2), BuiltIn.new_planner
    monkeypatch.setattr(BuiltIn, "new_planner", lambda _: planner(BuiltIn("greedy")))
    with pytest.raises(InputError, match="now ends differently"):
        spite.replay(result, 2)
    assert spite.replay(result, 1).moves


def test_changed_weights_are_refused(play):
    manifest = play(AGENTS, out="run").manifest
    manifest["agents"]["random"]["weights"] = "0123"
    Path("run/manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match=r"random\.weights was 0123"):
        spite.replay("run", 0)


def test_a_game_that_is_not_there_is_refused_before_any_is_shown(play):
    with pytest.raises(InputError, match="no game 20; its last game is 19"):
        next(replays(play(AGENTS).folder, range(10, 10**15)))
