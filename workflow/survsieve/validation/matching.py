"""Find a cohort's features in another cohort, which may come from another platform."""

import numpy as np

from survsieve.cohort.genes import gather, match_cohorts
from survsieve.cohort.store import PreparedCohort
from survsieve.data import Bools, Floats


def match_features(own: PreparedCohort, other: PreparedCohort) -> tuple[Floats, Bools]:
    """The other cohort's values in the columns of `own`, and which columns were found there and vary."""
    values, found = gather(other.data.X, match_cohorts(own, other))
    return values, found & (np.ptp(values, axis=0) > 0)
