"""Tails of a weighted sum of independent draws from an empirical law, without drawing any."""

import math

import numpy as np

from survsieve.data import Floats
from survsieve.jit import inner_kernel, kernel
from survsieve.models.linalg.vectors import exponentiate

TILTS = np.array([0.3, 0.6, 1.0, 1.4, 1.8, 2.2, 2.6, 3.0, 3.5, 4.0, 4.5, 5.0, 6.0, 7.0, 8.5, 10.0])
TABLE_WIDTH = 2 * len(TILTS) + 1
NODES = 40  # on each side of 0, at which the law's cumulant function is tabulated
LARGEST_CORRECTION = 0.5  # beyond this the law is too lumpy for r*, which would make its tail far too short


@kernel
def tail_table(draws: Floats, weights: Floats, table: Floats) -> None:
    """Fill `table` with values of the sum, above the normal deviates with the same tails (Barndorff-Nielsen's r*).

    It starts as zeros. `draws` have mean 0 and variance 1, and `weights` have unit length.
    """
    cumulants, work = np.empty((2 * NODES + 1, 4)), np.empty((2, len(draws)))
    heaviest, extreme = 0.0, 0.0
    for i in range(len(draws)):
        heaviest, extreme = max(heaviest, abs(weights[i])), max(extreme, abs(draws[i]))
    shrink = min(1.0, 60 / (TILTS[-1] * heaviest * extreme))  # outliers need smaller tilts
    step = shrink * TILTS[-1] * heaviest / NODES
    _cumulants(draws, step, cumulants, work[0], work[1])
    middle = len(TILTS)
    for side in (-1, 1):
        reached = 0.0
        for position in range(middle):
            tilt = side * shrink * TILTS[position]
            value = mean = variance = 0.0
            for i in range(len(weights)):
                weight = weights[i]
                nearest = np.floor(tilt / step * weight + 0.5)
                node, gap = np.uint64(np.int64(nearest) + NODES), tilt * weight - nearest * step
                level, slope, bend = cumulants[node, 0], cumulants[node, 1], cumulants[node, 2]
                skew = gap * cumulants[node, 3]
                value += level + gap * (slope + gap * (bend / 2 + skew / 6))
                mean += weight * (slope + gap * (bend + skew / 2))
                variance += weight * weight * (bend + skew)
            root = math.sqrt(max(2 * (tilt * mean - value), 1e-12))
            correction = math.log(abs(tilt) * math.sqrt(max(variance, 1e-12)) / root) / root
            reached = max(reached, root + min(correction, LARGEST_CORRECTION))
            column = middle + side * (position + 1)
            table[0, column], table[1, column] = mean, side * reached


@inner_kernel
def _cumulants(draws: Floats, step: float, cumulants: Floats, ratio: Floats, tilted: Floats) -> None:
    """ln E exp(theta x) and its three derivatives at multiples of `step`."""
    n = len(draws)
    for i in range(n):
        ratio[i], tilted[i] = step * draws[i], -NODES * step * draws[i]
    exponentiate(ratio)
    exponentiate(tilted)
    for node in range(len(cumulants)):
        total = first = second = third = 0.0
        for i in range(n):
            total += tilted[i]
            first += tilted[i] * draws[i]
            second += tilted[i] * draws[i] * draws[i]
            third += tilted[i] * draws[i] * draws[i] * draws[i]
            tilted[i] *= ratio[i]
        mean = first / total
        variance = max(second / total - mean * mean, 1e-12)
        cumulants[node, 0], cumulants[node, 1], cumulants[node, 2] = math.log(total / n), mean, variance
        cumulants[node, 3] = third / total - mean * (3 * variance + mean * mean)


def deviates(tables: Floats, values: Floats) -> Floats:
    """The normal deviates with the tails of these values, whose last axis runs over the tables.

    Past a table's ends the tail stays at its last value, which overstates it.
    """
    rows = np.arange(len(tables))
    right = np.clip((tables[:, 0] <= values[..., None]).sum(axis=-1), 1, TABLE_WIDTH - 1)
    start, stop = tables[rows, 0, right - 1], tables[rows, 0, right]
    share = np.clip((values - start) / np.maximum(stop - start, 1e-300), 0.0, 1.0)
    return (1 - share) * tables[rows, 1, right - 1] + share * tables[rows, 1, right]
