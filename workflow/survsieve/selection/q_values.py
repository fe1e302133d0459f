"""Lists at a target false discovery rate, from fits that hold q-values."""

import numpy as np

from survsieve.data import Floats


def step_up(expected_false: Floats) -> Floats:
    """q-values of ranked features, from the false picks expected in the list that ends at each."""
    rates = expected_false / np.arange(1, len(expected_false) + 1)
    return np.minimum(np.minimum.accumulate(rates[::-1])[::-1], 1.0)


def none_reached(q_values: Floats, fdr: float) -> str:
    text = f"No feature has a q-value of {fdr:g} or less"
    return text + (f"; the smallest is {q_values.min():.2g}." if len(q_values) else ".")
