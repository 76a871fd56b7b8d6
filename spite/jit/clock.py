"""Python's performance counter, for compiled code."""

import sys
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_INT64 = ir.IntType(64)


@intrinsic
def nanoseconds(_: Any) -> Any:
    """``time.perf_counter_ns()``, through the C function behind it, which does not need the GIL."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if sys.version_info >= (3, 13):
            shape = ir.FunctionType(ir.IntType(32), [_INT64.as_pointer()])
            time = cgutils.alloca_once(builder, _INT64)
            builder.call(
                cgutils.get_or_insert_function(builder.module, shape, "PyTime_PerfCounterRaw"), [time]
            )
            return builder.load(time)
        shape = ir.FunctionType(_INT64, [])
        return builder.call(
            cgutils.get_or_insert_function(builder.module, shape, "_PyTime_GetPerfCounter"), []
        )

    return types.int64(), generate
