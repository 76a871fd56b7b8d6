"""The decorators of all compiled code, and its cache.

numba keeps a cached function even when a callee in another file has changed. So each module's kernels
are cached in a folder named after the hash of that module and of all that it imports from the package.
"""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numba
from numba.core import event
from numba.extending import register_jitable
from platformdirs import user_cache_path

from spite.jit.compiler import KernelCompiler, ScalarCompiler
from spite.jit.sources import source_hash
from spite.support.progress import notice

Record: TypeAlias = Any  # One element of a numpy structured array.
Array: TypeAlias = Any
_Function = TypeVar("_Function", bound=Callable[..., Any])

# Kernels never allocate, so they run without reference counting, which would cost more than their work.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "forceinline": True}
HELPER_OPTIONS = {"no_cfunc_wrapper": True, "pipeline_class": KernelCompiler, **_OPTIONS}


@cache
def _cache_root() -> Path | None:
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("spite-and-malice"))
    root /= "bounds-checked" if numba.config.BOUNDSCHECK else "kernels"
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        return None
    return root


def _cached(function: _Function, **options: Any) -> _Function:
    root = _cache_root()
    users_folder = numba.config.CACHE_DIR
    if root is not None:
        numba.config.CACHE_DIR = str(root / source_hash(function.__module__))
    try:
        return numba.njit(cache=root is not None, no_cfunc_wrapper=True, **_OPTIONS, **options)(function)
    finally:
        numba.config.CACHE_DIR = users_folder


def kernel(function: _Function) -> _Function:
    """Compile, on first use, a function that Python calls. The machine code is cached on disk."""
    return _cached(function, pipeline_class=ScalarCompiler)


def vector_kernel(function: _Function) -> _Function:
    """A kernel whose loops are long enough to vectorise, with sums of floats in any order."""
    return _cached(function, pipeline_class=KernelCompiler, fastmath=True)


def helper(function: _Function) -> _Function:
    """Let compiled code call a function. Called from Python, it stays plain Python."""
    return register_jitable(**HELPER_OPTIONS)(function)


class _CompileNotice(event.Listener):
    told = False  # Once is enough for a process.

    def on_start(self, _: object) -> None:
        if not _CompileNotice.told:
            _CompileNotice.told = True
            notice(
                "Compiling, which can take a minute. The engine and the built-in agents need it only once."
            )

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def announcing_compiles() -> Iterator[None]:
    """Tell the user why there is a wait, if something has to be compiled because it is not in the cache."""
    with event.install_listener("numba:compile", _CompileNotice()):
        yield
