"""Partial least squares for one response, from the samples' inner products alone.

With K = X X', PLS is the conjugate residual method on K a = y: component a has the weights X' r, for the
residual r that the earlier ones leave. No step depends on the number of features, and one matrix product
advances every leave-one-out fit.
"""

import numpy as np

from survsieve.data import Floats
from survsieve.jit import kernel
from survsieve.models.linalg.vectors import dot

EXHAUSTED = 1e-20  # a covariance this far below the first component's is rounding error


@kernel
def leave_one_out_errors(gram: Floats, y: Floats, components: int) -> Floats:
    """PRESS with 1, 2, ... components. Row i of each matrix is the fit without sample i, and is 0 at i."""
    n, total = len(y), y.sum()
    residual, score, held_score = np.empty((n, n)), np.zeros((n, n)), np.zeros(n)
    held_residual, covariance, floor = np.empty(n), np.full(n, np.inf), np.zeros(n)
    for i in range(n):
        mean = (total - y[i]) / (n - 1)
        for j in range(n):
            residual[i, j] = y[j] - mean
        held_residual[i], residual[i, i] = y[i] - mean, 0.0
    errors, products = np.empty(components), np.empty((n, n))
    for component in range(components):
        np.dot(residual, gram, products)
        for i in range(n):
            own, image, direction = residual[i], products[i], score[i]
            fresh, mean = dot(own, image), -image[i]
            if not fresh > floor[i]:
                continue
            for j in range(n):
                mean += image[j]
            mean, carry = mean / (n - 1), fresh / covariance[i]
            for j in range(n):
                direction[j] = image[j] - mean + carry * direction[j]
            held_score[i], direction[i] = image[i] - mean + carry * held_score[i], 0.0
            step = fresh / dot(direction, direction)
            for j in range(n):
                own[j] -= step * direction[j]
            held_residual[i] -= step * held_score[i]
            covariance[i], floor[i] = fresh, max(floor[i], EXHAUSTED * fresh)
        errors[component] = dot(held_residual, held_residual)
    return errors


@kernel
def fit_components(gram: Floats, y: Floats, n: int, components: int) -> tuple[Floats, Floats, Floats]:
    """Fit the first n samples.

    Returns the residuals that give each component's weights, the sum of squares that each explains, and the
    prediction errors of the other samples.
    """
    residual, score = y - y[:n].mean(), np.zeros(len(y))
    duals, explained = np.zeros((components, n)), np.zeros(components)
    covariance, floor, image = np.inf, 0.0, np.empty(len(y))
    for component in range(components):
        for i in range(len(y)):
            image[i] = dot(residual[:n], gram[i])
        fresh = dot(residual[:n], image)
        if not fresh > floor:
            break
        duals[component] = residual[:n]
        score = image - image[:n].mean() + fresh / covariance * score
        step = fresh / dot(score[:n], score)
        residual -= step * score
        explained[component], covariance, floor = step * fresh, fresh, max(floor, EXHAUSTED * fresh)
    return duals, explained, residual[n:]
