"""The two terms of the extended Bayesian information criterion."""

import math

import numpy as np

from survsieve.data import Dataset, Floats, Ints


def minus_two_log_likelihood(data: Dataset, loss: Floats) -> Floats:
    """A variance is profiled out."""
    return data.n * np.log(np.maximum(2 * loss / data.n, 1e-300)) if data.outcome.has_variance else 2 * loss


def size_penalty(sizes: Ints, n: int, p: int, gamma: float) -> Floats:
    """k ln n + 2 gamma ln C(p, k)."""
    steps = np.arange(int(sizes.max(initial=0)))
    log_choose = np.concatenate([[0.0], np.cumsum(np.log((p - steps) / (steps + 1)))])
    return sizes * math.log(n) + 2 * gamma * log_choose[sizes]
