"""A compiled agent in a file compiles once, and what is kept is never stale."""

import json
import subprocess
import sys

import pytest
from arenas import play

from spite import load_agent
from spite.agents.user import machine_code
from spite.agents.user.contents import Contents

AGENT = """
from pathlib import Path
import numpy as np
from spite import compiled
import brain
WEIGHTS = np.array([int((Path(__file__).parent / "weights").read_text())])

@compiled.policy
def f(view, legal):
    return legal[brain.index(WEIGHTS[0]) % len(legal)]
"""
# A recursive helper stays a function of its own in the machine code.
BRAIN = """
import numba
@numba.njit("i8(i8)"{})
def index(weight):
    return {} if weight < 2 else index(weight - 1) + index(weight - 2)
"""


def version(write, folder, *, weight=1, step=1, options=""):
    write(f"{folder}/weights", str(weight))
    write(f"{folder}/brain.py", BRAIN.format(options, step))
    return write(f"{folder}/a.py", AGENT)


def key_of(file):
    code = load_agent(file)._code
    with code.source.loaded():
        return machine_code.file_for(Contents(code.get(), whole_modules=True), code.source)


def test_the_key_follows_helpers_and_undeclared_weights(write):
    key = key_of(version(write, "v"))
    assert key is not None and key_of("v/a.py") == key
    assert len({key, key_of(version(write, "v", weight=2)), key_of(version(write, "v", step=2))}) == 3
    assert key_of(version(write, "v", options=", cache=True")) is None


IN_ANOTHER_PROCESS = """
import json, pathlib, sys, spite
from spite.agents.user import compiled, machine_code
named = machine_code.code_file
machine_code.code_file = lambda *inputs: pathlib.Path("kept", named(*inputs).name)
machine_code._package_hash = str
compiles, real = [], compiled._compile
compiled._compile = lambda *args: (compiles.append(1), real(*args))
places, game = [], spite.Game(seed=1)
for file in sys.argv[1:]:
    player = spite.load_agent(file).new_player()
    places.append(game.legal_moves().index(player.move(game.view(), [], [])))
print(json.dumps([places, len(compiles)]))
"""


@pytest.mark.slow
def test_other_processes_use_the_kept_code_of_the_right_version(write):
    def places_and_compiles(*files):
        return json.loads(subprocess.check_output([sys.executable, "-c", IN_ANOTHER_PROCESS, *files]))

    one, two = version(write, "v1", weight=2, step=1), version(write, "v2", weight=2, step=2)
    assert places_and_compiles(one) == [[2], 1]
    assert places_and_compiles(two) == [[4], 1]
    assert places_and_compiles(one, two) == [[2, 4], 0]


@pytest.mark.slow
def test_a_notebooks_agent_compiles_again_when_its_globals_have_changed():
    cell = {"__name__": "__main__", "INDEX": 0}
    exec("from spite import compiled\n@compiled.policy\ndef f(view, legal): return legal[INDEX]", cell)
    play(cell["f"])
    cell["INDEX"] = -1
    assert play(cell["f"])[1].moves == play(lambda view, legal: legal[-1])[1].moves
