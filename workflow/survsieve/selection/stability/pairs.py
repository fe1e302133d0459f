"""Stability paths over complementary pairs of half-samples, which cpss and ipss share."""

import math

import numpy as np

from survsieve.data import Dataset, Floats
from survsieve.models.matched import within_sets
from survsieve.models.penalized import prepare
from survsieve.models.solver.problem import Problem
from survsieve.selection.choice import directions
from survsieve.selection.resampling import canonical_order, complementary_halves
from survsieve.selection.stability.frequencies import StabilityPaths
from survsieve.selection.stability.settings import PairsFit
from survsieve.selection.stability.subsamples import selection_frequencies

PROBES = 64  # features whose correlations with all others stand for the whole matrix


def fit(data: Dataset, settings: PairsFit, generator: np.random.Generator) -> StabilityPaths:
    data = within_sets(data, canonical_order(data), generator)
    members = np.vstack(complementary_halves(data, settings.pairs, generator))
    model = prepare(data, settings)
    # A half-sample cannot hold many more features than it has events, nor should it hold nearly all.
    reach = settings.reach or min(math.sqrt(2 * data.p), 0.75 * data.p, 0.4 * data.event.sum())
    lambdas = _grid(next(model.problems(members[:1])), settings, max(int(reach), 1))
    frequency, signs, failed = selection_frequencies(model, members, lambdas)
    features = np.flatnonzero(frequency.max(axis=1) > 0.5)  # no rule can select the others
    return StabilityPaths(
        lambdas=lambdas,
        features=features.astype(np.int32),
        frequency=frequency[features],
        direction=directions(signs[features]),
        mean_size=frequency.sum(axis=0),
        correlation=_correlation(data.X, model.design.mean, model.design.inverse_scale, generator),
        p=data.p,
        failed=failed,
    )


def _grid(pilot: Problem, settings: PairsFit, reach: int) -> Floats:
    """From where half-samples select next to nothing, to where one of them passes `reach` features."""
    path = pilot.solve(pilot.grid(60, settings.lambda_min_ratio), max_size=reach, max_explained=0.95)
    return np.geomspace(1.5 * path.lambdas[0], path.lambdas[max(path.solved - 1, 1)], settings.n_lambdas)


def _correlation(X: Floats, mean: Floats, inverse_scale: Floats, generator: np.random.Generator) -> Floats:
    """The mean absolute correlation, and the mean of each feature's largest."""
    probes = generator.choice(X.shape[1], min(PROBES, X.shape[1]), replace=False)
    standardized = (X[:, probes] - mean[probes]) * inverse_scale[probes]
    sizes = np.abs(standardized.T @ X * inverse_scale) / len(X)
    sizes[np.arange(len(probes)), probes] = 0.0
    return np.array([sizes.mean(), sizes.max(axis=1).mean()])
