"""The outcome model behind `crt`. It decides the power; a poor one does not by itself make false picks."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from survsieve.data import Bools, Dataset, Floats, Ints
from survsieve.data.adjustment import stratum_means
from survsieve.data.outcomes.continuous import Continuous
from survsieve.data.outcomes.survival import Survival
from survsieve.jit import by_reference
from survsieve.models.likelihoods.likelihood import losses, make_likelihood, row_order
from survsieve.models.refit import Refitter, newton
from survsieve.models.solver.problem import Design
from survsieve.selection.crt.covariate_law import Covariates, describe
from survsieve.selection.crt.lasso_starts import lasso_supports
from survsieve.selection.crt.model_search import Fitted, Space, criterion, search
from survsieve.selection.crt.settings import has_tied_times
from survsieve.selection.crt.uneven_noise import uneven_groups
from survsieve.selection.resampling import canonical_order

MAX_SIZE = 50
MANY_STRATA = 50  # outside Cox models, more than this are not given a coefficient each
PATIENCE = 4  # additions that may fail to pay before a search ends
PATIENCE_WITHOUT = 2
DISCOUNT = 2.0  # the first feature costs 2 ln p less this
CROWDING = 2.5  # and each costs more by this share of the features per event
TIE_BREAKS = 20
SHARE = 0.05  # of all variance, from which a latent factor joins the adjusters
DRIVER = 3.0  # or else this |z| against the outcome
NOTHING = np.empty(0, np.int64)


@by_reference
class Context(NamedTuple):
    """A fitted model, as the test of a feature outside it needs it."""

    wald: Floats  # z of its features
    own: Floats  # per feature, the unit direction that it alone contributes
    residual: Floats  # of unit length
    basis: Floats  # orthonormal rows: `size` that span the features and the adjusting factors, then the other factors
    size: int
    from_factors: Floats  # each factor's weight in each row of the basis


class WorkingModel:
    def __init__(self, data: Dataset, generator: np.random.Generator) -> None:
        given, information = data, data.outcome.information
        if not data.outcome.timed and len(np.unique(data.strata)) > MANY_STRATA:
            data = _linear_within_strata(data)
        untied = _untied(data, generator)
        data = untied[0] if untied else data
        if data.outcome.has_variance:
            data = _with_values(data, (data.y - data.y.mean()) / (data.y.std() or 1.0))
        order = row_order(data)
        self._untied = [
            (make_likelihood(other, rows), np.argsort(order)[rows])
            for other, rows in zip(untied, map(row_order, untied), strict=True)
        ]
        self.covariates = covariates = describe(given, order)
        self.groups = uneven_groups(given, order)
        refitter = Refitter(data)
        self._null_residual = newton(refitter.likelihood, refitter.free, np.zeros(len(refitter.free)), 1e-6)[
            2
        ]
        drives = _drives(covariates, self._null_residual)
        self._drivers, self._other_factors = covariates.factors[drives], covariates.factors[~drives]
        self._factor_rows = np.argsort(np.argsort(~drives, kind="stable"))
        if drives.any():
            data = replace(data, adjust=np.column_stack([data.adjust, self._drivers.T[np.argsort(order)]]))
            refitter = Refitter(data)
        design = Design(data)
        limit = min(MAX_SIZE, data.p, information // 3, covariates.freedom // 4)
        self._space = Space(
            refitter.likelihood,
            refitter.free,
            covariates.genes,
            design.features,
            order,
            design.features.step / covariates.length,
            _costs(limit, information, data.p),
            refitter.adjusters_diverge,
        )
        null = search(self._space, NOTHING, NOTHING, 0)
        starts = [NOTHING, *lasso_supports(self._space, null.beta @ null.columns, self._drivers)]
        models = [search(self._space, start, NOTHING, PATIENCE) for start in starts]
        best = min(models, key=partial(criterion, self._space.costs))
        self.features, self.best = best.features, self._context(best)
        self._used = set(best.features.tolist())

    def without(self, barred: Ints) -> Context:
        """The best model that uses none of some features.

        It is sought afresh, because the rest of the best model was chosen to suit them and would flatter
        them. That rest is used only if it wins by more than a feature costs, which suiting hardly explains.
        """
        if self._used.isdisjoint(barred.tolist()):
            return self.best
        rest = self.features[(self.features[:, None] != barred).all(axis=1)]
        fresh = search(self._space, NOTHING, barred, PATIENCE_WITHOUT)
        if set(rest.tolist()) <= set(fresh.features.tolist()):
            return self._context(fresh)
        pruned = search(self._space, rest, barred, 1)
        costs = self._space.costs
        return self._context(
            pruned if criterion(costs, fresh) - criterion(costs, pruned) > costs[1] else fresh
        )

    def own_z(self, features: Ints) -> Floats:
        """Root n times each feature's correlation with the residual, given the adjusters and strata alone."""
        length = max(float(np.linalg.norm(self._null_residual)), 1e-30)
        return self.covariates.genes[features] @ self._null_residual * np.sqrt(self.covariates.n) / length

    def _context(self, model: Fitted) -> Context:
        first, size = len(self._drivers), len(self._drivers) + len(model.features)
        columns = np.concatenate([self._drivers, self.covariates.genes[model.features], self._other_factors])
        weights = _orthonormalizer(columns)
        basis = weights @ columns
        own = weights[:size, first:size].T @ basis[:size]
        own /= np.sqrt(np.square(own).sum(axis=1, keepdims=True))
        residual = self._residual(model)
        residual -= basis[:size] @ residual @ basis[:size]
        length = np.sqrt(residual @ residual)
        residual /= length if length > 1e-4 else np.inf  # a perfect fit leaves only rounding
        factors = self._factor_rows + len(model.features) * (self._factor_rows >= first)
        return Context(model.wald, own, residual, basis, size, weights.take(factors, axis=1))

    def _residual(self, model: Fitted) -> Floats:
        """Averaged over the ways in which ties were broken."""
        if not self._untied:
            return model.residual.copy()
        predictor, mean = model.beta @ model.columns, np.zeros(len(model.residual))
        for likelihood, rows in self._untied:
            mean[rows] += losses(likelihood, predictor[None, rows])[1][0] / len(self._untied)
        return mean


