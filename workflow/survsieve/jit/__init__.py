"""The decorators for every Numba kernel. This package alone uses Numba's internals (docs/methods/solver.md)."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from survsieve.jit.cache import keep_on_disk
from survsieve.jit.linking import SeparateCompiler
from survsieve.jit.references import by_reference

__all__ = ["by_reference", "inner_kernel", "kernel", "running_sum_kernel"]

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, which lets them vectorize; infinities and NaN keep their meaning.
REORDER = {"reassoc", "contract", "nsz", "arcp"}


def _compile(function: Function, **options: Any) -> Function:
    common: dict[str, Any] = {
        "fastmath": REORDER,
        "nogil": True,
        "error_model": "numpy",
        "no_cfunc_wrapper": True,
        "pipeline_class": SeparateCompiler,
    }
    dispatcher = numba.njit(**(common | options))(function)
    keep_on_disk(dispatcher)
    return cast(Function, dispatcher)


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
