"""The path solver: active-set Newton steps on a Cholesky factor that is renewed only when that pays.

Everything here is on the summed scale, where the objective is loss + n lambda penalty. docs/methods/solver.md has the
reasoning.
"""

import math
from typing import NamedTuple

import numpy as np

from survsieve.data import Floats, Ints
from survsieve.jit import by_reference, inner_kernel, kernel
from survsieve.models import penalties
from survsieve.models.likelihoods.likelihood import GAUSSIAN, Likelihood, evaluate
from survsieve.models.linalg.vectors import combine, copy, dot, project
from survsieve.models.penalties import LASSO, Penalty
from survsieve.models.solver.direction import begin_pair, end_pair, find_direction
from survsieve.models.solver.screening import QuantizedMatrix
from survsieve.models.solver.working_set import (
    ACTIVE,
    HELD,
    PAIRS,
    SCANS,
    UNPENALIZED,
    WASTED,
    Sample,
    WorkingSet,
    activate,
    deactivate,
    refactor,
    refresh_candidates,
    scan,
    swap,
)

DONE, FULL, FAILED, STOPPED = range(4)
MAX_ITERATIONS = 2000
OLD_SCAN_MARGIN = 0.15  # of lambda: most gradients fall along with it, so an earlier scan overstates them
LEAST_SLACK = 0.01  # of lambda: near convergence, gradients hardly move after a scan


@by_reference
class Record(NamedTuple):
    """The solutions, as sparse columns on the standardized scale."""

    offsets: Ints
    features: Ints
    values: Floats
    loss: Floats
    violation: Floats
    predictors: Floats


def new_record(points: int, capacity: int, n: int) -> Record:
    offsets, features = np.zeros(points + 1, np.int64), np.empty(points * capacity, np.int64)
    return Record(
        offsets,
        features,
        np.empty(points * capacity),
        np.empty(points),
        np.empty(points),
        np.empty((points, n)),
    )


@kernel
def follow_path(
    ws: WorkingSet,
    features: QuantizedMatrix,
    sample: Sample,
    likelihood: Likelihood,
    penalty: Penalty,
    schedule: Floats,
    max_size: int,
    least_loss: float,
    record: Record,
) -> tuple[int, int]:
    """Solve each (lambda, tolerance, extrapolation, lookahead) row. Returns how many were solved, and why no more."""
    for point in range(len(schedule)):
        _extrapolate(ws, schedule[point, 2] if penalty.shape == LASSO else 0.0)
        status, loss, violation = _solve(ws, features, sample, likelihood, penalty, schedule[point])
        if status != DONE:
            return point, status
        end = record.offsets[point]
        for position in range(ws.counts[ACTIVE]):
            slot = ws.order[position]
            if ws.beta[slot] != 0 or position < ws.counts[UNPENALIZED]:
                record.features[end], record.values[end] = ws.feature[slot], ws.beta[slot]
                end += 1
        record.offsets[point + 1], record.loss[point], record.violation[point] = end, loss, violation
        copy(record.predictors[point], ws.predictor)
        if end - record.offsets[point] - ws.counts[UNPENALIZED] > max_size or loss < least_loss:
            return point + 1, STOPPED
    return len(schedule), DONE


@inner_kernel
def _extrapolate(ws: WorkingSet, ratio: float) -> None:
    for position in range(ws.counts[HELD]):
        slot = ws.order[position]
        beta = ws.beta[slot]
        guess = beta + ratio * (beta - ws.previous[slot])
        crosses = position >= ws.counts[UNPENALIZED] and guess * beta <= 0
        ws.previous[slot], ws.beta[slot] = beta, 0.0 if crosses else guess


