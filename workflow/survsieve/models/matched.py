"""Matched sets: strata so small and many that an intercept for each would be most of the model."""

from dataclasses import replace

import numpy as np

from survsieve.data import Dataset, Ints
from survsieve.data.outcomes.survival import Survival

LARGEST_SET = 6
FEWEST_SETS = 20


def is_matched(strata: Ints) -> bool:
    """Whether most samples are in sets of a few."""
    sizes = np.bincount(strata)
    sets = sizes[(sizes > 1) & (sizes <= LARGEST_SET)]
    return len(sets) >= FEWEST_SETS and 2 * int(sets.sum()) > sizes[sizes > 1].sum()


def within_sets(data: Dataset, order: Ints, generator: np.random.Generator) -> Dataset:
    """The same question with the sets' intercepts conditioned out. Draws attach to the rows in `order`.

    A binary outcome becomes conditional logistic regression, which is a Cox model with one time per set. A continuous
    one becomes Helmert contrasts within sets, which have the outcome's own errors: independent, and of one variance.
    """
    if data.outcome.timed or not is_matched(data.strata):
        return data
    if not data.outcome.has_variance:
        return replace(data, outcome=Survival(np.ones(data.n), data.y > 0, "efron"))
    from scipy.sparse import csr_array  # slow to load, and rarely needed

    rows = order[np.lexsort((generator.random(data.n), data.strata[order]))]
    strata = data.strata[rows]
    earlier = np.arange(data.n) - np.searchsorted(strata, strata)  # how many rows of its set come before each
    later = np.flatnonzero(earlier)
    k, contrast = earlier[later], np.repeat(np.arange(len(later)), earlier[later] + 1)
    back = np.arange(len(contrast)) - np.searchsorted(contrast, contrast)
    weights = np.where(back == 0, k[contrast], -1) / np.sqrt(k * (k + 1))[contrast]
    helmert = csr_array((weights, (contrast, rows[later[contrast] - back])), shape=(len(later), data.n))
    outcome = replace(data.outcome.take(rows[later]), y=helmert @ data.y)
    return replace(
        data,
        X=helmert @ data.X,
        outcome=outcome,
        adjust=helmert @ data.adjust,
        strata=np.zeros(len(later), np.int64),
    )
