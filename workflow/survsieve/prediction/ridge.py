"""Ridge regression of the clinical model's residuals on every gene: one Newton step of the penalized likelihood."""

import numpy as np
from scipy.sparse import csr_array

from survsieve.data import Bools, Dataset, Floats
from survsieve.data.adjustment import Adjustment
from survsieve.models.ridge import solve_shifted

NOISE_TO_SIGNAL = np.geomspace(1e-4, 1e4, 81)  # the penalty, over the number of genes


class GeneRidge:
    """`scaled` holds the genes per `spread` within strata, less what the strata and adjusters explain."""

    def __init__(self, data: Dataset, residual: Floats) -> None:
        self.data, self.adjustment = data, Adjustment(data.adjust, data.strata)
        self.centre = data.X.mean(axis=0)
        centred = data.X - self.centre
        explained = np.sum((self.adjustment.basis.T @ centred) ** 2, axis=0)
        self.scaled = self.adjustment.remove(centred) if self.adjustment.rank > 1 else centred
        left = np.einsum("ij,ij->j", self.scaled, self.scaled)
        self.spread = np.sqrt((left + explained) / data.n)
        varies = np.sqrt(left / data.n) > 1e-10 * (np.abs(self.centre) + self.spread)
        self.per_spread = varies / np.where(varies, self.spread, 1)
        self.scaled *= self.per_spread
        # The residuals' variance estimates the likelihood's mean curvature.
        curvature = 1.0 if data.outcome.has_variance else max(float(residual.var()), 1e-12)
        self.response = self.adjustment.remove(residual[:, None] / curvature)[:, 0]
        self.wide = data.n < data.p
        self.gram = self.scaled @ self.scaled.T if self.wide else self.scaled.T @ self.scaled
        self.penalty = self._penalty(max(int(varies.sum()), 1))

    def _penalty(self, genes: int) -> float:
        """The posterior mean of its log, if effects are normal and any share of variance is equally likely."""
        variances, directions = np.linalg.eigh(self.gram)
        variances, total = np.maximum(variances, 0), self.response @ self.response
        products = (directions.T @ (self.response if self.wide else self.response @ self.scaled)) ** 2
        penalties = genes * NOISE_TO_SIGNAL[:, None]
        fitted = np.sum(products * (variances if self.wide else 1) / (variances + penalties), axis=1)
        misfit = (self.data.n - self.adjustment.rank) * np.log(np.maximum(total - fitted, 1e-300))
        posterior = -(misfit + np.log1p(variances / penalties).sum(axis=1)) / 2
        posterior += np.log(NOISE_TO_SIGNAL) - 2 * np.log1p(NOISE_TO_SIGNAL)
        return float(np.exp(np.average(np.log(penalties[:, 0]), weights=np.exp(posterior - posterior.max()))))

    def without(self, held_out: Bools) -> Floats:
        """For each row of `held_out`, the coefficients of `scaled` when those samples are left out."""
        if self.wide:
            return self._duals(held_out) @ self.scaled
        return np.array([self._primal(rows) for rows in held_out])

    def _duals(self, held_out: Bools) -> Floats:
        """Leaving samples out is giving each a free parameter, which takes a block off one inverse."""
        inverse = self.adjustment.remove(np.linalg.inv(self.gram + self.penalty * np.eye(self.data.n)))
        dual = inverse @ self.response
        duals = np.tile(dual, (len(held_out), 1))
        for own, rows in zip(duals, held_out, strict=True):
            block = np.linalg.pinv(inverse[np.ix_(rows, rows)], rcond=1e-10, hermitian=True)
            own -= block @ dual[rows] @ inverse[rows]
        return duals

    def _primal(self, held: Bools) -> Floats:
        """The Gram matrix loses the held-out rows, and what strata and adjusters explain among the others."""
        strata, kept, lost = self.data.strata, ~held, self.scaled[held]
        adjustment = Adjustment(self.data.adjust[kept], strata[kept])
        columns = np.zeros((self.data.n, 1 + adjustment.basis.shape[1]))
        columns[kept] = np.column_stack([adjustment.remove(self.response[kept, None]), adjustment.basis])
        products = columns.T @ self.scaled
        gram = self.gram - lost.T @ lost - products[1:].T @ products[1:]
        if held.any():
            # A gene sums to 0 in each stratum, so the held-out rows give the others' sums.
            touched, codes = np.unique(strata[held], return_inverse=True)
            counts = np.bincount(strata, kept)[touched]
            weights = (counts > 0) / np.sqrt(np.maximum(counts, 1))
            sums = csr_array((weights[codes], (codes, np.arange(len(codes))))) @ lost
            gram -= sums.T @ sums
        return solve_shifted(gram, self.penalty, products[0])
