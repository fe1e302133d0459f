"""The headline score of each family, with what each sample contributes to its error."""

from dataclasses import dataclass

import numpy as np

from survsieve.data.arrays import Bools, Floats, Ints

PAIRS_AT_ONCE = 2**18
TIED = 1e-8  # scores this close count as equal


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


def members_of(codes: Ints) -> list[Ints]:
    """The rows of each distinct code, in the order of the codes."""
    order = np.argsort(codes, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)


def concordance(
    time: Floats,
    event: Bools,
    score: Floats,
    blocks: Ints,
    start: Floats | None = None,
    competing: Bools | None = None,
    weights: Floats | None = None,
) -> Estimate:
    """Harrell's C over the pairs that share a block; with inverse censoring `weights`, Uno's.

    An event is compared with those still at risk, and with those whom a competing event took before it (Wolbers).
    """
    agreeing, comparable = np.zeros((2, len(time)))
    for members in members_of(blocks):
        others, censored, cases = time[members], ~event[members], members[event[members]]
        step = max(PAIRS_AT_ONCE // len(members), 1)
        for first in range(0, len(cases), step):
            rows = cases[first : first + step]
            own = time[rows, None]
            pairs = (own < others) | ((own == others) & censored)
            if start is not None:
                pairs &= start[members] < own
            taken = False if competing is None else competing[members] & (others < own)
            if weights is None:
                pairs |= taken
            else:
                pairs = weights[rows, None] * (pairs * weights[rows, None] + taken * weights[members])
            lead = score[rows, None] - score[members]
            credit = pairs * np.where(np.abs(lead) <= TIED, 0.5, lead > 0)
            for totals, terms in ((agreeing, credit), (comparable, pairs)):
                totals[rows] += terms.sum(axis=1)
                totals[members] += terms.sum(axis=0)
    return _ratio(agreeing, comparable, 2)


def explained(y: Floats, expected: Floats, baseline: Floats) -> Estimate:
    """Out-of-sample R squared, against predictions that use only the training means."""
    total = (y - baseline) ** 2
    return _ratio(total - (y - expected) ** 2, total, 1)
