"""Each feature's centre, spread and shape, from one pass over the matrix."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from survsieve.data import Bools, Floats
from survsieve.jit import kernel

COLUMNS_AT_ONCE = 4096  # their running sums stay in the cache


@dataclass(frozen=True)
class Shapes:
    mean: Floats
    factor: Floats  # 1 / SD, with R's n - 1; 0 for a constant
    skewness: Floats
    kurtosis: Floats  # beyond the normal law's
    span: Floats  # from the least value to the greatest, in SDs
    two_valued: Bools

    @classmethod
    def of(cls, X: Floats) -> Self:
        n = len(X)
        sums = np.zeros((7, X.shape[1]))
        _summarize(X, sums)
        (shift, second, third, fourth), (low, high, nearest) = sums[:4] / n, sums[4:]
        square = shift * shift
        variance = np.where(high > low, second - square, np.inf)
        skewness = (third - 3 * shift * second + 2 * shift * square) / (variance * np.sqrt(variance))
        kurtosis = (fourth - 4 * shift * third + 6 * square * second - 3 * square * square) / variance**2 - 3
        factor = np.sqrt((n - 1) / n / variance)
        return cls(X[0] + shift, factor, skewness, kurtosis, (high - low) * factor, nearest == high - low)

    @property
    def unit(self) -> Floats:
        """The SDs per which an effect is given."""
        return np.where(self.two_valued, self.span, 1.0)

    @property
    def grain(self) -> Floats:
        """The jump, in SDs, of a Poisson count that is as far from normal. For a rare feature, one carrier's."""
        return np.maximum(np.abs(self.skewness), np.sqrt(np.maximum(self.kurtosis, 0)))


@kernel
def _summarize(X: Floats, sums: Floats) -> None:
    """Of the gaps from the first sample: four power sums, the least, the greatest, and the smallest but 0."""
    for start in range(0, X.shape[1], COLUMNS_AT_ONCE):
        stop = min(start + COLUMNS_AT_ONCE, X.shape[1])
        origin, first, second = X[0, start:stop], sums[0, start:stop], sums[1, start:stop]
        third, fourth = sums[2, start:stop], sums[3, start:stop]
        low, high, nearest = sums[4, start:stop], sums[5, start:stop], sums[6, start:stop]
        for j in range(stop - start):
            nearest[j] = np.inf
        for i in range(len(X)):
            row = X[i, start:stop]
            for j in range(len(row)):
                gap = row[j] - origin[j]
                first[j] += gap
                second[j] += gap * gap
                third[j] += gap * gap * gap
                fourth[j] += (gap * gap) * (gap * gap)
            for j in range(len(row)):
                gap = row[j] - origin[j]
                size = abs(gap) if gap != 0 else np.inf
                low[j], high[j] = gap if gap < low[j] else low[j], gap if gap > high[j] else high[j]
                nearest[j] = size if size < nearest[j] else nearest[j]
