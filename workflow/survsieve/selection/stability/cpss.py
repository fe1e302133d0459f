"""Complementary pairs stability selection."""

import math

import numpy as np

from survsieve.selection.choice import Choice
from survsieve.selection.stability.cpss_bounds import false_picks, largest_size, lowest_threshold
from survsieve.selection.stability.frequencies import StabilityPaths, with_failures
from survsieve.selection.stability.settings import Cpss


def settle(settings: Cpss, p: int) -> tuple[float, float]:
    """The size and the threshold, from whichever two of them and the bound are given."""
    shape, bound = (p, settings.pairs, settings.assumption), settings.bound or 1.0
    if settings.size is None:
        threshold = settings.threshold or 0.6
        return largest_size(threshold, bound, *shape), threshold
    return settings.size, settings.threshold or lowest_threshold(settings.size, bound, *shape)


def choose(fit: StabilityPaths, settings: Cpss) -> Choice:
    """Frequencies are read at the last lambda before half-samples select more than the size on average."""
    p = fit.p
    size, threshold = settle(settings, p)
    point = int(np.cumprod(fit.mean_size <= size).sum()) - 1
    if point < 0 or threshold == math.inf:
        why_empty = "No list can keep that bound: raise the bound, or lower the size."
        return Choice(fit.features[:0], fit.direction[:0], {"frequency": np.empty(0)}, why_empty)
    frequency = fit.frequency[:, point]
    rows = np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency >= threshold - 1e-12)]
    settled = {
        "size": size,
        "threshold": threshold,
        "bound on expected false picks": min(
            false_picks(size, threshold, p, settings.pairs, settings.assumption), p
        ),
        "features per subsample": float(fit.mean_size[point]),
        "lambda": float(fit.lambdas[point]),
    }
    why_empty = f"No feature was selected in {threshold:.0%} of the half-samples."
    choice = Choice(
        fit.features[rows], fit.direction[rows], {"frequency": frequency[rows]}, why_empty, settled
    )
    return with_failures(choice, fit.failed[point], 2 * settings.pairs)
