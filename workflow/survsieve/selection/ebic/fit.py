"""The path on all samples, with -2 log likelihood of each model as penalized and as refitted."""

import math

import numpy as np

from survsieve.data import Dataset, Floats
from survsieve.models.criterion import minus_two_log_likelihood, size_penalty
from survsieve.models.path import Path
from survsieve.models.penalized import prepare
from survsieve.models.refit import Refitter, newton
from survsieve.selection.ebic.rule import ScoredPath, consistent_gamma
from survsieve.selection.ebic.settings import CriterionFit

HOPELESS_RISE = 60.0  # a refitted criterion this far above its best does not come back


def fit(data: Dataset, settings: CriterionFit, generator: np.random.Generator) -> ScoredPath:
    """Models of more than n / 2 features are not scored: they fit anything, and the criterion breaks down."""
    data.outcome.require_information(3, "an information criterion")
    model = prepare(data, settings)
    problem = model.problem()
    path = problem.solve(model.grid(problem), max_size=data.n // 2, max_explained=0.999)
    points = path.solved - int(path.sizes[-1] > data.n // 2)
    penalized = minus_two_log_likelihood(data, path.loss[:points])
    refitted = _refitted(data, path, points, math.inf if settings.full_grid else HOPELESS_RISE)
    return ScoredPath.of(path, points, penalized=penalized, refitted=refitted, n=data.n, p=data.p)


def _refitted(data: Dataset, path: Path, points: int, hopeless_rise: float) -> Floats:
    """Infinite where the refit diverges, or is not worth making."""
    refitter, (features, coef) = Refitter(data), path.compact()
    columns = np.vstack([refitter.free, refitter.columns(features)])
    members = np.vstack([np.ones((len(refitter.free), points), bool), coef[:, :points] != 0]).T
    # Of the named rules' gammas, this one favours large models most.
    charge = size_penalty(path.sizes[:points], data.n, data.p, consistent_gamma(data.n, data.p))
    beta, misfit = np.zeros(len(columns)), np.full(points, np.inf)
    for point, rows in enumerate(members):
        if point and (rows == members[point - 1]).all():
            misfit[point] = misfit[point - 1]
            continue
        start = beta[rows]
        loss, finite = newton(refitter.likelihood, columns[rows], start, 1e-6)[:2]
        beta[:] = 0.0
        beta[rows] = start if finite else 0.0
        score = minus_two_log_likelihood(data, np.array(loss))
        if finite or refitter.adjusters_diverge:
            misfit[point] = score
        if score + charge[point] > (misfit + charge).min() + hopeless_rise:
            break
    return misfit
