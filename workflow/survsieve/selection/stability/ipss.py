"""Integrated path stability selection (Melikechi and Miller)."""

import numpy as np

from survsieve.data import Floats
from survsieve.selection.choice import Choice
from survsieve.selection.q_values import none_reached, step_up
from survsieve.selection.stability.frequencies import StabilityPaths, with_failures
from survsieve.selection.stability.settings import Ipss


def choose(fit: StabilityPaths, settings: Ipss) -> Choice:
    delta = _delta(*fit.correlation.tolist()) if settings.delta is None else settings.delta
    expected = expected_false_picks(fit, settings, delta)
    ranked = np.argsort(expected, kind="stable")
    q_values = step_up(expected[ranked])
    rows = ranked[q_values <= settings.fdr]
    choice = Choice(
        fit.features[rows],
        fit.direction[rows],
        {"q_value": q_values[: len(rows)], "efp": expected[rows]},
        none_reached(q_values, settings.fdr),
        {"delta": delta},
    )
    return with_failures(choice, fit.failed[-1], 2 * settings.pairs)


def expected_false_picks(fit: StabilityPaths, settings: Ipss, delta: float) -> Floats:
    """Per feature, the bound on the false picks of the shortest list that holds it: its efp score."""
    p, weights = fit.p, _measure(fit.lambdas, delta)
    bound = np.cumsum(weights * _bound(fit.mean_size[:-1], p, settings.pairs, settings.order))
    points = np.count_nonzero(bound <= settings.cutoff)
    if not points:
        return np.full(len(fit.frequency), float(p))
    # As in the ipss package, the scores' measure has mass 1 on the part of the path that is used.
    weights, total = _measure(fit.lambdas[: points + 1], delta), bound[points - 1]
    scores = np.maximum(2 * fit.frequency[:, :points] - 1, 0.0) ** settings.order @ weights
    return np.where(scores > 0, np.minimum(total / np.maximum(scores, 1e-300), p), p)


def _measure(lambdas: Floats, delta: float) -> Floats:
    """The mass under lambda^-delta of each step of a falling log-spaced grid, as the ipss package sums it."""
    top, bottom = lambdas[0], lambdas[-1]
    whole = np.log(top / bottom) if delta == 1 else (top ** (1 - delta) - bottom ** (1 - delta)) / (1 - delta)
    return (1 - (bottom / top) ** (1 / len(lambdas))) * lambdas[1:] ** (1 - delta) / whole


def _bound(size: Floats, p: int, pairs: int, order: int) -> Floats:
    """p times the order's moment of the share of pairs in which both halves select a null feature."""
    both = (size / p) ** 2
    moments = (
        both,
        (both + (pairs - 1) * both**2) / pairs,
        (both + 3 * (pairs - 1) * both**2 + (pairs - 1) * (pairs - 2) * both**3) / pairs**2,
    )
    return p * moments[order - 1]


def _delta(mean: float, largest: float) -> float:
    """The ipss package's default for the lasso: correlated features move the weight to large lambdas."""
    if not 0.05 < mean < 0.25:
        return float(mean <= 0.05)
    return min(max(1 - 5 * (mean - 0.05) - 2 * (largest - 0.5), 0.0), 1.0)
