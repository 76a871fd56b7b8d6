import json
import shlex
import sys

import pytest
from level_files import untuned_document
from positions import position_with
from table.sitting import OWN_GREEDY, SHORT, eager, save_game, sitting, steps_of

from spite import InputError, Rules, load_agent
from spite.table import seats
from spite.table.opponents import offered, opponent

BOT = """
import json, sys
for line in sys.stdin:
    with open(sys.argv[1], "a") as log:
        log.write(line)
    if (message := json.loads(line))["type"] == "move":
        print(json.dumps({"move": message["legal"][0]}), flush=True)
"""


def described(opponents):
    return [(each.agent.name, each.rules.payoff, each.target) for each in opponents]


def test_the_levels_have_their_own_piles_and_targets():
    levels = described(offered([], None, None))
    assert levels[:3] == [("easy", 13, 0.75), ("medium", 20, 0.5), ("hard", 26, 0.2)]
    assert [name for name, *_ in levels[3:]] == ["beginner", "expert", "master", "adaptive"]


def test_a_users_agent_keeps_the_name_of_a_level():
    mine = load_agent("greedy").named("expert")
    experts = [each for each in offered([mine], None, None) if each.agent.name == "expert"]
    assert [each.identity["agent"] for each in experts] == ["greedy"]


def test_rules_apply_to_named_agents_and_void_a_levels_target():
    opponents = described(offered(["greedy", "hard"], None, 5))
    assert opponents[:3] == [("greedy", 5, None), ("hard", 5, None), ("easy", 13, 0.75)]
    assert described(offered([], None, 13))[:2] == [("easy", 13, 0.75), ("medium", 13, None)]


def test_an_exported_level_plays_under_its_own_rules_and_a_whole_export_replaces_the_levels(in_tmp_path):
    document = untuned_document({"easy": ({"preset": "skipbo", "payoff": 2}, {"skill": 0.3})})
    (in_tmp_path / "levels.json").write_text(json.dumps(document))
    opponents = offered(["levels.json:easy"], None, None)
    assert described(opponents)[:2] == [("levels.json:easy", 2, 0.5), ("easy", 13, 0.75)]
    assert described(offered(["levels.json"], None, None)) == [("easy", 2, 0.5)]
    assert described(offered([in_tmp_path / "levels.json"], None, 3)) == [("easy", 3, None)]
    assert [name for name, *_ in described(offered(["levels.json", "greedy"], None, None))] == [
        "greedy",
        "easy",
    ]
    with sitting(in_tmp_path, *opponents) as ada:
        game = ada.play(
            ada.deal(), until=lambda game: game["scene"]["at"] and game["scene"]["played"]["seat"]
        )[-1]
    assert (game["names"][1], len(game["scene"]["centre"])) == ("levels.json:easy", 4)


@pytest.mark.parametrize(
    ("name", "rules", "cause"),
    [
        ("cheater", None, "hidden cards"),
        ("greedy", Rules(players=3), "2 seats"),
        ("cmd:no-such-program-anywhere", None, "cannot be started"),
    ],
)
def test_who_cannot_sit_is_refused_at_the_start(name, rules, cause):
    with pytest.raises(InputError, match=cause):
        opponent(name, rules)


def test_a_bot_is_told_the_whole_game_once(tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    name = "cmd:" + shlex.join([sys.executable, str(tmp_path / "bot.py"), str(tmp_path / "log")])
    save_game(tmp_path, against=name)
    with sitting(tmp_path, opponent(name, SHORT)) as ada:
        states = ada.play(1)
    start, *asked, end = map(json.loads, (tmp_path / "log").read_text().splitlines())
    played = [state["scene"]["played"] for state in states[1:]]
    assert all(list(each) == ["seat", "move", "card"] for each in played)
    last_asked = max(index for index, each in enumerate(played) if each["seat"] == 1)
    assert (start["type"], start["seat"], start["rules"]) == ("start", 1, SHORT.to_dict())
    assert [each for message in asked for each in message["history"]] == played[:last_asked]
    assert (end["type"], end["scores"]) == ("end", states[-1]["result"]["scores"])


def crash():
    raise RuntimeError("out of ideas")


def loop_for_ever():
    while True:
        pass


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (crash, "out of ideas"),
        (sys.exit, "SystemExit"),
        (lambda: "P-D1", "P-D1 is illegal"),
        (lambda: None, "None is not a move"),
        (loop_for_ever, "no move after"),
    ],
)
def test_a_failing_agent_leaves_the_game_to_be_taken_up_again(tmp_path, monkeypatch, fault, cause):
    if fault is loop_for_ever:
        monkeypatch.setattr(seats, "MOVE_SECONDS", 0.3)
    mended = tmp_path / "mended"

    def flaky(view, legal):
        return eager(legal) if mended.exists() else fault()

    agent = load_agent(flaky)
    save_game(tmp_path, position_with(to_move=1), against=agent)
    with sitting(tmp_path, opponent(agent)) as ada:
        before = ada.ask("games/1")
        response = ada.send("games/1/reply", {"at": 0})
        assert response.status_code == 502
        assert cause in response.json()["error"]
        assert ada.ask("games/1") == before
        mended.touch()
        monkeypatch.undo()
        assert ada.ask("games/1/reply", {"at": 0})["scene"]["at"] == 1


def test_a_game_goes_on_against_a_changed_agent_only_once_the_person_agrees(tmp_path):
    save_game(tmp_path, position_with(SHORT, to_move=1), against=OWN_GREEDY)
    with sitting(tmp_path) as ada:
        notice = ada.ask("games/1")["changed"]
        assert notice.startswith("greedy has changed since this game began: ")
        assert ada.send("games/1/reply", {"at": 0}).json() == {"error": notice}
        assert ada.ask("games/1/accept-change", {})["changed"] is None
        ada.ask("games/1/reply", {"at": 0})
        ada.ask("games/1/resign", {})
        # Two agents played it, so it is in the record of neither.
        assert [(row["offered"], row["losses"]) for row in ada.lobby()["record"]] == [
            (True, 0),
            (False, 1),
        ]


def test_a_game_goes_on_against_a_level_as_it_was_before_it_was_retuned(tmp_path):
    old = load_agent("easy:skill=0.6").named("easy")
    for data, level in ((tmp_path / "before", old), (tmp_path / "after", "easy")):
        save_game(data, against=old)
        with sitting(data, opponent(level, SHORT)) as ada:
            assert ada.play(1)[0]["changed"] is None
    assert steps_of(tmp_path / "before", 1) == steps_of(tmp_path / "after", 1)


def test_an_edited_agent_file_is_a_changed_agent(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("def move(view, legal):\n    return legal[0]\n")
    save_game(tmp_path, position_with(SHORT, to_move=1), against=f"{path}:move")
    with sitting(tmp_path, opponent(f"{path}:move", SHORT)) as ada:
        assert ada.ask("games/1")["changed"] is None
    path.write_text("def move(view, legal):\n    return legal[-1]\n")
    with sitting(tmp_path, opponent(f"{path}:move", SHORT)) as ada:
        assert "has changed since" in ada.send("games/1/reply", {"at": 0}).json()["error"]


def test_a_saved_game_does_not_start_a_program_that_was_not_named(ada, tmp_path):
    name = "cmd:" + shlex.join([sys.executable, "-c", f"open({str(tmp_path / 'ran')!r}, 'w')"])
    save_game(tmp_path, position_with(to_move=1), against=name)
    assert "start spite play with that agent" in ada.send("games/1/reply", {"at": 0}).json()["error"]
    assert not (tmp_path / "ran").exists()
