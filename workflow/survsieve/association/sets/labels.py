"""Name a signal by the sets that its members crowd into: a description, and no test of the outcome."""

import numpy as np

from survsieve.association.sets.matching import LEAST_GENES, MatchedSets
from survsieve.data import Ints

LEVEL = 0.05  # after Bonferroni's correction for the number of sets
MOST_LABELS = 3


def label(sets: MatchedSets, members: Ints) -> str:
    """The richest sets, each with the number of the signal's genes in it."""
    from scipy.stats import hypergeom  # slow to load, and most cohorts have no sets

    inside = sets.features[:, members].sum(axis=1) > 0
    shared, sizes = sets.members @ inside, sets.members.sum(axis=1)
    tried = np.flatnonzero(shared >= LEAST_GENES)
    chance = hypergeom.sf(shared[tried] - 1, len(inside), sizes[tried], inside.sum())
    rich = tried[np.argsort(chance, kind="stable")][: np.sum(chance * np.sum(sizes >= LEAST_GENES) <= LEVEL)]
    return "; ".join(f"{sets.names[row]} ({shared[row]:.0f})" for row in rich[:MOST_LABELS])
