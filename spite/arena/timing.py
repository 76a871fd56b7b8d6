"""Timing a sample of compiled agents' plans, from inside the fast loop."""

import time
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from spite.jit.clock import nanoseconds
from spite.jit.decorators import Record, helper
from spite.jit.native import call_at

# Of one agent at one table: a sample of its moves, and the CPU time that they took.
TIMING = np.dtype([("moves", "i8"), ("nanoseconds", "i8")])

# Reading the clock costs as much as a greedy move, so after the first moves few games are timed.
_ALWAYS_TIMED_MOVES = 500
_ONE_GAME_IN = 1024
_SLOWEST_CLOCK = 1000  # Nanoseconds. A reading that took longer was interrupted.
# The CPU clock is slow to read, so quick agents go by the wall clock, without any long wait for a core.
_QUICK_MOVE, _LONGEST_QUICK_PLAN = 1000, 50_000

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


@helper
def wants_timing(timing: Record, seed: int) -> bool:
    """A game's ``seed`` picks the sample, since every nth game could fall in step with the tables."""
    return timing["moves"] < _ALWAYS_TIMED_MOVES or seed % _ONE_GAME_IN == 0


@helper
def timed_plan(view: Record, planner: Record, timing: Record) -> int:
    """Have a planner make its plan, add the time to its ``timing``, and return the number of moves."""
    is_quick = timing["nanoseconds"] < _QUICK_MOVE * timing["moves"]
    before, start = _now(is_quick), _now(is_quick)
    count = call_at(planner["policy"], view, planner)
    taken = _now(is_quick) - start - min(start - before, _SLOWEST_CLOCK)
    timing["nanoseconds"] += min(taken, _LONGEST_QUICK_PLAN) if is_quick else taken
    return count


@helper
def _now(is_quick: bool) -> int:
    return nanoseconds() if is_quick else _cpu_nanoseconds()


@intrinsic
def _clock_gettime(_: Any) -> Any:
    """The CPU time of the calling thread."""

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
_cpu_nanoseconds = _clock_gettime if hasattr(time, "CLOCK_THREAD_CPUTIME_ID") else nanoseconds
