"""The hidden layer as one machine vector, which LLVM splits to fit the processor's registers.

Left to itself, numba adds rows up in memory and widens 16-bit numbers to 64 bits.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

UNITS = 128  # Twice as many would not fit in AVX2's registers.
ACTIVE_MAX = 511  # A unit's sum at which it is fully on.
SQUARE_SHIFT = 5
_FACTOR_SHIFTS = (5, 6)  # With SQUARE_SHIFT they add up to 16.

Lanes: TypeAlias = Any  # 16-bit numbers, one for each unit of a layer, as one value.


class _Lanes(types.Type):
    def __init__(self, units: int) -> None:
        super().__init__(name=f"Lanes{units}")
        self.shorts = ir.VectorType(ir.IntType(16), units)


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, lanes.shorts)


def _pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """To the int16 array that an operation takes after its lanes."""
    data = context.make_array(signature.args[1])(context, builder, args[1]).data
    return builder.bitcast(data, args[0].type.as_pointer())


def zeros_of(units: int) -> Callable[[], Lanes]:
    """A compiled function that gives lanes of zeros. LLVM takes apart any width but a power of two."""
    lanes = _Lanes(units)

    @intrinsic
    def zeros(_: Any) -> Any:
        return lanes(), lambda *_: lanes.shorts(None)

    return zeros


@intrinsic
def store(_: Any, lanes: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[0], _pointer(context, builder, signature, args), align=2)
        return context.get_dummy_value()

    return types.none(lanes, row), generate


@intrinsic
def add(_: Any, lanes: Any, row: Any) -> Any:
    """The lanes plus a row of an int16 array. Sums wrap at 16 bits."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.add(args[0], builder.load(_pointer(context, builder, signature, args), align=2))

    return lanes(lanes, row), generate


@intrinsic
def weigh_squares(_: Any, sums: Any, weights: Any) -> Any:
    """The 32-bit sum over the units of ``(clip(sum, 0, ACTIVE_MAX) ** 2 >> SQUARE_SHIFT) * weight``."""
    shorts, units = sums.shorts, sums.shorts.count
    ints = ir.VectorType(ir.IntType(32), units)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        active, row = args[0], builder.load(_pointer(context, builder, signature, args), align=2)
        for comparison, limit in (("<", 0), (">", ACTIVE_MAX)):
            limits = shorts([limit] * units)
            active = builder.select(builder.icmp_signed(comparison, active, limits), limits, active)
        # The upper half of a 16-bit product is one instruction, so the factors are scaled to end up there.
        factors = (
            builder.zext(builder.shl(active, shorts([shift] * units)), ints) for shift in _FACTOR_SHIFTS
        )
        squares = builder.lshr(builder.mul(*factors), ints([16] * units))
        add_up = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(ints.element, [ints]), f"llvm.vector.reduce.add.v{units}i32"
        )
        total = builder.call(add_up, [builder.mul(squares, builder.sext(row, ints))])
        return builder.sext(total, ir.IntType(64))

    return types.int64(sums, weights), generate
