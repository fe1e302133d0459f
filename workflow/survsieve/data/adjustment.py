"""Remove what the strata and the adjusters explain, by least squares."""

import numpy as np
from scipy.sparse import csr_array

from survsieve.data.arrays import Floats, Ints

VALUES_AT_ONCE = 2**18  # so that a whole matrix needs no second copy


def stratum_means(values: Floats, strata: Ints) -> Floats:
    """For each row, the mean of its stratum."""
    if not values.size:
        return np.zeros(values.shape)
    _, codes, counts = np.unique(strata, return_inverse=True, return_counts=True)
    return (csr_array((1 / counts[codes], (codes, np.arange(len(codes))))) @ values)[codes]


class Adjustment:
    """`basis` has orthonormal columns that span the adjusters within strata, and `rank` counts the strata too."""

    def __init__(self, adjust: Floats, strata: Ints) -> None:
        self.strata = strata
        within = adjust - stratum_means(adjust, strata)
        # Rounding leaves a trace of an adjuster that the strata determine, which must not be scaled up.
        spread = within.std(axis=0)
        within /= np.where(spread > 1e-10 * np.abs(adjust).max(axis=0), spread, np.inf)
        directions, sizes, _ = np.linalg.svd(within, full_matrices=False)
        self.basis = directions[:, sizes > 1e-10 * sizes.max(initial=0)]
        self.rank = len(np.unique(strata)) + self.basis.shape[1]

    def remove(self, values: Floats) -> Floats:
        """Leave the residuals in `values`, a matrix with samples in rows, and return it."""
        step = max(VALUES_AT_ONCE // len(values), 16)
        for start in range(0, values.shape[1], step):
            block = values[:, start : start + step]
            block -= stratum_means(block, self.strata)
            if self.basis.size:
                block -= self.basis @ (self.basis.T @ block)
        return values
