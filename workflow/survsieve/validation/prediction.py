"""Fit a gene list on training samples, and predict others."""

from dataclasses import dataclass, replace

import numpy as np

from survsieve.data import Dataset, Floats
from survsieve.data.adjustment import stratum_means
from survsieve.data.outcomes.estimates import members_of
from survsieve.models.penalized import prepare
from survsieve.models.refit import Refitter
from survsieve.prediction.baseline import fit_baselines
from survsieve.prediction.clinical import competing_coefficients, fit_clinical
from survsieve.prediction.patients import to_spread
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
    clinical = fit_clinical(data)
    if not data.p:
        return clinical.coef, False
    if not clinical.shrunk:
        return _with_features(data, seed)
    # A level that is too rare would run off, so the adjusters enter as one column, in the clinical model's ratios.
    coef, ridge = _with_features(replace(data, adjust=data.adjust @ clinical.coef[:, None]), seed)
    return np.append(coef[:-1], coef[-1] * clinical.coef), ridge


def _with_features(data: Dataset, seed: int) -> tuple[Floats, bool]:
    if data.p * EVENTS_PER_GENE <= data.outcome.information:
        refit = Refitter(data).fit(np.arange(data.p))
        if refit.converged:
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
    own, other = (
        np.column_stack([data.adjust - centre, features @ coef[: train.p]])
        for features, data in zip(_centred(train, test), (train, test), strict=True)
    )
    weights, competing = np.append(coef[train.p :], 1), competing_coefficients(train, own[:, -1])
    pooled, baselines = fit_baselines(train, own @ weights, None if competing is None else own @ competing)
    score, (expected, group) = other @ weights, np.empty((2, test.n))
    rival = score if competing is None else other @ competing
    for rows in members_of(np.where(np.isin(test.strata, list(baselines)), test.strata, -1)):
        baseline = baselines.get(int(test.strata[rows[0]]), pooled)
        expected[rows] = baseline.expected(type(train.outcome), score[rows], rival[rows], [horizon])[:, 0]
        group[rows] = baseline.group(score[rows])
    return Prediction(score, expected, group, ridge)


def _centred(train: Dataset, test: Dataset) -> tuple[Floats, Floats]:
    """Features about their stratum's mean. A new stratum is a new batch, so it also gets the training spread."""
    means = stratum_means(train.X, train.strata)
    own, other = train.X - means, np.empty_like(test.X)
    known, first = np.unique(train.strata, return_index=True)
    seen = np.isin(test.strata, known)
    other[seen] = test.X[seen] - means[first[np.searchsorted(known, test.strata[seen])]]
    if not seen.all():
        other[~seen] = to_spread(test.X[~seen], test.strata[~seen], own.std(axis=0))
    return own, other
