"""Every gene's linear model, in closed form."""

import math

import numpy as np
from scipy.special import log_ndtr, stdtr

from survsieve.association.genes.fitting.fits import GeneFits, by_arm
from survsieve.association.genes.fitting.shapes import Shapes
from survsieve.data import Bools, Dataset, Floats
from survsieve.data.adjustment import VALUES_AT_ONCE, Adjustment
from survsieve.selection.crt.saddlepoint import TABLE_WIDTH, tail_table

NO_INFORMATION = 1e-10  # per sample
CHECKED = 0.1  # the t-test's P-values below this are checked against the residuals' own law,
NOT_NORMAL = 0.02  # if the score's skewness and excess kurtosis add up to more than this


@np.errstate(all="ignore")
def fit_least_squares(data: Dataset, shapes: Shapes, arm: Bools | None) -> GeneFits:
    adjustment, parts = Adjustment(data.adjust, data.strata), []
    response = adjustment.remove(data.y[:, None] - data.y.mean())
    explained = not response.std() > 1e-10 * data.y.std()
    freedom = data.n - adjustment.rank - (1 if arm is None else 2)
    floor = np.inf if explained or freedom < 1 else NO_INFORMATION * data.n
    step = max(VALUES_AT_ONCE // data.n, 32)
    for first in range(0, data.p, step):
        block = slice(first, first + step)
        genes = (data.X[:, block] - shapes.mean[block]) * shapes.factor[block]
        if arm is None:
            parts.append(_test(adjustment.remove(genes), response, freedom, floor))
            continue
        products = adjustment.remove(genes * arm[:, None])
        precision = _products(adjustment.remove(genes), genes)
        inverse = np.where(precision > floor, 1 / precision, 0)
        overlap, alone = _products(genes, products) * inverse, _products(genes, response) * inverse
        fits = _test(products - overlap * genes, response - alone * genes, freedom, floor)
        main = np.where(precision > floor, alone - overlap * fits.effect, np.nan)
        variance = (
            (fits.se / fits.null_se) ** 2 * _products(response - alone * genes, response) / (freedom + 1)
        )
        effects, errors = by_arm(main, fits.effect, fits.se, precision / variance, overlap)
        parts.append(GeneFits(**vars(fits) | {"arm_effect": effects, "arm_se": errors}))
    return GeneFits.joined(parts)


def _products(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->j", first, second)


def _test(columns: Floats, response: Floats, freedom: int, floor: float) -> GeneFits:
    """Both are residuals on all else in the model. `response` has one column, or one per gene."""
    precision, total = _products(columns, columns), _products(response, response)
    tested = precision > floor
    effect = np.where(tested, _products(columns, response) / precision, np.nan)
    se = np.sqrt(np.maximum(total - effect**2 * precision, 1e-15 * total) / freedom / precision)
    log_p = np.where(tested, np.log(2 * stdtr(freedom, -np.abs(effect / se))), 0.0)
    small = np.flatnonzero(log_p < math.log(CHECKED))
    weights = (columns[:, small] * (np.sign(effect) / np.sqrt(precision))[small]).T
    draws = np.broadcast_to(response / np.sqrt(total / len(response)), columns.shape)[:, small].T
    log_p[small] = np.maximum(log_p[small], _resampled_log_p(weights.copy(), draws.copy()))
    null_se = np.where(tested, np.sqrt(total / (freedom + 1) / precision), np.inf)
    no_arms = np.empty((len(se), 0))
    return GeneFits(effect, se, null_se, log_p, np.sign(np.nan_to_num(effect)), se * np.nan, no_arms, no_arms)


def _resampled_log_p(weights: Floats, draws: Floats) -> Floats:
    """For each row, twice the upper tail of weights . draws, were the draws sampled anew from their own values.

    The t-test is right if either the gene or the residuals are near normal; those rows get minus infinity.
    """
    skewness = (weights * weights * weights).sum(axis=1) * (draws * draws * draws).mean(axis=1)
    peaked = np.square(weights * weights).sum(axis=1) - 3 / weights.shape[1]
    kurtosis = peaked * (np.square(draws * draws).mean(axis=1) - 3)
    deviates = np.full(len(weights), np.inf)
    for row in np.flatnonzero(np.abs(skewness) + np.abs(kurtosis) > NOT_NORMAL):
        table, score = np.zeros((2, TABLE_WIDTH)), weights[row] @ draws[row]
        tail_table(draws[row], weights[row], table)
        deviates[row] = np.interp(score, *table) * max(score / table[0, -1], 1)
    return np.minimum(log_ndtr(-deviates) + math.log(2), 0)
