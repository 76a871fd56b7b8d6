"""The ways in which kernels compile differently from other numba code. This leans on numba's internals.

numba optimises every function twice and makes machine code of it, and then does both again in each caller.
Here a function that compiled code calls stays unoptimised until it has been linked into a whole kernel.
"""

import copy
from typing import Any, ClassVar

from llvmlite.binding import Linkage
from numba import types
from numba.core import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NopythonRewrites
from numba.core.untyped_passes import InlineClosureLikes, WithLifting

# Kernels have no closures, `with` blocks or arithmetic on whole arrays.
_UNNEEDED = (InlineClosureLikes, WithLifting, NopythonRewrites)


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


def _hide_callees(module: Any) -> None:
    """Keep the functions that this module calls to itself, since the optimiser changes their arguments."""
    for function in module.functions:
        if function.linkage == Linkage.linkonce_odr and not function.is_declaration:
            function.linkage = Linkage.internal
            function.name += ".own"  # The loader finds even internal names, when users' code asks for one.


class _Library(JITCodeLibrary):
    """Its loops stay as they are. Those over piles and seats are so short that vector code slows them."""

    vectorises = False

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        _hide_callees(self._final_module)
        builder = self._codegen._pass_builder(loop_vectorize=self.vectorises)
        builder.getModulePassManager().run(self._final_module, builder)


class _VectorLibrary(_Library):
    vectorises = True


class _HelperLibrary(_Library):
    """Code that is only ever linked into its callers."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(copy.copy(codegen), name)
        self._codegen.set_env = lambda *_: None  # That is a variable of the machine code.

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _SubroutineLibrary(_HelperLibrary):
    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if function.name.startswith("_ZN") and not function.is_declaration:  # Its own, by numba's name.
                function.attributes.add("noinline")
        super().add_ir_module(module)


class KernelCompiler(Compiler):
    """Takes every array index to be zero or more. A run with bounds checks reports one that is not."""

    library: ClassVar[type[_Library]] = _Library

    def define_pipelines(self) -> list[Any]:
        self.state.library = self.library(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        self.state.library.enable_object_caching()
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UnsignedIndexes, NopythonRewrites)
        passes.passes = [each for each in passes.passes if each[0] not in _UNNEEDED]
        passes.finalize()
        return [passes]


class VectorCompiler(KernelCompiler):
    library = _VectorLibrary


class HelperCompiler(KernelCompiler):
    library = _HelperLibrary


class SubroutineCompiler(KernelCompiler):
    library = _SubroutineLibrary
