"""The two ways in which kernels compile differently from other numba code."""

from typing import Any

import numba
from numba import types
from numba.core import ir
from numba.core.compiler import Compiler, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NopythonRewrites


def _unsigned(index: types.Type) -> types.Type:
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types([_unsigned(each) for each in index])
    return types.uintp if isinstance(index, types.Integer) else index


def _is_indexing(node: object) -> bool:
    return isinstance(node, ir.SetItem) or (isinstance(node, ir.Expr) and node.op == "getitem")


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndexes(FunctionPass):
    """Drops the test for an index that counts from the end, which numba makes at every access."""

    _name = "spite_unsigned_indexes"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            if _is_indexing(node) and isinstance(signature.args[0], types.Array):
                array, index, *stored = signature.args
                del state.calltypes[node]
                state.calltypes[node] = signature.replace(args=(array, _unsigned(index), *stored))
        return True


class KernelCompiler(Compiler):
    """Takes every array index to be zero or more. A run with bounds checks reports one that is not."""

    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UnsignedIndexes, NopythonRewrites)
        passes.finalize()
        return [passes]


class ScalarCompiler(KernelCompiler):
    """Leaves loops as they are. Those over piles and seats are so short that vector code slows them."""

    def compile_extra(self, function: Any) -> Any:
        # numba has no option for this per function. It compiles under a lock, so nobody else sees the change.
        users_choice, numba.config.LOOP_VECTORIZE = numba.config.LOOP_VECTORIZE, 0
        try:
            return super().compile_extra(function)
        finally:
            numba.config.LOOP_VECTORIZE = users_choice
