"""`survsieve.path`."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from survsieve.config.base import parse
from survsieve.config.penalties import PathSettings
from survsieve.data import Dataset, Floats, make_dataset
from survsieve.errors import InputError
from survsieve.models.linalg.threads import one_thread
from survsieve.models.path import Path
from survsieve.models.penalized import prepare

SEPARATED = (
    1e-3  # loss per sample; a flat penalty lets coefficients grow until the gradient is within tolerance
)


def path(
    X: Any,
    y: Any,
    lambdas: Any = None,
    *,
    family: str = "cox",
    ties: str = "breslow",
    adjust: Any = None,
    strata: Any = None,
    entry: Any = None,
    case: Any = None,
    penalty_weights: Any = None,
    **settings: Any,
) -> Path:
    """Solve a penalized regression along decreasing lambdas, on glmnet's objective and scale.

    A point that cannot meet the optimality conditions is NaN in `coef` and false in `converged`, with a warning.

    Parameters
    ----------
    X, y, family, ties, adjust, strata, entry, case
        As in `select`.
    lambdas : array, optional
        In decreasing order; glmnet's grid if left out.
    penalty_weights : array, optional
        glmnet's penalty factors: 0 leaves a feature unpenalized, infinity leaves it out.
    **settings
        penalty, l1_ratio, concavity, adaptive_power, n_lambdas, lambda_min_ratio and tolerance.

    Returns
    -------
    Path
        `lambdas`, and `coef`, which is features x lambdas on the input scale.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(100, 20))
    >>> path(X, X[:, 3], [2.0, 0.5], family="gaussian").sizes
    array([0, 1])
    """
    options = parse(PathSettings, settings)
    data = make_dataset(X, y, family, adjust, strata, ties, entry=entry, case=case)
    grid = None if lambdas is None else _checked_lambdas(lambdas)
    with one_thread():
        if penalty_weights is None:
            fit = _solve(data, options, grid, None)
        else:
            fit = _solve_weighted(data, options, grid, np.asarray(penalty_weights, dtype=float))
    if fit.solved < len(fit.lambdas):
        warnings.warn(
            f"only {fit.solved} of {len(fit.lambdas)} lambdas were solved: {fit.stop_reason}", stacklevel=2
        )
    elif (
        options.penalty in ("scad", "mcp")
        and not data.outcome.has_variance
        and fit.loss[-1] < SEPARATED * data.n
    ):
        warnings.warn(
            "the last models separate the outcomes: their coefficients' sizes mean nothing", stacklevel=2
        )
    return fit


def _checked_lambdas(lambdas: Any) -> Floats:
    grid = np.atleast_1d(np.asarray(lambdas, dtype=float))
    if grid.ndim != 1 or not len(grid) or not np.isfinite(grid).all() or (grid < 0).any():
        raise InputError("lambdas must be a vector of finite numbers, none negative")
    if (np.diff(grid) > 0).any():
        raise InputError("lambdas must be in decreasing order")
    return grid


def _solve(data: Dataset, options: PathSettings, grid: Floats | None, weights: Floats | None) -> Path:
    model = prepare(data, options, weights)
    problem = model.problem(options.tolerance)
    return model.restore(problem.solve(model.grid(problem) if grid is None else grid))


def _solve_weighted(data: Dataset, options: PathSettings, grid: Floats | None, weights: Floats) -> Path:
    """Features of weight 0 are solved as adjusters, then given their own rows back."""
    if (
        weights.shape != (data.p,)
        or not (weights >= 0).all()
        or not (np.isfinite(weights) & (weights > 0)).any()
    ):
        raise InputError(f"penalty_weights must be {data.p} numbers, none negative and at least one positive")
    a, free = data.adjust.shape[1], np.flatnonzero(weights == 0)
    scaled = weights * (data.p + a) / np.where(np.isinf(weights), 1.0, weights).sum()
    scaled[free] = np.inf
    fit = _solve(replace(data, adjust=np.column_stack([data.X[:, free], data.adjust])), options, grid, scaled)
    names = np.concatenate([np.arange(data.p), free, data.p + np.arange(fit.n_unpenalized - len(free))])
    return replace(fit, features=names[fit.features], n_unpenalized=fit.n_unpenalized - len(free))
