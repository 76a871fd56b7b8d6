import pytest
from table.sitting import save_game, sitting

import spite


def test_a_review_goes_through_the_game_as_it_was_played(ada, tmp_path):
    states = ada.play(save_game(tmp_path))
    scenes = ada.ask("review/saved/1")["scenes"]
    for scene in scenes:
        assert len(scene["players"][1]["hand"]) == scene["players"][1]["hand_size"]
        scene["players"][1]["hand"] = None
    assert scenes == [state["scene"] for state in states]


def test_the_adviser_agrees_with_its_own_moves_but_not_with_all_of_the_persons(ada, tmp_path):
    scenes = [state["scene"] for state in ada.play(save_game(tmp_path))]
    agreed = {0: set(), 1: set()}
    for scene in scenes[:-1]:
        agreed[scene["to_move"]].add(ada.ask(f"review/saved/1/advice/{scene['at']}")["agrees"])
    assert agreed[1] == {True}
    assert False in agreed[0]
    assert ada.send(f"review/saved/1/advice/{scenes[-1]['at']}").status_code == 404


@pytest.mark.parametrize("rules", [{"payoff": 3}, {"preset": "skipbo", "players": 3, "payoff": 3}])
def test_any_game_of_a_tournament_can_be_reviewed(tmp_path, rules):
    run = tmp_path / "run"
    spite.run_tournament(
        ["greedy", "random"], rules=rules, games=6, record=0, jobs=1, out=run, progress=False
    )
    replay = spite.replay(run, 5)
    with sitting(tmp_path, review=run) as ada:
        assert ada.ask("lobby")["run"] == {"name": "run", "games": 6}
        game = ada.ask("review/run/5")
        assert ada.ask("review/run/5/advice/0")["plan"][0]["move"] in next(replay.states()).legal_moves()
        assert "no game 6" in ada.send("review/run/6").json()["error"]
    assert game["names"] == list(replay.agents)
    assert [scene["played"]["move"] for scene in game["scenes"][1:]] == list(replay.moves)
    assert game["result"]["scores"] == list(replay.result.scores)


def test_without_a_tournament_the_error_names_the_option(ada):
    assert "--review" in ada.send("review/run/0").json()["error"]
