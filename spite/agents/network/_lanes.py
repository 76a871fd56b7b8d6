"""The hidden layer as one machine vector, which LLVM splits to fit the processor's registers.

Left to itself, numba adds rows up in memory and widens 16-bit numbers to 64 bits.
"""

from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

# A power of two, since LLVM takes other lengths apart. Twice as many would not fit in AVX2's registers.
UNITS = 128
ACTIVE_MAX = 511  # A unit's sum at which it is fully on.
SQUARE_SHIFT = 5
_FACTOR_SHIFTS = (5, 6)  # With SQUARE_SHIFT they add up to 16.

Lanes: TypeAlias = Any  # UNITS 16-bit numbers, as one value.

_SHORTS = ir.VectorType(ir.IntType(16), UNITS)
_INTS = ir.VectorType(ir.IntType(32), UNITS)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name=f"Lanes{UNITS}")


_LANES = _Lanes()


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, _SHORTS)


def _pointer(context: Any, builder: Any, array_type: Any, array: Any) -> Any:
    return builder.bitcast(context.make_array(array_type)(context, builder, array).data, _SHORTS.as_pointer())


@intrinsic
def zeros(_: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _SHORTS(None)

    return _LANES(), generate


@intrinsic
def load(_: Any, row: Any) -> Any:
    """The UNITS numbers of an int16 array."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_pointer(context, builder, row, args[0]), align=2)

    return _LANES(row), generate


@intrinsic
def store(_: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[1], _pointer(context, builder, row, args[0]), align=2)
        return context.get_dummy_value()

    return types.none(row, _LANES), generate


@intrinsic
def add(_: Any, first: Any, second: Any) -> Any:
    """Sums wrap at 16 bits."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.add(*args)

    return _LANES(_LANES, _LANES), generate


@intrinsic
def weigh_squares(_: Any, sums: Any, weights: Any) -> Any:
    """The 32-bit sum over the units of ``(clip(sum, 0, ACTIVE_MAX) ** 2 >> SQUARE_SHIFT) * weight``."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        active = args[0]
        for comparison, limit in (("<", 0), (">", ACTIVE_MAX)):
            limits = _SHORTS([limit] * UNITS)
            active = builder.select(builder.icmp_signed(comparison, active, limits), limits, active)
        # The upper half of a 16-bit product is one instruction, so the factors are scaled to end up there.
        factors = (
            builder.zext(builder.shl(active, _SHORTS([shift] * UNITS)), _INTS) for shift in _FACTOR_SHIFTS
        )
        squares = builder.lshr(builder.mul(*factors), _INTS([16] * UNITS))
        reduce_type = ir.FunctionType(_INTS.element, [_INTS])
        add_up = cgutils.get_or_insert_function(
            builder.module, reduce_type, f"llvm.vector.reduce.add.v{UNITS}i32"
        )
        total = builder.call(add_up, [builder.mul(squares, builder.sext(args[1], _INTS))])
        return builder.sext(total, ir.IntType(64))

    return types.int64(_LANES, _LANES), generate
