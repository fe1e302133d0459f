"""Each gene's effects in several studies, combined by DerSimonian and Laird's random-effects model."""

import numpy as np
from scipy.special import chdtrc, ndtr

from survsieve.data import Floats


def random_effects(effects: Floats, errors: Floats) -> dict[str, Floats]:
    """Columns of a table, from studies x genes. A study without an estimate (NaN) is left out.

    `i2` is in percent. What describes heterogeneity is missing for a gene with fewer than two studies.
    """
    known = np.isfinite(effects) & np.isfinite(errors)
    effects, variances = np.where(known, effects, 0), np.where(known, errors**2, np.inf)
    weights, freedom = 1 / variances, known.sum(axis=0) - 1
    several = np.where(freedom > 0, 1, np.nan)
    with np.errstate(invalid="ignore", divide="ignore"):
        total = weights.sum(axis=0)
        cochran_q = (weights * (effects - (weights * effects).sum(axis=0) / total) ** 2).sum(axis=0)
        excess = np.maximum(cochran_q - freedom, 0) * several
        tau2 = excess / (total - (weights**2).sum(axis=0) / total)
        weights = 1 / (variances + np.nan_to_num(tau2))
        total = np.where(freedom >= 0, weights.sum(axis=0), np.nan)
        effect, se = (weights * effects).sum(axis=0) / total, total**-0.5
    return {
        "random_effect": effect,
        "random_se": se,
        "random_p_value": 2 * ndtr(-np.abs(effect) / se),
        "tau2": tau2,
        "i2": 100 * excess / np.maximum(cochran_q, 1e-300),
        "heterogeneity_p_value": chdtrc(np.maximum(freedom, 1), cochran_q) * several,
    }
