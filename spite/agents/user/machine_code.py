"""Keeping a user's compiled agent on disk, so that it compiles once and not in every process.

numba's own cache looks at one file's date, and misses a changed helper or a global array of new weights. Here
the key covers all that goes into the machine code, and where that cannot be known, nothing is kept.
"""

import hashlib
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.extending import is_jitted

from spite.agents.user.contents import Contents
from spite.agents.user.fingerprint import is_users
from spite.agents.user.imports import is_in_library
from spite.agents.user.source import Source
from spite.jit.cache import code_file, load_code, save_code
from spite.jit.compiler import hide_callees

# These hand numba code to which no name in the function leads.
_REGISTERS_CODE = re.compile(r"\b(overload|overload_\w+|lower_builtin|jitclass|objmode)\b")
_MOST_KEPT = 200


def file_for(contents: Contents, source: Source) -> Path | None:
    """Where the code of a function of that ``source`` is kept. None if it may depend on anything else."""
    if not _is_all_in_sight(contents, source):
        return None
    inputs = contents.digest, source.digest, source.hashes, _package_hash(), _libraries_of(contents)
    return code_file("agents", cpu_target.target_context, *inputs)


@cache
def _package_hash() -> str:
    """Of all our source, since a user's function may call any of it."""
    files = sorted(Path(__file__).parents[2].rglob("*.py"))
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()


def _is_all_in_sight(contents: Contents, source: Source) -> bool:
    texts = dict(source.neighbours) | {file.name: file.text or "" for file in source.modules}
    functions = [each for each in contents.reached if isinstance(each, FunctionType) and is_users(each)]
    helpers = [each for each in contents.reached if is_jitted(each) and is_users(each.py_func)]
    return (
        not contents.opaque
        and not any(map(_REGISTERS_CODE.search, [source.text, *texts.values()]))
        # Helpers that are shared or cached may have been compiled from other values than we see.
        and all(each.__module__ in texts or each.__code__.co_filename == source.path for each in functions)
        and all(isinstance(helper._cache, NullCache) for helper in helpers)
    )


def _libraries_of(contents: Contents) -> list[tuple[str, int]]:
    """When each library that the function uses was installed."""
    names = {
        each.__name__ if isinstance(each, ModuleType) else getattr(each, "__module__", "")
        for each in contents.reached
    }
    files = {getattr(sys.modules.get(str(name)), "__file__", None) or "" for name in names}
    installed = (file for file in map(Path, sorted(files)) if is_in_library(file) and file.exists())
    return [(str(file), file.stat().st_mtime_ns) for file in installed]


class _SealedLibrary(JITCodeLibrary):
    """Keeps its callees to itself.

    numba tells functions of one name apart by a count that restarts in each process. Loaded in another, the
    code could otherwise be linked to another agent's helper.
    """

    def _optimize_final_module(self) -> None:
        hide_callees(self._final_module)
        super()._optimize_final_module()


class _SealingCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _SealedLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


def keepable(function: Any, file: Path) -> Any:
    """``numba.njit(function)``, under a name that no other agent's code has."""
    function.__qualname__ = f"agent_{file.stem}"
    return numba.njit(function, pipeline_class=_SealingCompiler)


@global_compiler_lock
def restore(function: Any, file: Path) -> bool:
    """Give a ``keepable`` function the machine code that was kept, if there is any."""
    context = function.targetctx
    context.refresh()
    rtsys.initialize(context)  # Unlike a kernel, a user's function may allocate.
    if (compiled := load_code(file, context)) is None:
        return False
    context.insert_user_function(compiled.entry_point, compiled.fndesc, [compiled.library])
    function.add_overload(compiled)
    return True


@global_compiler_lock
def keep(function: Any, file: Path) -> None:
    """Store the machine code of a ``keepable`` function, and drop the oldest of the others."""
    [compiled] = function.overloads.values()
    save_code(file, compiled)
    with suppress(OSError):
        for old in sorted(file.parent.glob("*.code"), key=lambda each: each.stat().st_mtime)[:-_MOST_KEPT]:
            old.unlink()
