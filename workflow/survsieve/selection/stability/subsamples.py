"""Selection frequencies over half-samples, tuned as R's lol package does it."""

import math
from collections.abc import Iterator

import numpy as np

from survsieve.data import Bools, Dataset, Floats, Ints
from survsieve.errors import InputError
from survsieve.models.matched import within_sets
from survsieve.models.penalized import Model, prepare
from survsieve.models.solver.batch import tally_selections
from survsieve.models.solver.problem import Problem
from survsieve.selection.choice import directions
from survsieve.selection.resampling import canonical_order, complementary_halves
from survsieve.selection.stability.frequencies import Frequencies
from survsieve.selection.stability.settings import StabilityFit

PILOT_STEPS = 20
PATH_POINTS = 5  # warm starts on the way to the one lambda, and the points of the stability paths


def fit(data: Dataset, settings: StabilityFit, generator: np.random.Generator) -> Frequencies:
    data = within_sets(data, canonical_order(data), generator)
    members = complementary_halves(data, settings.subsamples + 1, generator)[0]
    model = prepare(data, settings)
    factors = _weakened(data.p, settings.weakness, generator) if settings.weakness < 1 else None
    lambdas = _pilot(
        next(model.problems(members[:1], factors=factors)), settings.size or math.sqrt(0.8 * data.p)
    )
    frequency, direction, failed = selection_frequencies(model, members[1:], lambdas, factors)
    features = np.flatnonzero(frequency[:, -1] > 0.1)
    return Frequencies(
        lambdas=lambdas,
        features=features.astype(np.int32),
        frequency=frequency[features, -1],
        direction=directions(direction[features]),
        mean_size=frequency[:, -1].sum(),
        p=data.p,
        failed=failed[-1],
        paths=frequency[features],
    )


def _weakened(p: int, weakness: float, generator: np.random.Generator) -> Iterator[Floats]:
    """For each subsample, penalty factors that handicap a random half of the features."""
    while True:
        draws = generator.integers(2**32, size=p, dtype=np.uint32)
        yield 1 + (1 / weakness - 1) * (draws < np.partition(draws, p // 2)[p // 2])


def _pilot(problem: Problem, size: float) -> Floats:
    """Lambdas down to the one at which a pilot half-sample selects nearest to `size` features."""
    top = problem.grid(2)[0]
    # lol's floor is on the summed scale; with very many features it would lie above the whole path.
    floor = min(math.sqrt(problem.n + problem.design.data.p) / 10 / problem.n * problem.unit, top / 2)
    path = problem.solve(np.linspace(top, floor, PILOT_STEPS), max_size=int(size))
    # Of equally near sizes the last: at the first, a feature has only just entered, and other half-samples miss it.
    chosen = path.lambdas[path.solved - 1 - np.abs(path.sizes - size)[::-1].argmin()]
    return np.geomspace(top, chosen, PATH_POINTS + 1)[1:]


def selection_frequencies(
    model: Model, members: Bools, lambdas: Floats, factors: Iterator[Floats] | None = None
) -> tuple[Floats, Floats, Ints]:
    """The share of fitted subsamples that select each feature at each lambda.

    Also the sum of each feature's signs, and per lambda the subsamples that could not be fitted.
    """
    penalties = (model.penalty(rows, None if factors is None else next(factors)) for rows in members)
    counts, signs, solved = tally_selections(model.design, members, penalties, lambdas)
    if solved[-1] < len(members) / 2:
        raise InputError(
            f"only {solved[-1]:.0f} of {len(members)} subsample fits converged; ask for fewer features per fit"
        )
    return counts.T / solved, signs, len(members) - solved.astype(np.int64)
