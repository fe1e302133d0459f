"""Split a feature into what the rest of the data predict and its own noise."""

import math
from typing import NamedTuple

import numpy as np

from survsieve.data import Floats, Ints
from survsieve.jit import by_reference, inner_kernel
from survsieve.models.linalg.vectors import add_scaled, clear, copy, dot, dot4
from survsieve.selection.crt.covariate_law import EXPLAINED, Covariates
from survsieve.selection.crt.working_model import Context

SHORTLIST = 24  # the most correlated features, among which the neighbours are sought; a multiple of 4
MAX_NEIGHBOURS = 10
FEWEST_SHARING = 2.5  # rare features share a carrier or two by chance, which makes no neighbours of them


@inner_kernel
def load(genes: Floats, features: Ints, rows: Floats) -> None:
    """In double precision; -1 gives a row of zeros."""
    for slot in range(len(features)):
        if features[slot] >= 0:
            copy(rows[slot], genes[features[slot]])
        else:
            clear(rows[slot])


@inner_kernel
def project_out(basis: Floats, vector: Floats) -> None:
    """The rows of `basis` are orthonormal."""
    last = len(basis) - len(basis) % 4
    for row in range(0, last, 4):
        a, b, c, d = basis[row], basis[row + 1], basis[row + 2], basis[row + 3]
        on_a, on_b, on_c, on_d = dot4(vector, a, b, c, d)
        for i in range(len(vector)):
            vector[i] -= on_a * a[i] + on_b * b[i] + on_c * c[i] + on_d * d[i]
    for row in range(last, len(basis)):
        add_scaled(vector, -dot(vector, basis[row]), basis[row])


@by_reference
class Workspace(NamedTuple):
    shortlist: Floats  # the rows of the feature's shortlist
    basis: Floats  # of its regressors
    left: Floats  # each shortlisted feature's squared length off that basis,
    along: Floats  # and its product with some vector
    lost: Floats  # per row of the context's basis
    rho: Floats  # per rival, its partial correlation with the feature,
    rival_z: Floats  # and its z
    gene: Floats
    spare: Floats


def workspace(context: Context, rivals: int) -> Workspace:
    size, width = context.basis.shape
    rows = (SHORTLIST, width), (size + MAX_NEIGHBOURS, width)
    lengths = SHORTLIST, SHORTLIST, size, rivals, rivals, width, width
    return Workspace(*map(np.empty, rows), *map(np.empty, lengths))


@inner_kernel
def distil(
    covariates: Covariates, context: Context, feature: int, work: Workspace, noise: Floats, cleared: Floats
) -> int:
    """Regress a feature on the model's, the factors, and neighbours from the shortlist by forward selection.

    Fills its noise and the outcome's residual cleared of the same regressors. Returns their degrees of freedom.
    """
    shortlist, basis, left, along = work.shortlist, work.basis, work.left, work.along
    copy(noise, covariates.genes[feature])
    size = _regressors(covariates, context, feature, noise, work)
    project_out(basis[:size], noise)
    for slot in range(SHORTLIST):
        left[slot] = dot(shortlist[slot], shortlist[slot])
    for row in range(size):
        _spend(shortlist, basis[row], along, left)
    most = size + min(MAX_NEIGHBOURS, (covariates.freedom - size) // 4)
    while size < most:
        _products(shortlist, noise, along)
        best, gain = -1, dot(noise, noise) * -math.expm1(-covariates.entry_cost / (covariates.freedom - size))
        for slot in range(SHORTLIST):
            if left[slot] > EXPLAINED and along[slot] ** 2 > gain * left[slot]:
                best, gain = slot, along[slot] ** 2 / left[slot]
        if best < 0:
            break
        copy(basis[size], shortlist[best])
        if not _admit(basis, size):
            break
        if covariates.sparse[feature] and by_chance(basis[size], noise):
            left[best] = 0.0
            continue
        project_out(basis[size : size + 1], noise)
        _spend(shortlist, basis[size], along, left)
        size += 1
    copy(cleared, context.residual)
    project_out(basis[:size], cleared)
    return covariates.freedom - size


@inner_kernel
def _regressors(covariates: Covariates, context: Context, feature: int, gene: Floats, work: Workspace) -> int:
    """An orthonormal basis of the model's features and of the factors without this feature's share in them.

    A factor is a weighted sum of the features, so each row of the context's basis loses a multiple of the gene.
    A Householder reflection gathers those losses in the last row, and only that row needs mending.
    """
    size, basis, lost, mirror = len(context.basis), work.basis, work.lost, work.spare
    clear(lost)
    clear(mirror)
    for row in range(size):
        copy(basis[row], context.basis[row])
        for factor in range(len(covariates.variances)):
            share = covariates.loadings[feature, factor] / covariates.variances[factor]
            lost[row] += context.from_factors[row, factor] * share
    total = math.sqrt(dot(lost, lost))
    if total == 0:
        return size
    total = math.copysign(total, lost[-1])
    lost[-1] += total
    for row in range(size):
        add_scaled(mirror, lost[row] / (total * lost[-1]), basis[row])
    for row in range(size):
        add_scaled(basis[row], -lost[row], mirror)
    add_scaled(basis[size - 1], total, gene)
    return size - 1 + _admit(basis, size - 1)


@inner_kernel
def by_chance(first: Floats, second: Floats) -> bool:
    """Whether an inner product rests on too few samples."""
    squares = 0.0
    for i in range(len(first)):
        squares += (first[i] * second[i]) ** 2
    return dot(first, second) ** 2 < FEWEST_SHARING * squares


@inner_kernel
def _admit(basis: Floats, row: int) -> bool:
    """Make a row orthonormal to those above it. False if nothing is left of it."""
    vector = basis[row]
    project_out(basis[:row], vector)
    left = dot(vector, vector)
    add_scaled(vector, 1 / math.sqrt(max(left, EXPLAINED)) - 1, vector)
    return left > EXPLAINED


@inner_kernel
def _products(rows: Floats, vector: Floats, out: Floats) -> None:
    for i in range(0, SHORTLIST, 4):
        out[i], out[i + 1], out[i + 2], out[i + 3] = dot4(
            vector, rows[i], rows[i + 1], rows[i + 2], rows[i + 3]
        )


@inner_kernel
def _spend(rows: Floats, direction: Floats, along: Floats, left: Floats) -> None:
    """Lower each row's squared length by its part along a new regressor."""
    _products(rows, direction, along)
    for slot in range(SHORTLIST):
        left[slot] -= along[slot] ** 2
