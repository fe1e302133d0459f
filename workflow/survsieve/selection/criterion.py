"""The path on all samples, with -2 log likelihood of each model as penalized and as refitted."""

import numpy as np

from survsieve.config.fits import CriterionFit
from survsieve.data import Dataset, Floats
from survsieve.models.likelihood import minus_two_log_likelihood
from survsieve.models.path import Path
from survsieve.models.penalized import prepare
from survsieve.models.refit import Refitter, newton
from survsieve.selection.choice import Arrays, describe_path
from survsieve.selection.ebic import consistent_gamma, size_penalty

HOPELESS_RISE = 60.0  # above the best criterion so far


def fit(data: Dataset, settings: CriterionFit, generator: np.random.Generator) -> Arrays:
    """Models of more than n / 2 features are not scored: they fit anything, and the criterion breaks down."""
    data.require_events(3, "an information criterion")
    model, refitter = prepare(data, settings), Refitter(data)
    problem = model.problem()
    least_gamma = consistent_gamma(data.n, data.p)  # of the named rules, it favours the largest models
    refits: dict[bytes, float] = {}
    for stretch in np.array_split(
        model.grid(problem), 1 if settings.full_grid else min(8, settings.n_lambdas)
    ):
        path = problem.solve(stretch, max_size=data.n // 2, max_explained=0.999)
        points = path.solved - int(path.sizes[-1] > data.n // 2)
        loss = np.stack([path.loss[:points], _refitted_losses(path, points, refitter, refits)])
        misfit = minus_two_log_likelihood(data.family, loss, data.n)
        criteria = misfit + size_penalty(path.sizes[:points], data.n, data.p, least_gamma)
        if path.stop_reason or (criteria[:, -1] > criteria.min(axis=1) + HOPELESS_RISE).all():
            break
    return describe_path(path, points) | {
        "penalized": misfit[0],
        "refitted": misfit[1],
        "shape": np.array(data.X.shape),
    }


def _refitted_losses(path: Path, points: int, refitter: Refitter, known: dict[bytes, float]) -> Floats:
    """Infinite where the refit diverges."""
    features, coef = path.compact()
    columns = np.vstack([refitter.free, refitter.columns(features)])
    beta, free = np.zeros(len(columns)), np.ones(len(refitter.free), bool)
    losses = np.empty(points)
    for point in range(points):
        member = coef[:, point] != 0
        key = features[member].tobytes()
        if key not in known:
            rows = np.concatenate([free, member])
            start = beta[rows]
            loss, finite, _, _ = newton(refitter.likelihood, columns[rows], start, 1e-6)
            known[key] = loss if finite or refitter.adjusters_diverge else np.inf
            beta[:] = 0.0
            beta[rows] = start if finite else 0.0
        losses[point] = known[key]
    return losses
