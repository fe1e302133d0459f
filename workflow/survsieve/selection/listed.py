"""Methods whose fit already is the list."""

import numpy as np

from survsieve.config.methods import Method, Ridge
from survsieve.data import Floats, Ints
from survsieve.selection.choice import DETAIL, Arrays, Choice
from survsieve.selection.cv_rules import minimum

SETTLED = "settled_"


def describe_list(features: Ints, effect: Floats, evidence: Arrays, **settled: float) -> Arrays:
    """`features` come with the strongest evidence first; `effect` and `evidence` cover all features."""
    fit: Arrays = {"features": features.astype(np.int32)}
    fit["direction"] = np.where(effect[features] < 0, -1, 1).astype(np.int8)
    fit |= {DETAIL + name: values[features] for name, values in evidence.items()}
    return fit | {SETTLED + name: np.array(value) for name, value in settled.items()}


def describe_coefficients(coef: Floats, deviation: Floats, **settled: float) -> Arrays:
    """The features with a coefficient, by its size per standard deviation."""
    ranked = np.argsort(-np.abs(coef) * deviation, kind="stable")
    return describe_list(ranked[coef[ranked] != 0], coef, {"penalized_coef": coef}, **settled)


def choose(fit: Arrays, settings: Method) -> Choice:
    evidence = {key.removeprefix(DETAIL): fit[key] for key in fit if key.startswith(DETAIL)}
    settled = {key.removeprefix(SETTLED): float(fit[key]) for key in fit if key.startswith(SETTLED)}
    return Choice(fit["features"], fit["direction"], evidence, "No feature stood out from the rest.", settled)


def ridge(fit: Arrays, settings: Ridge) -> Choice:
    return minimum(fit, settings) if settings.tune else choose(fit, settings)
