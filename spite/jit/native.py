"""The few machine operations that kernels need and numba does not offer.

Compiled functions are passed around as addresses held in records. The game loop and the search then
compile once, whatever agents and evaluations they are given, and stay in the cache.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from spite.jit.decorators import Record

_type_of = cache(numba.from_dtype)  # It takes longer than many a short match.


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The index of the lowest set bit of a number that is not zero."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.true_bit)

    return types.int64(types.int64), generate


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), generate


@intrinsic
def copy_record(_: Any, target: Any, source: Any) -> Any:
    """One memcpy. numba's own assignment of a large record takes minutes to compile."""
    if target != source or not isinstance(target, types.Record):
        return None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, args[0], args[1], context.get_constant(types.intp, target.size), 1)
        return context.get_dummy_value()

    return types.none(target, source), generate


def record_reader(dtype: np.dtype[Any]) -> Callable[[int], Record]:
    """A compiled function from an address to the record of this ``dtype`` that lies there."""

    @intrinsic
    def record_at(_: Any, address: Any) -> Any:
        record_type = _type_of(dtype)

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.inttoptr(args[0], context.get_value_type(record_type))

        return record_type(types.int64), generate

    return record_at


@intrinsic
def call_at(_: Any, address: Any, view: Any, record: Any) -> Any:
    """Call the function of two records at an address from ``entry_point``. Its exceptions propagate."""
    arguments = (view, record)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        pointer_type = ir.PointerType(convention.get_function_type(types.int64, arguments))
        function = builder.inttoptr(args[0], pointer_type)
        status, result = convention.call_function(builder, function, types.int64, arguments, args[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, view, record), generate


def entry_point(function: Any, *dtypes: np.dtype[Any]) -> int:
    """Compile a numba ``function`` of records to a whole number, and return its address for ``call_at``."""
    arguments = tuple(map(_type_of, dtypes))
    function.compile(arguments)
    compiled = function.overloads[arguments]
    if types.unliteral(compiled.signature.return_type) != types.int64:
        raise TypeError(f"{function.__name__} must return an int64, not {compiled.signature.return_type}")
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def new_record(dtype: np.dtype[Any], data: bytes = b"") -> Record:
    """A record of ``data`` or zeros. It starts on a cache line, so that vector loads never straddle two."""
    cache_line = 64
    memory = np.zeros(dtype.itemsize + cache_line, np.uint8)
    start = -memory.ctypes.data % cache_line
    memory[start : start + len(data)] = np.frombuffer(data, np.uint8)
    return memory[start : start + dtype.itemsize].view(dtype)[0]


def address_of(record: Record) -> int:
    """Where a record lies. The caller keeps the record alive for as long as the address is used."""
    return int(np.frombuffer(record.data, np.uint8).ctypes.data)
