"""Where compiled kernels are kept, and who compiles them."""

import gc
import hashlib
import os
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from survsieve.fingerprint import PACKAGE, fingerprint, reached, source
from survsieve.jit import linking

KEPT_UNUSED = 30 * 86400  # seconds, for the folders of other versions and processors
LONGEST_WAIT = 600.0  # seconds, for another process to compile a kernel


@cache
def folder_of(file: Path) -> Path:
    """Numba misses an edit to a callee in another file, so the folder is keyed on every possible callee."""
    kernels = [module for module in reached(file) if b"survsieve.jit" in source(module)]
    sources = fingerprint({*Path(__file__).parent.glob("*.py"), *kernels})
    processor = cpu_target.target_context.codegen().magic_tuple()
    key = hashlib.sha256(repr((sources, processor, numba.__version__)).encode()).hexdigest()[:16]
    default = PACKAGE / "__pycache__" if os.access(PACKAGE, os.W_OK) else Path.cwd() / ".survsieve"
    folder = Path(os.environ.get("NUMBA_CACHE_DIR", default)) / f"{file.stem}-{key}"
    with suppress(OSError):
        os.utime(folder)  # marks it as in use
    return folder


@cache
def remove_outdated(folder: Path) -> None:
    """Delete the same module's folders that nothing has used for a month."""
    sibling = re.compile(re.escape(folder.name.rpartition("-")[0]) + "-[0-9a-f]{16}")
    with suppress(OSError):
        for other in folder.parent.iterdir():
            if sibling.fullmatch(other.name) and time.time() - other.stat().st_mtime > KEPT_UNUSED:
                shutil.rmtree(other)


class _WithCallees(CompileResultCacheImpl):
    """A kernel's file also holds the machine code that it calls, so that one read loads it all."""

    def reduce(self, result: Any) -> Any:
        library = result.library
        return library.symbol, library.is_small, library.machine_code, super().reduce(result)

    def rebuild(self, context: Any, payload: Any) -> Any:
        symbol, is_small, machine_code, own = payload
        linking.load(context.codegen(), {name: code for name, code in machine_code.items() if name != symbol})
        result = super().rebuild(context, own)
        result.library.is_small, result.library.machine_code = is_small, machine_code
        return result


class _Cache(FunctionCache):
    _impl_class = _WithCallees

    def holds(self, signature: Any) -> bool:
        return (
            self._index_key(signature, cpu_target.target_context.codegen()) in self._cache_file._load_index()
        )


def keep_on_disk(dispatcher: Any) -> None:
    """Cache a kernel. Of the processes that miss it at once, one compiles while the others wait to load it."""
    function, settings = dispatcher.py_func, vars(numba.config)
    folder = folder_of(Path(function.__code__.co_filename))
    outer, settings["CACHE_DIR"] = settings["CACHE_DIR"], str(folder)
    try:
        dispatcher._cache = stored = _Cache(function)
    finally:
        settings["CACHE_DIR"] = outer
    load_or_compile = dispatcher.compile

    def compile_once(signature: Any) -> Any:
        with global_compiler_lock, ExitStack() as stack:
            if not (signature in dispatcher.overloads or dispatcher.is_compiling or stored.holds(signature)):
                _announce()
                remove_outdated(folder)
                stack.enter_context(_locked(folder / f"{function.__name__}.lock"))
                if gc.isenabled():  # the compiler makes millions of objects, and collecting frees few
                    gc.disable()
                    stack.callback(gc.enable)
            return load_or_compile(signature)

    dispatcher.compile = compile_once


@cache
def _announce() -> None:
    print(
        "survsieve: compiling for this processor; later runs will start at once", file=sys.stderr, flush=True
    )


@contextmanager
def _locked(file: Path) -> Iterator[None]:
    """SQLite's is the standard library's one portable file lock, and it ends with the process that holds it."""
    import sqlite3

    with ExitStack() as stack:
        with suppress(
            sqlite3.OperationalError
        ):  # a file system without locks only costs a second compilation
            connection = stack.enter_context(closing(sqlite3.connect(file, timeout=LONGEST_WAIT)))
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        yield
