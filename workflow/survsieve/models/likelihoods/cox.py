"""The Cox partial likelihood, with strata and Breslow or Efron ties.

Rows run by stratum, then from the longest time to the shortest, censored rows first within a time. A risk set
is then a prefix of its stratum.
"""

import math
from typing import NamedTuple

import numpy as np

from survsieve.data import Floats, Ints
from survsieve.jit import inner_kernel, kernel, running_sum_kernel
from survsieve.models.linalg.vectors import dot, exponentiate, sum_of_logs

WIDEST_RANGE = 640.0  # of the linear predictor in a stratum; beyond it a risk would underflow
RISK, AT_RISK, JUMP, HAZARD = range(4)  # rows of `work`
SCALE, WEIGHT, INVERSE, TIED_INVERSE = range(4)  # rows of `root`; the inverses are of sums of risks


class RiskSets(NamedTuple):
    bounds: Ints  # where each stratum starts, then n
    ties: Ints  # (start, stop) of each run of tied events
    efron: bool


@kernel
def find_ties(time: Floats, event: Floats, strata: Ints) -> tuple[Ints, Ints]:
    n = len(time)
    bounds, ties = np.empty(n + 1, np.int64), np.empty((n, 2), np.int64)
    n_strata = n_ties = 0
    for i in range(n):
        if i == 0 or strata[i] != strata[i - 1]:
            bounds[n_strata] = i
            n_strata += 1
        elif event[i - 1] > 0 and time[i] == time[i - 1]:
            if n_ties == 0 or ties[n_ties - 1, 1] != i:
                ties[n_ties, 0] = i - 1
                n_ties += 1
            ties[n_ties - 1, 1] = i + 1
    bounds[n_strata] = n
    return bounds[: n_strata + 1], ties[:n_ties]


def saturated_loss(sets: RiskSets) -> float:
    deaths = (sets.ties[:, 1] - sets.ties[:, 0]).tolist()
    return sum(math.lgamma(d + 1) if sets.efron else d * math.log(d) for d in deaths)


@inner_kernel
def evaluate(sets: RiskSets, event: Floats, predictor: Floats, residual: Floats, work: Floats) -> float:
    """Minus the log partial likelihood. Fills the martingale residuals, and `work` for `curvature`."""
    n = len(event)
    risk, at_risk, jump, hazard = work[RISK], work[AT_RISK], work[JUMP], work[HAZARD]
    for s in range(len(sets.bounds) - 1):
        start, stop = sets.bounds[s], sets.bounds[s + 1]
        if not _shift_to_zero(predictor[start:stop], risk[start:stop]):
            return math.inf
    loss = -dot(event, risk)
    exponentiate(risk)
    for s in range(len(sets.bounds) - 1):
        start, stop = sets.bounds[s], sets.bounds[s + 1]
        _accumulate(risk[start:stop], at_risk[start:stop])
    for i in range(n):
        jump[i] = at_risk[i] if event[i] > 0 else 1.0
    for t in range(len(sets.ties)):
        start, stop = sets.ties[t, 0], sets.ties[t, 1]
        share = _sum(risk[start:stop]) / (stop - start) if sets.efron else 0.0
        for i in range(start, stop):
            jump[i] = at_risk[stop - 1] - (i - start) * share
    loss += sum_of_logs(jump[:n])
    for i in range(n):
        jump[i] = event[i] / jump[i]
    for s in range(len(sets.bounds) - 1):
        start, stop = sets.bounds[s], sets.bounds[s + 1]
        _accumulate_back(jump[start:stop], hazard[start:stop])
    for t in range(len(sets.ties)):
        start, stop = sets.ties[t, 0], sets.ties[t, 1]
        shared = hazard[start]
        if sets.efron:
            for i in range(start, stop):
                shared -= jump[i] * (i - start) / (stop - start)
        for i in range(start, stop):
            hazard[i] = shared
    for i in range(n):
        residual[i] = event[i] - risk[i] * hazard[i]
    return loss


