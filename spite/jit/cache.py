"""Machine code on disk, so that a kernel compiles once.

numba's own cache keeps a function whose callee in another file has changed, and crashes on a damaged file.
Here a file is named after all that goes into its code, and has a checksum.
"""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from platformdirs import user_cache_path

from spite.jit.sources import source_hash
from spite.support.files import write_atomically
from spite.support.progress import notice

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_SETTINGS_THAT_SHAPE_CODE = ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "USING_SVML")


def code_file(folder: str, context: Any, *inputs: object) -> Path:
    """Where the code is kept that these ``inputs`` give, with the present compiler on this processor."""
    settings = [getattr(numba.config, name, None) for name in _SETTINGS_THAT_SHAPE_CODE]
    tools = sys.version, numba.__version__, llvmlite.__version__, np.__version__, settings
    key = hashlib.sha256(repr((inputs, tools, context.codegen().magic_tuple())).encode()).hexdigest()
    return Path(
        os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("spite-and-malice"), folder, f"{key[:32]}.code"
    )


def load_code(file: Path, context: Any) -> CompileResult | None:
    """None if it has to be compiled."""
    try:
        data = file.read_bytes()
    except OSError:
        return None
    checksum, pickled = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
    if checksum != hashlib.sha256(file.name.encode() + pickled).digest():
        notice(f"{file} in the compile cache is damaged, and is being rebuilt.")
        return None
    return CompileResult._rebuild(context, *pickle.loads(pickled))


def save_code(file: Path, compiled: CompileResult) -> None:
    """Where that cannot be done, the next process compiles again."""
    if not compiled.library.has_dynamic_globals:  # Those are addresses, which hold in this process only.
        pickled = serialize.dumps(compiled._reduce())
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, hashlib.sha256(file.name.encode() + pickled).digest() + pickled)


class KernelCache(NullCache):
    """What numba asks for a kernel's code, before and after it compiles."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._module, self._name = function.__module__, function.__qualname__
        source_hash(self._module)  # Now, in case the files are edited while this process runs.

    def load_overload(self, signature: Any, context: Any) -> CompileResult | None:
        return load_code(self._file(signature, context), context)

    def save_overload(self, signature: Any, compiled: CompileResult) -> None:
        save_code(self._file(signature, compiled.target_context), compiled)

    def _file(self, signature: Any, context: Any) -> Path:
        return code_file(
            "kernels", context, source_hash(self._module), self._module, self._name, str(signature)
        )
