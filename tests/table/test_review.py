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
        assert ada.ask("review/run/5/grades?seat=1")["turns"][0]["played"][0]["move"] == replay.moves[0]
        assert "no game 6" in ada.send("review/run/6").json()["error"]
    assert game["names"] == list(replay.agents)
    assert [scene["played"]["move"] for scene in game["scenes"][1:]] == list(replay.moves)
    assert game["result"]["scores"] == list(replay.result.scores)


def test_without_a_tournament_the_error_names_the_option(ada):
    assert "--review" in ada.send("review/run/0").json()["error"]


def test_a_mistake_has_one_size_and_one_turn_number_in_the_review_and_the_report(tmp_path):
    run = spite.run_tournament(
        ["random", "greedy"], rules={"payoff": 3}, games=2, jobs=1, out=tmp_path / "run", progress=False
    )
    (worst,) = spite.analyse(run, "random", game=0, worst=1, jobs=1, progress=False).worst.itertuples()
    with sitting(tmp_path, review=run.folder) as ada:
        while len(turns := ada.ask("review/run/0/grades")["turns"]) < worst.turn:
            pass
    (shown,) = [each for each in turns[worst.turn - 1]["decisions"] if each["at"] == worst.move]
    assert (shown["loss"], shown["chance_lost"]) == (round(worst.loss, 1), worst.chance_lost)


@pytest.mark.slow
def test_an_agents_notes_are_shown_as_text_beside_their_move(tmp_path, open_page):
    def noting(view, legal):
        return {"move": legal[-1], "notes": {"reason": f"<b>{legal[-1]}</b>\nis the last one"}}

    rules, run = {"payoff": 3, "max_turns": 4}, tmp_path / "run"
    spite.run_tournament([noting, noting], rules=rules, games=1, jobs=1, out=run, progress=False)
    with sitting(tmp_path, review=run) as ada:
        page = open_page(f"{ada.url}#review/run/0/0")
        for move in spite.replay(run, 0).moves[:2]:
            page.locator(".notes", has_text=f"reason: <b>{move}</b>").wait_for()
            page.keyboard.press("ArrowRight")
