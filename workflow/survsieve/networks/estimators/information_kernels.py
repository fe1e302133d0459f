"""Mutual information of all pairs of rows, in nats. Loops run over many points at once, so they vectorize."""

import numpy as np

from survsieve.data import Floats, Ints
from survsieve.jit import inner_kernel, kernel
from survsieve.models.linalg.vectors import copy

FAR = 1e300
BLOCK = 64  # points whose searches advance together


@inner_kernel
def _distances(x: Floats, y: Floats, other_x: Floats, other_y: Floats, out: Floats) -> None:
    for i in range(BLOCK):
        out[i] = max(abs(other_x[i] - x[i]), abs(other_y[i] - y[i]))


@inner_kernel
def _keep_smallest(nearest: Floats, first: Floats, second: Floats) -> None:
    """Merge two candidates per point into its k smallest distances, a sorted column of `nearest`."""
    for k in range(len(nearest)):
        row = nearest[k]
        for i in range(BLOCK):
            lower, second_left = min(row[i], second[i]), max(row[i], second[i])
            row[i], first[i], second[i] = min(lower, first[i]), max(lower, first[i]), second_left


@inner_kernel
def _still_open(x: Floats, before: Floats, after: Floats, radius: Floats, count: int) -> bool:
    waiting = 0
    for i in range(count):
        waiting += min(x[i] - before[i], after[i] - x[i]) < radius[i]
    return waiting > 0


@inner_kernel
def _search(x: Floats, y: Floats, start: int, count: int, nearest: Floats, work: Floats) -> None:
    """The max-norm distances to the k nearest neighbours of a block of points.

    x is sorted, so the search spreads outward until x alone is too far. Both ends are padded with far points.
    """
    for k in range(len(nearest)):
        for i in range(BLOCK):
            nearest[k, i] = FAR
    own_x, own_y, gap = x[start:], y[start:], 1
    while gap % 4 or _still_open(own_x, x[start - gap :], x[start + gap :], nearest[-1], count):
        _distances(own_x, own_y, x[start - gap :], y[start - gap :], work[0])
        _distances(own_x, own_y, x[start + gap :], y[start + gap :], work[1])
        _keep_smallest(nearest, work[0], work[1])
        gap += 1


@inner_kernel
def _digammas(values: Floats, centres: Floats, radius: Floats, digamma: Floats, ends: Ints) -> float:
    """Sum over centres of digamma(the number of sorted values strictly within the radius, itself included).

    Differences are compared, as in the search: centre + radius could round past the neighbour that set it.
    """
    low, high, span = ends[0], ends[1], len(values) + 1
    for i in range(len(centres)):
        low[i] = high[i] = -1
    while span > 1:
        half = span // 2
        for i in range(len(centres)):
            low[i] += half * (centres[i] - values[low[i] + half] >= radius[i])
            high[i] += half * (values[high[i] + half] - centres[i] < radius[i])
        span -= half
    total = 0.0
    for i in range(len(centres)):
        total += digamma[max(high[i] - low[i], 1)]
    return total


@kernel
def kraskov_pairs(values: Floats, order: Ints, ranked: Floats, digamma: Floats, k: int) -> Floats:
    """Estimator 1 of Kraskov, Stogbauer and Grassberger. `order` sorts each row of `values` into `ranked`."""
    p, n = values.shape
    pad = n + 2 * BLOCK
    x, y = np.empty(n + 2 * pad), np.empty(n + 2 * pad)
    for i in range(len(x)):
        x[i], y[i] = -FAR if i < pad else FAR, 0.0
    nearest, work, ends = np.empty((k, BLOCK)), np.empty((2, BLOCK)), np.empty((2, BLOCK), np.int64)
    out, pair = np.empty(p * (p - 1) // 2), 0
    for i in range(p):
        copy(x[pad : pad + n], ranked[i])
        for j in range(i + 1, p):
            for point in range(n):
                y[pad + point] = values[j, order[i, point]]
            total = 0.0
            for start in range(pad, pad + n, BLOCK):
                end = min(start + BLOCK, pad + n)
                _search(x, y, start, end - start, nearest, work)
                total += _digammas(ranked[i], x[start:end], nearest[-1], digamma, ends)
                total += _digammas(ranked[j], y[start:end], nearest[-1], digamma, ends)
            out[pair] = digamma[k] + digamma[n] - total / n
            pair += 1
    return out
