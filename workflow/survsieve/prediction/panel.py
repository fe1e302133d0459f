"""The few genes that best stand in for the full model's score."""

import numpy as np

from survsieve.data import Bools, Floats

CANDIDATES_PER_GENE = 5


def panel_coefficients(scaled: Floats, full: Floats, score: Floats, rows: Bools, size: int) -> Floats:
    """Regress the full model's `score` on the genes that it weighs most, in `rows`, until `size` are in.

    A ridge term as large as a gene's variance keeps correlated genes together, so that their errors average out.
    """
    if np.count_nonzero(full) <= size:
        return full
    count = min(CANDIDATES_PER_GENE * size, int(np.count_nonzero(full)))
    candidates = np.sort(np.argpartition(-np.abs(full), count - 1)[:count])
    values = scaled.take(candidates, axis=1)[rows]
    gram, products = values.T @ values, score[rows] @ values
    own = least_angle(gram + len(values) * np.eye(count), products, size)
    coef = np.zeros(len(full))
    if (variance := own @ gram @ own) > 0:
        coef[candidates] = own * (own @ products) / variance
    return coef


def least_angle(gram: Floats, products: Floats, size: int) -> Floats:
    """Least angle regression, up to the point at which one more than `size` columns would enter."""
    coef, left, active = np.zeros(len(gram)), products.copy(), [int(np.abs(products).argmax())]
    for _ in range(size):
        direction = np.linalg.solve(gram[np.ix_(active, active)], left[active])
        fall, level = direction @ gram[active], abs(left[active[0]])
        gaps, closing = level - np.array([left, -left]), level - np.array([fall, -fall])
        steps = np.divide(np.maximum(gaps, 0), closing, out=np.ones_like(gaps), where=closing > 0).min(axis=0)
        steps[active] = np.inf
        if len(active) == size:  # a duplicate of the last column must not leave that one at 0
            steps[steps < 1e-9] = np.inf
        step = min(steps.min(), 1)
        coef[active] += step * direction
        left -= step * fall
        active.append(int(steps.argmin()))
    return coef
