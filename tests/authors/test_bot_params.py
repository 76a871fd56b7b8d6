"""What a bot is told at the start, how long it may take to get there, and how it is found."""

import json
from pathlib import Path

import numpy as np
import pytest
from arenas import play, python_command

from spite import Game, InputError, load_agent
from spite.agents.agent_file import write_agent_file
from spite.agents.bots import command
from spite.agents.bots.serving import answers

BOT = """
import json, sys, time
{before}
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        open("params.json", "w").write(json.dumps(message["params"]))
    if message["type"] == "move":
        {thinking}
        print(json.dumps({{"move": message["legal"][0]}}), flush=True)
"""


@pytest.fixture
def bot(write):
    def bot(before="", thinking="pass", folder="."):
        write(f"{folder}/bot.py", BOT.format(before=before, thinking=thinking))
        return python_command("-S", "bot.py")

    return bot


def told(agent, folder="."):
    """As text, since 3 and 3.0 are equal in Python, and different to a bot in a typed language."""
    assert play(agent, games=1)[1].forfeits == []
    return Path(folder, "params.json").read_text()


def test_a_bot_gets_params_with_the_types_that_they_were_given(bot, write):
    params = 'depth = 2\ncode = "7"\nweights = [0.5, {a = 1}]'
    write("a.toml", f"agent = {json.dumps(bot())}\n[params]\n{params}")
    rest = '"weights": [0.5, {"a": 1}]'
    assert told(bot()) == "{}"
    assert told("a.toml") == f'{{"depth": 2, "code": "7", {rest}}}'
    typed = "a.toml:Depth=2.5,code=8,bold=True,style=calm"
    assert told(typed) == f'{{"depth": 2.5, "code": "8", {rest}, "bold": true, "style": "calm"}}'
    assert told(load_agent(bot(), depth=np.int64(3), rate=1.0)) == '{"depth": 3, "rate": 1.0}'


def test_params_show_in_a_bots_name_and_identity():
    plain = load_agent("cmd:node bot.mjs --x=1")
    changed = plain.with_params(depth=2).with_params(depth=3)
    assert changed.name == "cmd:node bot.mjs --x=1:depth=3"
    assert plain.identity() == {"agent": "cmd:node bot.mjs --x=1", "params": {}, "files": {}}
    assert changed.identity() == plain.identity() | {"params": {"depth": 3}}


@pytest.mark.parametrize("value", [float("nan"), None, [None], {1, 2}, object()])
def test_a_value_that_json_or_toml_cannot_hold_is_refused(value):
    with pytest.raises(InputError, match="depth must be a number, true or false"):
        load_agent("cmd:node bot.mjs", depth=value)


def test_a_saved_bot_runs_in_its_own_folder_with_its_params_and_data(bot, write):
    write("bots/book.txt", "1")
    write("bots/a.toml", f'agent = {json.dumps(bot(folder="bots"))}\ndata_files = ["book.txt"]')
    agent = load_agent("bots/a.toml", depth=4, table={"a b": [1, True]})
    write_agent_file(agent, Path(write("runs/one/agent.toml", "")))
    assert load_agent("runs/one/agent.toml").identity() == agent.identity()
    assert told("runs/one/agent.toml", "bots") == '{"depth": 4, "table": {"a b": [1, true]}}'
    write("bots/book.txt", "2")
    assert load_agent("runs/one/agent.toml").identity() != agent.identity()
    with pytest.raises(InputError, match=r"book\.txt has changed since"):
        play(agent)


def test_spite_bot_takes_the_params_that_its_agent_declares_for_one_game():
    game = Game(seed=1)

    def answered(*given):
        starts = ({"type": "start", "params": params} for params in given)
        messages = [each for start in starts for each in (start, {"type": "move", "view": game.view()})]
        agent = load_agent(lambda view, legal, place=0: legal[place], place=1)
        return [json.loads(line)["move"] for line in answers(agent, map(json.dumps, messages))]

    legal = game.legal_moves()
    assert answered({}, {"place": 2, "unheard_of": [1]}, {}) == [legal[1], legal[2], legal[1]]
    with pytest.raises(InputError, match=r"line 1: .*place must be a whole number"):
        answered({"place": 0.5})


def test_a_slow_start_up_is_no_forfeit_and_no_part_of_the_time_per_move(bot):
    _, played = play(bot(before="time.sleep(1.2)"), games=1, move_timeout=0.8)
    assert played.forfeits == [] and played.nanoseconds[0, 0] < 1.2e9


def test_a_bot_that_never_answers_gets_the_start_up_allowance_once(bot, monkeypatch):
    monkeypatch.setattr(command, "START_UP_SECONDS", 0.2)
    _, played = play(bot(thinking="time.sleep(600)"), games=2, move_timeout=0.1)
    assert [each.cause for each in played.forfeits] == [
        "did not answer within 0.1 s, nor in a further 0.2 s for its start-up",
        "did not answer within 0.1 s",
    ]


def test_a_program_in_the_working_folder_needs_its_path(write):
    write("mine.sh", "")
    with pytest.raises(InputError, match=r"is on the PATH; the file in the folder is \./mine\.sh"):
        play("cmd:mine.sh")
