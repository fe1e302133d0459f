"""Mutual information, and ARACNe's pruning of it."""

from dataclasses import replace

import numpy as np
from scipy import special
from scipy.stats import rankdata

from survsieve.config.networks import Tuning
from survsieve.data import Bools, Floats
from survsieve.errors import InputError
from survsieve.networks.estimators.information_kernels import kraskov_pairs
from survsieve.networks.inference.edge_tests import permutation_tested
from survsieve.networks.observations import Observations
from survsieve.networks.result import EdgeWeights, symmetric, upper

JITTER = 1e-10  # breaks ties, which the neighbour counts cannot take


def knn_information(Z: Floats, k: int) -> Floats:
    """Per pair of columns, which must be on one scale and free of ties."""
    values, digamma = np.ascontiguousarray(Z.T), special.digamma(np.arange(len(Z) + 1.0))
    return np.maximum(kraskov_pairs(values, values.argsort(axis=1), np.sort(values, axis=1), digamma, k), 0)


def binned_information(codes: Floats, bins: int) -> Floats:
    """Per pair of columns of bin numbers: H(x) + H(y) - H(x, y) of the observed frequencies."""
    n, p = codes.shape
    columns, cells = codes.T.astype(np.int64), bins * bins
    entropy, joint = special.entr(np.arange(n + 1) / n), np.zeros((p, p))
    for i in range(p):
        tables = columns[i] * bins + columns[i:] + cells * np.arange(p - i)[:, None]
        counts = np.bincount(tables.ravel(), minlength=cells * (p - i))
        joint[i, i:] = entropy[counts].reshape(-1, cells).sum(axis=1)
    alone = np.diag(joint)
    return np.maximum(upper(alone + alone[:, None] - joint), 0)


def binned(data: Observations, tuning: Tuning, rng: np.random.Generator) -> EdgeWeights:
    """Bins of equal counts; tied values share a bin."""
    n = len(data.Z)
    bins = tuning.bins or max(round(n ** (1 / 3)), 2)
    codes = np.floor((rankdata(data.Z, axis=0) - 0.5) * bins / n)
    estimate = permutation_tested(
        lambda Z: binned_information(Z, bins), replace(data, Z=codes), tuning.fdr, rng
    )
    return replace(estimate, settled={"bins": bins})


def knn(data: Observations, tuning: Tuning, rng: np.random.Generator) -> EdgeWeights:
    if tuning.k >= len(data.Z):
        raise InputError(
            f"k is {tuning.k}, so more than {tuning.k} samples are needed; there are {len(data.Z)}"
        )
    untied = replace(data, Z=data.Z + JITTER * rng.standard_normal(data.Z.shape))
    return permutation_tested(lambda Z: knn_information(Z, tuning.k), untied, tuning.fdr, rng)


def survives_triangles(information: Floats, tolerance: float) -> Bools:
    """The data processing inequality: the clearly weakest side of a triangle goes. All are judged at once."""
    detour = np.array([np.minimum(row, information).max(axis=1) for row in information])
    return information >= (1 - tolerance) * detour


def aracne(data: Observations, tuning: Tuning, rng: np.random.Generator) -> EdgeWeights:
    full = knn(data, tuning, rng)
    edge = full.edge & upper(survives_triangles(symmetric(full.weight * full.edge, data.p), tuning.tolerance))
    return EdgeWeights(full.weight * edge, edge, {"information": full.weight} | full.statistics)
