"""Data in which no feature tells anything about the outcome, and all else is as it was."""

from dataclasses import replace

import numpy as np

from survsieve.data import Dataset, Floats, Ints


def stratum_means(values: Floats, strata: Ints) -> Floats:
    """For each row, the mean of its stratum."""
    _, codes, counts = np.unique(strata, return_inverse=True, return_counts=True)
    shares = (codes == np.arange(len(counts))[:, None]) / counts[:, None]
    return (shares @ values)[codes]


def permute_outcome(data: Dataset, generator: np.random.Generator) -> Dataset:
    """Shuffle outcomes within strata.

    Adjusters travel with their outcome, and so does the part of each feature that they explain. They keep
    their effect and their correlation with the features; only what a feature adds to them is destroyed.
    """
    donor = np.empty(data.n, np.int64)
    donor[np.argsort(data.strata, kind="stable")] = np.lexsort((generator.random(data.n), data.strata))
    X = data.X
    if data.adjust.shape[1]:
        centred = data.adjust - stratum_means(data.adjust, data.strata)
        # Rounding leaves a trace of an adjuster that the strata determine, which must not be scaled up.
        spread = centred.std(axis=0)
        centred /= np.where(spread > 1e-10 * np.abs(data.adjust).max(axis=0), spread, np.inf)
        X = (centred[donor] - centred) @ (np.linalg.pinv(centred, rcond=1e-10) @ data.X)
        X += data.X
    return replace(data, X=X, y=data.y[donor], event=data.event[donor], adjust=data.adjust[donor])