@inner_kernel
def _shift_to_zero(predictor: Floats, out: Floats) -> bool:
    top = bottom = predictor[0]
    for i in range(len(predictor)):
        top, bottom = max(top, predictor[i]), min(bottom, predictor[i])
    for i in range(len(predictor)):
        out[i] = predictor[i] - top
    return top - bottom < WIDEST_RANGE


@inner_kernel
def _sum(values: Floats) -> float:
    total = 0.0
    for i in range(len(values)):
        total += values[i]
    return total


@inner_kernel
def _accumulate(values: Floats, out: Floats) -> None:
    total = 0.0
    for i in range(len(values)):
        total += values[i]
        out[i] = total


@inner_kernel
def _accumulate_back(values: Floats, out: Floats) -> None:
    total = 0.0
    for i in range(len(values) - 1, -1, -1):
        total += values[i]
        out[i] = total


@inner_kernel
def curvature(sets: RiskSets, n: int, work: Floats, root: Floats) -> None:
    """Describe a matrix R with R'R = the Hessian in the linear predictor, at the last `evaluate`.

    The information is a sum of risk-set covariances. Welford's update writes each as squared deviations of a
    row from the weighted mean of the rows before it, so that row i of R x is scale_i (x_i - that mean).
    Efron's tied events deviate from the mean of their own run, and the run's first row carries the deviation
    of that mean from the rest of the risk set.
    """
    risk, at_risk, jump, hazard = work[RISK], work[AT_RISK], work[JUMP], work[HAZARD]
    scale, weight, inverse = root[SCALE], root[WEIGHT], root[INVERSE]
    for i in range(n - 1):
        inverse[i + 1] = 1 / at_risk[i]
        scale[i + 1] = math.sqrt(hazard[i + 1] * risk[i + 1] * (at_risk[i] / at_risk[i + 1]))
    for i in range(n):
        weight[i] = risk[i]
    for s in range(len(sets.bounds) - 1):
        scale[sets.bounds[s]] = inverse[sets.bounds[s]] = 0.0
    for t in range(len(sets.ties) if sets.efron else 0):
        start, stop = sets.ties[t, 0], sets.ties[t, 1]
        others = 1 / inverse[start] if inverse[start] > 0 else 0.0
        tied = risk[start]
        for i in range(start + 1, stop):
            inverse[i] = 1 / tied
            scale[i] = math.sqrt(hazard[i] * risk[i] * (tied / (tied + risk[i])))
            tied += risk[i]
        between, earlier = 0.0, hazard[start]
        for i in range(start, stop):
            remaining = jump[i] * (1 - (i - start) / (stop - start))
            between += (others * jump[i]) * (tied * remaining)
            earlier -= remaining
        scale[start] = math.sqrt(between + max(earlier, 0.0) * tied * (others / (others + tied)))
        root[TIED_INVERSE, start] = 1 / tied


@inner_kernel
def whiten(sets: RiskSets, root: Floats, x: Floats, out: Floats) -> None:
    """out = R x."""
    scale, weight, inverse = root[SCALE], root[WEIGHT], root[INVERSE]
    tie, n_ties = 0, len(sets.ties) if sets.efron else 0
    for s in range(len(sets.bounds) - 1):
        start, end, total = sets.bounds[s], sets.bounds[s + 1], 0.0
        while tie < n_ties and sets.ties[tie, 0] < end:
            first, stop = sets.ties[tie, 0], sets.ties[tie, 1]
            total = _deviations(scale, weight, inverse, x, out, start, first, total)
            tied = _deviations(scale, weight, inverse, x, out, first, stop, 0.0)
            out[first] = scale[first] * (tied * root[TIED_INVERSE, first] - total * inverse[first])
            start, total, tie = stop, total + tied, tie + 1
        _deviations(scale, weight, inverse, x, out, start, end, total)


@running_sum_kernel
def _deviations(
    scale: Floats,
    weight: Floats,
    inverse: Floats,
    x: Floats,
    out: Floats,
    start: int,
    stop: int,
    total: float,
) -> float:
    rows = range(np.uint64(start), np.uint64(stop))  # unsigned: no check for negative indices
    for i in rows:
        out[i] = total
        total += weight[i] * x[i]
    for i in rows:
        out[i] = scale[i] * (x[i] - out[i] * inverse[i])
    return total
