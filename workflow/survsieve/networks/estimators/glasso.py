"""The graphical lasso, with its penalty chosen by the extended BIC as qgraph's EBICglasso does."""

import math
from collections.abc import Iterator

import numpy as np

from survsieve.config.networks import Tuning
from survsieve.data import Floats
from survsieve.errors import InputError
from survsieve.networks.estimators.glasso_solver import ascend
from survsieve.networks.inference.serial import typical_size
from survsieve.networks.observations import Observations
from survsieve.networks.result import EdgeWeights, partial_correlations, upper

TOLERANCE = 1e-7  # on the largest change of a fitted correlation in one sweep
ROUGH = 1e-4  # enough to tell which lambdas could win, in a fifth of the sweeps
DOUBTFUL_SHARE, DOUBTFUL_EDGES = 0.02, 5  # a rough score is trusted to the cost of these of its edges
EDGES_THAT_STAY = 0.9  # the path is cut on the premise that its edge count never again falls by a tenth
DENSE = "The chosen network is dense (lambda is under a tenth of its largest value): doubt its weakest edges."


def precision_path(correlation: Floats, lambdas: Floats, tolerance: float = TOLERANCE) -> Iterator[Floats]:
    """The precision matrix at each of the decreasing lambdas. The diagonal is not penalized."""
    p = len(correlation)
    covariance, coef = np.eye(p), np.zeros((p, p))
    work, active = np.empty((p + 5, p)), np.empty(p, np.int64)
    last = np.abs(upper(correlation)).max()
    for penalty in lambdas.tolist():
        if penalty < last:
            # A mixture of the last solution and the data is positive definite and meets the new constraint.
            covariance = correlation + penalty / last * (covariance - correlation)
            last = penalty
            if not ascend(correlation, covariance, coef, penalty, tolerance, work, active):
                raise InputError(f"glasso did not converge at lambda {penalty:.3g}; use a larger penalty")
        rows = (np.eye(p) - coef) / (1 - (coef * covariance).sum(axis=1, keepdims=True))
        yield np.where(rows * rows.T > 0, (rows + rows.T) / 2, 0.0)


def _misfit(correlation: Floats, precision: Floats) -> float:
    """Minus twice the log likelihood per sample; infinite unless the precision is positive definite."""
    try:
        log_determinant = 2 * np.log(np.diag(np.linalg.cholesky(precision))).sum()
    except np.linalg.LinAlgError:
        return math.inf
    return float(np.vdot(correlation, precision) - log_determinant)


def _choose(correlation: Floats, lambdas: Floats, n: float, tuning: Tuning) -> tuple[float, Floats]:
    p = len(correlation)
    edge_cost = math.log(n) + 4 * tuning.gamma * math.log(p)
    smallest = math.log(p * (p - 1) / 2) / math.sqrt(n) if tuning.threshold else 0.0
    sign, log_determinant = np.linalg.slogdet(correlation)
    saturated = n * (p + log_determinant) if sign > 0 else -math.inf

    def scored(grid: Floats, tolerance: float) -> Iterator[tuple[float, float, Floats]]:
        for full in precision_path(correlation, grid, tolerance):
            precision = np.where((np.abs(full) >= smallest) | np.eye(p, dtype=bool), full, 0.0)
            charge = edge_cost * (np.count_nonzero(precision) - p) / 2
            yield n * _misfit(correlation, precision) + charge, charge, precision

    ceiling, floors = math.inf, []  # of the best score, and of each
    for score, charge, _ in scored(lambdas, ROUGH):
        doubt = DOUBTFUL_SHARE * charge + DOUBTFUL_EDGES * edge_cost
        if saturated + EDGES_THAT_STAY * charge > ceiling:
            break  # not even a perfect fit would pay for this many edges
        ceiling = min(ceiling, score + doubt)
        floors.append(score - doubt if score < math.inf else -math.inf)
    contenders = lambdas[np.flatnonzero(np.array(floors) <= ceiling)]
    exact = zip(scored(contenders, TOLERANCE), contenders.tolist(), strict=True)
    (_, _, precision), penalty = min(exact, key=lambda entry: (entry[0][0], entry[1]))
    return penalty, precision


def glasso(data: Observations, tuning: Tuning, rng: np.random.Generator) -> EdgeWeights:
    correlation = data.correlation
    top = float(np.abs(upper(correlation)).max())
    if tuning.penalty is None:
        lambdas = top * tuning.lambda_min_ratio ** np.linspace(0, 1, tuning.n_lambdas)
        penalty, precision = _choose(correlation, lambdas, typical_size(data), tuning)
    else:
        penalty = tuning.penalty
        (precision,) = precision_path(correlation, np.array([penalty]))
    weight = partial_correlations(precision)
    dense = tuning.penalty is None and not tuning.threshold and penalty < 0.1 * top and data.p > 2
    return EdgeWeights(
        weight,
        weight != 0,
        settled={"lambda": penalty},
        cautions=(DENSE,) if dense else (),
        covariance=np.linalg.inv(precision) * np.outer(data.scale, data.scale),
    )
