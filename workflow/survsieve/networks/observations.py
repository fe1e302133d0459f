"""What every estimator starts from: standardized columns, with strata and adjusters removed."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from survsieve.config.networks import MAX_NODES
from survsieve.data import Bools, Dataset, Floats, Ints, finite_matrix, make_dataset
from survsieve.data.adjustment import Adjustment
from survsieve.errors import InputError

MIN_SAMPLES = 5


@dataclass(frozen=True)
class Observations:
    Z: Floats  # n x p; each column has mean 0 and mean square 1, or is all 0 where nothing varies
    scale: Floats  # the standard deviations that were divided out
    lost: int = 0  # degrees of freedom spent on strata and adjusters
    serial: bool = False  # rows are consecutive points of an autocorrelated series

    @property
    def n(self) -> int:
        """The sample size that is left for estimating associations."""
        return len(self.Z) - self.lost

    @property
    def p(self) -> int:
        return self.Z.shape[1]

    @property
    def correlation(self) -> Floats:
        matrix = np.clip(self.Z.T @ self.Z / len(self.Z), -1, 1)
        np.fill_diagonal(matrix, 1)
        return matrix

    def take(self, rows: Ints) -> Observations:
        return replace(self, Z=_standardize(self.Z[rows], 1.0)[0])


def _standardize(values: Floats, magnitude: Floats | float) -> tuple[Floats, Floats]:
    """A spread that is rounding error beside `magnitude` counts as none."""
    centred = values - values.mean(axis=0)
    scale = np.sqrt(np.square(centred).mean(axis=0))
    scale[scale <= 1e-11 * magnitude] = 0
    return centred / np.where(scale > 0, scale, np.inf), scale


def observe(data: Dataset, serial: bool = False) -> Observations:
    """Residuals of a regression on strata and adjusters. The outcome plays no part."""
    adjustment = Adjustment(data.adjust, data.strata)
    residuals, lost = adjustment.remove(data.X.copy()), adjustment.rank - 1
    if data.n - lost < MIN_SAMPLES:
        spent = f", less {lost} spent on strata and adjusters" if lost else ""
        raise InputError(f"a network needs at least {MIN_SAMPLES} samples; there are {data.n}{spent}")
    return Observations(*_standardize(residuals, np.abs(data.X).max(axis=0)), lost, serial)


def without_outcome(X: Any, adjust: Any = None, strata: Any = None) -> Dataset:
    """Check a caller's table as any data set is checked. Row numbers stand in for the outcome."""
    return make_dataset(X, np.arange(len(finite_matrix(X, "X"))), "gaussian", adjust, strata)


def require_size(p: int, what: str = "a network", limit: int = MAX_NODES) -> None:
    if p > limit:
        raise InputError(f"{what} takes at most {limit:,} features, and these data have {p:,}; choose fewer")


def observe_nodes(data: Dataset, serial: bool = False) -> Observations:
    """As `observe`, for features that are all to be nodes."""
    require_size(data.p)
    names, counts = np.unique(data.feature_names, return_counts=True)
    if (counts > 1).any():
        raise InputError(f"two features are named {names[counts.argmax()]}")
    observations = observe(data, serial)
    constant: Bools = observations.scale == 0
    if constant.any():
        after = " once strata and adjusters are removed" if observations.lost else ""
        raise InputError(f"feature {data.feature_names[constant][0]} is constant{after}; leave it out")
    return observations
