"""The cross-validated path, with glmnet's grouped deviance."""

import numpy as np

from survsieve.data import Dataset, Floats, Ints
from survsieve.errors import InputError
from survsieve.models.likelihoods.likelihood import losses
from survsieve.models.matched import within_sets
from survsieve.models.penalized import prepare
from survsieve.models.solver.problem import NOT_CONVERGED
from survsieve.selection.cv.rules import CrossValidatedPath
from survsieve.selection.cv.settings import CvFit
from survsieve.selection.resampling import assign_folds, canonical_order

SATURATED = 0.999  # of the null deviance; a fit beyond it interpolates, and a nonconvex one diverges
STRETCHES = 12  # the folds advance together, and after each twelfth of the grid may stop
SMALL = 50_000  # n x p below which a stretch costs less to solve than to start
ROOM = 2**23  # values that the folds may hold between stretches, or 3/4 of the matrix if that is more
PATIENCE = 0.06  # share of the grid that must lie past the minimum
HOPELESS_RISE = 10.0  # in total held-out deviance
# With many samples the curve is smooth, and each lambda past its minimum adds hundreds of long columns.
TALL, TALL_RISE = 2500, 20.0


def fit(data: Dataset, settings: CvFit, generator: np.random.Generator) -> CrossValidatedPath:
    data = within_sets(data, canonical_order(data), generator)
    return cross_validate(data, settings, assign_folds(data, settings.folds, generator))


def cross_validate(
    data: Dataset, settings: CvFit, folds: Ints, lambdas: Floats | None = None
) -> CrossValidatedPath:
    model = prepare(data, settings)
    whole = model.problem()
    grid = model.grid(whole) if lambdas is None else lambdas
    training = folds != np.unique(folds)[:, None]
    problems = list(model.problems(training, predict=True))
    to_whole = [np.argsort(problem.sample.rows)[whole.sample.rows] for problem in problems]
    weights = (~training & data.event if data.outcome.timed else ~training).sum(axis=1)
    deviance = np.empty((len(problems), 0))
    for stretch in np.array_split(grid, _stretches(data, settings, len(grid))):
        held_out = []
        for problem, order, earlier in zip(problems, to_whole, deviance, strict=True):
            own, predictors = problem.advance(stretch, max_explained=SATURATED)
            if problem.held_values * len(problems) > max(0.75 * data.X.size, ROOM):
                problem.release()
            everyone = losses(whole.likelihood, predictors.take(order, axis=1))[0]
            values = 2 * (everyone - whole.saturated_loss - (own - problem.saturated_loss))
            if problem.stop_reason not in ("", NOT_CONVERGED):  # a saturated fold keeps its last model
                last = np.append(earlier, values)[-1]
                values = np.append(values, np.full(len(stretch) - len(values), last))
            held_out.append(values)
        solved = min(map(len, held_out))
        deviance = np.hstack([deviance, [values[:solved] for values in held_out]])
        if solved < len(stretch) or _hopeless(deviance.sum(axis=0), len(grid), data):
            break
    del problems, problem
    finite = int(np.cumprod(np.isfinite(deviance).all(axis=0)).sum())
    path = model.restore(whole.solve(grid[:finite], max_explained=SATURATED))
    if not path.solved:
        raise InputError(
            "cross-validation failed: a fold's model does not converge even at the largest lambda"
        )
    per_unit = deviance[:, : path.solved] / weights[:, None]
    mean = np.average(per_unit, axis=0, weights=weights)
    error = np.sqrt(np.average((per_unit - mean) ** 2, axis=0, weights=weights) / (len(weights) - 1))
    return CrossValidatedPath.of(path, path.solved, deviance=mean, deviance_se=error, units=weights.sum())


def _stretches(data: Dataset, settings: CvFit, grid_size: int) -> int:
    if settings.full_grid:
        return 1
    if data.n >= TALL and data.X.size >= ROOM // 2:
        return grid_size
    return min(STRETCHES // 3 if data.X.size < SMALL else STRETCHES, grid_size)


def _hopeless(deviance: Floats, grid_size: int, data: Dataset) -> bool:
    """Whether the curve has risen so far above its minimum that it will not come back."""
    best = int(deviance.argmin())
    rise = deviance[-1] - deviance[best]
    if data.outcome.has_variance:
        rise *= data.n / max(deviance[best], 1e-300)
    past = len(deviance) - 1 - best
    if data.n >= TALL and past >= PATIENCE / 3 * grid_size and rise > TALL_RISE:
        return True
    return past >= PATIENCE * grid_size and not rise <= HOPELESS_RISE
