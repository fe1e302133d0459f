"""Which pairs count as edges, for the estimators that give every pair a weight."""

import math
from collections.abc import Callable

import numpy as np
from scipy.stats import false_discovery_control

from survsieve.data import Floats
from survsieve.networks.observations import Observations
from survsieve.networks.result import EdgeWeights

NULL_PAIRS = (1_000, 20_000)  # the least and, unless one draw has more, the most


def tested(weight: Floats, p_value: Floats, fdr: float | None, **statistics: Floats) -> EdgeWeights:
    """Benjamini and Hochberg's rule over all pairs."""
    q_value = false_discovery_control(p_value)
    edge = weight != 0 if fdr is None else q_value <= fdr
    return EdgeWeights(weight, edge, statistics | {"p_value": p_value, "q_value": q_value})


def _unlink(data: Observations, rng: np.random.Generator) -> Floats:
    """Make the columns independent. A series is rotated in time, which keeps its autocorrelation."""
    if not data.serial:
        return rng.permuted(data.Z, axis=0)
    length = len(data.Z)
    # Two series that are turned by nearly the same amount would stay linked, so the turns are spread out.
    turns = (rng.permutation(data.p) + rng.uniform(0.2, 0.8, data.p)) * length / data.p
    return np.take_along_axis(data.Z, (np.arange(length)[:, None] + turns.astype(int)) % length, axis=0)


def permutation_tested(
    measure: Callable[[Floats], Floats], data: Observations, fdr: float | None, rng: np.random.Generator
) -> EdgeWeights:
    """Judge each pair against the weights of all pairs in data sets whose columns were made independent."""
    weight = measure(data.Z)
    if fdr is None:
        return EdgeWeights(weight, weight != 0)
    # With pairs / fdr null values, a single pair that exceeds them all is a discovery.
    draws = math.ceil(np.clip(len(weight) / fdr, *NULL_PAIRS) / len(weight))
    null = np.sort(np.abs(np.concatenate([measure(_unlink(data, rng)) for _ in range(draws)])))
    as_large = len(null) - np.searchsorted(null, np.abs(weight) * (1 - 1e-9))
    return tested(weight, (1 + as_large) / (1 + len(null)), fdr)
