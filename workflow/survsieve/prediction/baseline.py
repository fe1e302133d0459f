"""From a score to an absolute prediction and a risk group."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import NonNegativeFloat, model_validator

from survsieve.data import Dataset, Floats, Outcome
from survsieve.data.outcomes.estimates import members_of
from survsieve.data.outcomes.risk_sets import breslow, relative_hazard
from survsieve.data.outcomes.survival import Survival
from survsieve.prediction.record import Record

LEAST_FOR_BASELINE = 10  # samples in a stratum
VALUES_AT_ONCE = 2**18


class Baseline(Record):
    """What a score of 0 means: an intercept, or the hazard of each kind of event at each time."""

    cut_off: float | None  # higher scores are high risk; none if the model tells no two samples apart
    intercept: float | None = None
    times: tuple[NonNegativeFloat, ...] = ()
    hazard: tuple[NonNegativeFloat, ...] = ()  # the steps of the cumulative hazard
    competing_hazard: tuple[NonNegativeFloat, ...] = ()

    @model_validator(mode="after")
    def _is_a_step_function(self) -> Self:
        if len(self.hazard) != len(self.times) or len(self.competing_hazard) not in (0, len(self.times)):
            raise ValueError("times and hazards differ in length")
        if (np.diff(self.times) <= 0).any():
            raise ValueError("times must increase")
        return self

    def expected(self, kind: type[Outcome], score: Floats, rival: Floats, times: Sequence[float]) -> Floats:
        """Samples x times: the cumulative incidence, or else the response. `rival` is the competing event's score."""
        if self.intercept is not None:
            return np.repeat(kind.response(score + self.intercept)[:, None], len(times), axis=1)
        passed = np.searchsorted(self.times, times, side="right")
        if not self.competing_hazard:
            return -np.expm1(-np.outer(relative_hazard(score), np.cumsum([0, *self.hazard])[passed]))
        hazards = np.array([self.hazard, self.competing_hazard])[:, : passed.max(initial=0)]
        risks, step = np.empty((len(score), len(times))), max(VALUES_AT_ONCE // len(self.times), 1)
        for rows in (slice(first, first + step) for first in range(0, len(score), step)):
            own = np.outer(relative_hazard(score[rows]), hazards[0])
            both = own + np.outer(relative_hazard(rival[rows]), hazards[1])
            leaving = -np.diff(np.exp(-np.cumsum(both, axis=1)), prepend=1)
            incidence = np.cumsum(leaving * own / np.maximum(both, 1e-300), axis=1)
            risks[rows] = np.column_stack([np.zeros(len(own)), incidence])[:, passed]
        return risks

    def group(self, score: Floats) -> Floats:
        """1 for high risk, 0 for low, NaN for none."""
        return np.full(len(score), np.nan) if self.cut_off is None else (score > self.cut_off) * 1.0


def fit_baselines(data: Dataset, score: Floats, rival: Floats | None) -> tuple[Baseline, dict[int, Baseline]]:
    """For all samples pooled, and by code for each stratum that is large enough to have its own."""
    pooled, own = _fit(data.outcome, score, rival, None), {}
    for rows in members_of(data.strata):
        if LEAST_FOR_BASELINE <= len(rows) < data.n and (outcome := data.outcome.take(rows)).information:
            own[int(data.strata[rows[0]])] = _fit(
                outcome, score[rows], None if rival is None else rival[rows], pooled
            )
    return pooled, own


def _fit(outcome: Outcome, score: Floats, rival: Floats | None, pooled: Baseline | None) -> Baseline:
    cut_off = float(np.median(score)) if np.ptp(score) > 0 else None
    if not isinstance(outcome, Survival):
        return Baseline(cut_off=cut_off, intercept=outcome.intercept(score))
    times = np.unique(outcome.y[outcome.ended])
    steps = {"times": times, "hazard": breslow(outcome, times, outcome.event, score)}
    if rival is not None:
        steps["competing_hazard"] = breslow(outcome, times, outcome.ended & ~outcome.event, rival)
    if pooled is not None:  # which takes over where the stratum's follow-up ends
        later = np.searchsorted(pooled.times, outcome.y.max(), side="right")
        steps = {name: np.append(values, getattr(pooled, name)[later:]) for name, values in steps.items()}
    return Baseline.model_validate({"cut_off": cut_off} | {name: own.tolist() for name, own in steps.items()})
