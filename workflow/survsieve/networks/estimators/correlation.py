"""Pearson and partial correlation, with Fisher's intervals."""

import numpy as np

from survsieve.config.networks import Tuning
from survsieve.data import Floats, Ints
from survsieve.errors import InputError
from survsieve.networks.inference.edge_tests import tested
from survsieve.networks.inference.fisher import correlation_interval, correlation_p
from survsieve.networks.inference.serial import pair_sizes
from survsieve.networks.observations import Observations
from survsieve.networks.result import EdgeWeights, partial_correlations, upper

ADVICE = "use shrinkage or glasso, or fewer features"
LEAST_SIZE = 4  # Fisher's variance is 1 / (n - 3)


def marginal(data: Observations) -> tuple[Floats, Floats]:
    """Per pair: the correlation, and the number of independent samples behind it."""
    r = upper(data.correlation)
    sizes = pair_sizes(data) - data.lost if data.serial else np.full(len(r), float(data.n))
    return r, np.maximum(sizes, LEAST_SIZE)


def conditional(data: Observations) -> tuple[Floats, Floats]:
    """As `marginal`, given all other features."""
    if data.n < data.p + 2:
        raise InputError(
            f"partial correlation among {data.p} features needs at least {data.p + 2 + data.lost} samples, "
            f"and there are {len(data.Z)}; {ADVICE}"
        )
    values, vectors = np.linalg.eigh(data.correlation)
    if values[0] < 1e-10 * values[-1]:
        raise InputError(
            f"partial correlation is undefined, since a feature is a copy or a combination of others; {ADVICE}"
        )
    precision = (vectors / values) @ vectors.T
    r, spent = partial_correlations(precision), data.lost + data.p - 2
    if not data.serial:
        return r, np.full(len(r), float(len(data.Z) - spent))
    alone = precision @ data.Z.T  # row i is, up to scale, what all other features leave of feature i

    def residuals(i: Ints, j: Ints) -> tuple[Floats, Floats]:
        """Of i and j on the other p - 2, up to scale."""
        ii, jj, ij = precision[i, i, None], precision[j, j, None], precision[i, j, None]
        return jj * alone[i] - ij * alone[j], ii * alone[j] - ij * alone[i]

    # Regression soaks up slow drifts, so residuals look less autocorrelated than the errors behind them.
    sizes = np.minimum(pair_sizes(data, residuals), pair_sizes(data))
    return r, np.maximum(sizes - spent, LEAST_SIZE)


def _with_intervals(r: Floats, sizes: Floats, tuning: Tuning) -> EdgeWeights:
    low, high = correlation_interval(r, sizes, tuning.confidence)
    return tested(r, correlation_p(r, sizes), tuning.fdr, low=low, high=high, effective_n=sizes)


def pearson(data: Observations, tuning: Tuning, rng: np.random.Generator) -> EdgeWeights:
    return _with_intervals(*marginal(data), tuning)


def partial(data: Observations, tuning: Tuning, rng: np.random.Generator) -> EdgeWeights:
    return _with_intervals(*conditional(data), tuning)
