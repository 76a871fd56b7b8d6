"""The decorators of all compiled code."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar, cast

import numba
from numba import types
from numba.core import event
from numba.core.registry import CPUDispatcher
from numba.extending import register_jitable

from spite.jit.cache import KernelCache
from spite.jit.compiler import HelperCompiler, KernelCompiler, SubroutineCompiler, VectorCompiler
from spite.support.errors import InputError
from spite.support.progress import notice

if numba.config.DISABLE_JIT:
    raise InputError("NUMBA_DISABLE_JIT is set, but the engine runs only as machine code; unset it")

Record: TypeAlias = Any  # One element of a numpy structured array.
Array: TypeAlias = Any
_Function = TypeVar("_Function", bound=Callable[..., Any])

# Kernels never allocate, so they run without reference counting, which would cost more than their work.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "forceinline": True}
HELPER_OPTIONS = {"no_cfunc_wrapper": True, "pipeline_class": HelperCompiler, **_OPTIONS}


class _Kernel(CPUDispatcher):
    """Python calls its cached machine code. Compiled code takes it in as a helper, which compiles faster."""

    def __init__(self, function: Callable[..., Any], compiler: type[KernelCompiler], **options: Any) -> None:
        flags = {"nopython": True, "no_cfunc_wrapper": True, **_OPTIONS, **options}
        super().__init__(function, targetoptions=flags, pipeline_class=compiler)
        self._cache = KernelCache(function)
        self._as_helper = numba.njit(no_cpython_wrapper=True, **HELPER_OPTIONS, **options)(function)

    @property
    def _numba_type_(self) -> types.Dispatcher:
        return types.Dispatcher(self._as_helper)


def kernel(function: _Function) -> _Function:
    """Compile, on first use, a function that Python calls. The machine code is cached on disk."""
    return cast(_Function, _Kernel(function, KernelCompiler))


def vector_kernel(function: _Function) -> _Function:
    """A kernel whose loops are long enough to vectorise, with sums of floats in any order."""
    return cast(_Function, _Kernel(function, VectorCompiler, fastmath=True))


def helper(function: _Function) -> _Function:
    """Let compiled code call a function. Called from Python, it stays plain Python."""
    return register_jitable(**HELPER_OPTIONS)(function)


def subroutine(function: _Function) -> _Function:
    """A helper that is large, or seldom needed, and so is called rather than copied into each caller."""
    options = HELPER_OPTIONS | {"forceinline": False, "pipeline_class": SubroutineCompiler}
    return register_jitable(**options)(function)


class _CompileNotice(event.Listener):
    told = False  # Once is enough for a process.

    def on_start(self, _: object) -> None:
        if not _CompileNotice.told:
            _CompileNotice.told = True
            notice("Compiling, which takes a little while. The engine and the built-ins need it only once.")

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def announcing_compiles() -> Iterator[None]:
    """Tell the user why there is a wait, if something has to be compiled because it is not in the cache."""
    with event.install_listener("numba:compile", _CompileNotice()):
        yield
