"""The headline score of each family, with what each sample contributes to its error."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from survsieve.data.arrays import Bools, Floats, Ints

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
    blocks, ones = np.unique(blocks, return_inverse=True)[1], np.ones(len(time))
    cases = np.where(event, ones if weights is None else weights, 0.0)
    exits = 2 * np.unique(time, return_inverse=True)[1] + ~event  # at one time, events come first
    # Each kind of pair: case i and sample j with first[i] < second[j] weigh case_weight[i] * weight[j].
    kinds: list[tuple[Any, Any, Floats, Floats]] = [(exits, exits, cases**2, ones)]
    if start is not None:
        kinds.append(
            (time, np.nextafter(start, np.inf), -(cases**2), ones)
        )  # less those who had not yet entered
    if competing is not None:
        kinds.append((-time, -time, cases, np.where(competing, ones if weights is None else weights, 0.0)))
    totals = np.zeros((2, len(time)))
    for first, second, case_weight, weight in kinds:
        totals += case_weight * _beyond(first, second, score, weight, blocks)
        totals += weight * _beyond(-second, -first, -score, case_weight, blocks)
    return _ratio(totals[0], totals[1], 2)


def _beyond(limit: Floats, key: Floats, score: Floats, weight: Floats, blocks: Ints) -> Floats:
    """For each sample, among its block's samples with a key above its limit: the weight that it outscores, and all.

    Sorted by key, those samples are a prefix. That splits into runs of 1, 2, 4, ... samples, as in a Fenwick tree, and
    each run is sorted by score, so the time is n log^2 n.
    """
    n, keys, scores = len(key), np.sort(key), np.sort(score)
    place, end = (blocks * (n + 1) - np.searchsorted(keys, values, "right") for values in (key, limit))
    order = np.argsort(place)
    prefix = np.searchsorted(place[order], end)
    floor = (blocks.max() - blocks) * (n + 1)  # earlier blocks rank above every score, and so never count
    bounds = [
        np.searchsorted(scores, score - TIED),
        np.searchsorted(scores, score + TIED, "right"),
        np.full(n, n),
    ]
    rank, below, span = (
        (floor + np.searchsorted(scores, score))[order],
        floor + np.array(bounds),
        floor.max() + n + 1,
    )
    sums = np.zeros((3, n))
    for level in range(n.bit_length()):
        ranked = (np.arange(n) >> level) * span + rank
        by_rank = np.argsort(ranked)
        running = np.concatenate([[0.0], np.cumsum(weight[order[by_rank]])])
        asking = np.flatnonzero(prefix >> level & 1)
        run = (prefix[asking] >> level) - 1
        sums[:, asking] += (
            running[np.searchsorted(ranked[by_rank], run * span + below[:, asking])] - running[run << level]
        )
    lower, lower_or_tied, everyone = sums
    return np.array([(lower + lower_or_tied) / 2, everyone])


def explained(y: Floats, expected: Floats, baseline: Floats) -> Estimate:
    """Out-of-sample R squared, against predictions that use only the training means."""
    total = (y - baseline) ** 2
    return _ratio(total - (y - expected) ** 2, total, 1)
