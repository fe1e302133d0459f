"""How each feature varies given the others: latent factors, a few neighbours, and noise of any shape."""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.linalg.lapack import spotrf

from survsieve.data import Bools, Dataset, Floats, Ints
from survsieve.data.adjustment import Adjustment
from survsieve.jit import by_reference, inner_kernel, kernel
from survsieve.models.linalg.vectors import add_scaled, clear, dot, padded

MAX_FACTORS = 50
FEWEST_FOR_FACTORS = 50  # among fewer features a component is no latent factor, and neighbours do its work
NOISE_EDGE = 1.3  # times the largest eigenvalue of pure noise
EXPLAINED = 1e-7  # a unit vector with less squared length left is spent, in single precision
SIZEABLE = 20  # samples in a stratum
PROBES = 64  # samples that show whether a feature is sparse
TILE = 32  # features that are read together


@by_reference
class Covariates(NamedTuple):
    """Vectors over samples are padded rows in the likelihood's order."""

    genes: Floats  # p rows of unit length (or zero), free of adjusters and strata; single precision
    length: Floats  # what each feature was divided by; infinite if nothing was left of it
    sparse: Bools  # most samples have the same value, as with a mutation
    factors: Floats  # orthonormal rows
    loadings: Floats  # p x factors
    variances: Floats  # of the factors: the eigenvalues
    gram: Floats  # of `genes`, over samples or over features, whichever are fewer
    n: int
    freedom: int  # n less the dimensions of adjusters and strata
    entry_cost: float  # the fall in n ln RSS that admits a neighbour

    def inflation(self, features: Ints, directions: Floats) -> Floats:
        """For each feature, the others' variance along a direction clear of the factors, over their mean variance.

        Real noise is not spherical: weak factors remain, and some samples are noisier than others.
        """
        p, width = self.genes.shape
        if p < FEWEST_FOR_FACTORS:
            return np.ones(len(features))
        unit = (directions / np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-30)).astype("f")
        products = unit @ self.gram * unit if width <= p else np.square(unit @ self.genes.T)
        along = products.sum(axis=1) - np.einsum("ij,ij->i", unit, self.genes[features]) ** 2
        spherical = (np.trace(self.gram) - self.variances.sum()) / max(self.freedom - len(self.factors), 1)
        return np.maximum(along / max(spherical, EXPLAINED), 1.0)


