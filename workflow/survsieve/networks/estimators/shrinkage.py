"""Partial correlations from a correlation matrix that is shrunk toward the identity."""

from dataclasses import replace

import numpy as np

from survsieve.config.networks import Tuning
from survsieve.data import Floats
from survsieve.networks.inference.edge_tests import permutation_tested
from survsieve.networks.observations import Observations
from survsieve.networks.result import EdgeWeights, partial_correlations, upper


def _intensity(noise: float, distance: float) -> float:
    """The sampling variance of some estimates, over their squared distance from the target."""
    return float(np.clip(noise / distance, 0, 1)) if distance > 0 else 1.0


def _shrunk(Z: Floats, intensity: float) -> Floats:
    matrix = (1 - intensity) / len(Z) * (Z.T @ Z)
    np.fill_diagonal(matrix, 1)
    return matrix


def _estimate(
    data: Observations, intensity: float, variances: Floats, tuning: Tuning, rng: np.random.Generator
) -> EdgeWeights:
    def measure(Z: Floats) -> Floats:
        """The null data keep the intensity of the real data: their own would be near 1."""
        return partial_correlations(np.linalg.inv(_shrunk(Z, max(intensity, 1e-10))))

    return replace(
        permutation_tested(measure, data, tuning.fdr, rng),
        settled={"shrinkage": intensity},
        covariance=_shrunk(data.Z, intensity) * np.sqrt(np.outer(variances, variances)),
    )


def schafer_strimmer(data: Observations, tuning: Tuning, rng: np.random.Generator) -> EdgeWeights:
    """As corpcor: correlations move toward 0, and variances toward their median."""
    n, squares, r = len(data.Z), np.square(data.Z), upper(data.correlation)
    intensity = _intensity((upper(squares.T @ squares) / n - r**2).sum() / (n - 1), r @ r)
    variances = data.scale**2
    median = np.median(variances)
    pull = _intensity(variances**2 @ squares.var(axis=0) / (n - 1), np.square(variances - median).sum())
    estimate = _estimate(
        data, intensity, (pull * median + (1 - pull) * variances) * n / (data.n - 1), tuning, rng
    )
    return replace(estimate, settled=estimate.settled | {"variance_shrinkage": pull})


def ledoit_wolf(data: Observations, tuning: Tuning, rng: np.random.Generator) -> EdgeWeights:
    """On standardized columns, so that units do not matter."""
    from sklearn.covariance import ledoit_wolf_shrinkage  # slow to load

    intensity = float(ledoit_wolf_shrinkage(data.Z, assume_centered=True))
    return _estimate(data, intensity, data.scale**2, tuning, rng)
