"""Whether predictions hold on new samples."""

from dataclasses import replace

import numpy as np
import pandas as pd

from survsieve.data import Bools, Dataset, Floats, Outcome
from survsieve.models.refit import Refitter

CALIBRATION_GROUPS = 5
LEAST_PER_GROUP = 20
THRESHOLDS = np.arange(1, 91) / 100


def calibration_slope(data: Dataset, score: Floats) -> tuple[float, float]:
    """The coefficient of the score on the test samples and its error. Below 1, predictions are too extreme."""
    if np.ptp(score) == 0:
        return np.nan, np.nan
    fit = Refitter(replace(data, X=score[:, None], adjust=data.adjust[:, :0])).fit(np.array([0]))
    return (float(fit.coef[0]), float(fit.standard_error[0])) if fit.converged else (np.nan, np.nan)


def calibration(outcome: Outcome, expected: Floats, horizon: float) -> pd.DataFrame:
    """Predicted against observed, with a 95% interval, in groups of similar prediction."""
    count = int(np.clip(len(expected) // LEAST_PER_GROUP, 1, CALIBRATION_GROUPS))
    groups = np.searchsorted(np.quantile(expected, np.arange(1, count) / count), expected)
    rows = [
        (int(members.sum()), expected[members].mean(), *outcome.take(members).observed(horizon))
        for members in (groups == group for group in np.unique(groups))
    ]
    return pd.DataFrame(rows, columns=["samples", "predicted", "observed", "low", "high"])


def net_benefit(case: Bools, weights: Floats, risk: Floats) -> pd.DataFrame:
    """A decision curve: per patient, true positives less false ones weighted by the threshold's odds."""
    shares = weights / (weights.sum() or np.nan)
    worth = shares * np.where(case, 1, -(THRESHOLDS / (1 - THRESHOLDS))[:, None])
    treated = np.sum(worth * (risk > THRESHOLDS[:, None]), axis=1)
    return pd.DataFrame({"threshold": THRESHOLDS, "net_benefit": treated, "treat_all": worth.sum(axis=1)})