def describe(data: Dataset, order: Ints) -> Covariates:
    _, strata, counts = np.unique(data.strata[order], return_inverse=True, return_counts=True)
    adjustment = Adjustment(data.adjust[order], strata)
    genes, length = np.zeros((data.p, padded(data.n)), np.float32), np.full(data.p, np.inf)
    space = np.empty((len(counts), TILE)), np.empty((TILE, data.n))
    _unit_rows(data.X, order, strata, 1 / counts[strata], adjustment.basis.T.copy(), *space, genes, length)
    freedom = data.n - adjustment.rank
    gram = genes.T @ genes if genes.shape[1] <= data.p else genes @ genes.T
    factors, variances = _factors(genes, gram, freedom, _noisiest(genes, gram, strata))
    loadings = genes @ factors.T.astype(np.float32)
    probes = data.X[order[:: -(-data.n // PROBES)]]
    sparse = (probes[1:] == probes[:-1]).mean(axis=0) > 0.5
    entry_cost = math.log(data.n) + 1.6 * math.log(data.p)
    return Covariates(genes, length, sparse, factors, loadings, variances, gram, data.n, freedom, entry_cost)


@kernel
def _unit_rows(
    X: Floats,
    order: Ints,
    strata: Ints,
    shares: Floats,
    adjusters: Floats,
    means: Floats,
    tile: Floats,
    genes: Floats,
    length: Floats,
) -> None:
    """Fill `genes` and `length`. `shares` are the samples' weights in their strata's `means`."""
    n, p = X.shape
    for start in range(0, p, TILE):
        origin = X[0, start : start + TILE]  # sums about a data point lose no digits
        for stratum in range(len(means)):
            clear(means[stratum])
        for i in range(n):
            values, mean = X[order[i], start : start + TILE], means[strata[i]]
            for j in range(len(values)):
                mean[j] += shares[i] * (values[j] - origin[j])
        for i in range(n):
            values, mean = X[order[i], start : start + TILE], means[strata[i]]
            for j in range(len(values)):
                tile[j, i] = values[j] - origin[j] - mean[j]
        for j in range(len(origin)):
            row, gene = tile[j], genes[start + j]
            within = dot(row, row)
            for k in range(len(adjusters)):
                add_scaled(row, -dot(row, adjusters[k]), adjusters[k])
            left, rounding = dot(row, row), 1e-13 * abs(origin[j])
            for stratum in range(len(means)):
                rounding = max(rounding, 1e-10 * abs(means[stratum, j]))
            if left > max(EXPLAINED * within, n * rounding * rounding):
                length[start + j] = norm = math.sqrt(left)
                for i in range(n):
                    gene[i] = row[i] / norm


def _noisiest(genes: Floats, gram: Floats, strata: Ints) -> float:
    """The largest variance of a sizeable stratum over that of all. Noise's eigenvalues grow by at most as much."""
    counts = np.bincount(strata)
    if len(counts) == 1 or counts.max() < SIZEABLE or not gram.any():
        return 1.0
    squares = np.diag(gram) if genes.shape[1] <= len(genes) else np.einsum("ij,ij->j", genes, genes)
    variances = np.bincount(strata, squares[: len(strata)]) / counts
    return max(float(variances[counts >= SIZEABLE].max() / squares[: len(strata)].mean()), 1.0)


def _factors(genes: Floats, gram: Floats, freedom: int, noisiest: float) -> tuple[Floats, Floats]:
    """The principal components that stand clear of the Marchenko-Pastur edge of those after them."""
    p, width = genes.shape
    most, rank = min(freedom // 10, p // 10, MAX_FACTORS), min(freedom, p)
    if p < FEWEST_FOR_FACTORS or not most or not gram.any():
        return np.empty((0, width)), np.empty(0)
    edge, total = noisiest * NOISE_EDGE * (1 + math.sqrt(rank / max(freedom, p))) ** 2, float(np.trace(gram))
    margin = np.diag(np.full(len(gram), edge * total / (rank - 1 + edge), np.float32)) - gram
    if not spotrf(margin, overwrite_a=True)[1]:  # positive definite: not even the first does
        return np.empty((0, width)), np.empty(0)
    values, vectors = eigh(gram, subset_by_index=(len(gram) - most, len(gram) - 1), check_finite=False)
    values = values[::-1].astype(float)
    rest = (total - np.cumsum(values)) / (rank - 1 - np.arange(most))
    count = int(np.cumprod(values > np.maximum(edge * rest, 1e-4 * values[0])).sum())
    vectors = vectors[:, ::-1][:, :count]
    factors = (vectors.T if width <= p else vectors.T @ genes).astype(float, order="C")
    return factors / np.linalg.norm(factors, axis=1, keepdims=True), values[:count]


def correlations(covariates: Covariates, features: Ints) -> tuple[Floats, Floats]:
    """Of some features with all: their absolute values, and the same once the factors are taken out."""
    plain, loadings = covariates.genes[features] @ covariates.genes.T, covariates.loadings
    plain[np.arange(len(features)), features] = 0.0
    if not len(covariates.factors):
        return np.abs(plain, out=plain), plain
    scale = 1 / np.sqrt(np.maximum(1 - np.einsum("ij,ij->i", loadings, loadings), 1e-3))
    partial = loadings[features] @ loadings.T
    partial -= plain
    partial *= scale
    partial *= scale[features, None]
    partial[np.arange(len(features)), features] = 0.0
    return np.abs(plain, out=plain), np.abs(partial, out=partial)


def largest(values: Floats, count: int) -> Ints:
    """For each row, the positions of its largest positive values, in falling order; -1 where they run out."""
    positions = np.empty((len(values), count), np.int64)
    _rank_rows(np.asarray(values, np.float32), positions, np.empty(count, np.float32))
    return positions


@kernel
def _rank_rows(values: Floats, positions: Ints, kept: Floats) -> None:
    for row in range(len(values)):
        rank_largest(values[row], positions[row], kept)


@inner_kernel
def rank_largest(values: Floats, positions: Ints, kept: Floats) -> None:
    for slot in range(len(kept)):
        positions[slot], kept[slot] = -1, 0.0
    least = kept[-1]
    for j in range(len(values)):
        if values[j] > least:
            slot = len(kept) - 1
            while slot > 0 and kept[slot - 1] < values[j]:
                positions[slot], kept[slot] = positions[slot - 1], kept[slot - 1]
                slot -= 1
            positions[slot], kept[slot] = j, values[j]
            least = kept[-1]
