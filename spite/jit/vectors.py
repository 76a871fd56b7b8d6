"""Several numbers as one machine vector, so that all cards or units are worked on at once, without a branch.

LLVM splits a vector to fit the processor's registers. The second operand of an operation may be a vector, an
array that is as long, or one number for every lane.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

Vector: TypeAlias = Any
WIDTH = 16  # Of a vector by card: room for every card, in whole registers.
_COUNT_BITS = 4  # As in a hand.
_WORD = ir.IntType(32)
_WORDS = ir.VectorType(_WORD, WIDTH)


class VectorType(types.Type):
    def __init__(self, bits: int, width: int) -> None:
        super().__init__(name=f"Vector{width}x{bits}")
        self.lanes = ir.VectorType(ir.IntType(bits), width)


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, vector.lanes)


_BY_CARD = VectorType(_WORD.width, WIDTH)


def as_lanes(context: Any, builder: Any, kind: Any, operand: Any, lanes: Any) -> Any:
    """An operand of the numba type ``kind``, as a vector of the LLVM type ``lanes``."""
    if isinstance(kind, types.Array):
        assert kind.dtype.bitwidth == lanes.element.width
        data = context.make_array(kind)(context, builder, operand).data
        return builder.load(builder.bitcast(data, lanes.as_pointer()), align=lanes.element.width // 8)
    if isinstance(kind, types.Integer):
        first = builder.insert_element(lanes(None), builder.trunc(operand, lanes.element), _WORD(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_WORD, lanes.count)(None))
    return operand


def reduced(builder: Any, operation: str, vector: Any) -> Any:
    """All the lanes made into one 64-bit number, by one of LLVM's reductions."""
    lanes = vector.type
    name = f"llvm.vector.reduce.{operation}.v{lanes.count}{lanes.element}"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(lanes.element, [lanes]), name)
    return builder.sext(builder.call(function, [vector]), ir.IntType(64))


def _lane_by_lane(operation: Callable[[Any, Any, Any], Any]) -> Any:
    @intrinsic
    def combine(_: Any, first: Any, second: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return operation(builder, args[0], as_lanes(context, builder, second, args[1], first.lanes))

        return first(first, types.unliteral(second)), generate

    return combine


plus = _lane_by_lane(lambda builder, a, b: builder.add(a, b))  # It wraps at the width of a lane.
common = _lane_by_lane(lambda builder, a, b: builder.and_(a, b))
lesser = _lane_by_lane(lambda builder, a, b: builder.select(builder.icmp_signed("<", a, b), a, b))
greater = _lane_by_lane(lambda builder, a, b: builder.select(builder.icmp_signed(">", a, b), a, b))
except_for = _lane_by_lane(lambda builder, a, b: builder.and_(a, builder.xor(b, b.type(-1))))


@intrinsic
def vector_of(_: Any, row: Any) -> Any:
    """The WIDTH numbers of an array."""
    vector = VectorType(row.dtype.bitwidth, WIDTH)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return as_lanes(context, builder, row, args[0], vector.lanes)

    return vector(row), generate


@intrinsic
def store(_: Any, vector: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(row)(context, builder, args[1]).data
        place = builder.bitcast(data, vector.lanes.as_pointer())
        builder.store(args[0], place, align=row.dtype.bitwidth // 8)
        return context.get_dummy_value()

    return types.none(vector, row), generate


@intrinsic
def bit_counts(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = vector.lanes
        name, shape = f"llvm.ctpop.v{lanes.count}{lanes.element}", ir.FunctionType(lanes, [lanes])
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)

    return vector(vector), generate


def _counts(builder: Any, hand: Any) -> Any:
    halves = builder.bitcast(hand, ir.VectorType(_WORD, 2))
    places = [divmod(_COUNT_BITS * card, _WORD.width) for card in range(WIDTH)]
    words = builder.shuffle_vector(halves, halves, _WORDS([half for half, _ in places]))
    shifted = builder.lshr(words, _WORDS([bit for _, bit in places]))
    return builder.and_(shifted, _WORDS((1 << _COUNT_BITS) - 1))


def _is_held(builder: Any, hand: Any) -> Any:
    return builder.icmp_signed("!=", _counts(builder, hand), _WORDS(0))


@intrinsic
def where_held(_: Any, hand: Any, copies: Any, number: Any) -> Any:
    """``number`` for each card that a hand holds ``copies`` or more times, and 0 for the others."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        fewest, chosen = (as_lanes(context, builder, types.int64, each, _WORDS) for each in args[1:])
        return builder.select(builder.icmp_signed(">=", _counts(builder, args[0]), fewest), chosen, _WORDS(0))

    return _BY_CARD(types.int64, types.int64, types.int64), generate


@intrinsic
def least_held(_: Any, vector: Any, hand: Any) -> Any:
    """The least number among the lanes of the cards in a hand, which must not be empty."""
    most = 2 ** (vector.lanes.element.width - 1) - 1

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.select(_is_held(builder, args[1]), args[0], vector.lanes(most))
        return reduced(builder, "smin", chosen)

    return types.int64(vector, types.int64), generate


@intrinsic
def held_bits(_: Any, hand: Any) -> Any:
    """A number in which bit ``card`` is set for each card that a hand holds."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(_is_held(builder, args[0]), ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(types.int64), generate
