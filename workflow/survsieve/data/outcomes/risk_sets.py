"""Curves and baselines from the samples at risk, with delayed entry and competing events."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from survsieve.data.arrays import Bools, Floats
from survsieve.data.outcomes.outcome import Z95

if TYPE_CHECKING:
    import pandas as pd

    from survsieve.data.outcomes.survival import Survival


def at_risk(outcome: Survival, times: Floats, weights: Floats | None = None) -> Floats:
    """At each time, the number of samples at risk, or the sum of their weights."""
    values = np.ones(len(outcome.y)) if weights is None else weights

    def reaching(ends: Floats) -> Floats:
        order = np.argsort(ends)
        return np.append(np.cumsum(values[order][::-1])[::-1], 0)[np.searchsorted(ends[order], times)]

    return reaching(outcome.y) - (0 if outcome.entry is None else reaching(outcome.start))


def counts_at(outcome: Survival, times: Floats, counted: Bools) -> Floats:
    """How many of the `counted` samples end at each of the sorted times, which must include all their times."""
    return np.bincount(np.searchsorted(times, outcome.y[counted]), minlength=len(times)).astype(float)


def event_free(outcome: Survival, times: Floats) -> Floats:
    """Kaplan-Meier for events of any kind: 1, and then the value after each of the times."""
    hazard = counts_at(outcome, times, outcome.ended) / np.maximum(at_risk(outcome, times), 1)
    return np.cumprod(np.append(1, 1 - hazard))


def breslow(outcome: Survival, times: Floats, counted: Bools, score: Floats) -> Floats:
    """At each of the times, the hazard of the `counted` kind of event for a score of 0."""
    weights, counts = relative_hazard(score), counts_at(outcome, times, counted)
    # Under delayed entry the sum is a difference, which rounding can take below its least term.
    return counts / np.maximum(at_risk(outcome, times, weights), weights.min())


def relative_hazard(score: Floats) -> Floats:
    return np.exp(np.clip(score, -100, 100))


def curve(outcome: Survival) -> pd.DataFrame:
    """One minus the Aalen-Johansen incidence, which without competing events is Kaplan-Meier.

    The variance is the delta method's, which reduces to Greenwood's, and the 95% band is on the log-log scale.
    """
    import pandas as pd  # slow to load

    times = np.unique(np.append(outcome.y, [] if outcome.entry is None else outcome.entry[outcome.entry > 0]))
    present = at_risk(outcome, times)
    size, before = np.maximum(present, 1), event_free(outcome, times)[:-1]
    events, ended = (counts_at(outcome, times, kind) for kind in (outcome.event, outcome.ended))
    incidence = np.cumsum(before * events / size)
    greenwood, cross = ended / (size * np.maximum(size - ended, 1)), before * events / size**2
    variance = (
        incidence**2 * np.cumsum(greenwood)
        - 2 * incidence * np.cumsum(incidence * greenwood + cross)
        + np.cumsum(incidence**2 * greenwood + 2 * incidence * cross + before * cross * (1 - events / size))
    )
    survival = np.where(incidence < 1 - 1e-12, 1 - incidence, 0)
    inside = np.where((survival > 0) & (survival < 1), survival, 0.5)
    power = np.exp(np.minimum(Z95 * np.sqrt(np.maximum(variance, 0)) / -(inside * np.log(inside)), 50))
    rows = np.column_stack([times, survival, survival**power, survival ** (1 / power), present])
    return pd.DataFrame(
        np.vstack([[0, 1, 1, 1, (outcome.start < 0).sum()], rows]),
        columns=["time", "survival", "low", "high", "at_risk"],
    )
