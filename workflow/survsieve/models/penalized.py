"""Turn the name of a penalty into problems for the solver."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from survsieve.config.fits import PenaltySettings
from survsieve.data import Bools, Dataset, Floats
from survsieve.models.path import Path
from survsieve.models.problem import TOLERANCE, Design, PenaltySpec, Problem

PILOT_RIDGE = 1.0  # lambda of the adaptive LASSO's first stage, for a response of unit variance


@dataclass(frozen=True)
class Model:
    """A data set with a penalty. Every selection rule gets its fits from here, whatever the penalty."""

    design: Design
    settings: PenaltySettings
    weights: Floats

    def problem(self, tolerance: float = TOLERANCE) -> Problem:
        everyone = np.ones(self.design.data.n, bool)
        return self.design.problem(self._penalty(everyone), tolerance)

    def problems(
        self, members: Bools, predict: bool = False, factors: Iterator[Floats] | None = None
    ) -> Iterator[Problem]:
        """A fit per row of a membership matrix; each item of `factors` multiplies one fit's penalties."""
        for row, (sample, n) in enumerate(self.design.samples(members, predict)):
            penalty = self._penalty(members[row], None if factors is None else next(factors))
            yield Problem(self.design, sample, n, penalty)

    def grid(self, problem: Problem) -> Floats:
        return problem.grid(self.settings.n_lambdas, self.settings.lambda_min_ratio)

    def restore(self, path: Path) -> Path:
        """The path in terms of the data's own features."""
        return path

    def _penalty(self, rows: Bools, factors: Floats | None = None) -> PenaltySpec:
        settings, weights = self.settings, self.weights
        if settings.penalty == "alasso":  # the first stage sees the outcome, so it is redone inside each fold
            weights = weights * adaptive_weights(self.design.data.take(rows), settings.adaptive_power)
        shape = settings.penalty if settings.penalty in ("scad", "mcp") else "lasso"
        return PenaltySpec(
            shape, settings.mixing, settings.concavity, weights if factors is None else weights * factors
        )


@dataclass(frozen=True)
class RotatedModel(Model):
    """Ridge with more features than samples. Its solution lies in their row space, so n columns suffice."""

    original: Design
    loadings: Floats  # from the rotated coefficients to the features' own, on the input scale

    def grid(self, problem: Problem) -> Floats:
        return super().grid(
            self.original.problem(PenaltySpec(l1_ratio=0.0, weights=self.original.unit_weights))
        )

    def restore(self, path: Path) -> Path:
        rotated, values = path.compact()
        coef = self.loadings[:, rotated] @ values
        free = path.unpenalized[:, : path.solved]
        if path.has_intercept:
            free[-1] -= self.original.mean @ coef
        dense = np.vstack([coef, free]).T
        stored = (dense != 0) | (np.arange(dense.shape[1]) >= len(coef))
        offsets = np.concatenate([[0], np.cumsum(stored.sum(axis=1))])
        return replace(
            path, p=len(coef), offsets=offsets, features=np.nonzero(stored)[1], values=dense[stored]
        )


def prepare(data: Dataset, settings: PenaltySettings, weights: Floats | None = None) -> Model:
    design = Design(data)
    weights = design.unit_weights if weights is None else weights
    if settings.penalty != "ridge" or data.p <= data.n:
        return Model(design, settings, weights)
    scale = design.inverse_scale / np.sqrt(weights)
    scaled = (data.X - design.mean) * scale
    variances, directions = np.linalg.eigh(scaled @ scaled.T)
    keep = variances > 1e-11 * variances[-1]
    lengths, directions = np.sqrt(variances[keep]), directions[:, keep]
    rotated = Design(
        replace(data, X=np.ascontiguousarray(directions * lengths), features=None), standardize=False
    )
    loadings = scale[:, None] * (scaled.T @ (directions / lengths))
    return RotatedModel(rotated, settings, np.ones(len(lengths)), design, loadings)


def adaptive_weights(data: Dataset, power: float) -> Floats:
    """|b|^-power of a standardized ridge fit, scaled so that the smallest weight is 1."""
    model = prepare(data, PenaltySettings(penalty="ridge"))
    problem = model.problem()
    size = np.abs(
        model.restore(problem.solve(np.array([PILOT_RIDGE * problem.unit]), bridge=False)).coef[:, 0]
    )
    size *= data.X.std(axis=0)
    with np.errstate(divide="ignore"):
        return (size.max() / size) ** power
