"""The decorators for every Numba kernel."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from survsieve.fingerprint import PACKAGE, fingerprint, reached, source

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, which lets them vectorize; infinities and NaN keep their meaning.
REORDER = {"reassoc", "contract", "nsz", "arcp"}


@cache
def _cache_folder(file: Path) -> str:
    """Numba misses an edit to a callee in another file, so the folder is keyed on every possible callee."""
    kernels = [module for module in reached(file) if b"survsieve.jit" in source(module)]
    default = PACKAGE / "__pycache__" if os.access(PACKAGE, os.W_OK) else Path.cwd() / ".survsieve"
    root = Path(os.environ.get("NUMBA_CACHE_DIR", default))
    return str(root / f"{file.stem}-{fingerprint([Path(__file__), *kernels])}")


def _compile(function: Function, **options: Any) -> Function:
    settings: Any = numba.config
    outer = settings.CACHE_DIR
    settings.CACHE_DIR = _cache_folder(Path(function.__code__.co_filename))
    try:
        common: dict[str, Any] = {
            "cache": True,
            "fastmath": REORDER,
            "nogil": True,
            "error_model": "numpy",
            "no_cfunc_wrapper": True,
        }
        decorate = numba.njit(**(common | options))
        return cast(Function, decorate(function))
    finally:
        settings.CACHE_DIR = outer


def kernel(function: Function) -> Function:
    """Compile and cache a function."""
    return _compile(function)


def inner_kernel(function: Function) -> Function:
    """A kernel that only kernels call and that allocates nothing.

    It skips reference counting, which would cost more than the arithmetic on short vectors, and the Python
    wrapper, which would double the time to compile.
    """
    return _compile(function, _nrt=False, no_cpython_wrapper=True)


def running_sum_kernel(function: Function) -> Function:
    """An inner kernel without fused multiply-adds: a running sum waits twice as long for each as for an addition."""
    return _compile(function, _nrt=False, no_cpython_wrapper=True, fastmath=False)
