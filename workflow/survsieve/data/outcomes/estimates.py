"""The headline score of each family, with what each sample contributes to its error."""

from dataclasses import dataclass

import numpy as np

from survsieve.data.arrays import Bools, Floats, Ints

ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class Estimate:
    """`influence` is the infinitesimal jackknife: it gives errors, and those of paired differences."""

    value: float
    influence: Floats

    @property
    def error(self) -> float:
        return float(np.linalg.norm(self.influence))

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.influence - other.influence)


def _ratio(numerators: Floats, denominators: Floats, samples_per_term: int) -> Estimate:
    total = denominators.sum()
    if not total > 0:
        return Estimate(np.nan, np.array([np.nan]))
    value = float(numerators.sum() / total)
    return Estimate(value, (numerators - value * denominators) * samples_per_term / total)


def concordance(time: Floats, event: Bools, score: Floats, blocks: Ints) -> Estimate:
    """Harrell's C over the pairs that share a block."""
    agreeing, comparable = np.zeros((2, len(time)))
    for block in np.unique(blocks):
        members = np.flatnonzero(blocks == block)
        others, censored, cases = time[members], ~event[members], members[event[members]]
        for start in range(0, len(cases), ROWS_AT_ONCE):
            rows = cases[start : start + ROWS_AT_ONCE]
            own = time[rows, None]
            pairs = (own < others) | ((own == others) & censored)
            lead = score[rows, None] - score[members]
            credit = pairs * np.where(np.abs(lead) <= 1e-8, 0.5, lead > 0)
            for totals, terms in ((agreeing, credit), (comparable, pairs)):
                totals[rows] += terms.sum(axis=1)
                totals[members] += terms.sum(axis=0)
    return _ratio(agreeing, comparable, 2)


def explained(y: Floats, expected: Floats, baseline: Floats) -> Estimate:
    """Out-of-sample R squared, against predictions that use only the training means."""
    total = (y - baseline) ** 2
    return _ratio(total - (y - expected) ** 2, total, 1)
