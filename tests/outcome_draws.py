"""Outcomes of every family from one linear predictor."""

import numpy as np

from survsieve.data import survival_array

FAMILIES = ("cox", "binomial", "gaussian")


def draw(family, predictor, generator):
    n = len(predictor)
    if family == "cox":
        time, end = generator.exponential(size=(2, n)) / [np.exp(predictor), np.ones(n)]
        return survival_array(time < end, np.minimum(time, end))
    return (
        predictor + generator.normal(size=n)
        if family == "gaussian"
        else predictor > generator.logistic(size=n)
    )
