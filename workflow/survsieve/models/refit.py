"""Unpenalized fits of a few columns, by Newton's method on the solver's likelihoods."""

import math
from dataclasses import dataclass

import numpy as np

from survsieve.data import Dataset, Floats, Ints
from survsieve.jit import inner_kernel, kernel
from survsieve.models.likelihoods.likelihood import (
    GAUSSIAN,
    Likelihood,
    curvature,
    evaluate,
    hessian_times,
    make_likelihood,
    row_order,
    unpenalized_columns,
    whiten,
)
from survsieve.models.linalg import cholesky
from survsieve.models.linalg.vectors import add_scaled, clear, dot, padded, rescale

MAX_STEPS = 30
CHEAP_STEPS = 6


@dataclass(frozen=True)
class Refit:
    """Coefficients per input unit, for the features and then the adjusters."""

    coef: Floats
    standard_error: Floats
    loss: float
    converged: bool  # false if a coefficient runs off to infinity


class Refitter:
    """Fits many small models on one data set. Vectors over samples follow `order`."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.order = data, row_order(data)
        self.likelihood = make_likelihood(data, self.order)
        self.free, self._free_scale = self._standardize(unpenalized_columns(data))
        if not data.outcome.timed:
            self.free[-1, : data.n] = 1.0
        # As when a rare category has no events. Every model then diverges, through no fault of its features.
        self.adjusters_diverge = not newton(self.likelihood, self.free, np.zeros(len(self.free)), 1e-6)[1]

    def _standardize(self, columns: Floats) -> tuple[Floats, Floats]:
        scale = np.where(np.ptp(columns, axis=0) > 0, columns.std(axis=0), np.inf)
        rows = np.zeros((columns.shape[1], padded(self.data.n)))
        rows[:, : self.data.n] = ((columns - columns.mean(axis=0)) / scale)[self.order].T
        return rows, scale

    def columns(self, features: Ints) -> Floats:
        """Standardized features as padded rows, as `newton` takes them."""
        return self._standardize(self.data.X[:, features])[0]

    def fit(self, features: Ints) -> Refit:
        rows, scale = self._standardize(self.data.X[:, features])
        columns, scale = np.vstack([rows, self.free]), np.concatenate([scale, self._free_scale])
        beta = np.zeros(len(columns))
        loss, converged, _, roots, _ = newton(self.likelihood, columns, beta, 1e-14)
        variance = np.diag(np.linalg.pinv(roots[:-1] @ roots[:-1].T, hermitian=True))
        if self.data.outcome.has_variance:
            variance = variance * 2 * loss / max(self.data.n - len(columns), 1)
        shown = slice(len(features) + self.data.adjust.shape[1])
        return Refit((beta / scale)[shown], (np.sqrt(np.abs(variance)) / scale)[shown], loss, converged)


@kernel
def newton(
    likelihood: Likelihood, columns: Floats, beta: Floats, precision: float
) -> tuple[float, bool, Floats, Floats, Floats]:
    """Minimize from `beta`, in place, until a step would gain less than `precision`.

    Returns the loss, whether the estimate is finite, the residuals, the whitened columns and their Cholesky
    factor. The last two have room for one more column.
    """
    k, width = columns.shape
    predictor, residual = np.zeros(width), np.zeros(width)
    roots, factor = np.empty((k + 1, width)), np.empty((k + 1, k + 1))
    step, gradient = np.empty(k), np.empty(k)
    loss, last_gain = _loss(likelihood, columns, beta, predictor, residual), math.inf
    if not loss < math.inf:
        clear(beta)
        loss = _loss(likelihood, columns, beta, predictor, residual)
    finite = False
    for steps in range(MAX_STEPS):
        _factor_information(likelihood, columns, roots, factor)
        gain = _direction(columns, residual, factor, gradient, step)
        if steps == 1 if likelihood.family == GAUSSIAN else gain < precision:
            # Toward a finite optimum the gains fall quadratically; toward infinity, by a factor of about e.
            finite = likelihood.family == GAUSSIAN or gain < 0.1 * last_gain
            break
        add_scaled(beta, 1.0, step)
        before, length, last_gain = loss, 1.0, gain
        loss = _loss(likelihood, columns, beta, predictor, residual)
        while length >= 1e-4 and not loss <= before + 1e-11 * (abs(before) + 1):
            length /= 2
            add_scaled(beta, -length, step)
            loss = _loss(likelihood, columns, beta, predictor, residual)
        if length < 1e-4:
            break
    if len(likelihood.sets.reach):
        _match_roots(likelihood, columns, roots, factor)
    return loss, finite, residual, roots, factor


@inner_kernel
def _factor_information(likelihood: Likelihood, columns: Floats, roots: Floats, factor: Floats) -> None:
    curvature(likelihood)
    if len(likelihood.sets.reach):
        for j in range(len(columns)):
            hessian_times(likelihood, columns[j], roots[j])
            for i in range(j + 1):
                factor[j, i] = dot(roots[j], columns[i])
    else:
        for j in range(len(columns)):
            whiten(likelihood, columns[j], roots[j])
        cholesky.gram(factor, roots, len(columns))
    for j in range(len(columns)):
        cholesky.eliminate(factor, j, 0.0)


@inner_kernel
def _match_roots(likelihood: Likelihood, columns: Floats, roots: Floats, factor: Floats) -> None:
    """Under delayed entry: mix the roughly whitened columns so that their inner products are the exact information."""
    for j in range(len(columns)):
        whiten(likelihood, columns[j], roots[j])
        before = dot(roots[j], roots[j])
        for i in range(j):
            add_scaled(roots[j], -dot(roots[j], roots[i]), roots[i])
        left = dot(roots[j], roots[j])
        rescale(roots[j], 1 / math.sqrt(left) if left > cholesky.SINGULAR * before else 0.0)
    for j in range(len(columns) - 1, -1, -1):
        rescale(roots[j], 1 / factor[j, j])
        for i in range(j):
            add_scaled(roots[j], factor[j, i], roots[i])


@kernel
def approach(likelihood: Likelihood, columns: Floats, beta: Floats, factor: Floats, precision: float) -> None:
    """Cheap steps on the Cholesky factor of a nearby point, which leave `newton` less to do."""
    k, width = columns.shape
    predictor, residual, step, gradient = np.zeros(width), np.zeros(width), np.empty(k), np.empty(k)
    loss = _loss(likelihood, columns, beta, predictor, residual)
    for _ in range(CHEAP_STEPS):
        gain = _direction(columns, residual, factor, gradient, step)
        add_scaled(beta, 1.0, step)
        if gain < 10 * precision:
            return
        before, loss = loss, _loss(likelihood, columns, beta, predictor, residual)
        if not loss < before:
            add_scaled(beta, -1.0, step)
            return


@inner_kernel
def _direction(columns: Floats, residual: Floats, factor: Floats, gradient: Floats, step: Floats) -> float:
    """Fill the step, and return the fall in the loss that it promises."""
    for j in range(len(step)):
        step[j] = gradient[j] = dot(columns[j], residual)
    cholesky.solve(factor, step, len(step))
    return dot(step, gradient) / 2


@inner_kernel
def _loss(
    likelihood: Likelihood, columns: Floats, beta: Floats, predictor: Floats, residual: Floats
) -> float:
    clear(predictor)
    for j in range(len(beta)):
        add_scaled(predictor, beta[j], columns[j])
    return evaluate(likelihood, predictor, residual)
