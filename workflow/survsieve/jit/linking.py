"""Compile each kernel once, and let its callers call that machine code.

Left alone, Numba copies every callee into every caller and optimizes it again there, at each level of the call tree.
"""

from typing import Any

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

INLINED = 60  # LLVM instructions; a kernel up to this size is still copied into its callers

_loaded: set[str] = set()


class Library(JITCodeLibrary):
    """One kernel's code."""

    def __init__(self, codegen: Any, name: str, flags: Any) -> None:
        super().__init__(codegen, name)
        self.counts_references, self.has_wrapper = flags.nrt, not flags.no_cpython_wrapper
        self.symbol = ""
        self.is_small = False
        self.machine_code: dict[str, bytes] = {}  # by symbol: its own, and that of all that it calls
        self.enable_object_caching()

    def add_ir_module(self, module: Any) -> None:
        defined = [function for function in module.functions if not function.is_declaration]
        self.symbol = self.symbol or defined[0].name
        if self.has_wrapper and defined[0].name == self.symbol:
            defined[0].attributes.add("noinline")  # else its Python wrapper would hold a second copy
        for function in defined:
            if function.name.startswith("_ZN7cpython"):  # it only unpacks Python's arguments
                function.attributes.add("noinline")
                function.attributes.add("optnone")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        """This early pass is needed only to take reference counting out of loops."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if self.counts_references and function.name == self.symbol and not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_vectorization, tuning.slp_vectorization = True, False
        tuning.loop_unrolling = False  # vectorized loops are interleaved anyway
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)

    def finalize(self) -> None:
        for callee in self._linking_libraries:
            self.machine_code |= getattr(callee, "machine_code", {})
        self._linking_libraries = [one for one in self._linking_libraries if getattr(one, "is_small", True)]
        super().finalize()
        blocks = self.get_function(self.symbol).blocks
        self.is_small = sum(1 for block in blocks for _ in block.instructions) <= INLINED
        self.machine_code[self.symbol] = self._get_compiled_object()
        _loaded.add(self.symbol)


class SeparateCompiler(Compiler):
    def define_pipelines(self) -> Any:
        name = self.state.func_id.func_qualname
        self.state.library = Library(self.state.targetctx.codegen(), name, self.state.flags)
        return super().define_pipelines()


def load(codegen: Any, machine_code: dict[str, bytes]) -> None:
    """Make cached kernels callable by their symbols."""
    for symbol, code in machine_code.items():
        if symbol not in _loaded:
            codegen._engine._ee.add_object_file(llvm.ObjectFileRef.from_data(code))
            _loaded.add(symbol)
