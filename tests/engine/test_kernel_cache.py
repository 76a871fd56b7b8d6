"""The cache of machine code, tried on a small package that has the real decorators."""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest

import spite
from spite.jit.compiler import KernelCompiler
from spite.jit.decorators import subroutine

CALLEE = "from spite.jit.decorators import helper\n\n@helper\ndef bonus():\n    return {}\n"
MIDDLE = (
    "from spite.jit.decorators import helper\nfrom spite.callee import bonus\n\n"
    "@helper\ndef doubled():\n    return 2 * bonus()\n"
)
CALLER = """
from spite.jit.decorators import announcing_compiles, kernel
from spite.middle import doubled

@kernel
def total():
    return 100 + doubled()

def main():
    with announcing_compiles():
        print(total())
"""
INDEXER = """
import numpy as np
from spite.jit.decorators import helper, kernel

@helper
def cell(table, row, column):
    return table[row, column]

@kernel
def move_up(table, row, column):
    table[row] = cell(table, row + 1, column)

def main():
    for row, column in ((0, 1), (0, -1), (-1, 0)):
        table = np.array([[1, 2], [3, 4]])
        try:
            move_up(table, row, column)
            print(table[0, 0])
        except IndexError:
            print("refused")
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "spite"
    folder.mkdir()
    for name in ("jit", "support"):
        shutil.copytree(Path(spite.__file__).with_name(name), folder / name)
    sources = {"__init__": "", "callee": CALLEE.format(1), "middle": MIDDLE, "caller": CALLER}
    for name, source in sources.items():
        (folder / f"{name}.py").write_text(source)
    return folder


def run(package, cache, **settings):
    command = [sys.executable, "-B", "-c", "from spite.caller import main; main()"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)} | settings
    done = subprocess.run(command, cwd=package.parent, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [*done.stderr.split(",")[:1] * bool(done.stderr), *done.stdout.split()]


def test_a_kernel_is_cached_until_a_callee_in_another_file_changes(package, tmp_path):
    assert run(package, tmp_path / "cache") == ["Compiling", "102"]
    assert run(package, tmp_path / "cache") == ["102"]
    (package / "callee.py").write_text(CALLEE.format(2))
    assert run(package, tmp_path / "cache") == ["Compiling", "104"]


@pytest.mark.parametrize(
    "statement",
    [
        "from .inner.callee import bonus",
        "from .inner import callee",
        "from . import inner",
        "from spite.inner import callee",
        "from spite.inner import bonus",
        "from spite.inner import (\n    bonus,\n)",
        "import os, spite.inner.callee as callee",
        "import spite",
        "try:\n    import missing\nexcept ImportError:\n    from spite.inner.callee import bonus",
        "def late():\n    from spite.inner.callee import bonus",
    ],
)
def test_the_key_follows_every_form_of_import(package, statement):
    (package / "inner").mkdir()
    (package / "inner" / "__init__.py").write_text("from .callee import bonus")
    (package / "inner" / "callee.py").write_text("from ..caller import total\nbonus = 1")
    (package / "middle.py").write_text(statement)

    def keys():
        sources = runpy.run_path(package / "jit" / "sources.py")
        return [sources["source_hash"](name) for name in ("spite.caller", "spite.callee")]

    before = keys()
    (package / "inner" / "callee.py").write_text("from ..caller import total\nbonus = 2")
    after = keys()
    assert after[0] != before[0]
    assert after[1] == before[1]


def test_damaged_code_is_rebuilt_with_a_notice(package, tmp_path):
    run(package, tmp_path / "cache")
    (file,) = tmp_path.glob("cache/*/*")
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)
    assert run(package, tmp_path / "cache") == [f"{file} in the compile cache is damaged", "102"]
    assert run(package, tmp_path / "cache") == ["102"]


def test_a_command_without_the_compiler_is_refused_in_one_line(tmp_path):
    command = [sys.executable, "-m", "spite", "tournament", "greedy", "random"]
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "NUMBA_DISABLE_JIT" in done.stderr


def test_kernels_run_where_no_cache_can_be_written(package, tmp_path):
    # A file in the way stops the superuser too, which permissions would not.
    (tmp_path / "file").touch()
    (package / "__pycache__").touch()
    assert run(package, tmp_path / "file" / "cache") == ["Compiling", "102"]


def test_bounds_checks_report_an_index_from_the_end(package, tmp_path):
    (package / "caller.py").write_text(INDEXER)
    assert run(package, tmp_path / "cache", NUMBA_BOUNDSCHECK="1") == ["4", "refused", "refused"]


def test_a_users_function_never_calls_a_kernels_own_copy_of_a_subroutine():
    """The optimiser changes the arguments of that copy, so such a call would read stray memory."""

    @subroutine
    def weighted(unused, first, second):
        return 10 * first + second

    def call(first, second):
        return weighted(7, first, second)

    as_kernel = numba.njit(pipeline_class=KernelCompiler)(call)
    assert as_kernel(1, 2) == 12
    assert numba.njit(call)(3, 4) == 34
