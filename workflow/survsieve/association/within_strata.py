"""Scores made comparable between strata."""

import numpy as np

from survsieve.data import Bools, Floats, Ints
from survsieve.data.adjustment import stratum_means
from survsieve.data.outcomes.estimates import members_of


def standardized(columns: Floats, strata: Ints) -> Floats:
    """Within strata; 0 where the strata determine a column."""
    shifted = columns.astype(float) - columns[0]
    centred = shifted - stratum_means(shifted, strata)
    spread = centred.std(axis=0, ddof=1)
    return centred / np.where(spread > 1e-9 * shifted.std(axis=0), spread, np.inf)


def upper_half(score: Floats, strata: Ints) -> Bools:
    """Tied scores stay together, so a mutation splits into carriers and others whatever its sign."""
    high = np.zeros(len(score), bool)
    for rows in members_of(strata):
        _, codes, counts = np.unique(score[rows].round(5), return_inverse=True, return_counts=True)
        high[rows] = (np.cumsum(counts) - counts / 2)[codes] > len(rows) / 2
    return high