@inner_kernel
def _solve(
    ws: WorkingSet,
    features: QuantizedMatrix,
    sample: Sample,
    likelihood: Likelihood,
    penalty: Penalty,
    step: Floats,
) -> tuple[int, float, float]:
    """Iterate until no optimality condition, of any feature, is missed by more than the tolerance."""
    strength, tolerance, lookahead = step[0], step[1], step[3]
    n, level, ridge = len(likelihood.y), strength * penalty.l1, strength * penalty.l2
    if strength == math.inf:  # the unpenalized columns alone
        level, ridge = math.inf, 0.0
    loss, objective = _objective(ws, likelihood, penalty, level, ridge)
    slack, last_error, stale = -1.0, math.inf, ws.counts[WASTED] < 0
    whole_step, ws.counts[PAIRS] = False, 0
    constant_hessian = likelihood.family == GAUSSIAN and ridge == 0
    for iteration in range(MAX_ITERATIONS):
        if not objective < math.inf:
            break
        error = _pull(ws, penalty, level, ridge)
        if whole_step and not stale:
            end_pair(ws)
        drift = _drift(ws, n)
        slack -= drift
        excess = _check_candidates(ws, level, drift)
        # After a short step the last scan's candidates are enough to start with; a long one takes more from it.
        blind = iteration == 0 and lookahead == 0
        if level < math.inf and slack < 0 and (blind or max(error, excess) <= 100 * tolerance):
            if not (blind and ws.counts[SCANS]):
                scan(ws, features, sample, n, level)
                slack = (0.0 if blind else max(lookahead, LEAST_SLACK)) * level + tolerance
            margin = slack if slack >= 0 else -OLD_SCAN_MARGIN * level
            if not refresh_candidates(ws, features, sample, penalty.weights, level, margin):
                return FULL, loss, error
            excess = _check_candidates(ws, level, 0.0)
        if max(error, excess) <= tolerance and (slack >= 0 or level == math.inf):
            return DONE, loss, max(error, excess)
        if not constant_hessian:
            # Renew the Hessian once the steps lost to an old one have cost as much as renewing it.
            ws.counts[WASTED] += iteration >= 2
            slow = penalty.shape == LASSO and error > 0.7 * last_error
            stale = stale or slow or ws.counts[WASTED] > 1 + ws.counts[ACTIVE] // 8
        if stale:
            refactor(ws, likelihood, ridge)
        size = ws.counts[ACTIVE]
        if excess > tolerance:
            # An excess below the active features' own error often goes with it; among correlated genes, mostly.
            least = max(tolerance, 0.1 * excess, 0.5 * error)
            _admit(ws, likelihood, level, ridge, least, error <= tolerance)
        last_error = max(error, excess) if ws.counts[ACTIVE] == size else math.inf
        whole_step = _newton_step(ws)
        if whole_step:
            begin_pair(ws)
        loss, objective, stale = _line_search(ws, likelihood, penalty, level, ridge, objective)
    return FAILED, loss, math.inf


@inner_kernel
def _objective(
    ws: WorkingSet, likelihood: Likelihood, penalty: Penalty, level: float, ridge: float
) -> tuple[float, float]:
    combine(ws.columns, ws.order[: ws.counts[ACTIVE]], ws.beta, ws.predictor)
    cost = 0.0
    for position in range(ws.counts[ACTIVE]):
        slot = ws.order[position]
        beta, weight = ws.beta[slot], ws.weight[slot]
        if weight > 0:
            cost += penalties.value(penalty, level * weight, abs(beta)) + ridge * weight * beta * beta / 2
    loss = evaluate(likelihood, ws.predictor, ws.residual)
    return loss, loss + cost


@inner_kernel
def _pull(ws: WorkingSet, penalty: Penalty, level: float, ridge: float) -> float:
    """Minus the objective's gradient in the active coefficients. Returns its largest size."""
    largest = 0.0
    project(ws.columns, ws.order[: ws.counts[ACTIVE]], ws.residual, ws.pull)
    for position in range(ws.counts[ACTIVE]):
        slot = ws.order[position]
        beta, weight = ws.beta[slot], ws.weight[slot]
        pull = ws.pull[position]
        if weight > 0:
            pull -= (
                ws.sign[slot] * penalties.slope(penalty, level * weight, abs(beta)) + ridge * weight * beta
            )
        ws.pull[position] = pull
        largest = max(largest, abs(pull))
    return largest


