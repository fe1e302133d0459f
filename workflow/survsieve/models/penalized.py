"""Turn the name of a penalty into problems for the solver."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from survsieve.config.penalties import PenaltySettings
from survsieve.data import Bools, Dataset, Floats
from survsieve.models.path import Path
from survsieve.models.ridge import PilotRidge, rotate
from survsieve.models.solver.problem import TOLERANCE, Design, PenaltySpec, Problem
from survsieve.models.solver.working_set import Sample


@dataclass(frozen=True)
class Model:
    """A data set with a penalty. Every selection rule gets its fits from here, whatever the penalty."""

    design: Design
    settings: PenaltySettings
    weights: Floats

    def problem(self, tolerance: float = TOLERANCE) -> Problem:
        everyone = np.ones(self.design.data.n, bool)
        return self.design.problem(self.penalty(everyone), self._tightened(tolerance))

    def problems(
        self, members: Bools, predict: bool = False, factors: Iterator[Floats] | None = None
    ) -> Iterator[Problem]:
        """A fit per row of a membership matrix; each item of `factors` multiplies one fit's penalties."""
        for row, (sample, n) in enumerate(self.design.samples(members, predict)):
            penalty = self.penalty(members[row], None if factors is None else next(factors))
            yield Problem(self.design, sample, n, penalty, self._tightened(TOLERANCE))

    def grid(self, problem: Problem) -> Floats:
        return problem.grid(self.settings.n_lambdas, self.settings.lambda_min_ratio)

    def restore(self, path: Path) -> Path:
        """The path in terms of the data's own features."""
        return path

    def penalty(self, rows: Bools, factors: Floats | None = None) -> PenaltySpec:
        """The penalty of the fit on some rows."""
        settings, weights = self.settings, self.weights
        if settings.penalty == "alasso":  # the first stage sees the outcome, so it is redone inside each fold
            weights = weights * adaptive_weights(self._pilot.coef(rows), settings.adaptive_power)
        shape = settings.penalty if settings.penalty in ("scad", "mcp") else "lasso"
        return PenaltySpec(
            shape, settings.mixing, settings.concavity, weights if factors is None else weights * factors
        )

    @cached_property
    def _pilot(self) -> PilotRidge:
        return PilotRidge(self.design)

    def _tightened(self, tolerance: float) -> float:
        """Tolerances are shares of lambda, which a small l1 ratio puts far above the gradients."""
        return tolerance * min(max(2 * self.settings.mixing, 1e-4), 1.0)


@dataclass(frozen=True)
class RotatedModel(Model):
    """Ridge with more features than samples. Its solution lies in their row space, so n columns suffice."""

    original: Model
    loadings: Floats  # from the rotated coefficients to the features' own, on the input scale

    def problems(
        self, members: Bools, predict: bool = False, factors: Iterator[Floats] | None = None
    ) -> Iterator[Problem]:
        """Each subset standardizes the features afresh, so each has a rotation of its own."""
        design, weights = self.original.design, self.original.weights
        for member, (sample, n) in zip(members, design.samples(members), strict=True):
            rotated = rotate(design, sample, n, weights if factors is None else weights * next(factors))[0]
            yield from Model(rotated, self.settings, np.ones(rotated.data.p)).problems(member[None], predict)

    def grid(self, problem: Problem) -> Floats:
        return super().grid(self.original.problem())

    def restore(self, path: Path) -> Path:
        rotated, values = path.compact()
        coef = self.loadings[:, rotated] @ values
        free = path.unpenalized[:, : path.solved]
        if path.has_intercept:
            free[-1] -= self.original.design.mean @ coef
        dense = np.vstack([coef, free]).T
        stored = (dense != 0) | (np.arange(dense.shape[1]) >= len(coef))
        offsets = np.concatenate([[0], np.cumsum(stored.sum(axis=1))])
        return replace(
            path, p=len(coef), offsets=offsets, features=np.nonzero(stored)[1], values=dense[stored]
        )


def prepare(data: Dataset, settings: PenaltySettings, weights: Floats | None = None) -> Model:
    design = Design(data)
    model = Model(design, settings, design.unit_weights if weights is None else weights)
    if settings.penalty != "ridge" or data.p <= data.n:
        return model
    everyone = Sample(design.order, design.mean, design.inverse_scale)
    rotated, scaled, rotation = rotate(design, everyone, data.n, model.weights)
    loadings = (design.inverse_scale / np.sqrt(model.weights))[:, None] * (scaled.T @ rotation)
    return RotatedModel(rotated, settings, np.ones(rotated.data.p), model, loadings)


def adaptive_weights(coef: Floats, power: float) -> Floats:
    """|coef|^-power, scaled so that the smallest weight is 1."""
    size = np.abs(coef)
    with np.errstate(divide="ignore", over="ignore"):
        return ((size.max() or 1.0) / size) ** power
