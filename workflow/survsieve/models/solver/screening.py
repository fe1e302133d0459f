"""A one-byte copy of the features, for the scan that looks for features about to enter.

The scan reads an eighth of the memory, serves every fold and subsample without a copy, and has a known worst
error. Whatever it cannot rule out is checked in double precision, so it never changes a result.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from survsieve.data import Floats, Ints
from survsieve.jit import by_reference, inner_kernel, kernel

TILE = 2048  # columns per pass, so that the running sums stay in the first-level cache


@by_reference
class QuantizedMatrix(NamedTuple):
    X: Floats
    codes: NDArray[np.int8]  # X is within step / 2 of an offset + step * codes
    step: Floats


@kernel
def quantize(X: Floats, codes: NDArray[np.int8]) -> tuple[Floats, Floats, Floats]:
    """Fill `codes`. Returns each column's step, mean and standard deviation (divisor n)."""
    n, p = X.shape
    step, mean, deviation = np.empty(p), np.empty(p), np.empty(p)
    width = 512
    low, high, inverse = np.empty(width), np.empty(width), np.empty(width)
    total, squares = np.empty(width), np.empty(width)
    for start in range(0, p, width):
        size = min(width, p - start)
        origin = X[0, start : start + size]  # sums about a data point lose no digits
        for j in range(size):
            low[j] = high[j] = total[j] = squares[j] = 0.0
        for i in range(n):
            row = X[i, start : start + size]
            for j in range(size):
                value = row[j] - origin[j]
                low[j] = value if value < low[j] else low[j]
                high[j] = value if value > high[j] else high[j]
                total[j] += value
                squares[j] += value * value
        for j in range(size):
            step[start + j] = (high[j] - low[j]) / 254
            mean[start + j] = origin[j] + total[j] / n
            deviation[start + j] = np.sqrt(max(squares[j] / n - (total[j] / n) ** 2, 0.0))
            inverse[j] = 254 / (high[j] - low[j]) if high[j] > low[j] else 0.0
            low[j] += origin[j]
        for i in range(n):
            row, out = X[i, start : start + size], codes[i, start : start + size]
            for j in range(size):
                out[j] = np.int8(np.int32((row[j] - low[j]) * inverse[j] + 0.5) - 127)
    return step, mean, deviation


@inner_kernel
def scan_gradients(features: QuantizedMatrix, rows: Ints, residual: Floats, out: Floats) -> float:
    """Fill `out` so that |x_j' (r - mean r)| <= step_j (|out_j| + the returned error)."""
    n, mean, error = len(rows), 0.0, 0.0
    for i in range(n):
        mean += residual[i] / n
    for i in range(n):
        error += abs(residual[i] - mean)
    for start in range(0, len(out), TILE):
        sums = out[start : start + TILE]
        for j in range(len(sums)):
            sums[j] = 0.0
        for i in range(0, n, 4):
            a, for_a = _term(features, rows, residual, mean, i, start)
            b, for_b = _term(features, rows, residual, mean, i + 1, start)
            c, for_c = _term(features, rows, residual, mean, i + 2, start)
            d, for_d = _term(features, rows, residual, mean, i + 3, start)
            for j in range(len(sums)):
                sums[j] += (for_a * np.float32(a[j]) + for_b * np.float32(b[j])) + (
                    for_c * np.float32(c[j]) + for_d * np.float32(d[j])
                )
    return error * (0.5 + 127 * (n + 8) * 6e-8)  # rounding to a byte, then single-precision sums


@inner_kernel
def _term(
    features: QuantizedMatrix, rows: Ints, residual: Floats, mean: float, i: int, start: int
) -> tuple[NDArray[np.int8], np.float32]:
    if i >= len(rows):
        return features.codes[0, start:], np.float32(0.0)
    return features.codes[rows[i], start:], np.float32(residual[i] - mean)
