"""The standardization of every feature on each of many subsets of the samples."""

import numpy as np

from survsieve.data import Bools, Floats, Ints
from survsieve.jit import inner_kernel, kernel

TILE = 64  # columns at a time, so that all subsets read them from the cache


@kernel
def subset_scaling(X: Floats, centre: Floats, members: Bools) -> tuple[Floats, Floats]:
    """Means and inverse standard deviations, a row per subset; the latter is 0 for a constant feature."""
    (n, p), subsets = X.shape, len(members)
    mean, inverse = np.empty((subsets, p)), np.empty((subsets, p))
    rows, sizes = np.full((subsets, n + 4), n), np.zeros(subsets, np.int64)  # row n of a tile is zero
    for subset in range(subsets):
        for i in range(n):
            if members[subset, i]:
                rows[subset, sizes[subset]] = i
                sizes[subset] += 1
    tile, total, squares = np.zeros((n + 1, TILE)), np.empty(TILE), np.empty(TILE)
    for start in range(0, p, TILE):
        origin = centre[start : start + TILE]
        for i in range(n):
            source, target = X[i, start:], tile[i]
            for j in range(len(origin)):
                target[j] = source[j] - origin[j]
        for subset in range(subsets):
            _sum_rows(tile, rows[subset], sizes[subset], total, squares)
            _finish(origin, total, squares, 1 / sizes[subset], mean[subset, start:], inverse[subset, start:])
    return mean, inverse


@inner_kernel
def _sum_rows(tile: Floats, rows: Ints, size: int, total: Floats, squares: Floats) -> None:
    for j in range(TILE):
        total[j] = squares[j] = 0.0
    for i in range(0, size, 4):
        a, b, c, d = tile[rows[i]], tile[rows[i + 1]], tile[rows[i + 2]], tile[rows[i + 3]]
        for j in range(TILE):
            w, x, y, z = a[j], b[j], c[j], d[j]
            total[j] += (w + x) + (y + z)
            squares[j] += (w * w + x * x) + (y * y + z * z)


@inner_kernel
def _finish(
    origin: Floats, total: Floats, squares: Floats, share: float, mean: Floats, inverse: Floats
) -> None:
    for j in range(len(origin)):
        shift, square = total[j] * share, squares[j] * share
        mean[j], variance = origin[j] + shift, square - shift * shift
        inverse[j] = 1 / np.sqrt(variance) if variance > 1e-12 * square + 1e-26 * origin[j] ** 2 else 0.0
