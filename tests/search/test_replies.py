"""Training a reply to one fixed opponent."""

import sys
from pathlib import Path

import pytest

import spite
from spite.network.weights import Weights

SOFT_ON_JACKS = Path(__file__).parents[2] / "agents" / "soft_on_jacks.py"
EAGER = """
def eager(view, legal):
    return min(legal, key=lambda move: (move[0] != "P", "-C" not in move, move))
"""
BOT = """
import json, sys

for line in sys.stdin:
    if (message := json.loads(line))["type"] == "move":
        print(json.dumps({"move": eager(message["view"], message["legal"])}), flush=True)
"""


def train(against, folder, **changes):
    settings = {"games": 128, "rules": {"payoff": 2}, "jobs": 1, "progress": False}
    return spite.train(against=against, out=folder, **settings | changes)


@pytest.mark.slow
def test_it_finds_a_planted_weakness(tmp_path):
    """The gain is about 0.8 cards, and the standard error 0.25."""
    run = train(SOFT_ON_JACKS, tmp_path, games=3200, rules="classic")
    assert run.comparison["difference"]["lead"] > 0.25 and not run.comparison["keeps_start"]


def test_a_training_that_does_harm_hands_back_its_start(tmp_path, monkeypatch):
    monkeypatch.setattr("spite.training.rounds._REPLYING_RATE", 1.0)
    run = train("lookahead", tmp_path, rules={"payoff": 8})
    assert run.comparison["choice"]["win_rate"] < 0 == run.comparison["difference"]["win_rate"]
    assert "keeps the weights that it started from" in str(run)
    first, last = map(Weights.read_any, sorted((tmp_path / "checkpoints").iterdir()))
    assert Weights.read_any(run.weights) == first != last
    run.weights.unlink()
    assert Weights.read_any(train("lookahead", tmp_path, rules={"payoff": 8}).weights) == first


def test_the_summary_sets_the_reply_beside_plain_expert(tmp_path):
    run = train("greedy", tmp_path)
    assert run.curve["games"].tolist() == [0, 128] and run.weights.name == "expert.weights"
    reply, plain, difference = (run.to_dict()["comparison"][key] for key in ("reply", "plain", "difference"))
    for figure in ("win_rate", "lead"):
        assert difference[figure] == pytest.approx(reply[figure] - plain[figure])
    assert plain["interval"][0] < plain["win_rate"] < plain["interval"][1] and plain["lead"] > 0
    assert "lower bound" in str(run) and str(spite.load_run(tmp_path)) == str(run) == str(
        train("greedy", tmp_path)
    )
    with pytest.raises(spite.InputError, match="different run: against"):
        train("random", tmp_path)


@pytest.mark.slow
def test_an_agent_teaches_the_same_as_a_function_and_as_a_bot(tmp_path):
    (tmp_path / "mine.py").write_text(EAGER)
    (tmp_path / "bot.py").write_text(EAGER + BOT)
    names = {
        "function": tmp_path / "mine.py",
        "bot": f"cmd:{sys.executable} {tmp_path / 'bot.py'}",
        "other": "random",
    }
    function, bot, other = (
        train(agent, tmp_path / name).curve["error"].iloc[-1] for name, agent in names.items()
    )
    assert function == bot != other


def test_an_opponents_crash_in_training_stops_it(tmp_path):
    def fragile(view, legal, history):
        """Only training asks it for a move in the middle of a game without a history."""
        if not history and sum(map(len, view["players"][view["seat"]]["discards"])):
            raise ValueError("lost track")
        return legal[0]

    with pytest.raises(spite.SpiteError, match=r"fragile failed: .*lost track"):
        train(fragile, tmp_path)
    assert spite.load_run(tmp_path).comparison is None
