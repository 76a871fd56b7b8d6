"""The hidden layer as one machine vector of 16-bit numbers.

Left to itself, numba adds rows up in memory and widens 16-bit numbers to 64 bits.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from spite.jit.vectors import Vector, VectorType, as_lanes, reduced

UNITS = 128  # Twice as many would not fit in AVX2's registers.
ACTIVE_MAX = 511  # A unit's sum at which it is fully on.
SQUARE_SHIFT = 5
_FACTOR_SHIFTS = (5, 6)  # With SQUARE_SHIFT they add up to 16.


def zeros_of(units: int) -> Callable[[], Vector]:
    """A compiled function that gives a layer of zeros. LLVM takes apart any width but a power of two."""
    layer = VectorType(16, units)

    @intrinsic
    def zeros(_: Any) -> Any:
        return layer(), lambda *_: layer.lanes(None)

    return zeros


@intrinsic
def weigh_squares(_: Any, sums: Any, weights: Any) -> Any:
    """The 32-bit sum over the units of ``(clip(sum, 0, ACTIVE_MAX) ** 2 >> SQUARE_SHIFT) * weight``."""
    shorts, units = sums.lanes, sums.lanes.count
    ints = ir.VectorType(ir.IntType(32), units)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        active, row = args[0], as_lanes(context, builder, weights, args[1], shorts)
        for comparison, limit in (("<", 0), (">", ACTIVE_MAX)):
            limits = shorts([limit] * units)
            active = builder.select(builder.icmp_signed(comparison, active, limits), limits, active)
        # The upper half of a 16-bit product is one instruction, so the factors are scaled to end up there.
        factors = (
            builder.zext(builder.shl(active, shorts([shift] * units)), ints) for shift in _FACTOR_SHIFTS
        )
        squares = builder.lshr(builder.mul(*factors), ints([16] * units))
        return reduced(builder, "add", builder.mul(squares, builder.sext(row, ints)))

    return types.int64(sums, weights), generate
