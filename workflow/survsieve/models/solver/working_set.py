"""The few columns that the solver holds in double precision, and the Cholesky factor of the active ones.

A column lives in a slot. `order` lists the slots: first the active ones, in the factor's order and starting
with the unpenalized, then the candidates that the last scan could not rule out, then the free slots.
"""

from typing import NamedTuple

import numpy as np

from survsieve.data import Floats, Ints
from survsieve.jit import by_reference, inner_kernel, kernel
from survsieve.models.likelihoods.likelihood import Likelihood, freeze, hessian_times
from survsieve.models.linalg import cholesky
from survsieve.models.linalg.vectors import clear, dot2x4, padded
from survsieve.models.solver.screening import QuantizedMatrix, refine_gradients, scan_gradients

ACTIVE, HELD, UNPENALIZED, WASTED, PAIRS, SCANS = range(6)  # entries of `counts`
USUAL_STEP = 0.035  # of a byte, in standard deviations; it only decides when the second byte is worth reading
BATCH, STRETCH = 8, 1024  # rows of the Hessian per pass over the columns, and samples per step of it
ROWS_AT_ONCE = 128
MEMORY = 6  # steps that correct an old Hessian


@by_reference
class Sample(NamedTuple):
    """The rows of one fit, and the standardization of the features on them."""

    rows: Ints  # the rows that the likelihood covers, then any that only get predictions
    mean: Floats
    inverse_scale: Floats  # 0 for a feature that is constant on these rows


@by_reference
class WorkingSet(NamedTuple):
    counts: Ints
    order: Ints
    feature: Ints  # by slot; unpenalized column c is feature p + c
    columns: Floats  # by slot, standardized
    weight: Floats  # by slot: the penalty weight
    beta: Floats  # by slot
    sign: Floats  # by slot: the orthant of an active coefficient
    bound: Floats  # by slot: at least the size of a candidate's gradient
    before_step: Floats  # by slot
    previous: Floats  # by slot: the solution at the lambda before the last
    pull: Floats  # by position: minus the gradient of the objective
    step: Floats  # by position
    cosines: Floats  # of the rotations that take a column out of the factor
    pair_weights: Floats  # of the past steps, in the search direction
    past_steps: Floats  # the last few, by position
    past_changes: Floats  # what each did to the gradient
    products: Floats  # the Hessian times a few columns
    factor: Floats
    predictor: Floats
    residual: Floats
    last_residual: Floats
    scanned: Floats  # by feature: at least the size of its gradient, at the last scan
    held: Ints  # by feature: 1 if it has a slot


def allocate(capacity: int, n: int, p: int) -> WorkingSet:
    width = padded(n)
    weight, beta, sign, bound, before_step, previous, pull, step, cosines = np.zeros((9, capacity))
    predictor, residual, last_residual = _aligned(3, width)
    predictor[:] = residual[:] = last_residual[:] = 0.0
    factor = _aligned(capacity + 1, padded(capacity) + 8)  # a power-of-two stride would thrash the cache
    return WorkingSet(
        np.zeros(6, np.int64),
        np.arange(capacity),
        np.zeros(capacity, np.int64),
        _aligned(capacity, width),
        weight,
        beta,
        sign,
        bound,
        before_step,
        previous,
        pull,
        step,
        cosines,
        np.empty(MEMORY),
        np.empty((MEMORY, capacity)),
        np.empty((MEMORY, capacity)),
        _aligned(BATCH, width),
        factor,
        predictor,
        residual,
        last_residual,
        np.empty(p, np.float32),
        np.zeros(p, np.int8),
    )


def _aligned(rows: int, width: int) -> Floats:
    """Rows start on cache lines; a vector load that straddles two costs double."""
    buffer = np.empty(rows * width + 8)
    start = -buffer.__array_interface__["data"][0] % 64 // 8
    return buffer[start : start + rows * width].reshape(rows, width)


def enlarge(old: WorkingSet, capacity: int) -> WorkingSet:
    new = allocate(capacity, len(old.predictor), len(old.held))
    for source, target in zip(old, new, strict=True):
        target[tuple(slice(size) for size in source.shape)] = source
    return new


