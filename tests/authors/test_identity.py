"""A run never goes on with another player under the same name."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from arenas import SHORT, play

from spite import Game, InputError, load_agent, run_tournament, toolkit
from spite.agents.current import current_agent
from spite.runs.manifest import differences

PREAMBLE = """
import collections, functools, threading, types
import numpy as np
def f(legal): return legal[0]
def g(legal): return legal[-1]
def holding(*parts): return lambda view, legal: parts
def nested(value):
    for _ in range(2000): value = [value]
    return value
def marked(value):
    agent = lambda view, legal: agent.value
    agent.value = value
    return agent
def slotted(value):
    class Slotted:
        __slots__ = ()
        def move(self, view, legal): return value
    return Slotted()
def subclassed(value):
    class Table(dict):
        def move(self, view, legal): return value
    return Table()
def in_module(value):
    module = types.ModuleType("settings")
    module.INDEX = value
    return lambda view, legal: legal[module.INDEX]
"""
# The agents of each pair play differently.
PAIRS = [
    ("holding(f, g, f)", "holding(f, g, g)"),
    ("holding([1], 2)", "holding([1, 2])"),
    ("holding(nested(1))", "holding(nested(2))"),
    ("marked(1)", "marked(2)"),
    ("slotted(1)", "slotted(2)"),
    ("subclassed(1)", "subclassed(2)"),
    ("in_module(0)", "in_module(1)"),
    ("lambda view, legal, rng: rng", "lambda view, legal, seed: seed"),
    ("holding(types.SimpleNamespace(pick=lambda: 1))", "holding(types.SimpleNamespace(pick=lambda: 2))"),
    ("holding(collections.deque([lambda: 1]))", "holding(collections.deque([lambda: 2]))"),
    ("holding({f, 'a', ('b', g)}, f)", "holding({f, 'a', ('b', g)}, g)"),
    (
        "holding(types.SimpleNamespace(lock=threading.Lock(), model='a.onnx'))",
        "holding(types.SimpleNamespace(lock=threading.Lock(), model='b.onnx'))",
    ),
]


def identity_of(expression):
    cell = {"__name__": "__main__"}
    exec(PREAMBLE, cell)
    return load_agent(eval(expression, cell)).identity()


@pytest.mark.parametrize(("one", "other"), PAIRS)
def test_different_agents_in_memory_have_different_identities(one, other):
    assert identity_of(one) == identity_of(one) != identity_of(other)


@pytest.mark.slow
def test_an_identity_is_the_same_in_another_session():
    agents = ", ".join(one for one, _ in PAIRS)
    identities = f"[spite.load_agent(each).identity() for each in [{agents}]]"
    script = f"{PREAMBLE}\nimport json, spite\nprint(json.dumps({identities}))"
    assert json.loads(subprocess.check_output([sys.executable, "-c", script])) == [
        identity_of(one) for one, _ in PAIRS
    ]


def run(agent, games):
    return run_tournament([agent, "greedy"], rules=SHORT, games=games, jobs=1, out="run", progress=False)


TRAINED = """
from pathlib import Path
INDEX = int((Path(__file__).parent / "model" / "weights").read_text())
def f(view, legal): return legal[INDEX]
"""


@pytest.mark.parametrize("declared", ['["model/weights"]', '[Path(__file__).parent / "model"]'])
def test_a_declared_data_file_is_part_of_the_identity(write, declared):
    write("mine/model/weights", "0")
    agent = load_agent(write("mine/a.py", f"{TRAINED}f.data_files = {declared}"))
    write("mine/model/weights", "-1")
    [change] = differences(agent.identity(), load_agent("mine/a.py").identity(), "a")
    assert change.startswith("a.contents.model")
    with pytest.raises(InputError, match="has changed since the agent was loaded"):
        play(agent)
    write("mine/model/weights", "0")
    assert load_agent("mine/a.py").identity() == agent.identity()


@pytest.mark.parametrize(
    ("declared", "cause"), [('["weigths"]', "data_files: .*did you mean .*weights"), ("3", "a list of paths")]
)
def test_a_bad_declaration_is_refused(write, declared, cause):
    write("weights", "")
    with pytest.raises(InputError, match=cause):
        load_agent(write("a.py", f"def f(view, legal): ...\nf.data_files = {declared}"))


@pytest.mark.slow
def test_a_manifest_without_contents_goes_on_and_then_has_them(write):
    write("brain/__init__.py", "INDEX = 0")
    agent = write("a.py", "import brain\ndef f(view, legal): return legal[brain.INDEX]")
    manifest = run(agent, 2).manifest
    contents = manifest["agents"][agent].pop("contents")
    Path("run/manifest.json").write_text(json.dumps(manifest | {"format": 1}))
    assert run(agent, 4).manifest["agents"][agent]["contents"] == contents


def test_an_agent_by_name_is_loaded_again_when_a_file_behind_it_changes(write, monkeypatch):
    write("inner.toml", 'agent = "greedy"\n[params]\nking_reach = 1')
    first = current_agent(write("outer.toml", 'agent = "inner.toml"'))
    assert current_agent("outer.toml") is first
    write("inner.toml", 'agent = "greedy"\n[params]\nking_reach = 2')
    assert current_agent("outer.toml").params["king_reach"] == 2
    write("other/outer.toml", 'agent = "random"')
    monkeypatch.chdir("other")
    assert current_agent("outer.toml").params == {}


def test_the_toolkit_follows_a_changed_agent_file(write):
    game = Game(seed=1)
    for agent in ("lookahead", "learned"):
        file = write("judge.toml", f'agent = "{agent}"')
        assert toolkit.evaluate(game, 0, agent=file) == toolkit.evaluate(game, 0, agent=agent)
