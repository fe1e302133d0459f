"""RMA's summary: Tukey's median polish of each probe set, with affy's stopping rule.

Many sets are polished side by side, in the last axis. Medians come from a fixed network of comparisons, which
has no branches and so runs on all of them at once in vector instructions.
"""

from functools import cache

import numpy as np

from survsieve.jit import inner_kernel, kernel
from survsieve.microarray.probes import Stack, log_scale

MAX_SWEEPS, TOLERANCE = 10, 0.01
LANES = 64


def rma(stack: Stack) -> np.ndarray:
    """The log2 expression, arrays x sets."""
    expression = np.empty((len(stack), len(stack.layout.sizes)))
    for sets, _, values in stack.blocks(log_scale(stack.target)):
        expression[:, sets] = median_polish(values)
    return expression


def median_polish(values: np.ndarray) -> np.ndarray:
    """From arrays x sets x probes to the expression, arrays x sets."""
    arrays, sets, probes = values.shape
    expression = np.empty((arrays, sets))
    for first in range(0, sets, LANES):
        residual = values[:, first : first + LANES].transpose(0, 2, 1).copy()
        expression[:, first : first + LANES] = _polish(residual, _network(arrays), _network(probes))
    return expression


@cache
def _network(n: int) -> np.ndarray:
    """The comparisons of Batcher's merge exchange sort on which the middle of n values depends."""
    pairs = []
    top = p = 1 << (n - 1).bit_length() >> 1
    while p:
        q, r, d = top, 0, p
        while d:
            pairs += [(i, i + d) for i in range(n - d) if i & p == r]
            q, r, d = q // 2, p, q - p
        p //= 2
    needed, kept = {(n - 1) // 2, n // 2}, []
    for pair in reversed(pairs):
        if needed.intersection(pair):
            needed.update(pair)
            kept.append(pair)
    return np.array(kept[::-1], np.intp).reshape(-1, 2)


@inner_kernel
def _median(work: np.ndarray, n: int, network: np.ndarray, median: np.ndarray) -> None:
    """Of the first n rows of `work`, which it reorders."""
    for step in range(len(network)):
        low, high = work[network[step, 0]], work[network[step, 1]]
        for s in range(len(low)):
            a, b = low[s], high[s]
            low[s] = a if a < b else b
            high[s] = b if a < b else a
    for s in range(len(median)):
        median[s] = (work[(n - 1) // 2, s] + work[n // 2, s]) / 2


@inner_kernel
def _sweep(
    residual: np.ndarray,
    effect: np.ndarray,
    network: np.ndarray,
    active: np.ndarray,
    work: np.ndarray,
    median: np.ndarray,
) -> None:
    """Move the median of each row of `residual` into that row's effect, in the sets still active."""
    rows, n, sets = residual.shape
    for row in range(rows):
        for k in range(n):
            for s in range(sets):
                work[k, s] = residual[row, k, s]
        _median(work, n, network, median)
        for s in range(sets):
            median[s] *= active[s]
            effect[row, s] += median[s]
        for k in range(n):
            for s in range(sets):
                residual[row, k, s] -= median[s]


@inner_kernel
def _transpose(source: np.ndarray, target: np.ndarray) -> None:
    for i in range(source.shape[0]):
        for j in range(source.shape[1]):
            for s in range(source.shape[2]):
                target[j, i, s] = source[i, j, s]


@kernel
def _polish(by_array: np.ndarray, over_arrays: np.ndarray, over_probes: np.ndarray) -> np.ndarray:
    arrays, probes, sets = by_array.shape
    by_probe = np.empty((probes, arrays, sets))
    array_effect, probe_effect = np.zeros((arrays, sets)), np.zeros((probes, sets))
    work, median = np.empty((max(arrays, probes), sets)), np.empty(sets)
    active, previous = np.ones(sets), np.zeros(sets)
    for _ in range(MAX_SWEEPS):
        _transpose(by_array, by_probe)
        _sweep(by_probe, probe_effect, over_arrays, active, work, median)
        _transpose(by_probe, by_array)
        _sweep(by_array, array_effect, over_probes, active, work, median)
        total = np.zeros(sets)
        for i in range(arrays):
            for j in range(probes):
                for s in range(sets):
                    total[s] += abs(by_array[i, j, s])
        for s in range(sets):
            if total[s] == 0 or abs(1 - previous[s] / total[s]) < TOLERANCE:
                active[s] = 0
        previous = total
        if active.sum() == 0:
            break
    _median(probe_effect, probes, over_probes, median)
    for i in range(arrays):
        for s in range(sets):
            array_effect[i, s] += median[s]
    return array_effect
