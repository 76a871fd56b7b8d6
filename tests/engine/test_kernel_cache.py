"""The cache of machine code, tried on a small package that has the real decorators."""

import os
import shutil
import subprocess
import sys

import pytest

from spite import _jit

CALLEE = "from spite._jit import helper\n\n@helper\ndef bonus():\n    return {}\n"
MIDDLE = (
    "from spite._jit import helper\nfrom spite.callee import bonus\n\n"
    "@helper\ndef doubled():\n    return 2 * bonus()\n"
)
CALLER = """
from spite._jit import kernel, on_compiling
from spite.middle import doubled

@kernel
def total():
    return 100 + doubled()

def main():
    with on_compiling(lambda: print("compiled")):
        print(total())
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "spite"
    folder.mkdir()
    shutil.copy(_jit.__file__, folder)
    sources = {"__init__": "", "callee": CALLEE.format(1), "middle": MIDDLE, "caller": CALLER}
    for name, source in sources.items():
        (folder / f"{name}.py").write_text(source)
    return folder


def run(package, cache):
    command = [sys.executable, "-B", "-c", "from spite.caller import main; main()"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    done = subprocess.run(command, cwd=package.parent, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_a_kernel_is_cached_until_a_callee_in_another_file_changes(package, tmp_path):
    assert run(package, tmp_path / "cache") == ["compiled", "102"]
    assert run(package, tmp_path / "cache") == ["102"]
    (package / "callee.py").write_text(CALLEE.format(2))
    assert run(package, tmp_path / "cache") == ["compiled", "104"]


def test_kernels_run_where_no_cache_can_be_written(package, tmp_path):
    # A file in the way stops the superuser too, which permissions would not.
    (tmp_path / "file").touch()
    (package / "__pycache__").touch()
    assert run(package, tmp_path / "file" / "cache") == ["compiled", "102"]
