"""Find a cohort's features in another cohort, which may come from another platform."""

from collections import defaultdict

import numpy as np

from survsieve.cohort.store import PreparedCohort
from survsieve.data import Bools, Floats


def match_features(own: PreparedCohort, other: PreparedCohort) -> tuple[Floats, Bools]:
    """The other cohort's values in the columns of `own`, and which columns were found.

    An id matches unless the two symbols disagree: platforms reuse plain numbers as ids. Failing that, the
    symbol matches, and several features with that symbol are averaged. An id stands in for a missing symbol.
    """
    by_id, by_symbol = {}, defaultdict(list)
    for position, (feature, symbol) in enumerate(_names(other)):
        by_id[feature] = position, symbol
        by_symbol[symbol or feature].append(position)
    values, found = np.zeros((other.data.n, own.data.p)), np.zeros(own.data.p, bool)
    for target, (feature, symbol) in enumerate(_names(own)):
        sources = by_symbol.get(symbol or feature, [])
        if feature in by_id and (not symbol or by_id[feature][1] in ("", symbol)):
            sources = [by_id[feature][0]]
        if sources:
            values[:, target] = other.data.X[:, sources].mean(axis=1)
            found[target] = True
    return values, found & (np.ptp(values, axis=0) > 0)


def _names(cohort: PreparedCohort) -> list[tuple[str, str]]:
    pairs = zip(cohort.data.feature_names.tolist(), cohort.symbols.tolist(), strict=True)
    return [(feature.casefold(), symbol.casefold()) for feature, symbol in pairs]
