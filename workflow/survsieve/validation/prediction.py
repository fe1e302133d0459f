"""Fit a gene list on training samples, and predict others."""

from dataclasses import dataclass

import numpy as np

from survsieve.data import Dataset, Floats
from survsieve.data.adjustment import stratum_means
from survsieve.models.penalized import prepare
from survsieve.models.refit import Refitter
from survsieve.selection.cv.rules import CrossValidatedPath
from survsieve.selection.cv.settings import CvFit
from survsieve.selection.run import run_fit

EVENTS_PER_GENE = 10  # with fewer, an unpenalized fit overfits
RIDGE = CvFit.model_validate({"penalty": "ridge", "folds": 5, "n_lambdas": 40})


@dataclass(frozen=True)
class Prediction:
    score: Floats  # the linear predictor; it ranks samples within a stratum
    expected: Floats  # the probability of an event by the horizon, or of a case; or the response
    group: Floats  # 1 above the training median of the score, else 0; NaN if the model tells none apart
    ridge: bool


def coefficients(data: Dataset, seed: int) -> tuple[Floats, bool]:
    """For all features and then the adjusters, and whether it took the ridge penalty."""
    data.outcome.require_information(1, "fitting a list")
    if data.p + data.adjust.shape[1] == 0:
        return np.empty(0), False
    if data.p * EVENTS_PER_GENE <= data.outcome.information:
        refit = Refitter(data).fit(np.arange(data.p))
        if refit.converged or not data.p:
            return refit.coef, False
    tuned = run_fit(data, RIDGE, seed, "prediction")
    assert isinstance(tuned, CrossValidatedPath)
    model = prepare(data, RIDGE)
    path = model.restore(model.problem().solve(tuned.lambdas[: tuned.deviance.argmin() + 1]))
    last = path.solved - 1
    return np.concatenate([path.coef[:, last], path.adjust_coef[: data.adjust.shape[1], last]]), True


def predict(train: Dataset, test: Dataset, horizon: float, seed: int) -> Prediction:
    """Both hold just the list's features. The test samples' outcomes are never read."""
    coef, ridge = coefficients(train, seed)
    centre = train.adjust.mean(axis=0)
    fitted, score = (
        np.column_stack([features, data.adjust - centre]) @ coef
        for features, data in zip(_centred(train, test), (train, test), strict=True)
    )
    expected, group = np.empty(test.n), np.full(test.n, np.nan)
    for stratum in np.unique(test.strata):
        rows, peers = test.strata == stratum, train.strata == stratum
        if not train.outcome.take(peers).gives_baseline(horizon):
            peers = np.ones(train.n, bool)
        expected[rows] = train.outcome.take(peers).expected(fitted[peers], score[rows], horizon)
        if np.ptp(fitted[peers]) > 0:
            group[rows] = score[rows] > np.median(fitted[peers])
    return Prediction(score, expected, group, ridge)


def _centred(train: Dataset, test: Dataset) -> tuple[Floats, Floats]:
    """Features about their stratum's mean. A new stratum is a new batch, so it also gets the training spread."""
    means = stratum_means(train.X, train.strata)
    own, other = train.X - means, np.empty_like(test.X)
    known, first = np.unique(train.strata, return_index=True)
    seen = np.isin(test.strata, known)
    other[seen] = test.X[seen] - means[first[np.searchsorted(known, test.strata[seen])]]
    if not seen.all():
        new = test.X[~seen]
        centred = new - stratum_means(new, test.strata[~seen])
        spread = centred.std(axis=0)
        varies = spread > 1e-10 * np.abs(new).max(axis=0)
        other[~seen] = centred * own.std(axis=0) / np.where(varies, spread, np.inf)
    return own, other