def without_columns(ws: WorkingSet) -> WorkingSet:
    """Keeps those of the unpenalized columns."""
    return ws._replace(columns=ws.columns[: ws.counts[UNPENALIZED]].copy())


def with_columns(ws: WorkingSet, features: QuantizedMatrix, sample: Sample) -> WorkingSet:
    """Undo `without_columns`."""
    restored = ws._replace(columns=_aligned(len(ws.order), ws.columns.shape[1]))
    restored.columns[: len(ws.columns)] = ws.columns
    _reload(restored, features, sample)
    return restored


@kernel
def _reload(ws: WorkingSet, features: QuantizedMatrix, sample: Sample) -> None:
    _read_columns(ws, features, sample, ws.counts[UNPENALIZED])


@kernel
def restart(
    ws: WorkingSet, unpenalized: Floats, rows: Ints, n: int, has_intercept: bool, scaling: Floats
) -> None:
    """Hold only the unpenalized columns, standardized; `scaling` gets their means and inverse scales."""
    free, p = unpenalized.shape[1], len(ws.held)
    for position in range(ws.counts[UNPENALIZED], ws.counts[HELD]):
        ws.held[ws.feature[ws.order[position]]] = 0
    ws.counts[ACTIVE] = ws.counts[HELD] = ws.counts[UNPENALIZED] = free
    ws.counts[WASTED] = -1  # no Hessian yet
    ws.counts[SCANS] = 0
    for slot in range(free):
        column, mean, squares = ws.columns[slot], 0.0, 0.0
        clear(column)
        for i in range(len(rows)):
            column[i] = unpenalized[rows[i], slot] - unpenalized[rows[0], slot]
            mean += column[i] / n if i < n else 0.0
        for i in range(n):
            squares += (column[i] - mean) ** 2 / n
        inverse = 1 / np.sqrt(squares) if squares > 0 else 0.0
        intercept = has_intercept and slot == free - 1
        for i in range(len(rows)):
            column[i] = 1.0 if intercept else (column[i] - mean) * inverse
        scaling[0, slot] = 0.0 if intercept else mean + unpenalized[rows[0], slot]
        scaling[1, slot] = 1.0 if intercept else inverse
        ws.feature[slot], ws.beta[slot] = p + slot, 0.0


@inner_kernel
def scan(ws: WorkingSet, features: QuantizedMatrix, sample: Sample, n: int, level: float) -> None:
    """Bound every feature's gradient."""
    step, inverse_scale, scanned = features.step, sample.inverse_scale, ws.scanned
    error = scan_gradients(features, sample.rows[:n], ws.residual, scanned)
    if len(features.codes) > len(features.X) and error * USUAL_STEP > 0.3 * level:
        error = refine_gradients(features, scanned)
    for j in range(len(scanned)):
        bound = (abs(scanned[j]) + error) * step[j] * inverse_scale[j]
        scanned[j] = bound if bound > 0 else -np.inf
    ws.counts[SCANS] += 1


@inner_kernel
def refresh_candidates(
    ws: WorkingSet, features: QuantizedMatrix, sample: Sample, weights: Floats, level: float, slack: float
) -> bool:
    """Hold every feature that the last scan may have found within `slack` of entering. False if they do not fit."""
    scanned = ws.scanned
    for position in range(ws.counts[HELD] - 1, ws.counts[ACTIVE] - 1, -1):
        j = ws.feature[ws.order[position]]
        if scanned[j] + slack < level * (
            weights[j] - 0.2
        ):  # a near miss stays, as it would soon be loaded again
            ws.held[j] = 0
            ws.counts[HELD] -= 1
            swap(ws.order, position, ws.counts[HELD])
    first_new, fits = ws.counts[HELD], True
    for start in range(0, len(weights), 32):
        if _any_near(scanned[start : start + 32], weights[start:], level, slack):
            for j in range(start, min(start + 32, len(weights))):
                if scanned[j] + slack > level * weights[j] and not ws.held[j]:
                    fits = ws.counts[HELD] < len(ws.order)
                    if fits:
                        slot = ws.order[ws.counts[HELD]]
                        ws.counts[HELD] += 1
                        ws.held[j], ws.feature[slot], ws.weight[slot], ws.bound[slot] = (
                            1,
                            j,
                            weights[j],
                            np.inf,
                        )
                        ws.beta[slot] = ws.previous[slot] = 0.0
    _read_columns(ws, features, sample, first_new)
    return fits


