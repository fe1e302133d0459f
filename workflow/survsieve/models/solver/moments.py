"""The standardization of every feature on each of many subsets of the samples."""

import numpy as np

from survsieve.data import Bools, Floats, Ints
from survsieve.jit import inner_kernel, kernel
from survsieve.models.linalg.vectors import copy

HEIGHT, TILE = 768, 64  # rows and columns at a time, so that all subsets read them from the cache


@kernel
def subset_scaling(X: Floats, centre: Floats, members: Bools) -> tuple[Floats, Floats]:
    """Means and inverse standard deviations, a row per subset; the latter is 0 for a constant feature."""
    (n, p), subsets = X.shape, len(members)
    mean, inverse = np.empty((subsets, p)), np.empty((subsets, p))
    height = min(n, HEIGHT)
    rows, sizes, counts = (
        np.empty((subsets, height + 4), np.int64),
        np.empty(subsets, np.int64),
        np.zeros(subsets),
    )
    tile, total, squares = np.zeros((height + 1, TILE)), np.zeros(TILE), np.zeros(TILE)
    for top in range(0, n, height):
        bottom = min(top + height, n)
        for subset in range(subsets):
            sizes[subset] = _list_members(members[subset, top:bottom], rows[subset], height)
            counts[subset] += sizes[subset]
        for start in range(0, p, TILE):
            origin = centre[start : start + TILE]
            for i in range(top, bottom):
                source, target = X[i, start:], tile[i - top]
                for j in range(len(origin)):
                    target[j] = source[j] - origin[j]
            for subset in range(subsets):
                # Until the last rows, the results' places hold the sums so far.
                first, second = mean[subset, start : start + TILE], inverse[subset, start : start + TILE]
                for j in range(len(origin)):
                    total[j], squares[j] = first[j] if top else 0.0, second[j] if top else 0.0
                _sum_rows(tile, rows[subset], sizes[subset], total, squares)
                if bottom == n:
                    _finish(origin, total, squares, 1 / counts[subset], first, second)
                else:
                    copy(first, total)
                    copy(second, squares)
    return mean, inverse


@inner_kernel
def _list_members(members: Bools, rows: Ints, zero_row: int) -> int:
    size = 0
    for i in range(len(members)):
        rows[size] = i
        size += members[i]
    for i in range(size, size + 4):
        rows[i] = zero_row
    return size


@inner_kernel
def _sum_rows(tile: Floats, rows: Ints, size: int, total: Floats, squares: Floats) -> None:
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
