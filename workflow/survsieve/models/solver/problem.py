"""Set up the solver for a data set, and for any number of its folds and subsamples."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from survsieve.data import Bools, Dataset, Floats, Ints
from survsieve.errors import InputError
from survsieve.models.likelihoods.likelihood import (
    make_likelihood,
    row_order,
    saturated_loss,
    unpenalized_columns,
)
from survsieve.models.path import Path
from survsieve.models.penalties import SHAPES, Penalty
from survsieve.models.solver import path_following as solver
from survsieve.models.solver import working_set
from survsieve.models.solver.moments import subset_scaling
from survsieve.models.solver.screening import quantize
from survsieve.models.solver.working_set import Sample

TOLERANCE = 5e-5  # of lambda; the promise to users is 1e-4
WIDEST_STEP = 0.7  # a longer jump between lambdas is bridged, because few features should enter at once
# On a fine grid, each scan also keeps the features within LOOKAHEAD of entering, for the next lambda.
SHORT_STEP, LOOKAHEAD = 0.92, 0.08
BATCH = 50  # subsamples whose means and scales are held at once
FIRST_VALUES = 2**21  # in the columns that a working set starts with room for
DEFAULT_GAMMA = {"lasso": 0.0, "scad": 3.7, "mcp": 3.0}
NOT_CONVERGED = "the solver did not converge; the data may be separable at this lambda"


@dataclass(frozen=True)
class PenaltySpec:
    """Weights are positive, or infinite to leave a feature out; they are used as given."""

    shape: str = "lasso"
    l1_ratio: float = 1.0
    gamma: float | None = None
    weights: Floats | None = None


LASSO = PenaltySpec()


class Design:
    """What all fits on one data set share. With `standardize` off, the columns are only centred."""

    def __init__(self, data: Dataset, standardize: bool = True) -> None:
        self.data, self.standardize = data, standardize
        self.features, self.mean, self.deviation = quantize(data.X)
        self.order = row_order(data)
        varies = self.deviation > 1e-13 * np.abs(self.mean)
        self.inverse_scale = varies / np.where(varies & standardize, self.deviation, 1.0)
        self.unpenalized = unpenalized_columns(data)
        # glmnet scales penalty factors to sum to the number of columns, adjusters included.
        self.unit_weights = np.full(data.p, 1 + data.adjust.shape[1] / data.p)

    def problem(self, penalty: PenaltySpec = LASSO, tolerance: float = TOLERANCE) -> Problem:
        """The fit on all rows."""
        sample = Sample(self.order, self.mean, self.inverse_scale)
        return Problem(self, sample, self.data.n, penalty, tolerance)

    def samples(self, members: Bools, predict: bool = False) -> Iterator[tuple[Sample, int]]:
        """For each row of a membership matrix: its rows, standardized afresh, and their number."""
        for start in range(0, len(members), BATCH):
            batch = members[start : start + BATCH]
            for member, mean, inverse in zip(batch[:, self.order], *self.scaling(batch), strict=True):
                rows = self.order[member]
                everyone = np.concatenate([rows, self.order[~member]]) if predict else rows
                yield Sample(everyone, mean, inverse), len(rows)

    def scaling(self, members: Bools) -> tuple[Floats, Floats]:
        mean, inverse = subset_scaling(self.data.X, self.mean, np.ascontiguousarray(members))
        return mean, inverse if self.standardize else np.sign(inverse)


class Problem:
    """One penalized fit. `advance` continues down the path from where the last call ended."""

    def __init__(
        self,
        design: Design,
        sample: Sample,
        n: int,
        penalty: PenaltySpec = LASSO,
        tolerance: float = TOLERANCE,
    ) -> None:
        data = design.data
        self.design, self.sample, self.n, self.tolerance = design, sample, n, tolerance
        self.likelihood = make_likelihood(data, sample.rows[:n])
        # glmnet solves for a Gaussian response of unit variance, which rescales its ridge term.
        self.unit = (float(self.likelihood.y.std()) or 1.0) if data.outcome.has_variance else 1.0
        self.penalty = Penalty(
            SHAPES.index(penalty.shape),
            float(penalty.gamma or DEFAULT_GAMMA[penalty.shape]),
            float(penalty.l1_ratio),
            (1 - penalty.l1_ratio) / self.unit,
            design.unit_weights if penalty.weights is None else penalty.weights,
            int(n),
        )
        self.stop_reason = ""
        self._lambdas: list[float] = []
        self._records: list[tuple[solver.Record, Ints]] = []
        self._trail: list[float] = []  # the lambdas solved so far, bridges included
        self._start()

    def _start(self) -> None:
        """Load the unpenalized columns and fit them alone."""
        p, free = self.design.data.p, self.design.unpenalized.shape[1]
        self.capacity = free + min(p + 8, 2 * self.n + 64, 512, max(FIRST_VALUES // self.n, 32))
        self._ws = ws = working_set.allocate(self.capacity, len(self.sample.rows), p)
        scaling, has_intercept = np.empty((2, free)), not self.design.data.outcome.timed
        working_set.restart(ws, self.design.unpenalized, self.sample.rows, self.n, has_intercept, scaling)
        self._free_mean, self._free_inverse = scaling
        self.null_step = np.array([[np.inf, 1e-9 * self.n * self.unit, 0.0, 0.0]])
        null = self._follow(self.null_step, p, -np.inf)[0]
        if not len(null.loss):
            raise InputError("the model of the adjusters alone does not converge")
        self.null_loss, self.null_residual = float(null.loss[0]), ws.residual[: self.n].copy()
        self.saturated_loss = saturated_loss(self.likelihood)
        self._top: float | None = None

    @property
    def lambda_max(self) -> float:
        """The smallest lambda that selects nothing."""
        if self._top is None:
            residual = np.zeros(self.design.data.n)
            residual[self.sample.rows[: self.n]] = self.null_residual - self.null_residual.mean()
            gradient = np.abs(residual @ self.design.data.X) * self.sample.inverse_scale
            self._top = float((gradient / self.penalty.weights).max()) / self.n / max(self.penalty.l1, 1e-3)
        return self._top

    def grid(self, count: int = 100, ratio: float | None = None) -> Floats:
        """glmnet's automatic lambdas."""
        if not self.lambda_max > 1e-12 * self.unit:
            raise InputError(
                "no feature can explain the outcome: all are constant, or no risk set has a choice"
            )
        ratio = ratio or (0.01 if self.n < self.design.data.p else 1e-4)
        return self.lambda_max * ratio ** np.linspace(0, 1, count)

    def advance(
        self,
        lambdas: Floats,
        max_size: int | None = None,
        max_explained: float = math.inf,
        bridge: bool = True,
    ) -> tuple[Floats, Floats]:
        """Solve further, decreasing lambdas. Returns the losses and linear predictors of the solved ones.

        The path ends for good after the first point with more than `max_size` features or more than
        `max_explained` of the null deviance explained. Predictors follow `sample.rows`. Turn `bridge` off when
        the first lambda is known to be near the top of the path, to save finding that top.
        """
        wanted = lambdas.tolist()
        self._lambdas += wanted
        losses: list[Floats] = [np.empty(0)]
        predictors: list[Floats] = [np.empty((0, len(self.sample.rows)))]
        if not self.stop_reason and wanted:
            schedule, keep = self.schedule(wanted, bridge)
            least_loss = self.null_loss - max_explained * max(self.null_loss - self.saturated_loss, 1e-300)
            for record in self._follow(
                schedule, self.design.data.p if max_size is None else max_size, least_loss
            ):
                points = np.flatnonzero(keep[: len(record.loss)])
                keep = keep[len(record.loss) :]
                self._records.append((record._replace(predictors=np.empty((0, 0))), points))
                losses.append(record.loss[points])
                predictors.append(record.predictors[points])
        return np.concatenate(losses), np.concatenate(predictors)

    def schedule(self, wanted: list[float], bridge: bool) -> tuple[Floats, Bools]:
        """The solver's rows for the next lambdas, and which of them were asked for."""
        trail, rows, keep = self._trail, [], []
        floor = 1e-6 * self.unit  # keeps the tolerance reachable as lambda goes to 0
        # A Gaussian lasso path is piecewise linear in lambda; the others are nearer linear in its log.
        warp = float if self.design.data.outcome.has_variance else math.log
        for target in wanted:
            while True:
                last = trail[-1] if trail else self.lambda_max if bridge else target
                near = target >= WIDEST_STEP * last or last < 100 * floor
                value = target if near else WIDEST_STEP * last
                ratio = 0.0
                if len(trail) > 1 and value > 0 and trail[-2] > last:
                    ratio = min((warp(value) - warp(last)) / (warp(last) - warp(trail[-2])), 1.5)
                tolerance = max(self.tolerance * max(value, floor), 1e-12 * self.unit)
                rows.append(
                    (
                        self.n * value,
                        self.n * tolerance,
                        ratio,
                        LOOKAHEAD if value > SHORT_STEP * last else 0.0,
                    )
                )
                keep.append(near)
                trail.append(value)
                if near:
                    break
        return np.array(rows), np.array(keep)

    def _follow(self, schedule: Floats, max_size: int, least_loss: float) -> list[solver.Record]:
        records = []
        if len(self._ws.columns) < len(self._ws.order):
            self._ws = working_set.with_columns(self._ws, self.design.features, self.sample)
        while True:
            record = solver.new_record(len(schedule), len(self._ws.order), len(self.sample.rows))
            solved, status = solver.follow_path(
                self._ws,
                self.design.features,
                self.sample,
                self.likelihood,
                self.penalty,
                schedule,
                max_size,
                least_loss,
                record,
            )
            violation = record.violation[:solved] / schedule[:solved, 1] * self.tolerance
            records.append(record._replace(loss=record.loss[:solved], violation=violation))
            if status != solver.FULL:
                reasons = {
                    solver.FAILED: NOT_CONVERGED,
                    solver.STOPPED: "the model reached its size or fit limit",
                }
                self.stop_reason = reasons.get(status, "")
                return records
            self._ws = working_set.enlarge(self._ws, 2 * len(self._ws.order))
            schedule = schedule[solved:].copy()
            schedule[0, 2] = 0.0

    @property
    def held_values(self) -> int:
        """The size of the columns that the working set holds."""
        return int(self._ws.counts[working_set.HELD]) * len(self.sample.rows)

    def release(self) -> None:
        """Free the features' columns. The next `advance` reads them again."""
        self._ws = working_set.without_columns(self._ws)

    def path(self) -> Path:
        """Everything solved so far, on the input scale."""
        p, free = self.design.data.p, self.design.unpenalized.shape[1]
        parts: list[tuple[np.ndarray, ...]] = [(np.empty(0, np.int64),) * 2 + (np.empty(0),) * 3]
        for record, points in self._records:
            offsets = record.offsets[: len(record.loss) + 1]
            sizes = offsets[1:] - offsets[:-1]
            entries: slice | Bools = slice(offsets[-1])
            if len(points) < len(sizes):
                entries = np.zeros(len(record.features), bool)
                entries[: offsets[-1]] = np.repeat(np.isin(np.arange(len(sizes)), points), sizes)
            kept = (
                record.features[entries],
                record.values[entries],
                record.loss[points],
                record.violation[points],
            )
            parts.append((sizes[points], *kept))
        sizes, features, values, loss, violation = map(np.concatenate, zip(*parts, strict=True))
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        inverse_scale = self.sample.inverse_scale
        values *= (np.concatenate([inverse_scale, self._free_inverse]) if free else inverse_scale)[features]
        has_intercept = not self.design.data.outcome.timed
        if has_intercept and len(loss):
            shifts = values * np.concatenate([self.sample.mean, self._free_mean])[features]
            values[offsets[:-1] + free - 1] -= np.add.reduceat(shifts, offsets[:-1])
        lambdas = np.array(self._lambdas)
        return Path(
            lambdas, p, free, offsets, features, values, loss, violation, self.stop_reason, has_intercept
        )

    def solve(
        self,
        lambdas: Floats,
        max_size: int | None = None,
        max_explained: float = math.inf,
        bridge: bool = True,
    ) -> Path:
        self.advance(lambdas, max_size, max_explained, bridge)
        return self.path()
