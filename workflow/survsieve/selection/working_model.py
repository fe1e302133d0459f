"""The outcome model behind `crt`. It decides the power; a poor one does not by itself make false picks."""

from dataclasses import dataclass, replace

import numpy as np

from survsieve.data import Dataset, Floats, Ints
from survsieve.errors import InputError
from survsieve.models.likelihood import losses, make_likelihood, row_order
from survsieve.models.problem import Design
from survsieve.models.refit import Refitter, newton
from survsieve.selection.covariate_law import EXPLAINED, Covariates, describe
from survsieve.selection.model_search import Fitted, Space, search
from survsieve.selection.resampling import canonical_order

MAX_SIZE = 50
LASSO_STARTS = (8, 16, 24)  # sizes of the lasso supports from which the search also starts
PATIENCE = 4  # additions that may fail to pay before a search ends
PATIENCE_WITHOUT = 2
DISCOUNT = 2.0  # the first feature costs 2 ln p less this
CROWDING = 2.5  # and each costs more by this share of the features per event
TIE_BREAKS = 20
SHARE = 0.05  # of all variance, from which a latent factor joins the adjusters
DRIVER = 3.0  # or else this |z| against the outcome
NOTHING = np.empty(0, np.int64)


@dataclass(frozen=True)
class Context:
    """A fitted model, as the test of a feature outside it needs it."""

    features: Ints
    wald: Floats
    residual: Floats  # of unit length
    basis: Floats  # orthonormal rows that span the features and the adjusting factors
    own: Floats  # per feature, the unit direction that it alone contributes

    def scores(self, along: Floats, left: Floats, n: int) -> Floats:
        """z: root n times a partial correlation, from x'residual and the squared length off the model."""
        return along * np.sqrt(n / np.where(left > 10 * EXPLAINED, left, np.inf))


class WorkingModel:
    def __init__(self, data: Dataset, generator: np.random.Generator) -> None:
        untied = _untied(data, generator)
        data = untied[0] if untied else data
        if data.family == "gaussian":
            data = replace(data, y=(data.y - data.y.mean()) / (data.y.std() or 1.0))
        order = row_order(data)
        self._untied = [
            (make_likelihood(other, rows), np.argsort(order)[rows])
            for other, rows in zip(untied, map(row_order, untied), strict=True)
        ]
        self.covariates = covariates = describe(data, order)
        self._drivers = _drivers(data, covariates)
        data = replace(data, adjust=np.column_stack([data.adjust, self._drivers.T[np.argsort(order)]]))
        refitter, design = Refitter(data), Design(data)
        events = data.event.sum() if data.family != "binomial" else min(data.y.sum(), data.n - data.y.sum())
        limit = min(MAX_SIZE, data.p, int(events) // 3, covariates.freedom // 4)
        self._space = Space(
            refitter.likelihood,
            refitter.free,
            covariates.genes,
            design.features,
            order,
            design.features.step / covariates.length,
            _costs(limit, int(events), data.p),
            refitter.adjusters_diverge,
        )
        starts = [NOTHING, *_lasso_supports(design, limit)]
        models = [search(self._space, start, NOTHING, PATIENCE) for start in starts]
        self.best = self._context(min(models, key=self._criterion))

    def without(self, barred: Ints) -> Context:
        """The best model that uses none of some features.

        It is sought afresh, because the rest of the best model was chosen to suit them and would flatter
        them. That rest is used only if it wins by more than a feature costs, which suiting hardly explains.
        """
        rest = self.best.features[(self.best.features[:, None] != barred).all(axis=1)]
        if len(rest) == len(self.best.features):
            return self.best
        fresh = search(self._space, NOTHING, barred, PATIENCE_WITHOUT)
        if set(rest.tolist()) <= set(fresh.features.tolist()):
            return self._context(fresh)
        pruned = search(self._space, rest, barred, 1)
        lead = self._criterion(fresh) - self._criterion(pruned)
        return self._context(pruned if lead > self._space.costs[1] else fresh)

    def _criterion(self, model: Fitted) -> float:
        return model.misfit + self._space.costs[len(model.features)]

    def _context(self, model: Fitted) -> Context:
        columns = np.vstack([self._drivers, self.covariates.genes[model.features]])
        basis, triangle = np.linalg.qr(columns.T)
        own = (np.linalg.pinv(triangle) @ basis.T)[len(self._drivers) :]
        own /= np.linalg.norm(own, axis=1, keepdims=True)
        residual = self._residual(model)
        residual -= basis @ (residual @ basis)
        length = np.linalg.norm(residual)
        residual /= length if length > 1e-4 else np.inf  # a perfect fit leaves only rounding
        return Context(model.features, model.wald, residual, np.ascontiguousarray(basis.T), own)

    def _residual(self, model: Fitted) -> Floats:
        """Averaged over the ways in which ties were broken."""
        if not self._untied:
            return model.residual.copy()
        predictor, mean = model.beta @ model.columns, np.zeros(len(model.residual))
        for likelihood, rows in self._untied:
            mean[rows] += losses(likelihood, predictor[None, rows])[1][0] / len(self._untied)
        return mean


def _untied(data: Dataset, generator: np.random.Generator) -> list[Dataset]:
    """Copies with tied times, censored ones too, in random orders; none if there are no ties.

    Breslow and Efron keep a censored sample at risk through its whole interval, which blurs coarse times.
    """
    if data.family != "cox" or len(np.unique(data.y)) == data.n:
        return []
    time = np.unique(data.y, return_inverse=True)[1]
    rank = np.argsort(canonical_order(data))
    return [replace(data, y=time + draws[rank]) for draws in generator.random((TIE_BREAKS, data.n))]


def _costs(limit: int, events: int, p: int) -> Floats:
    """A feature must gain about what the best of p nulls would, and more as the events per feature run out."""
    steps = max(2 * np.log(p) - DISCOUNT, 4.0) * (1 + CROWDING * np.arange(limit) / events)
    return np.concatenate([[0.0], np.cumsum(steps)])


def _drivers(data: Dataset, covariates: Covariates) -> Floats:
    """The latent factors that are large, or plainly go with the outcome."""
    if not len(covariates.factors):
        return covariates.factors
    null = Refitter(data)
    residual = newton(null.likelihood, null.free, np.zeros(len(null.free)), 1e-6)[2]
    along = np.abs(covariates.factors @ residual) * np.sqrt(data.n)
    return covariates.factors[
        (along > DRIVER * np.linalg.norm(residual)) | (covariates.variances > SHARE * data.p)
    ]


def _lasso_supports(design: Design, limit: int) -> list[Ints]:
    try:
        problem = design.problem(tolerance=1e-3)
        path = problem.solve(problem.grid(40, 0.02), max_size=min(LASSO_STARTS[-1], limit))
    except InputError:  # no path, as when the adjusters separate the outcome; the empty start remains
        return []
    fitting = (np.flatnonzero(path.sizes <= min(size, limit)) for size in LASSO_STARTS)
    return [path.support(point) for point in sorted({points[-1] for points in fitting if len(points)})]
