"""Further scores of out-of-sample predictions, and the tables behind their figures."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from sksurv.metrics import brier_score, concordance_index_ipcw, cumulative_dynamic_auc
from sksurv.nonparametric import kaplan_meier_estimator

from survsieve.data import Dataset, Floats, Ints, survival_array
from survsieve.errors import InputError
from survsieve.models.refit import Refitter

CALIBRATION_GROUPS = 5
LEAST_PER_GROUP = 20
Z95 = 1.959964


def choose_horizon(train: Floats, test: Floats, wanted: float | None) -> float:
    """A time inside both follow-ups."""
    end = min(train.max(), test.max())
    if wanted is not None:
        if not test.min() <= wanted < end:
            raise InputError(
                f"horizon {wanted:g} is outside the follow-up: it must be at least {test.min():.4g}, the first "
                f"test time, and below {end:.4g}, where the training or test follow-up ends"
            )
        return wanted
    # The last time is left out because a study that closes on one day censors many samples at it.
    quartile = min(
        np.quantile(times[times < times.max()], 0.75) if np.ptp(times) else 0 for times in (train, test)
    )
    if quartile <= 0:
        return 0.0
    step = 10.0 ** (math.floor(math.log10(quartile)) - 1)
    return float(f"{math.floor(quartile / step + 1e-9) * step:.2g}")


def _until(outcome: Dataset, horizon: float) -> np.ndarray:
    """Later events need no censoring weight, and at the end of follow-up would have none."""
    return survival_array(outcome.event & (outcome.y <= horizon), outcome.y)


def _spans(until: np.ndarray, horizon: float) -> bool:
    return bool(until["event"].any() and (until["time"] > horizon).any())


def _pooled(parts: list[tuple[float, float]]) -> float:
    return float(np.average([v for v, _ in parts], weights=[w for _, w in parts])) if parts else np.nan


def discrimination_at(outcome: Dataset, score: Floats, blocks: Ints, horizon: float) -> dict[str, float]:
    """Uno's C and the cumulative AUC within blocks, weighted by pairs. Censoring is estimated per stratum."""
    until, uno, auc = _until(outcome, horizon), [], []
    for block in np.unique(blocks):
        rows = blocks == block
        if _spans(until[rows], horizon):
            stratum = until[outcome.strata == outcome.strata[rows][0]]
            value, *pairs, _ = concordance_index_ipcw(stratum, until[rows], score[rows])
            uno.append((value, sum(pairs)))
            value = cumulative_dynamic_auc(stratum, until[rows], score[rows], horizon)[1]
            auc.append((value, until["event"][rows].sum() * (outcome.y[rows] > horizon).sum()))
    return {"uno_c": _pooled(uno), "auc": _pooled(auc)}


def prediction_error(outcome: Dataset, expected: Floats, horizon: float) -> float:
    """The Brier score, or for a continuous response the root mean squared error."""
    if outcome.family != "cox":
        mean_square = float(np.mean((outcome.y - expected) ** 2))
        return mean_square if outcome.family == "binomial" else math.sqrt(mean_square)
    until, parts = _until(outcome, horizon), []
    for stratum in np.unique(outcome.strata):
        rows = outcome.strata == stratum
        if _spans(until[rows], horizon):
            parts.append(
                (brier_score(until[rows], until[rows], 1 - expected[rows], horizon)[1][0], rows.sum())
            )
    return _pooled(parts)


def calibration_slope(outcome: Dataset, score: Floats) -> tuple[float, float]:
    """The coefficient of the score on the test samples and its error. Below 1, predictions are too extreme."""
    if np.ptp(score) == 0:
        return np.nan, np.nan
    fit = Refitter(replace(outcome, X=score[:, None], adjust=outcome.adjust[:, :0])).fit(np.array([0]))
    return (float(fit.coef[0]), float(fit.standard_error[0])) if fit.converged else (np.nan, np.nan)


def calibration(outcome: Dataset, expected: Floats, horizon: float) -> pd.DataFrame:
    """Predicted against observed, with a 95% interval, in groups of similar prediction."""
    count = int(np.clip(outcome.n // LEAST_PER_GROUP, 1, CALIBRATION_GROUPS))
    groups = np.searchsorted(np.quantile(expected, np.arange(1, count) / count), expected)
    rows = [
        (int(members.sum()), expected[members].mean(), *_observed(outcome.take(members), horizon))
        for members in (groups == group for group in np.unique(groups))
    ]
    return pd.DataFrame(rows, columns=["samples", "predicted", "observed", "low", "high"])


def _observed(outcome: Dataset, horizon: float) -> tuple[float, float, float]:
    mean, n = float(outcome.y.mean()), outcome.n
    if outcome.family == "gaussian":
        margin = Z95 * outcome.y.std() / math.sqrt(max(n - 1, 1))
        return mean, mean - margin, mean + margin
    if outcome.family == "binomial":  # Wilson's interval
        centre, margin = (
            mean + Z95**2 / (2 * n),
            Z95 * math.sqrt(mean * (1 - mean) / n + (Z95 / (2 * n)) ** 2),
        )
        return mean, (centre - margin) / (1 + Z95**2 / n), (centre + margin) / (1 + Z95**2 / n)
    curve = survival_curve(outcome)
    point = curve[curve["time"] <= horizon].iloc[-1]
    if outcome.y.max() < horizon and point["survival"] > 0:
        return np.nan, np.nan, np.nan
    return 1 - point["survival"], 1 - point["high"], 1 - point["low"]


def survival_curve(outcome: Dataset) -> pd.DataFrame:
    """Kaplan-Meier from time 0, with a 95% band and the number at risk just before each time."""
    times, survival, (low, high) = kaplan_meier_estimator(outcome.event, outcome.y, conf_type="log-log")
    at_risk = outcome.n - np.searchsorted(np.sort(outcome.y), times)
    rows = np.column_stack([times, survival, low, high, at_risk])
    return pd.DataFrame(
        np.vstack([[0, 1, 1, 1, outcome.n], rows]), columns=["time", "survival", "low", "high", "at_risk"]
    )
