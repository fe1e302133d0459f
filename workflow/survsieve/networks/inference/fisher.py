"""Intervals and tests for correlations."""

from typing import Any

import numpy as np
from scipy import special

from survsieve.data import Floats
from survsieve.errors import InputError


def fisher_z(r: Any) -> Floats:
    """Finite even for a duplicated feature."""
    return np.arctanh(np.clip(r, -1 + 1e-15, 1 - 1e-15))


def correlation_interval(r: Any, n: Any, confidence: float = 0.95) -> tuple[Floats, Floats]:
    """Fisher's interval from n samples. For a partial correlation, take the controlled variables off n."""
    size = np.asarray(n, dtype=float)
    if not ((np.abs(r) <= 1).all() and (size > 3).all() and 0 < confidence < 1):
        raise InputError("an interval needs r between -1 and 1, n above 3 and a confidence between 0 and 1")
    margin = special.ndtri(0.5 + confidence / 2) / np.sqrt(size - 3)
    return np.tanh(fisher_z(r) - margin), np.tanh(fisher_z(r) + margin)


def correlation_p(r: Floats, n: Floats) -> Floats:
    """The two-sided t test of no correlation, which is exact for Gaussian data."""
    return special.betainc((n - 2) / 2, 0.5, np.clip(1 - r * r, 0, 1))