@inner_kernel
def _drift(ws: WorkingSet, n: int) -> float:
    """By Cauchy-Schwarz, no standardized feature's gradient has moved further since the last call."""
    squares = 0.0
    for i in range(len(ws.residual)):
        squares += (ws.residual[i] - ws.last_residual[i]) ** 2
    copy(ws.last_residual, ws.residual)
    return math.sqrt(n * squares)


@inner_kernel
def _check_candidates(ws: WorkingSet, level: float, drift: float) -> float:
    """The largest excess of a candidate's gradient over its penalty."""
    largest = 0.0
    for position in range(ws.counts[ACTIVE], ws.counts[HELD]):
        slot = ws.order[position]
        ws.bound[slot] += drift
        if ws.bound[slot] > level * ws.weight[slot]:
            gradient = dot(ws.columns[slot], ws.residual)
            ws.bound[slot], ws.sign[slot] = abs(gradient), math.copysign(1.0, gradient)
            largest = max(largest, abs(gradient) - level * ws.weight[slot])
    return largest


@inner_kernel
def _admit(
    ws: WorkingSet, likelihood: Likelihood, level: float, ridge: float, least: float, insist: bool
) -> None:
    """Activate the candidates whose excess passes `least`, the largest first."""
    size = stop = ws.counts[ACTIVE]
    for _ in range(8 + size // 2):
        best, excess = -1, least
        for position in range(stop, ws.counts[HELD]):
            slot = ws.order[position]
            if ws.bound[slot] - level * ws.weight[slot] > excess:
                best, excess = position, ws.bound[slot] - level * ws.weight[slot]
        if best < 0:
            break
        swap(ws.order, int(best), stop)  # without int, Numba compiles it for -1 too
        ws.pull[stop] = ws.sign[ws.order[stop]] * excess
        stop += 1
    activate(ws, likelihood, stop, ridge, size + insist)


@inner_kernel
def _newton_step(ws: WorkingSet) -> bool:
    """Minimize the quadratic model within the orthant. A coefficient that reaches zero leaves; true if none did."""
    size_before = ws.counts[ACTIVE]
    for position in range(ws.counts[HELD]):
        ws.before_step[ws.order[position]] = ws.beta[ws.order[position]]
    while True:
        size = ws.counts[ACTIVE]
        find_direction(ws)
        length, blocking = 1.0, -1
        for position in range(ws.counts[UNPENALIZED], size):
            slot = ws.order[position]
            if ws.sign[slot] * (ws.beta[slot] + length * ws.step[position]) < 0:
                length, blocking = max(-ws.beta[slot] / ws.step[position], 0.0), position
        for position in range(size):
            slot = ws.order[position]
            moved = ws.beta[slot] + length * ws.step[position]
            ws.beta[slot] = 0.0 if ws.sign[slot] * moved < 0 else moved
        if blocking < 0:
            return size == size_before
        for position in range(size):
            ws.pull[position] *= 1 - length
        deactivate(ws, int(blocking))


@inner_kernel
def _line_search(
    ws: WorkingSet, likelihood: Likelihood, penalty: Penalty, level: float, ridge: float, before: float
) -> tuple[float, float, bool]:
    """Halve the step until the objective does not rise. The flag says that the factor must be renewed."""
    for halvings in range(60):
        loss, objective = _objective(ws, likelihood, penalty, level, ridge)
        if objective <= before + 1e-11 * (abs(before) + 1):
            return loss, objective, halvings > 0
        for position in range(ws.counts[HELD]):
            slot = ws.order[position]
            ws.beta[slot] = (ws.beta[slot] + ws.before_step[slot]) / 2
            if position >= ws.counts[ACTIVE] and ws.beta[slot] != 0:
                swap(ws.order, position, ws.counts[ACTIVE])
                ws.counts[ACTIVE] += 1
    return math.inf, math.inf, True
