"""Scores at a horizon, weighted for censoring and delayed entry, and the test of proportional hazards."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from survsieve.data.arrays import Bools, Floats, Ints
from survsieve.data.outcomes.estimates import TIED, members_of
from survsieve.data.outcomes.risk_sets import at_risk, counts_at, event_free, relative_hazard

if TYPE_CHECKING:
    from survsieve.data.outcomes.survival import Survival

LEAST_FOR_CENSORING = 20  # samples; smaller strata share one estimate


def weights_at(outcome: Survival, strata: Ints, horizon: float) -> Floats:
    """One over the chance that a sample's state at the horizon is seen; 0 if it is not.

    The chance of being under observation at t is the number at risk over n S(t-), where S is the Kaplan-Meier
    curve for events of any kind. Without delayed entry, that is the Kaplan-Meier curve of censoring.
    """
    weights = np.zeros(len(strata))
    for rows in members_of(np.where(np.bincount(strata)[strata] < LEAST_FOR_CENSORING, -1, strata)):
        own = outcome.take(rows)
        times, position = np.unique(own.y, return_inverse=True)
        free, followed = event_free(own, times), (own.start <= horizon) & (own.y > horizon)
        remaining = free[np.searchsorted(times, horizon, side="right")]
        if followed.any() or remaining == 0:
            jumps = (free[:-1] / at_risk(own, times))[position] * (own.ended & (own.y <= horizon))
            weights[rows] = len(rows) * (jumps + followed * remaining / max(followed.sum(), 1))
    return weights


def auc(case: Bools, weights: Floats, score: Floats, blocks: Ints) -> float:
    """The weighted share of pairs of a case and another sample of its block in which the case scores higher."""
    agreeing = comparable = 0.0
    for rows in members_of(blocks):
        cases, controls = rows[case[rows]], rows[~case[rows]]
        controls = controls[np.argsort(score[controls])]
        below = np.append(0, np.cumsum(weights[controls]))
        for margin in (-TIED, TIED):
            agreeing += weights[cases] @ below[np.searchsorted(score[controls], score[cases] + margin)] / 2
        comparable += weights[cases].sum() * below[-1]
    return float(agreeing / comparable) if comparable else np.nan


def proportional_hazards(outcome: Survival, predictor: Floats, strata: Ints) -> tuple[float, float]:
    """Grambsch and Therneau's score test that a fitted predictor's effect does not drift with Kaplan-Meier time.

    Returns z, which is negative if the effect fades, and its P-value.
    """
    times = np.unique(outcome.y[outcome.event])
    surviving = np.cumprod(1 - counts_at(outcome, times, outcome.event) / at_risk(outcome, times))
    clock = 1 - np.append(1, surviving[:-1])
    residual, variance = np.zeros((2, len(times)))
    for rows in members_of(strata):
        own, values = outcome.take(rows), predictor[rows] - predictor[rows].mean()
        ends, weights = own.y[own.event], relative_hazard(values)
        total, first, second = (at_risk(own, ends, weights * values**power) for power in range(3))
        np.add.at(residual, np.searchsorted(times, ends), values[own.event] - first / total)
        np.add.at(variance, np.searchsorted(times, ends), second / total - (first / total) ** 2)
    if not variance.sum() > 0:
        return np.nan, np.nan
    clock -= clock @ variance / variance.sum()
    information = clock**2 @ variance
    z = float(clock @ residual / math.sqrt(information)) if information > 1e-12 * variance.sum() else np.nan
    return z, math.erfc(abs(z) / math.sqrt(2))
