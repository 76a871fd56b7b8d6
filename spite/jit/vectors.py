"""A 32-bit number for each card, as one machine vector, so that all cards are weighed without a branch."""

from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

Vector: TypeAlias = Any
WIDTH = 16  # Room for every card, in whole vectors.
_COUNT_BITS = 4  # As in a hand.
_WORD = ir.IntType(32)
_WORDS = ir.VectorType(_WORD, WIDTH)


class _Vector(types.Type):
    pass


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, _WORDS)


_VECTOR = _Vector("Vector")


def _lane_by_lane(operation: Callable[[Any, Any, Any], Any]) -> Any:
    @intrinsic
    def combine(_: Any, first: Any, second: Any) -> Any:
        return _VECTOR(_VECTOR, _VECTOR), lambda context, builder, signature, args: operation(builder, *args)

    return combine


plus = _lane_by_lane(lambda builder, a, b: builder.add(a, b))
lesser = _lane_by_lane(lambda builder, a, b: builder.select(builder.icmp_signed("<", a, b), a, b))


@intrinsic
def vector_of(_: Any, row: Any) -> Any:
    """The WIDTH numbers of an int32 array."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(row)(context, builder, args[0]).data
        return builder.load(builder.bitcast(data, _WORDS.as_pointer()), align=4)

    return _VECTOR(row), generate


@intrinsic
def where_held(_: Any, hand: Any, copies: Any, number: Any) -> Any:
    """``number`` for each card that a hand holds ``copies`` or more times, and 0 for the others."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        halves = builder.bitcast(args[0], ir.VectorType(_WORD, 2))
        places = [divmod(_COUNT_BITS * card, _WORD.width) for card in range(WIDTH)]
        words = builder.shuffle_vector(halves, halves, _WORDS([half for half, _ in places]))
        counts = builder.and_(
            builder.lshr(words, _WORDS([bit for _, bit in places])), _WORDS((1 << _COUNT_BITS) - 1)
        )
        least, chosen = (_in_every_lane(builder, each) for each in args[1:])
        return builder.select(builder.icmp_signed(">=", counts, least), chosen, _WORDS(0))

    return _VECTOR(types.int64, types.int64, types.int64), generate


def _in_every_lane(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_WORDS(0), builder.trunc(number, _WORD), _WORD(0))
    return builder.shuffle_vector(first, first, _WORDS(0))


@intrinsic
def least(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        name, shape = f"llvm.vector.reduce.smin.v{WIDTH}i32", ir.FunctionType(_WORD, [_WORDS])
        found = builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)
        return builder.sext(found, ir.IntType(64))

    return types.int64(_VECTOR), generate
