"""What the solver needs of a family: the loss, its gradient (residuals) and a square root of its curvature."""

import math
from typing import NamedTuple

import numpy as np

from survsieve.data import Bools, Dataset, Floats, Ints
from survsieve.data.outcomes.survival import Survival
from survsieve.jit import inner_kernel, kernel
from survsieve.models.likelihoods import cox
from survsieve.models.linalg.vectors import LANES, exponentiate, sum_of_logs

KERNELS = ("cox", "gaussian", "binomial")  # the families that have a branch in the kernels below
COX, GAUSSIAN, BINOMIAL = range(len(KERNELS))
ODDS, ONE_PLUS_ODDS = range(2)  # rows of the binomial `work`, for the less likely class


class Likelihood(NamedTuple):
    family: int
    y: Floats  # the response; for Cox, the event indicator
    sets: cox.RiskSets
    work: Floats  # what `evaluate` leaves for `curvature`
    root: Floats  # what `curvature` leaves for `whiten`


def row_order(data: Dataset) -> Ints:
    """The order in which a likelihood wants its rows. Any subset keeps it."""
    return np.lexsort((data.event, -data.y, data.strata))


def make_likelihood(data: Dataset, rows: Ints) -> Likelihood:
    """The likelihood of some rows, which must come in `row_order`."""
    return assemble(*outcome_of(data), rows)


def outcome_of(data: Dataset) -> tuple[int, bool, Floats, Bools, Ints]:
    """What `assemble` needs of a data set."""
    efron = isinstance(data.outcome, Survival) and data.outcome.ties == "efron"
    return KERNELS.index(data.outcome.family), efron, data.y, data.event, data.strata


@kernel
def assemble(family: int, efron: bool, outcome: Floats, event: Bools, strata: Ints, rows: Ints) -> Likelihood:
    n = len(rows)
    time, y, stratum = np.empty(n), np.empty(n), np.empty(n, np.int64)
    for i, row in enumerate(rows):
        time[i], stratum[i] = outcome[row], strata[row]
        y[i] = event[row] if family == COX else outcome[row]
    bounds, ties = cox.find_ties(time, y, stratum)
    shape = 4, (n + LANES - 1) // LANES * LANES
    return Likelihood(family, y, cox.RiskSets(bounds, ties, efron), np.zeros(shape), np.zeros(shape))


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
def curvature(likelihood: Likelihood) -> None:
    """Freeze the Hessian of the last `evaluate`, for `whiten`."""
    n, work, root = len(likelihood.y), likelihood.work, likelihood.root
    if likelihood.family == COX:
        cox.curvature(likelihood.sets, n, work, root)
    else:
        for i in range(n):
            binomial = likelihood.family == BINOMIAL
            root[cox.SCALE, i] = math.sqrt(work[ODDS, i]) / work[ONE_PLUS_ODDS, i] if binomial else 1.0


@inner_kernel
def whiten(likelihood: Likelihood, x: Floats, out: Floats) -> None:
    """Transform a column so that inner products of transformed columns are entries of the Hessian."""
    n, scale = len(likelihood.y), likelihood.root[cox.SCALE]
    if likelihood.family == COX:
        cox.whiten(likelihood.sets, likelihood.root, x, out)
    else:
        for i in range(n):
            out[i] = scale[i] * x[i]
    for i in range(n, len(out)):
        out[i] = 0.0


@kernel
def losses(likelihood: Likelihood, predictors: Floats) -> tuple[Floats, Floats]:
    """The loss and the residuals of each row of linear predictors."""
    values, residuals = np.empty(len(predictors)), np.empty((len(predictors), len(likelihood.y)))
    for row in range(len(predictors)):
        values[row] = evaluate(likelihood, predictors[row], residuals[row])
    return values, residuals
