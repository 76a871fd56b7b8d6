"""The CPU time of the calling thread, for compiled code."""

import time
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from spite.jit.clock import nanoseconds

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


@intrinsic
def _clock_gettime(_: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        timespec = ir.LiteralStructType([_INT64, _INT64])
        shape = ir.FunctionType(_INT32, [_INT32, timespec.as_pointer()])
        function = cgutils.get_or_insert_function(builder.module, shape, "clock_gettime")
        reading = cgutils.alloca_once(builder, timespec)
        builder.call(function, [_INT32(time.CLOCK_THREAD_CPUTIME_ID), reading])
        seconds, fraction = (builder.extract_value(builder.load(reading), field) for field in range(2))
        return builder.add(builder.mul(seconds, _INT64(10**9)), fraction)

    return types.int64(), generate


# Windows counts CPU time in steps of 16 ms, so the wall time has to do there.
cpu_nanoseconds = _clock_gettime if hasattr(time, "CLOCK_THREAD_CPUTIME_ID") else nanoseconds
