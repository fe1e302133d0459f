"""Stability selection: keep the features that most half-samples select."""

import numpy as np

from survsieve.selection.choice import Choice
from survsieve.selection.stability.frequencies import Frequencies, with_failures
from survsieve.selection.stability.settings import Stability


def choose(fit: Frequencies, settings: Stability) -> Choice:
    frequency, size = fit.frequency, fit.mean_size
    rows = np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency >= settings.threshold - 1e-12)]
    why_empty = f"No feature was selected in {settings.threshold:.0%} of the half-samples"
    why_empty += f"; the most stable reached {frequency.max():.0%}." if len(frequency) else "."
    settled = {
        "lambda": float(fit.lambdas[-1]),
        "features per subsample": size,
        "bound on expected false picks": size**2 / (fit.p * (2 * settings.threshold - 1)),
    }
    choice = Choice(
        fit.features[rows], fit.direction[rows], {"frequency": frequency[rows]}, why_empty, settled
    )
    return with_failures(choice, fit.failed, settings.subsamples)
