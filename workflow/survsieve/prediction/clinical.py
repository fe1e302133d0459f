"""Fit a few columns that are always in the model, so that a level too rare to estimate does no harm."""

from dataclasses import dataclass, replace

import numpy as np

from survsieve.data import Dataset, Floats
from survsieve.models.likelihoods.likelihood import losses, make_likelihood, row_order, unpenalized_columns

LARGEST_ERROR = 0.5  # of a log ratio per level or per SD; a level with four events has about this
LARGEST_EFFECT = 10.0  # of the same; beyond it, the estimate is running off to infinity
MAX_STEPS = 50
NUDGE = 1e-6


@dataclass(frozen=True)
class ClinicalFit:
    coef: Floats  # per unit of each adjuster
    error: Floats
    residual: Floats  # minus the loss's gradient in each sample's predictor: for Cox, martingale residuals
    shrunk: bool  # some column was too rare to estimate


def fit_clinical(data: Dataset, offset: Floats | None = None) -> ClinicalFit:
    """Maximum likelihood for the adjusters, but with a N(0, 1) prior on those that the data barely inform."""
    columns, shown = unpenalized_columns(data), slice(data.adjust.shape[1])
    two_valued = ((columns == columns.min(axis=0)) | (columns == columns.max(axis=0))).all(axis=0)
    unit = np.where(two_valued, np.ptp(columns, axis=0), columns.std(axis=0))
    unit[unit <= 1e-10 * np.abs(columns).max(axis=0)] = np.inf
    scaled, prior = (columns - columns.mean(axis=0)) / unit, np.full(len(unit), 1.0)
    if not data.outcome.timed:
        scaled[:, -1], prior[-1] = 1, 0  # the intercept
    if data.outcome.has_variance:
        return _least_squares(data, scaled, unit, 0 if offset is None else offset)
    newton = _Newton(data, scaled, np.zeros(data.n) if offset is None else offset)
    beta, information, residual = newton.solve(prior, np.zeros(len(unit)))
    needed = prior * (_variance(information) > LARGEST_ERROR**2)
    freed = newton.solve(needed, beta)
    if np.abs(freed[0][shown]).max(initial=0) < LARGEST_EFFECT:
        (beta, information, residual), prior = freed, needed
    error = np.sqrt(_variance(information))
    return ClinicalFit((beta / unit)[shown], (error / unit)[shown], residual, bool(prior[shown].any()))


def _variance(information: Floats) -> Floats:
    """Huge for a column that the others determine."""
    return np.abs(np.diag(np.linalg.inv(information + 1e-8 * np.eye(len(information)))))


def _least_squares(data: Dataset, scaled: Floats, unit: Floats, offset: Floats | float) -> ClinicalFit:
    beta, shown = np.linalg.lstsq(scaled, data.y - offset, rcond=1e-10)[0], slice(data.adjust.shape[1])
    residual = data.y - offset - scaled @ beta
    error = np.sqrt(_variance(scaled.T @ scaled) * (residual @ residual) / max(data.n - len(beta), 1))
    return ClinicalFit((beta / unit)[shown], (error / unit)[shown], residual, False)


class _Newton:
    """The information comes from differences of the exact gradient, so any family's likelihood will do."""

    def __init__(self, data: Dataset, columns: Floats, offset: Floats) -> None:
        self.order = row_order(data)
        self.likelihood = make_likelihood(data, self.order)
        self.columns, self.offset = np.ascontiguousarray(columns[self.order].T), offset[self.order]

    def solve(self, prior: Floats, beta: Floats) -> tuple[Floats, Floats, Floats]:
        """The mode under normal priors of these precisions, the data's information there, and the residuals."""
        least, step = np.inf, np.zeros(len(beta))
        for _ in range(MAX_STEPS):
            predictor = self.offset + (beta + step) @ self.columns
            loss, residuals = losses(
                self.likelihood, np.vstack([predictor, predictor + NUDGE * self.columns])
            )
            objective = loss[0] + prior @ (beta + step) ** 2 / 2
            if least < np.inf and not objective <= least + 1e-10 * abs(least):
                step /= 2
                continue
            beta, least, residual = beta + step, objective, residuals[0]
            information = self.columns @ (residual - residuals[1:]).T / NUDGE
            gradient = self.columns @ residual - prior * beta
            step = np.linalg.solve(information + np.diag(prior + 1e-8), gradient)
            if step @ gradient < 1e-14:
                break
        return beta, information, residual[np.argsort(self.order)]


def competing_coefficients(data: Dataset, gene_score: Floats) -> Floats | None:
    """The Cox model of the competing event, if there is one: for the adjusters, and last for the gene score."""
    competing = getattr(data.outcome, "competing", None)
    if competing is None or not competing.any():
        return None
    outcome = replace(data.outcome, event=competing)
    return fit_clinical(
        replace(data, outcome=outcome, adjust=np.column_stack([data.adjust, gene_score]))
    ).coef
