"""Tails of a weighted sum of independent draws from an empirical law, without drawing any."""

import math

import numpy as np

from survsieve.data import Floats
from survsieve.jit import inner_kernel, kernel
from survsieve.models.linalg.vectors import exponentiate

TILTS = np.array([0.3, 0.6, 1.0, 1.4, 1.8, 2.2, 2.6, 3.0, 3.5, 4.0, 4.5, 5.0, 6.0, 7.0, 8.5, 10.0])
TABLE_WIDTH = 2 * len(TILTS) + 1
NODES = 40  # on each side of 0, at which the law's cumulant function is tabulated


@kernel
def tail_table(draws: Floats, weights: Floats, table: Floats) -> None:
    """Fill `table` with values of the sum, above the normal deviates with the same tails (Barndorff-Nielsen's r*).

    It starts as zeros. `draws` have mean 0 and variance 1, and `weights` have unit length.
    """
    heaviest, extreme = 0.0, 0.0
    for i in range(len(draws)):
        heaviest, extreme = max(heaviest, abs(weights[i])), max(extreme, abs(draws[i]))
    shrink = min(1.0, 60 / (TILTS[-1] * heaviest * extreme))  # outliers need smaller tilts
    step = shrink * TILTS[-1] * heaviest / NODES
    cumulants, middle = _cumulants(draws, step), len(TILTS)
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
                value += level + gap * (slope + gap * bend / 2)
                mean += weight * (slope + gap * bend)
                variance += weight * weight * bend
            root = math.sqrt(max(2 * (tilt * mean - value), 1e-12))
            reached = max(reached, root + math.log(abs(tilt) * math.sqrt(variance) / root) / root)
            column = middle + side * (position + 1)
            table[0, column], table[1, column] = mean, side * reached


@kernel
def _cumulants(draws: Floats, step: float) -> Floats:
    """ln E exp(theta x) and its two derivatives at multiples of `step`."""
    n = len(draws)
    cumulants, ratio, tilted = np.empty((2 * NODES + 1, 3)), np.empty(n), np.empty(n)
    for i in range(n):
        ratio[i], tilted[i] = step * draws[i], -NODES * step * draws[i]
    exponentiate(ratio)
    exponentiate(tilted)
    for node in range(len(cumulants)):
        total = first = second = 0.0
        for i in range(n):
            total += tilted[i]
            first += tilted[i] * draws[i]
            second += tilted[i] * draws[i] * draws[i]
            tilted[i] *= ratio[i]
        cumulants[node, 0], cumulants[node, 1] = math.log(total / n), first / total
        cumulants[node, 2] = max(second / total - (first / total) ** 2, 1e-12)
    return cumulants


@kernel
def outside(table: Floats, low: float, high: float) -> float:
    """The chance that the sum is at most `low` or at least `high`."""
    if low >= high:
        return 1.0
    return (math.erfc(-_deviate(table, low) / 2**0.5) + math.erfc(_deviate(table, high) / 2**0.5)) / 2


@inner_kernel
def _deviate(table: Floats, value: float) -> float:
    """Past the table's ends the tail stays at its last value, which overstates it."""
    if value <= table[0, 0]:
        return table[1, 0]
    for right in range(1, table.shape[1]):
        if value < table[0, right]:
            share = (table[0, right] - value) / (table[0, right] - table[0, right - 1])
            return table[1, right] - share * (table[1, right] - table[1, right - 1])
    return table[1, -1]
