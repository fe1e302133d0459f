"""The extended Bayesian information criterion."""

import math

import numpy as np

from survsieve.config.methods import Ebic
from survsieve.data import Floats, Ints
from survsieve.selection.choice import Arrays, Choice, choose_point, model_sizes


def size_penalty(sizes: Ints, n: int, p: int, gamma: float) -> Floats:
    """k ln n + 2 gamma ln C(p, k)."""
    steps = np.arange(int(sizes.max(initial=0)))
    log_choose = np.concatenate([[0.0], np.cumsum(np.log((p - steps) / (steps + 1)))])
    return sizes * math.log(n) + 2 * gamma * log_choose[sizes]


def consistent_gamma(n: int, p: int) -> float:
    """1 - ln n / (2 ln p), above which the criterion is consistent, rounded up to one decimal."""
    return max(math.ceil(10 * (1 - math.log(n) / (2 * math.log(max(p, 2)))) - 1e-9) / 10, 0.0)


def choose(fit: Arrays, settings: Ebic) -> Choice:
    n, p = fit["shape"].tolist()
    gamma = consistent_gamma(n, p) if settings.gamma is None else settings.gamma
    criterion = fit["refitted" if settings.refit else "penalized"] + size_penalty(
        model_sizes(fit), n, p, gamma
    )
    why_empty = "No model improves the fit by as much as the criterion charges for its features."
    return choose_point(fit, int(criterion.argmin()), why_empty, gamma=gamma)
