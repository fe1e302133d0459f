"""Selection frequencies over half-samples, tuned as R's lol package does it."""

import math
from collections.abc import Iterable

import numpy as np

from survsieve.config.fits import StabilityFit
from survsieve.data import Dataset, Floats
from survsieve.errors import InputError
from survsieve.models.penalized import prepare
from survsieve.models.problem import Problem
from survsieve.selection.choice import DETAIL, Arrays
from survsieve.selection.resampling import complementary_halves

PILOT_STEPS = 20
PATH_POINTS = 5  # warm starts on the way to the one lambda, and the points of the stability paths


def fit(data: Dataset, settings: StabilityFit, generator: np.random.Generator) -> Arrays:
    members = complementary_halves(data, settings.subsamples + 1, generator)[0]
    factors = (_weakened(data.p, settings.weakness, generator) for _ in members)
    problems = prepare(data, settings).problems(members, factors=factors)
    lambdas = _pilot(next(problems), settings.size or math.sqrt(0.8 * data.p))
    frequency, direction = selection_frequencies(problems, lambdas, data.p)
    features = np.flatnonzero(frequency[:, -1] > 0.1)
    return {
        "lambdas": lambdas,
        "features": features.astype(np.int32),
        "frequency": frequency[features, -1],
        "direction": np.where(direction[features] < 0, -1, 1).astype(np.int8),
        "mean_size": frequency[:, -1].sum(),
        "p": np.array(data.p),
        DETAIL + "paths": frequency[features],
    }


def _weakened(p: int, weakness: float, generator: np.random.Generator) -> Floats:
    """Penalty factors that handicap a random half of the features."""
    draws = generator.random(p)
    return np.where(draws < np.partition(draws, p // 2)[p // 2], 1 / weakness, 1.0)


def _pilot(problem: Problem, size: float) -> Floats:
    """Lambdas down to the one at which a pilot half-sample selects nearest to `size` features."""
    top = problem.grid(2)[0]
    # lol's floor is on the summed scale; with very many features it would lie above the whole path.
    floor = min(math.sqrt(problem.n + problem.design.data.p) / 10 / problem.n * problem.unit, top / 2)
    path = problem.solve(np.linspace(top, floor, PILOT_STEPS), max_size=int(size))
    chosen = path.lambdas[np.abs(path.sizes - size).argmin()]
    return np.geomspace(top, chosen, PATH_POINTS + 1)[1:]


def selection_frequencies(problems: Iterable[Problem], lambdas: Floats, p: int) -> tuple[Floats, Floats]:
    """The share of fits that select each feature at each lambda, and the sum of its coefficients' signs."""
    counts, signs = np.zeros((p, len(lambdas))), np.zeros(p)
    solved, fits = np.zeros(len(lambdas)), 0
    for problem in problems:
        path = problem.solve(lambdas, bridge=False)
        penalized = path.features < p
        features = path.features[penalized]
        counts[features, path.points[penalized]] += 1
        np.add.at(signs, features, np.sign(path.values[penalized]))
        solved[: path.solved] += 1
        fits += 1
    if solved[-1] < fits / 2:
        raise InputError(
            f"only {solved[-1]:.0f} of {fits} subsample fits converged; ask for fewer features per fit"
        )
    return counts / solved, signs
