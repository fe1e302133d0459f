"""How each feature varies given the others: latent factors, a few neighbours, and noise of any shape."""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.linalg.lapack import spotrf

from survsieve.data import Dataset, Floats, Ints
from survsieve.data.adjustment import Adjustment
from survsieve.jit import inner_kernel, kernel
from survsieve.models.linalg.vectors import dot, padded

MAX_FACTORS = 50
FEWEST_FOR_FACTORS = 50  # among fewer features a component is no latent factor, and neighbours do its work
NOISE_EDGE = 1.3  # times the largest eigenvalue of pure noise
EXPLAINED = 1e-7  # a unit vector with less squared length left is spent, in single precision


class Covariates(NamedTuple):
    """Vectors over samples are padded rows in the likelihood's order."""

    genes: Floats  # p rows of unit length (or zero), free of adjusters and strata; single precision
    length: Floats  # what each feature was divided by; infinite if nothing was left of it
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
    genes, length = _unit_rows(data.X, order, padded(data.n))
    adjustment = Adjustment(data.adjust[order], data.strata[order])
    if (known := adjustment.rank) > 1:
        adjustment.remove(genes[:, : data.n].T)
        left = np.einsum("ij,ij->i", genes, genes)
        left = np.where(left > EXPLAINED, np.sqrt(left), np.inf)
        genes /= left[:, None]
        length *= left
    gram = genes.T @ genes if genes.shape[1] <= data.p else genes @ genes.T
    factors, variances = _factors(genes, gram, data.n - known)
    loadings = genes @ factors.T.astype(np.float32)
    entry_cost = math.log(data.n) + 1.6 * math.log(data.p)
    return Covariates(genes, length, factors, loadings, variances, gram, data.n, data.n - known, entry_cost)


@kernel
def _unit_rows(X: Floats, order: Ints, width: int) -> tuple[Floats, Floats]:
    n, p = X.shape
    genes, length, tile = np.zeros((p, width), np.float32), np.empty(p), np.empty((32, n))
    for start in range(0, p, len(tile)):
        size = min(len(tile), p - start)
        for i in range(n):
            for j in range(size):
                tile[j, i] = X[order[i], start + j] - X[0, start + j]
        for j in range(size):
            row, mean = tile[j], tile[j].sum() / n
            for i in range(n):
                row[i] -= mean
            norm, length[start + j] = math.sqrt(dot(row, row)), math.inf
            if norm > 1e-13 * math.sqrt(n) * abs(X[0, start + j]):
                length[start + j] = norm
                for i in range(n):
                    genes[start + j, i] = row[i] / norm
    return genes, length


def _factors(genes: Floats, gram: Floats, freedom: int) -> tuple[Floats, Floats]:
    """The principal components that stand clear of the Marchenko-Pastur edge of those after them."""
    p, width = genes.shape
    most, rank = min(freedom // 10, p // 10, MAX_FACTORS), min(freedom, p)
    if p < FEWEST_FOR_FACTORS or not most or not gram.any():
        return np.empty((0, width)), np.empty(0)
    edge, total = NOISE_EDGE * (1 + math.sqrt(rank / max(freedom, p))) ** 2, float(np.trace(gram))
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
    scale = 1 / np.sqrt(np.maximum(1 - np.square(loadings).sum(axis=1), 1e-3))
    partial = loadings[features] @ loadings.T
    partial -= plain
    partial *= scale
    partial *= scale[features, None]
    partial[np.arange(len(features)), features] = 0.0
    return np.abs(plain, out=plain), np.abs(partial, out=partial)


@kernel
def largest(values: Floats, count: int) -> Ints:
    """For each row, the positions of its largest positive values, in falling order; -1 where they run out."""
    positions, kept = np.empty((len(values), count), np.int64), np.empty(count, np.float32)
    for row in range(len(values)):
        rank_largest(values[row], positions[row], kept)
    return positions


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
