"""What the solver needs of a family: the loss, its gradient (residuals) and its curvature."""

import math
from typing import NamedTuple

import numpy as np

from survsieve.data import Dataset, Floats, Ints
from survsieve.data.outcomes.survival import Survival
from survsieve.jit import by_reference, inner_kernel, kernel
from survsieve.models.likelihoods import cox
from survsieve.models.likelihoods.risk_sets import RiskSets, find_risk_sets
from survsieve.models.linalg.vectors import copy, exponentiate, padded, sum_of_logs

KERNELS = ("cox", "gaussian", "binomial")  # the families that have a branch in the kernels below
COX, GAUSSIAN, BINOMIAL = range(len(KERNELS))
ODDS, ONE_PLUS_ODDS = range(2)  # rows of the binomial `work`, for the less likely class


@by_reference
class Likelihood(NamedTuple):
    family: int
    y: Floats  # the response; for Cox, the event indicator
    sets: RiskSets
    work: Floats  # what `evaluate` leaves for `curvature`
    root: Floats  # what `curvature` leaves for `hessian_times` and `whiten`


def row_order(data: Dataset) -> Ints:
    """The order in which a likelihood wants its rows. Any subset keeps it."""
    return np.lexsort((data.event, -data.y, data.strata))


def make_likelihood(data: Dataset, rows: Ints) -> Likelihood:
    """The likelihood of some rows, which must come in `row_order`."""
    outcome = data.outcome
    if isinstance(outcome, Survival):
        y, start = data.event[rows].astype(float), None if outcome.entry is None else outcome.start[rows]
        sets = find_risk_sets(data.y[rows], y, data.strata[rows], start, outcome.ties == "efron")
    else:
        y = data.y[rows].astype(float)
        sets = RiskSets(np.array([0, len(rows)]), np.empty((0, 2), np.int64), False, np.empty(0, np.int64))
    shape = 6, padded(len(rows) + 1)
    return Likelihood(KERNELS.index(outcome.family), y, sets, np.zeros(shape), np.zeros(shape))


def saturated_loss(likelihood: Likelihood) -> float:
    return cox.saturated_loss(likelihood.sets) if likelihood.family == COX else 0.0


def unpenalized_columns(data: Dataset) -> Floats:
    """Adjusters; outside Cox models, which absorb them, also stratum indicators and last the intercept."""
    return np.ascontiguousarray(data.adjust) if data.outcome.timed else linear_columns(data)


def linear_columns(data: Dataset) -> Floats:
    indicators = data.strata[:, None] == np.unique(data.strata)[1:]
    return np.ascontiguousarray(np.column_stack([data.adjust, indicators, np.ones(data.n)]))


@inner_kernel
def evaluate(likelihood: Likelihood, predictor: Floats, residual: Floats) -> float:
    """The summed loss (minus the log likelihood; half the RSS), with minus its gradient in `residual`."""
    y = likelihood.y
    if likelihood.family == COX:
        return cox.evaluate(likelihood.sets, y, predictor, residual, likelihood.work)
    if likelihood.family == BINOMIAL:
        return _logistic(y, predictor, residual, likelihood.work)
    loss = 0.0
    for i in range(len(y)):
        residual[i] = y[i] - predictor[i]
        loss += residual[i] * residual[i] / 2
    return loss


@inner_kernel
def _logistic(y: Floats, predictor: Floats, residual: Floats, work: Floats) -> float:
    odds, total = work[ODDS], work[ONE_PLUS_ODDS]
    for i in range(len(y)):
        odds[i] = max(-abs(predictor[i]), -700.0)
    exponentiate(odds)
    loss = 0.0
    for i in range(len(y)):
        total[i] = 1 + odds[i]
        residual[i] = y[i] - (1.0 if predictor[i] > 0 else odds[i]) / total[i]
        loss += max(predictor[i], 0.0) - y[i] * predictor[i]
    return loss + sum_of_logs(total[: len(y)])


@inner_kernel
def freeze(likelihood: Likelihood) -> None:
    """Keep the Hessian of the last `evaluate`, for `hessian_times`."""
    for row in range(cox.SCALE):
        copy(likelihood.root[row], likelihood.work[row])


@inner_kernel
def hessian_times(likelihood: Likelihood, x: Floats, out: Floats) -> None:
    """Multiply a column by the frozen Hessian in the linear predictor. Exact, also under delayed entry."""
    n, root = len(likelihood.y), likelihood.root
    if likelihood.family == COX:
        cox.hessian_times(likelihood.sets, root, likelihood.work, x, out)
    elif likelihood.family == BINOMIAL:
        odds, total = root[ODDS], root[ONE_PLUS_ODDS]
        for i in range(n):
            out[i] = x[i] * odds[i] / (total[i] * total[i])
    else:
        copy(out[:n], x)
    for i in range(n, len(out)):
        out[i] = 0.0


@inner_kernel
def curvature(likelihood: Likelihood) -> None:
    """Freeze the Hessian of the last `evaluate`, for `whiten` as well as `hessian_times`."""
    n, work, root = len(likelihood.y), likelihood.work, likelihood.root
    freeze(likelihood)
    if likelihood.family != COX:
        for i in range(n):
            binomial = likelihood.family == BINOMIAL
            root[cox.SCALE, i] = math.sqrt(work[ODDS, i]) / work[ONE_PLUS_ODDS, i] if binomial else 1.0
    elif not len(likelihood.sets.reach):
        cox.curvature(likelihood.sets, n, work, root)


@inner_kernel
def whiten(likelihood: Likelihood, x: Floats, out: Floats) -> None:
    """Transform a column so that inner products of transformed columns are entries of the Hessian.

    Under delayed entry they are only close, and too large for a column that follows the time of entry. That serves
    to rank features; a test or a standard error needs x' `hessian_times`(x), or what `newton` returns.
    """
    n, scale = len(likelihood.y), likelihood.root[cox.SCALE]
    if likelihood.family != COX:
        for i in range(n):
            out[i] = scale[i] * x[i]
    elif len(likelihood.sets.reach):
        cox.whiten_roughly(likelihood.sets, likelihood.root, likelihood.work, x, out)
    else:
        cox.whiten(likelihood.sets, likelihood.root, x, out)
    for i in range(n, len(out)):
        out[i] = 0.0


@kernel
def losses(likelihood: Likelihood, predictors: Floats) -> tuple[Floats, Floats]:
    """The loss and the residuals of each row of linear predictors."""
    values, residuals = np.empty(len(predictors)), np.empty((len(predictors), len(likelihood.y)))
    for row in range(len(predictors)):
        values[row] = evaluate(likelihood, predictors[row], residuals[row])
    return values, residuals