def _orthonormalizer(rows: Floats) -> Floats:
    """The lower triangle that does Gram-Schmidt to rows of unit length. A dependent row becomes nearly zero."""
    gram = rows @ rows.T + 1e-12 * np.eye(len(rows))
    return dtrtri(dpotrf(gram, lower=True)[0], lower=True)[0] if len(rows) else gram


def _with_values(data: Dataset, y: Floats) -> Dataset:
    return replace(data, outcome=replace(data.outcome, y=y))


def _linear_within_strata(data: Dataset) -> Dataset:
    """Least squares on deviations from the strata's means, which needs no column for each stratum."""
    columns = np.column_stack([data.y, data.adjust])
    within = columns - stratum_means(columns, data.strata)
    within[:, within.std(axis=0) <= 1e-10 * np.abs(columns).max(axis=0)] = 0.0  # rounding is no variation
    outcome = Continuous(within[:, 0].copy(), np.ones(data.n, bool))
    return replace(data, outcome=outcome, adjust=within[:, 1:], strata=np.zeros(data.n, np.int64))


def _untied(data: Dataset, generator: np.random.Generator) -> list[Dataset]:
    """Copies with tied times, censored ones too, in random orders; none if there are no ties.

    Breslow and Efron keep a censored sample at risk through its whole interval, which blurs coarse times.
    """
    if not isinstance(outcome := data.outcome, Survival) or not has_tied_times(data):
        return []
    times, time = np.unique(data.y, return_inverse=True)
    if outcome.entry is not None:  # on the new scale, the kth distinct time is spread over [k, k + 1)
        missed = np.searchsorted(times, outcome.start, side="right")
        data = replace(data, outcome=replace(outcome, entry=np.nextafter(missed, 0.0)))
    rank = np.argsort(canonical_order(data))
    return [_with_values(data, time + draws[rank]) for draws in generator.random((TIE_BREAKS, data.n))]


def _costs(limit: int, events: int, p: int) -> Floats:
    """A feature must gain about what the best of p nulls would, and more as the events per feature run out."""
    steps = max(2 * np.log(p) - DISCOUNT, 4.0) * (1 + CROWDING * np.arange(limit) / events)
    return np.concatenate([[0.0], np.cumsum(steps)])


def _drives(covariates: Covariates, residual: Floats) -> Bools:
    """Which latent factors are large, or plainly go with the outcome."""
    along = np.abs(covariates.factors @ residual) * np.sqrt(covariates.n)
    return (along > DRIVER * np.linalg.norm(residual)) | (
        covariates.variances > SHARE * len(covariates.genes)
    )
