"""Least squares at a fixed value of the penalty, on the scale of R's msgps (docs/methods/penalties.md)."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from survsieve.data import Dataset, Floats
from survsieve.data.outcomes.continuous import Continuous
from survsieve.errors import InputError
from survsieve.models.ridge import solve_shifted
from survsieve.models.solver.problem import WIDEST_STEP, Design, PenaltySpec
from survsieve.selection.budget.settings import BudgetFit
from survsieve.selection.ranked_list import Coefficients

FIRST_STAGE_RIDGE = 0.001
PATH_END = 1e-3  # of the largest lambda: about where the gradients fall below one of msgps's steps
PRECISION = 1e-3  # of the budget
MAX_REFINEMENTS = 12


class Point(NamedTuple):
    strength: float  # lambda
    coef: Floats
    spent: float
    excess: float  # the share by which the budget or the size limit is passed; negative within both


class BudgetPath:
    """The solver's path for msgps's penalty, which acts on columns of unit length."""

    def __init__(self, data: Dataset, settings: BudgetFit) -> None:
        self.settings, self.design = settings, Design(replace(data, outcome=Continuous(data.y, data.event)))
        # The penalty is linear' |coef| + quadratic' coef^2.
        if settings.penalty == "enet":
            self.linear, self.quadratic = np.full(data.p, 0.5), math.sqrt(data.n) * self.design.deviation / 4
            l1_ratio = 1 / (1 + math.sqrt(data.n) * float(data.y.std()))
            self.problem = self.design.problem(PenaltySpec(l1_ratio=l1_ratio), 1e-3 * l1_ratio)
        else:
            self.linear, self.quadratic = 1 / np.maximum(np.abs(first_stage(data)), 1e-300), np.zeros(data.p)
            self.problem = self.design.problem(PenaltySpec(weights=self.linear / self.linear.min()))

    def at(self, strength: float) -> Point:
        path = self.problem.solve(np.array([strength]))
        if path.stop_reason:
            raise InputError(f"{self.settings.penalty} at a fixed budget failed: {path.stop_reason}")
        entries = slice(path.offsets[-2], None)
        coef = np.zeros(path.p + path.n_unpenalized)
        coef[path.features[entries]] = path.values[entries]
        coef = coef[: path.p]
        spent = float(self.linear @ np.abs(coef) + self.quadratic @ coef**2)
        used = max(spent / self.settings.budget, np.count_nonzero(coef) / self.settings.max_size)
        return Point(strength, coef, spent, used - 1)


def first_stage(data: Dataset) -> Floats:
    """Nearly unpenalized ridge on the raw data, neither centred nor scaled."""
    X, wide = data.X, data.p >= data.n
    gram = X @ X.T if wide else X.T @ X
    shift = max(FIRST_STAGE_RIDGE, 1e-14 * gram.trace())  # in huge units, rounding would swallow it
    return solve_shifted(gram, shift, data.y) @ X if wide else solve_shifted(gram, shift, data.y @ X)


def fit(data: Dataset, settings: BudgetFit, generator: np.random.Generator) -> Coefficients:
    """A binary outcome is fitted as the numbers 0 and 1."""
    path = BudgetPath(data, settings)
    top = path.problem.grid(2)[0]
    within = point = Point(top, np.zeros(data.p), 0.0, -1.0)
    while point.excess < 0 and point.strength > PATH_END * top:
        within, point = point, path.at(max(WIDEST_STEP * point.strength, PATH_END * top))
    if point.excess > 0:
        point = _refine(path, within, point)
    return Coefficients.ranked(point.coef, path.design.deviation, spent=point.spent)


def _refine(path: BudgetPath, within: Point, beyond: Point) -> Point:
    """False position, between two lambdas on either side of the limit."""
    for _ in range(MAX_REFINEMENTS):
        if min(-within.excess, beyond.excess) <= PRECISION:
            break
        share = within.excess / (within.excess - beyond.excess)
        point = path.at(within.strength * (beyond.strength / within.strength) ** share)
        within, beyond = (point, beyond) if point.excess < 0 else (within, point)
    return within if -within.excess < beyond.excess else beyond
