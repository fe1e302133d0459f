"""The graphical lasso by block coordinate ascent on its dual (Friedman, Hastie and Tibshirani).

Each column's lasso is solved exactly by an active-set method. Coordinate descent, the usual choice, crawls
when features are as correlated as genes are.
"""

import math

from survsieve.data import Floats, Ints
from survsieve.jit import inner_kernel, kernel
from survsieve.models.linalg import cholesky
from survsieve.models.linalg.vectors import add_scaled, clear, dot

MAX_SWEEPS = 2000


@inner_kernel
def _extend(factor: Floats, covariance: Floats, active: Ints, size: int) -> None:
    """Add `active[size]` to the Cholesky factor of the active block."""
    row, source = factor[size], covariance[active[size]]
    for k in range(size):
        row[k] = source[active[k]]
    cholesky.forward(factor, row, size)
    row[size] = 1 / math.sqrt(max(1 - dot(row[:size], row), 1e-14))


@inner_kernel
def _move(beta: Floats, goal: Floats, signs: Floats, active: Ints, size: int) -> int:
    """Go toward `goal` until a coefficient reaches zero. Returns its position, or -1 on arrival."""
    step, blocked = 1.0, -1
    for k in range(size):
        if goal[k] * signs[k] < 0:
            reach = beta[active[k]] / (beta[active[k]] - goal[k])
            if reach <= step:
                step, blocked = reach, k
    for k in range(size):
        beta[active[k]] += step * (goal[k] - beta[active[k]])
    return blocked


@inner_kernel
def _worst_violator(target: Floats, fitted: Floats, beta: Floats, node: int, penalty: float) -> int:
    worst, largest = -1, penalty + 1e-11
    for i in range(len(target)):
        miss = abs(target[i] - fitted[i])
        if miss > largest and beta[i] == 0 and i != node:
            worst, largest = i, miss
    return worst


@inner_kernel
def _solve_column(
    covariance: Floats, target: Floats, beta: Floats, node: int, penalty: float, work: Floats, active: Ints
) -> bool:
    """Minimize b'Wb / 2 - s'b + penalty |b| from the last solution, leaving Wb in `work[0]`."""
    fitted, goal, signs, factor = work[0], work[1], work[2], work[5:]
    size = 0
    for i in range(len(beta)):
        if beta[i] != 0:
            active[size], signs[size] = i, math.copysign(1.0, beta[i])
            _extend(factor, covariance, active, size)
            size += 1
    for _ in range(20 * len(beta)):
        for k in range(size):
            goal[k] = target[active[k]] - penalty * signs[k]
        cholesky.solve(factor, goal, size)
        leaving = _move(beta, goal, signs, active, size)
        if leaving >= 0:
            beta[active[leaving]] = 0.0
            cholesky.remove(factor, leaving, size, work[3], work[4])
            size -= 1
            for k in range(leaving, size):
                active[k], signs[k] = active[k + 1], signs[k + 1]
            continue
        clear(fitted)
        for k in range(size):
            add_scaled(fitted, beta[active[k]], covariance[active[k]])
        entering = _worst_violator(target, fitted, beta, node, penalty)
        if entering < 0:
            return True
        active[size], signs[size] = entering, math.copysign(1.0, target[entering] - fitted[entering])
        _extend(factor, covariance, active, size)
        size += 1
    return False


@kernel
def ascend(
    correlation: Floats,
    covariance: Floats,
    coef: Floats,
    penalty: float,
    tolerance: float,
    work: Floats,
    active: Ints,
) -> bool:
    """Update `covariance` and `coef` (a regression per row) in place. False if they do not settle.

    `covariance` must start positive definite and within `penalty` of `correlation`. `work` is (p + 5) x p.
    """
    for _ in range(MAX_SWEEPS):
        change = 0.0
        for node in range(len(coef)):
            if not _solve_column(covariance, correlation[node], coef[node], node, penalty, work, active):
                return False
            work[0, node] = 1.0
            for i in range(len(coef)):
                change = max(change, abs(work[0, i] - covariance[node, i]))
                covariance[node, i] = covariance[i, node] = work[0, i]
        if change < tolerance:
            return True
    return False
