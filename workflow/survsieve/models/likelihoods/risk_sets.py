"""Sums over the risk sets of a Cox model, with strata, tied times and delayed entry.

Rows run by stratum, then from the longest time to the shortest, censored rows first within a time. A risk set
is then a prefix of its stratum, less the rows that had not yet entered.
"""

from typing import NamedTuple

import numpy as np

from survsieve.data import Floats, Ints
from survsieve.jit import by_reference, inner_kernel, kernel

CANCELLED = 1e-5  # a difference below this share of its terms has lost digits, and is summed afresh


@by_reference
class RiskSets(NamedTuple):
    bounds: Ints  # where each stratum starts, then n
    ties: Ints  # (start, stop) of each run of tied events
    efron: bool
    reach: Ints  # per row, the first row at whose time it had not yet entered; empty without delayed entry


def find_risk_sets(time: Floats, event: Floats, strata: Ints, start: Floats | None, efron: bool) -> RiskSets:
    """A row is at risk at the times t with start < t <= time."""
    bounds, ties, reach = (
        np.empty(len(time) + 1, np.int64),
        np.empty((len(time), 2), np.int64),
        np.empty(0, np.int64),
    )
    n_strata, n_ties = _find_runs(time, event, strata, bounds, ties)
    if start is not None and (start >= time.min()).any():
        # Complex numbers sort by their real part, then by their imaginary part.
        reach = np.searchsorted(strata - 1j * time, strata - 1j * start)
        reach = np.maximum(reach, np.arange(1, len(time) + 1))
    return RiskSets(bounds[: n_strata + 1], ties[:n_ties], efron, reach)


@kernel
def _find_runs(time: Floats, event: Floats, strata: Ints, bounds: Ints, ties: Ints) -> tuple[int, int]:
    n_strata = n_ties = 0
    for i in range(len(time)):
        if i == 0 or strata[i] != strata[i - 1]:
            bounds[n_strata] = i
            n_strata += 1
        elif event[i - 1] > 0 and time[i] == time[i - 1]:
            if n_ties == 0 or ties[n_ties - 1, 1] != i:
                ties[n_ties, 0] = i - 1
                n_ties += 1
            ties[n_ties - 1, 1] = i + 1
    bounds[n_strata] = len(time)
    return n_strata, n_ties


@inner_kernel
def sum_at_risk(sets: RiskSets, values: Floats, out: Floats, spare: Floats) -> None:
    """For each row, the sum over itself and the rows before it that are at risk at its time."""
    for s in range(len(sets.bounds) - 1):
        start, stop, total = sets.bounds[s], sets.bounds[s + 1], 0.0
        if len(sets.reach):
            _sum_entered(sets.reach, values, out, spare, start, stop)
        else:
            for i in range(np.uint64(start), np.uint64(stop)):  # unsigned: no check for negative indices
                total += values[i]
                out[i] = total


@inner_kernel
def _sum_entered(reach: Ints, values: Floats, out: Floats, leaving: Floats, start: int, stop: int) -> None:
    rows = range(np.uint64(start), np.uint64(stop))
    for i in rows:
        leaving[i] = 0.0
    leaving[stop] = total = peak = 0.0
    for i in rows:
        total += values[i] - leaving[i]
        leaving[np.uint64(reach[i])] += values[i]
        size = abs(total)
        peak = size if size > peak else peak
        if size < CANCELLED * peak:
            total = 0.0
            for j in range(start, np.int64(i) + 1):
                total += values[j] if reach[j] > np.int64(i) else 0.0
            peak = abs(total)
        out[i] = total


@inner_kernel
def share_ties(sets: RiskSets, values: Floats, sums: Floats) -> None:
    """Give tied events the sum over their whole risk set; Efron removes the tied ones by equal steps."""
    for t in range(len(sets.ties)):
        start, stop, step = sets.ties[t, 0], sets.ties[t, 1], 0.0
        for i in range(start, stop if sets.efron else start):
            step += values[i] / (stop - start)
        for i in range(start, stop):
            sums[i] = sums[stop - 1] - (i - start) * step


@inner_kernel
def sum_while_at_risk(sets: RiskSets, values: Floats, out: Floats, spare: Floats) -> None:
    """For each row, the sum over the events at which it is at risk: the transpose of the two steps above."""
    for s in range(len(sets.bounds) - 1):
        start, stop, total = sets.bounds[s], sets.bounds[s + 1], 0.0
        if len(sets.reach):
            _sum_since_entry(sets.reach, values, out, spare, start, stop)
        else:
            for back in range(stop - start):
                row = np.uint64(stop - 1 - back)
                total += values[row]
                out[row] = total
    for t in range(len(sets.ties)):
        start, stop, missed = sets.ties[t, 0], sets.ties[t, 1], 0.0
        for i in range(start, stop if sets.efron else start):
            missed -= values[i] * (i - start) / (stop - start)
        for i in range(start, stop):
            out[i] += missed
            missed += values[i]


@inner_kernel
def _sum_since_entry(reach: Ints, values: Floats, out: Floats, so_far: Floats, start: int, stop: int) -> None:
    so_far[stop] = total = 0.0
    for back in range(stop - start):
        i = np.uint64(stop - 1 - back)
        total += values[i]
        so_far[i] = total
        window = total - so_far[np.uint64(reach[i])]
        if abs(window) < CANCELLED * abs(total):
            window = 0.0
            for j in range(np.int64(i), reach[i]):
                window += values[j]
        out[i] = window
