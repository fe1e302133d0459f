"""Whether a correlation network is more clustered than correlation alone makes it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from survsieve.config.base import parse
from survsieve.config.networks import ClusteringTest
from survsieve.data import Floats
from survsieve.errors import InputError
from survsieve.networks.observations import Observations, observe_nodes, without_outcome
from survsieve.networks.result import symmetric, upper
from survsieve.seeds import stream

MIN_NODES = 6


@dataclass(frozen=True)
class Clustering:
    edges: int  # the strongest correlations, in the data and in every null matrix
    observed: float  # the mean clustering coefficient
    random_graph: float  # the chance of any one edge: the baseline that ignores transitivity
    null_mean: float
    null_low: float  # 95% of the null values lie between low and high
    null_high: float
    p_value: float  # one-sided: as clustered or more


def clustering_test(
    X: Any, *, adjust: Any = None, strata: Any = None, seed: int = 1, **settings: Any
) -> Clustering:
    """Judge the clustering of the strongest correlations among X's columns. `settings`: density, draws."""
    data = observe_nodes(without_outcome(X, adjust, strata))
    return judge_clustering(data, parse(ClusteringTest, settings), seed)


def mean_clustering(correlation: Floats, edges: int) -> float:
    """Of the graph of the strongest correlations. A node with under two neighbours counts as 0."""
    strength = np.abs(upper(correlation))
    kept = np.zeros(len(strength))
    kept[np.argpartition(-strength, edges - 1)[:edges]] = 1
    adjacency = symmetric(kept, len(correlation))
    degree = adjacency.sum(axis=1)
    return float(
        (((adjacency @ adjacency) * adjacency).sum(axis=1) / np.maximum(degree * (degree - 1), 1)).mean()
    )


def _mostly_positive(correlation: Floats) -> Floats:
    """The null needs a mean correlation of at least 0. Negating features gets there and keeps the graph."""
    signs = np.ones(len(correlation))
    if upper(correlation).mean() < 0:
        for j in range(1, len(signs)):
            signs[j] = math.copysign(1, correlation[j, :j] @ signs[:j])
    return correlation * np.outer(signs, signs)


def null_covariance(p: int, mean: float, variance: float, rng: np.random.Generator) -> Floats:
    """Hirschberger, Qi and Steuer: a random covariance matrix whose off-diagonals have these moments."""
    rank = max(2, round((1 - mean**2) / variance))
    centre = math.sqrt(mean / rank)
    spread = math.sqrt(math.sqrt(centre**4 + variance / rank) - centre**2)
    loadings = rng.normal(centre, spread, (p, rank))
    return loadings @ loadings.T


def judge_clustering(data: Observations, settings: ClusteringTest, seed: int) -> Clustering:
    if data.p < MIN_NODES:
        raise InputError(f"the clustering test needs at least {MIN_NODES} features; there are {data.p}")
    correlation = _mostly_positive(data.correlation)
    r = upper(correlation)
    if r.var() < 1e-6:
        raise InputError("the clustering test needs correlations that differ; these are all but equal")
    edges = max(round(settings.density * len(r)), data.p)
    rng, null = stream(seed, "clustering null"), np.empty(settings.draws)
    for draw in range(settings.draws):
        covariance = null_covariance(data.p, max(float(r.mean()), 0.0), float(r.var()), rng)
        root = np.sqrt(np.diag(covariance))
        null[draw] = mean_clustering(covariance / np.outer(root, root), edges)
    observed = mean_clustering(correlation, edges)
    low, high = np.quantile(null, [0.025, 0.975]).tolist()
    p_value = (1 + int((null >= observed - 1e-12).sum())) / (1 + settings.draws)
    return Clustering(edges, observed, edges / len(r), float(null.mean()), low, high, p_value)
