"""The extended Bayesian information criterion."""

import math
from dataclasses import dataclass

from survsieve.data import Floats
from survsieve.models.criterion import size_penalty
from survsieve.selection.choice import Choice, PathFit
from survsieve.selection.ebic.settings import Ebic


@dataclass(frozen=True, kw_only=True)
class ScoredPath(PathFit):
    penalized: Floats  # -2 log likelihood of each model
    refitted: Floats
    n: int
    p: int


def consistent_gamma(n: int, p: int) -> float:
    """1 - ln n / (2 ln p), above which the criterion is consistent, rounded up to one decimal."""
    return max(math.ceil(10 * (1 - math.log(n) / (2 * math.log(max(p, 2)))) - 1e-9) / 10, 0.0)


def choose(fit: ScoredPath, settings: Ebic) -> Choice:
    n, p = fit.n, fit.p
    gamma = consistent_gamma(n, p) if settings.gamma is None else settings.gamma
    criterion = (fit.refitted if settings.refit else fit.penalized) + size_penalty(fit.sizes, n, p, gamma)
    why_empty = "No model improves the fit by as much as the criterion charges for its features."
    return fit.choose(int(criterion.argmin()), why_empty, gamma=gamma)
