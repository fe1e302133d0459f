"""The Cox partial likelihood, with strata, delayed entry and Breslow or Efron ties."""

import math

import numpy as np

from survsieve.data import Floats
from survsieve.jit import inner_kernel, running_sum_kernel
from survsieve.models.likelihoods.risk_sets import RiskSets, share_ties, sum_at_risk, sum_while_at_risk
from survsieve.models.linalg.vectors import dot, exponentiate, sum_of_logs

WIDEST_RANGE = 640.0  # of the linear predictor in a stratum; beyond it a risk would underflow
RISK, JUMP, HAZARD, AT_RISK, SUMS, SPARE = range(6)  # rows of `work`; the last two are scratch
# Rows of `root`, after its frozen copies of the first three above. The inverses are of sums of risks.
SCALE, INVERSE, TIED_INVERSE = range(3, 6)


def saturated_loss(sets: RiskSets) -> float:
    deaths = (sets.ties[:, 1] - sets.ties[:, 0]).tolist()
    return sum(math.lgamma(d + 1) if sets.efron else d * math.log(d) for d in deaths)


@inner_kernel
def evaluate(sets: RiskSets, event: Floats, predictor: Floats, residual: Floats, work: Floats) -> float:
    """Minus the log partial likelihood. Fills the martingale residuals, and `work` for `curvature`."""
    n = len(event)
    risk, at_risk, jump, hazard = work[RISK], work[AT_RISK], work[JUMP], work[HAZARD]
    for s in range(len(sets.bounds) - 1):
        if not _shift_to_zero(predictor, risk, sets.bounds[s], sets.bounds[s + 1]):
            return math.inf
    loss = -dot(event, risk)
    exponentiate(risk)
    sum_at_risk(sets, risk, at_risk, work[SPARE])
    for i in range(n):
        jump[i] = at_risk[i] if event[i] > 0 else 1.0
    share_ties(sets, risk, jump)
    loss += sum_of_logs(jump[:n])
    for i in range(n):
        jump[i] = event[i] / jump[i]
    sum_while_at_risk(sets, jump, hazard, work[SPARE])
    for i in range(n):
        residual[i] = event[i] - risk[i] * hazard[i]
    return loss


@inner_kernel
def _shift_to_zero(predictor: Floats, out: Floats, start: int, stop: int) -> bool:
    rows = range(np.uint64(start), np.uint64(stop))
    top = bottom = predictor[start]
    for i in rows:
        top = predictor[i] if predictor[i] > top else top
        bottom = predictor[i] if predictor[i] < bottom else bottom
    for i in rows:
        out[i] = predictor[i] - top
    return top - bottom < WIDEST_RANGE


@inner_kernel
def hessian_times(sets: RiskSets, root: Floats, work: Floats, x: Floats, out: Floats) -> None:
    """out_i = risk_i times the sum, over the events at which i is at risk, of jump (x_i - the risk set's mean)."""
    risk, jump, hazard, sums = root[RISK], root[JUMP], root[HAZARD], work[SUMS]
    n = sets.bounds[-1]
    for i in range(n):
        out[i] = risk[i] * x[i]
    sum_at_risk(sets, out, sums, work[SPARE])
    share_ties(sets, out, sums)
    _weigh_means(sums[:n], jump)
    sum_while_at_risk(sets, sums, out, work[SPARE])
    for i in range(n):
        out[i] = risk[i] * (hazard[i] * x[i] - out[i])


@running_sum_kernel
def _weigh_means(sums: Floats, jump: Floats) -> None:
    for i in range(len(sums)):
        sums[i] = (sums[i] * jump[i]) * jump[i]  # in this order, as the square of a jump can overflow


@inner_kernel
def whiten_roughly(sets: RiskSets, root: Floats, work: Floats, x: Floats, out: Floats) -> None:
    """Risk sets that are not nested have no short square root. This one is right to first order, and errs upward.

    With D the expected events, the Hessian is D^1/2 (I - K) D^1/2, where K is small on all but the smooth functions
    of time. This applies (I - K / 2) D^1/2, after centring within strata.
    """
    risk, hazard = root[RISK], root[HAZARD]
    hessian_times(sets, root, work, x, out)
    for s in range(len(sets.bounds) - 1):
        total, events = 0.0, 1e-300
        for i in range(sets.bounds[s], sets.bounds[s + 1]):
            total += risk[i] * hazard[i] * x[i]
            events += risk[i] * hazard[i]
        for i in range(sets.bounds[s], sets.bounds[s + 1]):
            expected = risk[i] * hazard[i]
            twice = expected * (x[i] - total / events) + out[i]
            out[i] = twice / (2 * math.sqrt(expected)) if expected > 0 else 0.0


@inner_kernel
def curvature(sets: RiskSets, n: int, work: Floats, root: Floats) -> None:
    """Describe a matrix R with R'R = the Hessian in the linear predictor, at the last `evaluate`.

    The information is a sum of covariances of nested risk sets. Welford's update writes each as squared deviations
    of a row from the weighted mean of the rows before it, so that row i of R x is scale_i (x_i - that mean).
    Efron's tied events deviate from the mean of their own run, and the run's first row carries the deviation
    of that mean from the rest of the risk set.
    """
    risk, at_risk, jump, hazard = work[RISK], work[AT_RISK], work[JUMP], work[HAZARD]
    scale, inverse = root[SCALE], root[INVERSE]
    for i in range(n - 1):
        inverse[i + 1] = 1 / at_risk[i]
        scale[i + 1] = math.sqrt(hazard[i + 1] * risk[i + 1] * (at_risk[i] / at_risk[i + 1]))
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
    scale, weight, inverse = root[SCALE], root[RISK], root[INVERSE]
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
