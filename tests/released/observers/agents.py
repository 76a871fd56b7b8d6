"""Built-in players, users' agents in files and notebooks, exports, positions and the bot protocol."""

import json
import sys
from functools import cache
from pathlib import Path

import needs
import pytest
from released.observing import QUIETLY, SPITE, always, digest, match, observer, output_of, played, printed_by

import spite

_RULES = {
    "classic": ("classic", 2),
    "traditional": ("traditional", 2),
    "skipbo": ("skipbo", 2),
    "three players": ("classic", 3),
}
_PAYOFF = 8
_PYTHON = "{}.{}".format(*sys.version_info)


def write():
    Path("python-version").write_text(_PYTHON)
    game = game_under_way()
    Path("position.json").write_text(json.dumps(game.position()))
    Path("view.json").write_text(json.dumps(game.view()))
    Path("questions.jsonl").write_text("".join(json.dumps(message) + "\n" for message in _questions()))
    for name in notebook():
        _notebook_run(name, games=2)


def game_under_way(rules="classic", moves=40):
    game = spite.Game(rules, seed=5)
    for _ in range(moves):
        game.play(game.legal_moves()[0])
    return game


def _questions():
    for moves in range(0, 60, 3):
        game = game_under_way(moves=moves)
        rules = game.rules.to_dict()
        yield {"type": "start", "protocol": 1, "rules": rules, "seat": game.to_move, "seed": moves}
        yield {"type": "move", "view": game.view(), "legal": game.legal_moves(), "history": []}


@cache
def _built_in_names():
    return [agent["name"] for agent in json.loads(printed_by("agents --json")[0])["agents"]]


def _samples_worlds(name):
    return name in ("montecarlo", "cheater")


@observer(_built_in_names, slow=_samples_worlds, writes=False)
def built_in_plays(name):
    signatures = {}
    for label, (preset, players) in _RULES.items():
        rules = spite.Rules.load(preset, players=players, payoff=_PAYOFF)
        signatures[label] = match(name, rules=rules, games=players * (1 if _samples_worlds(name) else 6))
    return signatures | {"params": spite.load_agent(name).params}


@observer(
    [
        "stingy.toml",
        "chained.toml",
        "optimization/agent.toml",
        "levels.json:easy",
        "levels.json:medium:skill=0.9",
        "learned:weights=training/learned.weights",
        "learned:weights=stopped-training/learned.weights",
        "skilled:weights=tuning/levels.weights",
        "montecarlo:worlds=4",
        "montecarlo:worlds=4,evaluation=handwritten",
    ],
    writes=False,
)
def named_agent_plays(name):
    return {"name": spite.load_agent(name).name, "games": match(name)}


@observer(["house.toml", "classic", "traditional", "skipbo"], writes=False)
def rules_load(name):
    return spite.Rules.load(name).to_dict()


@observer(["position.json", "view.json"], writes=False)
def position_is_advised_on(file):
    return spite.advise(file, "learned", limit=3).to_dict()


def need_same_python():
    """A notebook agent is hashed and pickled as bytecode, which is another in each version of Python."""
    if (recorded := Path("python-version").read_text()) != _PYTHON:
        pytest.skip(f"recorded with Python {recorded}")


def notebook(file=Path("notebook.py")):
    """By name, functions that make the agents of a notebook which has just been run."""
    scope = {"__name__": "__main__"}
    exec(compile(file.read_text(), "<cell>", "exec", dont_inherit=True), scope)
    return scope["AGENTS"]


def _notebook_run(name, games):
    if "file's" in name and sys.platform != "linux":
        pytest.skip("the notebook names this file by a path that only Linux has")
    agents, out = {"mine": notebook()[name](), "greedy": "greedy"}, Path("notebook-runs", name)
    return spite.run_tournament(agents, rules={"payoff": 4}, games=games, out=out, **QUIETLY)


@observer(
    lambda: notebook(Path(__file__).parents[1] / "inputs" / "notebook.py"),
    slow=lambda name: "compiled" in name,
)
def notebook_run_goes_on(name):
    need_same_python()
    assert spite.load_run(Path("notebook-runs", name)).played == 2
    return played(_notebook_run(name, games=4))


def _answers(*command):
    lines = output_of(*command, given=Path("questions.jsonl").read_text()).splitlines()
    return " ".join(json.loads(line)["move"] for line in lines)


@observer(["levels.json:medium"], slow=always)
def bot_answers(agent):
    return _answers(*SPITE, "bot", agent)


@observer(["cmd:node bot.mjs"])
def bot_is_told(agent):
    needs.node()
    match(agent, games=2)
    messages = [json.loads(line) for line in Path("told.jsonl").read_text().splitlines()]
    return {message["type"]: message for message in messages}  # The last of each type.


@observer(["tuning"])
def levels_export_again(folder):
    spite.export_levels(folder, "again.json")
    spite.export_levels(folder, "again.mjs")
    document, node = json.loads(Path("again.json").read_text()), needs.node()
    return {
        "levels": document["levels"],
        "games": match("again.json:medium"),
        "conformance": digest([case["moves"] for case in document["conformance"]]),
        "the stored module answers": _answers(node, "levels.mjs", "bot", "medium"),
        "the new module answers": _answers(node, "again.mjs", "bot", "medium"),
    }
