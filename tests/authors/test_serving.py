"""``spite bot``."""

import json
import subprocess
import sys

import pytest
from positions import game_at

from spite import Game, InputError, Rules, load_agent
from spite.agents.bots.serving import answers

START = {"type": "start", "protocol": 1, "rules": Rules().to_dict(), "seat": 0, "seed": 1}


def asking(game):
    return {"type": "move", "view": game.view(), "legal": game.legal_moves()}


def moves_of(agent, *messages):
    lines = [message if isinstance(message, str) else json.dumps(message) for message in messages]
    return [json.loads(line)["move"] for line in answers(load_agent(agent), lines)]


def test_a_view_that_does_not_follow_from_the_last_gets_a_new_plan():
    long_plan = game_at(hand=[1, 2, 3, 9, 9], payoff=[4])
    other = game_at(hand=[7, 9, 9, 9, 9], payoff=[8], centre=[6])
    assert moves_of("lookahead", START, asking(long_plan), asking(other)) == ["H1-C1", "H7-C1"]


def test_without_a_start_the_rules_are_classic():
    assert moves_of("greedy", asking(game_at(payoff=1))) == ["P-C1"]


def test_unknown_fields_and_message_types_are_ignored():
    game = Game(seed=2)
    plain, later = asking(game), asking(game) | {"clock": 5}
    later["view"]["weather"] = later["view"]["players"][0]["mood"] = "fine"
    later_start = START | {"rules": START["rules"] | {"jokers": 0}}
    noise = [{"type": "chat"}, {"type": "end"}, "", {}]
    assert moves_of("greedy", *noise, START, later_start, *noise, later) == moves_of("greedy", START, plain)


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        (["rubbish"], "line 1: not valid JSON"),
        (["[]"], "line 1: expected a JSON object"),
        ([START | {"protocol": 2}], "protocol 2 is newer"),
        ([START | {"rules": "secrets.toml"}], "rules must be an object"),
        ([START, {"type": "move", "view": {"seat": 0}}], "line 2: view: hand is missing"),
    ],
)
def test_a_bad_message_is_refused_with_its_line(messages, cause):
    with pytest.raises(InputError, match=cause):
        moves_of("greedy", *messages)


def test_the_cheater_cannot_be_a_bot():
    with pytest.raises(InputError, match="hidden cards"):
        moves_of("cheater")


def test_what_an_agent_prints_stays_out_of_the_answers(write):
    write(
        "loud.py",
        "import os\nprint('a')\ndef f(view, legal):\n print('b'); os.write(1, b'c'); return legal[0]",
    )
    game = Game(seed=2)
    sent = "".join(json.dumps(message) + "\r\n" for message in (START, asking(game)))
    command = [sys.executable, "-m", "spite", "bot", "loud.py:f"]
    done = subprocess.run(command, input=sent, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == {"move": game.legal_moves()[0]}
    assert {"a", "b", "c"} <= set(done.stderr)
