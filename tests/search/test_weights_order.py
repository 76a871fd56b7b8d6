"""Weights belong to one order of the inputs, even where two inputs have the same shape."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import spite

LOAD = "import spite; spite.load_agent({!r}).weights()"


def test_weights_are_refused_once_two_inputs_have_changed_places(tmp_path):
    network, first, second = "expert", "_REACH", "_REACH_NEXT"
    package = shutil.copytree(
        Path(spite.__file__).parent, tmp_path / "spite", ignore=shutil.ignore_patterns("__pycache__")
    )
    source = package / "network" / network / "inputs.py"
    text = source.read_text("utf-8")
    one, other = (re.search(rf"^{name} = .*\n", text, re.MULTILINE)[0] for name in (first, second))
    source.write_text("".join({one: other, other: one}.get(line, line) for line in text.splitlines(True)))
    done = subprocess.run(
        [sys.executable, "-c", LOAD.format(network)], cwd=tmp_path, capture_output=True, text=True
    )
    assert "the weights are for another network" in done.stderr
