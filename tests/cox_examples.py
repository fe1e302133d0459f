"""Seeded survival data, and the Cox model written out literally."""

import json
from pathlib import Path

import numpy as np

from survsieve.data import survival_array

FROZEN = json.loads((Path(__file__).parent / "reference" / "cox.json").read_text())


def frozen_data(time="time"):
    return np.array(FROZEN["x"]), survival_array(np.array(FROZEN["event"]) == 1, np.array(FROZEN[time]))


def survival_data(seed, n=60, p=80, distinct_times=None, strength=1.0):
    generator = np.random.default_rng(seed)
    X = generator.standard_normal((n, p)) + generator.standard_normal((n, 1)) * generator.random()
    time = generator.exponential(np.exp(strength * (X[:, 1] - X[:, 0] - X[:, 2])))
    if distinct_times:
        time = np.argsort(np.argsort(time)) * distinct_times // n
    return X, survival_array(generator.random(n) < 0.75, time)


def literal_cox(predictor, y, strata, ties, start=-1.0):
    """Minus the log partial likelihood, and minus its gradient in the predictor."""
    loss, residual = -predictor[y["event"]].sum(), y["event"].astype(float)
    for stratum, time in set(zip(strata[y["event"]], y["time"][y["event"]], strict=True)):
        at_risk = (strata == stratum) & (y["time"] >= time) & (start < time)
        dying = at_risk & y["event"] & (y["time"] == time)
        top = predictor[at_risk].max()
        for gone in range(dying.sum()):
            share = at_risk - dying * (gone / dying.sum() if ties == "efron" else 0)
            risk = share * np.exp(np.minimum(predictor - top, 0))
            loss += np.log(risk.sum()) + top
            residual -= risk / risk.sum()
    return loss, residual


def worst_violation(fit, X, y, strata=None, ties="breslow", entry=None):
    """Of the lasso's optimality conditions, as a share of lambda."""
    strata, worst = np.zeros(len(X)) if strata is None else strata, 0.0
    start = -1.0 if entry is None else np.where(entry > 0, entry, -1.0)
    for strength, coef in zip(fit.lambdas, fit.coef.T, strict=True):
        gradient = (
            X.T @ literal_cox(X @ coef, y, strata, ties, start)[1] / len(X) / np.maximum(X.std(axis=0), 1e-9)
        )
        misses = np.where(coef != 0, np.abs(gradient - strength * np.sign(coef)), np.abs(gradient) - strength)
        worst = max(worst, misses[np.ptp(X, axis=0) > 0].max() / strength)
    return worst
