"""A one-byte copy of the features, for the scan that looks for features about to enter.

The scan reads an eighth of the memory, serves every fold and subsample without a copy, and has a known worst
error. Whatever it cannot rule out is checked in double precision, so it never changes a result.

That error grows with n, and a gradient's noise only with its root, so tall data get a second byte per value.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from survsieve.data import Floats, Ints
from survsieve.jit import by_reference, inner_kernel, kernel
from survsieve.models.linalg.vectors import clear, prefetch

TILE = 4096  # columns per pass, so that the running sums stay in the first-level cache
BLOCK = 512  # rows per partial sum, which bounds the rounding of single precision
CACHED, PIECE = 2**25, 512  # bytes: a larger copy is fetched ahead, a piece of each row at a time
TALL = 2500  # rows from which the second byte is kept


@by_reference
class QuantizedMatrix(NamedTuple):
    X: Floats
    codes: NDArray[np.int8]  # X is within step / 2 of an offset + step * codes[:n]; any more rows refine that
    step: Floats
    partial: NDArray[np.float32]  # scratch, as are the rest
    rows: Ints  # those of the last scan, in the order of storage
    weights: NDArray[np.float32]  # their centred residuals, then zeros


def quantize(X: Floats) -> tuple[QuantizedMatrix, Floats, Floats]:
    """Also returns each column's mean and standard deviation (divisor n)."""
    n, p = X.shape
    codes, summary = np.empty((n if n < TALL else 2 * n, p), np.int8), np.empty((3, p))
    _quantize(X, codes, summary, np.empty((5, TILE // 8)))
    step, mean, variance = summary
    scratch = np.empty(TILE, np.float32), np.zeros(n + 3, np.int64), np.empty(n + 3, np.float32)
    return QuantizedMatrix(X, codes, step, *scratch), mean, np.sqrt(np.maximum(variance, 0))


@kernel
def _quantize(X: Floats, codes: NDArray[np.int8], summary: Floats, scratch: Floats) -> None:
    (n, p), width = X.shape, scratch.shape[1]
    low, high, total, squares, per_step = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4]
    for start in range(0, p, width):
        origin = X[0, start : start + width]  # sums about a data point lose no digits
        for row in range(4):
            clear(scratch[row])
        for i in range(0, n, 2):
            upper, lower, counts = X[i, start:], X[min(i + 1, n - 1), start:], 1.0 if i + 1 < n else 0.0
            for j in range(len(origin)):
                a, b = upper[j] - origin[j], (lower[j] - origin[j]) * counts
                least, most = a if a < b else b, a if a > b else b
                low[j] = least if least < low[j] else low[j]
                high[j] = most if most > high[j] else high[j]
                total[j] += a + b
                squares[j] += a * a + b * b
        step, mean, variance = summary[0, start:], summary[1, start:], summary[2, start:]
        for j in range(len(origin)):
            step[j], mean[j] = (high[j] - low[j]) / 254, origin[j] + total[j] / n
            variance[j] = squares[j] / n - (total[j] / n) ** 2
            per_step[j] = 1 / step[j] if step[j] > 0 else 0.0
        for i in range(n - 1, -1, -1):  # the last rows read are still in the cache
            values, coarse, fine = X[i, start:], codes[i, start:], codes[len(codes) - n + i, start:]
            for j in range(len(origin)):
                coarse[j] = np.int8(np.int32((values[j] - origin[j] - low[j]) * per_step[j] + 0.5) - 127)
            for j in range(len(origin) if len(codes) > n else 0):
                left = (values[j] - origin[j] - low[j]) * per_step[j] - (coarse[j] + 127)
                fine[j] = np.int8(np.int32(left * 254 + 127.5) - 127)


@inner_kernel
def scan_gradients(features: QuantizedMatrix, rows: Ints, residual: Floats, out: Floats) -> float:
    """Fill `out` so that |x_j' (r - mean r)| <= step_j (|out_j| + the returned error)."""
    n, total, weights = len(rows), 0.0, features.weights
    for i in range(len(weights)):
        weights[i] = 0.0
    for i in range(n):
        total += residual[i]
    for i in range(n):
        weights[rows[i]] += residual[i] - total / n
    count = 0
    for row in range(len(features.X)):  # in this order, memory is read straight through
        weight, weights[row] = weights[row], 0.0
        features.rows[count], weights[count] = row, weight
        count += weight != 0
    for j in range(len(out)):
        out[j] = 0.0
    return _add_byte(features, features.codes, 1.0, out)


@inner_kernel
def refine_gradients(features: QuantizedMatrix, out: Floats) -> float:
    """Add the second byte of tall data to the last scan. Returns the smaller error."""
    return _add_byte(features, features.codes[len(features.X) :], 1 / 254, out)


@inner_kernel
def _add_byte(features: QuantizedMatrix, codes: NDArray[np.int8], unit: float, out: Floats) -> float:
    rows, weights, count, size = features.rows, features.weights, 0, 0.0
    while weights[count] != 0:
        size += abs(weights[count])
        count += 1
    stride = PIECE if codes.size > CACHED else TILE
    for start in range(0, len(out), TILE):
        sums, partial = out[start : start + TILE], features.partial
        for first in range(0, count, BLOCK):
            for j in range(len(sums)):
                partial[j] = 0.0
            for i in range(first, min(first + BLOCK, count), 4):
                a, b = codes[rows[i], start:], codes[rows[i + 1], start:]
                c, d = codes[rows[i + 2], start:], codes[rows[i + 3], start:]
                for_a, for_b, for_c, for_d = weights[i], weights[i + 1], weights[i + 2], weights[i + 3]
                for piece in range(0, len(sums), stride):
                    stop = min(piece + stride, len(sums))
                    for ahead in range(i + 8, min(i + 12, count) if stride == PIECE else 0):
                        for j in range(start + piece, start + stop, 64):
                            prefetch(codes[rows[ahead]], j)  # type: ignore[call-arg]
                    for k in range(np.uint64(piece), np.uint64(stop)):
                        partial[k] += (for_a * np.float32(a[k]) + for_b * np.float32(b[k])) + (
                            for_c * np.float32(c[k]) + for_d * np.float32(d[k])
                        )
            for j in range(len(sums)):
                sums[j] += np.float32(unit) * partial[j]
    return size * (
        0.5 * unit + 128 * 6e-8 * (BLOCK / 4 + 2 * count / BLOCK + 12)
    )  # bytes, then single precision
