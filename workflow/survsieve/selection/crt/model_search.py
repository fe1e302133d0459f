"""The sparse unpenalized model with the best extended BIC, by floating forward and backward steps."""

import math
from typing import NamedTuple

import numpy as np

from survsieve.data import Floats, Ints
from survsieve.jit import by_reference, inner_kernel, kernel
from survsieve.models.likelihoods.likelihood import GAUSSIAN, Likelihood, curvature, evaluate, whiten
from survsieve.models.linalg import cholesky
from survsieve.models.linalg.vectors import add_scaled, clear, copy, dot
from survsieve.models.refit import approach, newton
from survsieve.models.solver.screening import QuantizedMatrix, scan_gradients
from survsieve.selection.crt.covariate_law import rank_largest

PRECISION = 1e-4  # of a log likelihood
CONTENDERS = 12  # of the largest gradients, which then get an exact score test


@by_reference
class Space(NamedTuple):
    likelihood: Likelihood
    free: Floats  # the columns that every model has
    genes: Floats
    features: QuantizedMatrix
    order: Ints
    scale: Floats  # turns the output of `scan_gradients` into inner products with `genes`
    costs: Floats  # the criterion's charge for each size; its length limits the size
    lenient: bool  # the adjusters diverge by themselves, so divergence is no fault of a model


class Fitted(NamedTuple):
    features: Ints
    beta: Floats  # the free columns first
    misfit: float  # -2 log likelihood; infinite if the fit diverges
    wald: Floats  # z of each feature
    residual: Floats
    columns: Floats
    roots: Floats
    factor: Floats  # of the information matrix, with room for one more column


class Guess(NamedTuple):
    """A model to fit next. Only `search` fits, because each caller of `_fit` would compile it over again."""

    features: Ints
    beta: Floats
    factor: Floats  # of the information matrix at `beta`, or empty


@kernel
def search(space: Space, start: Ints, barred: Ints, patience: int) -> Fitted:
    """Prune `start` to nothing, then grow the best model met until `patience` additions have not paid."""
    misfits = np.empty(len(space.costs))  # the least met at each size
    for size in range(len(misfits)):
        misfits[size] = math.inf
    best = model = _fit(space, Guess(start, np.zeros(len(space.free) + len(start)), np.empty((0, 0))))
    while True:
        misfits[len(model.features)] = model.misfit
        if not criterion(space.costs, best) < criterion(space.costs, model):
            best = model
        if not len(model.features):
            break
        model = _fit(space, _without_weakest(model, space.lenient))
    model = best
    while len(model.features) < min(len(best.features) + patience, len(misfits) - 1):
        larger = _extended(space, model, barred)
        if not len(larger.features):
            break
        model = _fit(space, larger)
        if not model.misfit < math.inf:
            break
        while True:
            size = len(model.features)
            misfits[size] = min(misfits[size], model.misfit)
            if not criterion(space.costs, best) < criterion(space.costs, model):
                best = model
            if _weakest(model.wald) == size - 1:
                break
            smaller = _fit(space, _without_weakest(model, space.lenient))
            if not smaller.misfit < misfits[size - 1] - 1e-3:
                break
            model = smaller
    return best


@kernel
def criterion(costs: Floats, model: Fitted) -> float:
    return model.misfit + costs[len(model.features)]


@inner_kernel
def _weakest(wald: Floats) -> int:
    weakest = 0
    for j in range(len(wald)):
        if abs(wald[j]) < abs(wald[weakest]):
            weakest = j
    return weakest


@kernel
def _fit(space: Space, guess: Guess) -> Fitted:
    features, beta, near = guess
    free, size, n = len(space.free), len(beta), len(space.order)
    columns = np.empty((size, space.genes.shape[1]))
    for j in range(free):
        copy(columns[j], space.free[j])
    for j in range(free, size):
        copy(columns[j], space.genes[features[j - free]])
    if len(near) and space.likelihood.family != GAUSSIAN:
        approach(space.likelihood, columns, beta, near, PRECISION)
    loss, finite, residual, roots, factor = newton(space.likelihood, columns, beta, PRECISION)
    misfit, dispersion = 2 * loss, 1.0
    if space.likelihood.family == GAUSSIAN:
        dispersion = max(2 * loss / n, 1e-10)  # of a standardized response; below this is rounding
        misfit = n * math.log(dispersion)
    wald, unit = np.empty(len(features)), np.empty(size)
    for j in range(free, size):
        clear(unit)
        unit[j] = 1.0
        cholesky.forward(factor, unit, size)
        wald[j - free] = beta[j] / math.sqrt(dispersion * dot(unit, unit))
    if not (finite or space.lenient or free == size):
        misfit = math.inf
    return Fitted(features, beta, misfit, wald, residual, columns, roots, factor)


@kernel
def _without_weakest(model: Fitted, lenient: bool) -> Guess:
    size, free, position = len(model.beta), len(model.beta) - len(model.features), _weakest(model.wald)
    features, beta = np.empty(len(model.features) - 1, np.int64), np.zeros(size - 1)
    for j in range(len(features)):
        features[j] = model.features[j + (j >= position)]
    if model.misfit < math.inf and not lenient:
        # Start from the minimum of the quadratic approximation with that coefficient at zero.
        gone, shift = free + position, np.zeros(size)
        shift[gone] = 1.0
        cholesky.solve(model.factor, shift, size)
        for j in range(size - 1):
            old = j + (j >= gone)
            beta[j] = model.beta[old] - shift[old] * model.beta[gone] / shift[gone]
    return Guess(features, beta, np.empty((0, 0)))


@kernel
def _extended(space: Space, model: Fitted, barred: Ints) -> Guess:
    """With the feature of the largest score statistic; empty if there is none."""
    size, width = model.columns.shape
    column, residual = np.zeros(width), np.zeros(width)
    for j in range(size):
        add_scaled(column, model.beta[j], model.columns[j])
    evaluate(space.likelihood, column, residual)
    curvature(space.likelihood)
    gradient = np.empty(len(space.genes), np.float32)
    scan_gradients(space.features, space.order, residual, gradient)
    for j in range(len(gradient)):
        gradient[j] = abs(gradient[j]) * space.scale[j]
    for group in (barred, model.features):
        for j in group:
            gradient[j] = 0.0
    features, contenders = np.empty(len(model.features) + 1, np.int64), np.empty(CONTENDERS, np.int64)
    rank_largest(gradient, contenders, np.empty(CONTENDERS, np.float32))
    best_score, best_row = 0.0, np.empty(size + 1)
    for contender in contenders:
        if contender >= 0:
            copy(column, space.genes[contender])
            whiten(space.likelihood, column, model.roots[size])
            if cholesky.append(model.factor, model.roots, size, 0.0):
                score = abs(dot(column, residual)) * model.factor[size, size]
                if score > best_score:
                    features[-1], best_score = contender, float(score)
                    copy(best_row, model.factor[size])
    beta = np.zeros(size + 1)
    for j in range(len(model.features)):
        features[j] = model.features[j]
    if best_score == 0 or space.lenient:
        return Guess(features if best_score else features[:0], beta, np.empty((0, 0)))
    copy(beta[:size], model.beta)
    copy(model.factor[size], best_row)
    return Guess(features, beta, model.factor)
