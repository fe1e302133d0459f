"""How each feature varies given the others: latent factors, a few neighbours, and noise of any shape."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh, orth

from survsieve.data import Dataset, Floats, Ints
from survsieve.jit import inner_kernel, kernel
from survsieve.models.vectors import add_scaled, copy, dot, padded

SHORTLIST = 24  # the most correlated features, among which the neighbours are sought
MAX_NEIGHBOURS = 10
MAX_FACTORS = 50
FEWEST_FOR_FACTORS = 50  # among fewer features a component is no latent factor, and neighbours do its work
NOISE_EDGE = 1.3  # times the largest eigenvalue of pure noise
EXPLAINED = 1e-7  # a unit vector with less squared length left is spent, in single precision


@dataclass(frozen=True)
class Covariates:
    """Vectors over samples are padded rows in the likelihood's order."""

    genes: Floats  # p rows of unit length (or zero), free of adjusters and strata; single precision
    length: Floats  # what each feature was divided by; infinite if nothing was left of it
    factors: Floats  # orthonormal rows
    loadings: Floats  # p x factors
    variances: Floats  # of the factors: the eigenvalues
    gram: Floats  # of `genes`, over samples or over features, whichever are fewer
    n: int
    freedom: int  # n less the dimensions of adjusters and strata

    @property
    def entry_cost(self) -> float:
        """The fall in n ln RSS that admits a neighbour."""
        return math.log(self.n) + 1.6 * math.log(len(self.genes))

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
    known, strata = 1, np.unique(data.strata)
    if data.adjust.shape[1] or len(strata) > 1:
        adjust = data.adjust - data.adjust[0]
        adjust /= np.maximum(np.abs(adjust).max(axis=0), 1e-300)
        basis = orth(np.column_stack([adjust, data.strata[:, None] == strata])[order]).astype(np.float32)
        known = basis.shape[1]
        genes[:, : data.n] -= genes[:, : data.n] @ basis @ basis.T
        left = np.einsum("ij,ij->i", genes, genes)
        left = np.where(left > EXPLAINED, np.sqrt(left), np.inf)
        genes /= left[:, None]
        length *= left
    gram = genes.T @ genes if genes.shape[1] <= data.p else genes @ genes.T
    factors, variances = _factors(genes, gram, data.n - known)
    loadings = genes @ factors.T.astype(np.float32)
    return Covariates(genes, length, factors, loadings, variances, gram, data.n, data.n - known)


@kernel
def _unit_rows(X: Floats, order: Ints, width: int) -> tuple[Floats, Floats]:
    n, p = X.shape
    genes, length, tile = np.zeros((p, width), np.float32), np.full(p, np.inf), np.empty((32, n))
    for start in range(0, p, len(tile)):
        size = min(len(tile), p - start)
        for i in range(n):
            for j in range(size):
                tile[j, i] = X[order[i], start + j] - X[0, start + j]
        for j in range(size):
            row, mean = tile[j], tile[j].sum() / n
            for i in range(n):
                row[i] -= mean
            norm = math.sqrt(dot(row, row))
            if norm > 1e-13 * math.sqrt(n) * abs(X[0, start + j]):
                length[start + j] = norm
                for i in range(n):
                    genes[start + j, i] = row[i] / norm
    return genes, length


def _factors(genes: Floats, gram: Floats, freedom: int) -> tuple[Floats, Floats]:
    """The principal components that stand clear of the Marchenko-Pastur edge of those after them."""
    p, width = genes.shape
    most, rank = min(freedom // 10, p // 10, MAX_FACTORS), min(freedom, p)
    if p < FEWEST_FOR_FACTORS or not most:
        return np.empty((0, width)), np.empty(0)
    values = eigh(gram, eigvals_only=True, check_finite=False)[::-1].astype(float)
    rest = (values.sum() - np.cumsum(values[:most])) / (rank - 1 - np.arange(most))
    edge = NOISE_EDGE * (1 + math.sqrt(rank / max(freedom, p))) ** 2
    count = int(np.cumprod(values[:most] > np.maximum(edge * rest, 1e-4 * values[0])).sum())
    if not count:
        return np.empty((0, width)), np.empty(0)
    vectors = eigh(gram, subset_by_index=(len(gram) - count, len(gram) - 1), check_finite=False)[1][:, ::-1]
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
    """Positions of the largest positive values, in falling order; -1 where they run out."""
    positions, kept = np.full(count, -1), np.zeros(count)
    for j in range(len(values)):
        if values[j] > kept[count - 1]:
            slot = count - 1
            while slot > 0 and kept[slot - 1] < values[j]:
                positions[slot], kept[slot] = positions[slot - 1], kept[slot - 1]
                slot -= 1
            positions[slot], kept[slot] = j, values[j]
    return positions


@kernel
def distil(
    genes: Floats,
    feature: int,
    shortlist: Ints,
    given: Floats,
    factors: Floats,
    residual: Floats,
    freedom: int,
    entry_cost: float,
) -> tuple[Floats, Floats, int]:
    """Regress a feature on `given` (orthonormal), the factors, and neighbours chosen by forward selection.

    Returns its noise, the outcome's residual cleared of the same regressors, and their degrees of freedom.
    """
    fixed = len(given) + len(factors)
    rows = np.zeros((fixed + len(shortlist) + 2, len(residual)))
    for row in range(fixed):
        copy(rows[row], given[row] if row < len(given) else factors[row - len(given)])
    for slot, gene in enumerate(shortlist):
        if gene >= 0:
            copy(rows[fixed + slot], genes[gene])
    noise, cleared = rows[-2], rows[-1]
    copy(noise, genes[feature])
    copy(cleared, residual)
    for row in range(fixed):
        freedom -= _sweep(rows, row, row + 1)
    for _ in range(min(MAX_NEIGHBOURS, freedom // 4)):
        best, gain = -1, dot(noise, noise) * -math.expm1(-entry_cost / freedom)
        for row in range(fixed, len(rows) - 2):
            left = dot(rows[row], rows[row])
            if left > EXPLAINED and dot(rows[row], noise) ** 2 > gain * left:
                best, gain = row, dot(rows[row], noise) ** 2 / left
        if best < 0:
            break
        freedom -= _sweep(rows, best, fixed)
    return noise, cleared, freedom


@inner_kernel
def _sweep(rows: Floats, pivot: int, first: int) -> int:
    """Take one row's direction out of the rows from `first` on, and spend it. 0 if it had none left."""
    direction = rows[pivot]
    left = dot(direction, direction)
    if left <= EXPLAINED:
        return 0
    for row in range(first, len(rows)):
        if row != pivot:
            add_scaled(rows[row], -dot(rows[row], direction) / left, direction)
    for i in range(len(direction)):
        direction[i] = 0.0
    return 1