@inner_kernel
def _any_near(bounds: Floats, weights: Floats, level: float, slack: float) -> bool:
    """Few features are near entering, so a vector of them is tested at a time."""
    found = False
    for j in range(len(bounds)):
        found |= bounds[j] + slack > level * weights[j]
    return found


@inner_kernel
def _read_columns(ws: WorkingSet, features: QuantizedMatrix, sample: Sample, first: int) -> None:
    """Standardize the held features from a position on. They share the pages of a few rows at a time."""
    n = len(sample.rows)
    for start in range(0, n, ROWS_AT_ONCE):
        rows = sample.rows[start : start + ROWS_AT_ONCE]
        for position in range(first, ws.counts[HELD]):
            slot = ws.order[position]
            j = ws.feature[slot]
            column, source = ws.columns[slot, start:], features.X[:, j]
            mean, inverse_scale = sample.mean[j], sample.inverse_scale[j]
            for i in range(len(rows)):
                column[i] = (source[np.uint64(rows[i])] - mean) * inverse_scale
    for position in range(first, ws.counts[HELD]):
        clear(ws.columns[ws.order[position], n:])


@inner_kernel
def swap(order: Ints, first: int, second: int) -> None:
    order[first], order[second] = order[second], order[first]


@inner_kernel
def refactor(ws: WorkingSet, likelihood: Likelihood, ridge: float) -> None:
    """Renew the Hessian at the current point."""
    freeze(likelihood)
    size, ws.counts[ACTIVE] = ws.counts[ACTIVE], 0
    activate(ws, likelihood, size, ridge, size)
    ws.counts[WASTED] = ws.counts[PAIRS] = 0


@inner_kernel
def activate(ws: WorkingSet, likelihood: Likelihood, stop: int, ridge: float, insist: int) -> None:
    """Move the columns before position `stop` into the factor.

    It ends at one that depends on the active columns, unless that is among the first `insist` positions.
    """
    for first in range(ws.counts[ACTIVE], stop, BATCH):
        last = min(first + BATCH, stop)
        _hessian_rows(ws, likelihood, first, last)
        for row in range(first, last):
            ws.factor[row, row] = max(ws.factor[row, row], 0.0)
            if not cholesky.eliminate(ws.factor, row, ridge * ws.weight[ws.order[row]]) and row >= insist:
                return
            ws.counts[ACTIVE], ws.counts[PAIRS] = row + 1, 0


@inner_kernel
def _hessian_rows(ws: WorkingSet, likelihood: Likelihood, first: int, stop: int) -> None:
    """Put the Hessian's rows for some positions in the factor's. A block that overhangs writes where nothing reads."""
    columns, order, products, last = ws.columns, ws.order, ws.products, stop - 1
    for row in range(first, stop):
        hessian_times(likelihood, columns[order[row]], products[row - first])
        clear(ws.factor[row, : stop + 3])
    for start in range(0, len(likelihood.y), STRETCH):
        for j in range(0, stop, 4):
            a, b = columns[order[j], start:], columns[order[min(j + 1, last)], start:]
            c, d = columns[order[min(j + 2, last)], start:], columns[order[min(j + 3, last)], start:]
            for row in range(first, stop, 2):
                u, v = (
                    products[row - first, start : start + STRETCH],
                    products[min(row + 1, last) - first, start:],
                )
                dot2x4(u, v, a, b, c, d, ws.factor, row, j)


@inner_kernel
def deactivate(ws: WorkingSet, position: int) -> None:
    size, slot = ws.counts[ACTIVE], ws.order[position]
    cholesky.remove(ws.factor, position, size, ws.cosines, ws.step)
    for later in range(position, size - 1):
        ws.order[later], ws.pull[later] = ws.order[later + 1], ws.pull[later + 1]
    ws.order[size - 1], ws.beta[slot], ws.bound[slot] = slot, 0.0, np.inf
    ws.counts[ACTIVE] -= 1
    ws.counts[PAIRS] = 0
