"""Where the rows that the inputs select end up: in a sum for play, or in a list for training.

Both are called ``rows`` and grow by ``rows = add_row(rows, row)``, so the inputs are written once.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numba import types
from numba.extending import overload

from spite.jit.decorators import HELPER_OPTIONS, Array, Record
from spite.jit.vectors import Vector, plus


def row_list(most: int) -> np.dtype[Any]:
    """The record that lists up to ``most`` rows."""
    return np.dtype([("count", "i4"), ("numbers", "u2", (most,))], align=True)


class RowSum(NamedTuple):
    """It stays in the processor's registers while it grows."""

    sums: Vector
    weights: Array
    groups: int  # A bit for each group of inputs that it takes. The compiler drops the others' code.


Rows: TypeAlias = Any  # A RowSum or a record of `row_list`.


def add_row(rows: Rows, row: int, group: int = 1) -> Rows:
    return (_add_to_sum if isinstance(rows, RowSum) else _add_to_list)(rows, row, group)


@overload(add_row, jit_options=HELPER_OPTIONS, strict=False)
def _compiled_add_row(rows: types.Type, row: types.Type, group: Any = 1) -> Any:
    return _add_to_list if isinstance(rows, types.Record) else _add_to_sum


def _add_to_sum(rows: RowSum, row: int, group: int = 1) -> RowSum:
    if not rows.groups & group:
        return rows
    return RowSum(plus(rows.sums, rows.weights[row]), rows.weights, rows.groups)


def _add_to_list(rows: Record, row: int, group: int = 1) -> Record:
    rows["numbers"][rows["count"]] = row
    rows["count"] += 1
    return rows
