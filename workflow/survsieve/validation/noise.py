"""Data in which no feature tells anything about the outcome, and all else is as it was."""

from dataclasses import replace

import numpy as np

from survsieve.data import Dataset
from survsieve.data.adjustment import Adjustment


def permute_outcome(data: Dataset, generator: np.random.Generator) -> Dataset:
    """Shuffle outcomes within strata.

    Adjusters travel with their outcome, and so does the part of each feature that they explain. They keep
    their effect and their correlation with the features; only what a feature adds to them is destroyed.
    """
    donor = np.empty(data.n, np.int64)
    donor[np.argsort(data.strata, kind="stable")] = np.lexsort((generator.random(data.n), data.strata))
    X = data.X
    if data.adjust.shape[1]:
        basis = Adjustment(data.adjust, data.strata).basis
        X = (basis[donor] - basis) @ (basis.T @ data.X)
        X += data.X
    return replace(data, X=X, outcome=data.outcome.take(donor), adjust=data.adjust[donor])
