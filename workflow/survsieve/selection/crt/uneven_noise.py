"""Noise whose size differs between groups of samples, as it does between studies."""

import numpy as np

from survsieve.data import Dataset, Floats, Ints
from survsieve.data.outcomes.survival import Survival

ENTRY_GROUPS = 5


class Groups:
    """A partition of the samples."""

    def __init__(self, labels: Ints) -> None:
        self._rows = np.argsort(labels, kind="stable")
        _, self._starts, counts = np.unique(labels[self._rows], return_index=True, return_counts=True)
        self._weights = (len(labels) - len(counts)) / np.maximum(counts - 1, 1)

    def variance_ratio(self, noise: Floats, residual: Floats) -> Floats:
        """Per row, the variance of noise'residual when noise is shuffled within groups, over that when freely."""
        first, second = (
            np.add.reduceat(np.square(rows.take(self._rows, axis=1)), self._starts, axis=1)
            for rows in (noise, residual)
        )
        return first * second @ self._weights / np.maximum(first.sum(axis=1) * second.sum(axis=1), 1e-300)


def uneven_groups(data: Dataset, order: Ints) -> list[Groups]:
    """The partitions over which the residual's size is known to vary: the strata, and the time of entry."""
    partitions = [data.strata[order]]
    if isinstance(data.outcome, Survival) and (entry := data.outcome.entry) is not None and entry.any():
        cuts = np.quantile(entry[entry > 0], np.arange(ENTRY_GROUPS) / ENTRY_GROUPS)
        partitions.append(np.searchsorted(cuts, entry[order], side="right"))
    return [Groups(labels) for labels in partitions if np.ptp(labels)]
