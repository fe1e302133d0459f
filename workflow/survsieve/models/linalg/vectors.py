"""Dense arithmetic on vectors too short for a BLAS call to pay."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from survsieve.data import Floats, Ints
from survsieve.jit import inner_kernel

LANES = 16  # sample vectors are padded with zeros to a multiple of this, so that loops have no scalar tail


def padded(n: int) -> int:
    return -(-n // LANES) * LANES


@inner_kernel
def dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@inner_kernel
def dot4(vector: Floats, a: Floats, b: Floats, c: Floats, d: Floats) -> tuple[float, float, float, float]:
    """Four inner products for one pass over `vector`."""
    with_a = with_b = with_c = with_d = 0.0
    for i in range(len(vector)):
        with_a += vector[i] * a[i]
        with_b += vector[i] * b[i]
        with_c += vector[i] * c[i]
        with_d += vector[i] * d[i]
    return with_a, with_b, with_c, with_d


@inner_kernel
def dot2x4(
    u: Floats, v: Floats, a: Floats, b: Floats, c: Floats, d: Floats, out: Floats, i: int, j: int
) -> None:
    """out[i : i + 2, j : j + 4] += [u, v] @ [a, b, c, d].T, for half the memory traffic of two `dot4`."""
    ua = ub = uc = ud = va = vb = vc = vd = 0.0
    for k in range(len(u)):
        ua, ub, uc, ud = ua + u[k] * a[k], ub + u[k] * b[k], uc + u[k] * c[k], ud + u[k] * d[k]
        va, vb, vc, vd = va + v[k] * a[k], vb + v[k] * b[k], vc + v[k] * c[k], vd + v[k] * d[k]
    for k, (with_u, with_v) in enumerate(((ua, va), (ub, vb), (uc, vc), (ud, vd))):
        out[i, j + k] += with_u
        out[i + 1, j + k] += with_v


@inner_kernel
def add_scaled(target: Floats, scale: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] += scale * source[i]


@inner_kernel
def combine(rows: Floats, chosen: Ints, weights: Floats, out: Floats) -> None:
    """out = weights[chosen] @ rows[chosen], four rows to a pass."""
    clear(out)
    last = len(chosen) - len(chosen) % 4
    for k in range(0, last, 4):
        a, b, c, d = rows[chosen[k]], rows[chosen[k + 1]], rows[chosen[k + 2]], rows[chosen[k + 3]]
        for_a, for_b = weights[chosen[k]], weights[chosen[k + 1]]
        for_c, for_d = weights[chosen[k + 2]], weights[chosen[k + 3]]
        for i in range(len(out)):
            out[i] += (for_a * a[i] + for_b * b[i]) + (for_c * c[i] + for_d * d[i])
    for k in range(last, len(chosen)):
        add_scaled(out, weights[chosen[k]], rows[chosen[k]])


@inner_kernel
def project(rows: Floats, chosen: Ints, vector: Floats, out: Floats) -> None:
    """out = rows[chosen] @ vector. From the last row back, so as to find in the cache what `combine` left there."""
    last = len(chosen) - len(chosen) % 4
    for k in range(last, len(chosen)):
        out[k] = dot(vector, rows[chosen[k]])
    for k in range(last - 4, -1, -4):
        out[k], out[k + 1], out[k + 2], out[k + 3] = dot4(
            vector, rows[chosen[k]], rows[chosen[k + 1]], rows[chosen[k + 2]], rows[chosen[k + 3]]
        )


@inner_kernel
def rescale(target: Floats, scale: float) -> None:
    for i in range(len(target)):
        target[i] *= scale


@inner_kernel
def copy(target: Floats, source: Floats) -> None:
    for i in range(len(target)):
        target[i] = source[i]


@inner_kernel
def clear(target: Floats) -> None:
    for i in range(len(target)):
        target[i] = 0.0


@intrinsic
def prefetch(_: Any, vector: Any, position: Any) -> Any:
    """Ask for the cache line of vector[position] ahead of its use."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        hints = [
            cgutils.int32_t(value) for value in (0, 2, 1)
        ]  # to read, into the second-level cache, as data
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in (address, *hints)])
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [address, *hints]
        )

    return types.void(vector, types.int64), build


@intrinsic
def _float_from_bits(_: Any, bits: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(types.float64))

    return types.float64(types.int64), build


@inner_kernel
def exponentiate(values: Floats) -> None:
    """exp in place for values in [-700, 700], to 1e-13. Unlike the C library's, this loop vectorizes."""
    for i in range(len(values)):
        exponent = np.floor(values[i] * (1 / math.log(2)) + 0.5)
        r = values[i] - exponent * math.log(2)
        high = 1 / 40320 + r * (1 / 362880 + r * (1 / 3628800 + r * (1 / 39916800 + r / 479001600)))
        middle = 1 / 24 + r * (1 / 120 + r * (1 / 720 + r * (1 / 5040 + r * high)))
        series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * middle)))  # Taylor's, by Horner's rule
        values[i] = series * _float_from_bits((np.int64(exponent) + 1023) << 52)  # type: ignore[call-arg]


@inner_kernel
def sum_of_logs(values: Floats) -> float:
    """Logs are slow, so multiply until the product nears the end of the float range."""
    total, product = 0.0, 1.0
    for i in range(len(values)):
        product *= values[i]
        if not 1e-20 < product < 1e200:
            total += math.log(product)
            product = 1.0
    return total + math.log(product)
