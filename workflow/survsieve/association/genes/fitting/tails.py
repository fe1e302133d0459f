"""P-values that stay right when a few samples carry a feature's evidence. docs/methods/associations.md derives them."""

import math

import numpy as np
from scipy.special import exprel, log_ndtr

from survsieve.association.null import NullModel
from survsieve.data import Dataset, Floats
from survsieve.data.adjustment import Adjustment

CENTRE = 0.02  # nearer to 0 than this, the correction to the signed root is rounding error over 0


def dispersion(data: Dataset) -> float:
    """The variance of an unrelated gene's score over what the adjusters' model says it is; at least 1.

    Adjusters seldom fit exactly, and then more residuals are large than the likelihood allows for.
    """
    if not data.adjust.size or not data.outcome.information:
        return 1.0
    sizes = np.abs(NullModel(data).residuals)
    expected = data.outcome.information if data.outcome.timed else sizes @ (1 - sizes)
    freedom = max(1 - Adjustment(data.adjust, data.strata).rank / data.n, 0.5)
    return max(float(sizes @ sizes / max(expected * freedom, 1)), 1.0)


def likelihood_log_p(ratio: Floats, effect: Floats, se: Floats, nuisance: Floats, grain: Floats) -> Floats:
    """The double saddlepoint tail of the score (Barndorff-Nielsen's r*), with a continuity correction.

    `ratio` is the likelihood-ratio statistic, and `nuisance` the determinant of the other columns' information at
    the estimate over that under the null. Chernoff's bound caps the tail, and is the tail of an infinite effect.
    """
    root, size = np.sqrt(np.maximum(ratio, 0)), np.abs(effect)
    wald = size / se * exprel(-size * grain) * np.sqrt(nuisance)
    deviate = np.where(root > CENTRE, root + np.log(wald / root) / root, root)
    return np.fmin(np.fmin(log_ndtr(-deviate), -(root**2) / 2) + math.log(2), 0)
