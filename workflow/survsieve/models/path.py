"""A solved regularization path."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from survsieve.data import Bools, Floats, Ints


@dataclass(frozen=True)
class Path:
    """Coefficients on the input scale, stored as sparse columns.

    Only the first `solved` lambdas have a solution; dense views hold NaN for the rest and `stop_reason` says
    why. Entries of `features` from p upward are the unpenalized columns.
    """

    lambdas: Floats
    p: int
    n_unpenalized: int
    offsets: Ints
    features: Ints
    values: Floats
    loss: Floats  # minus the log likelihood (Gaussian: half the RSS), per solved point
    violation: Floats  # the largest miss of an optimality condition, as a share of lambda
    stop_reason: str = ""
    has_intercept: bool = False

    @property
    def solved(self) -> int:
        return len(self.loss)

    @property
    def converged(self) -> Bools:
        return np.arange(len(self.lambdas)) < self.solved

    @cached_property
    def points(self) -> Ints:
        """The lambda position of each stored coefficient."""
        return np.repeat(np.arange(self.solved), self.offsets[1:] - self.offsets[:-1])

    @property
    def sizes(self) -> Ints:
        """Selected features per solved point."""
        return np.bincount(self.points[self.features < self.p], minlength=self.solved)

    def support(self, point: int) -> Ints:
        members = self.features[self.offsets[point] : self.offsets[point + 1]]
        return np.sort(members[members < self.p])

    def compact(self) -> tuple[Ints, Floats]:
        """The features that are ever selected, and their coefficients at the solved points."""
        members = np.flatnonzero(np.bincount(self.features, minlength=self.p)[: self.p])
        return members, self._rows(members)[:, : self.solved]

    @cached_property
    def coef(self) -> Floats:
        """p x len(lambdas)."""
        return self._rows(np.arange(self.p))

    @property
    def unpenalized(self) -> Floats:
        return self._rows(self.p + np.arange(self.n_unpenalized))

    @property
    def adjust_coef(self) -> Floats:
        """A row per adjuster; outside Cox models, then a row per stratum after the first."""
        return self.unpenalized[: self.n_unpenalized - self.has_intercept]

    @property
    def intercept(self) -> Floats:
        """Zero for Cox models."""
        return self._rows(np.array([self.p + self.n_unpenalized - self.has_intercept]))[0]

    def _rows(self, members: Ints) -> Floats:
        position = np.full(self.p + self.n_unpenalized + 1, -1)
        position[members] = np.arange(len(members))
        rows = position[self.features]
        wanted = rows >= 0
        dense = np.zeros((len(members), len(self.lambdas)))
        dense[rows[wanted], self.points[wanted]] = self.values[wanted]
        dense[:, self.solved :] = np.nan
        return dense
