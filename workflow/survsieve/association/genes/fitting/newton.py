"""Maximum likelihood for every gene's Cox or logistic model, with the adjusters refitted beside each."""

from dataclasses import dataclass

import numpy as np

from survsieve.association.genes.fitting.fits import GeneFits, by_arm
from survsieve.association.genes.fitting.kernels import OFFSET, SLOPE, evaluate, make_work, pack
from survsieve.association.genes.fitting.lanes import WIDTH, zeros
from survsieve.association.genes.fitting.shapes import Shapes
from survsieve.association.genes.fitting.sweep import plan_sweep
from survsieve.association.genes.fitting.tails import dispersion, likelihood_log_p
from survsieve.data import Bools, Dataset, Floats
from survsieve.data.adjustment import Adjustment

VALUES_AT_ONCE = 2**20
MAX_STEPS = 60
PRECISION = 1e-6  # of the linear predictor's range, before a last step that squares it
LONGEST_STEP = 5.0  # in that range: a rare feature's first Newton step can be hundreds
NO_INFORMATION = 1e-10  # per event
VANISHED = 1e-6  # the share of its information that is left when an effect is taken to be infinite
LARGEST_SE = 30.0  # so it is if the likelihood has flattened this far, as beside an adjuster that separates


@dataclass(frozen=True)
class Optimum:
    """Genes run along the last axis. Forms are those of `kernels`, after `_eliminate`."""

    beta: Floats
    form: Floats
    finite: Bools  # the last coefficient
    first_pivots: Floats
    first_deviance: Floats


class _Models:
    """The models of one block of genes. Leaving out the design's last columns gives the smaller ones."""

    def __init__(self, data: Dataset, arm: Bools | None, genes: int) -> None:
        self.timed, self.dispersion = data.outcome.timed, dispersion(data)
        self.sweep, self.samples = plan_sweep(data.outcome, data.strata)
        self.floor = NO_INFORMATION * max(data.outcome.information, 1)
        shared = Adjustment(data.adjust, data.strata).basis * np.sqrt(data.n)
        if not self.timed:
            shared = np.column_stack([data.strata[:, None] == np.unique(data.strata), shared])
        slopes = np.ones((data.n, 1)) if arm is None else np.column_stack([np.ones(data.n), arm])
        self.shared = shared.shape[1]
        k = self.shared + slopes.shape[1]
        self.design = np.zeros((data.n, k, 2))
        self.design[:, : self.shared, OFFSET] = shared[self.samples]
        self.design[:, self.shared :, SLOPE] = slopes[self.samples]
        self.block = min(max(VALUES_AT_ONCE // (data.n + 4 * k * k) // WIDTH, 2), -(-genes // WIDTH)) * WIDTH
        self.tiles = zeros(self.block // WIDTH, data.n)
        self.spans, self.free = np.ptp(self.design[:, :, OFFSET], axis=0).clip(1), np.ones(k, bool)
        self.null = np.zeros((self.shared, 1))
        if self.shared:
            # An adjuster whose own effect is infinite, as of a category without events, stays where it got to.
            null = self.maximize(self.null, np.ones(1))
            self.null, self.free[: self.shared] = null.beta, _pivots(null.form)[:, 0] > self.floor

    def maximize(self, start: Floats, span: Floats) -> Optimum:
        """Newton's method with step halving. A gene drops out once it is done."""
        k, count = start.shape
        design, work = np.ascontiguousarray(self.design[:, :k]), make_work(len(self.design), k)
        spans = np.repeat(self.spans[:k, None], count, axis=1)
        spans[self.shared :] = span
        final_beta, final_form, finite = start.copy(), np.zeros((k + 2, k + 2, count)), np.zeros(count, bool)
        genes, beta, step, best = np.arange(count), start, np.zeros_like(start), np.full(count, np.inf)
        for steps in range(MAX_STEPS):
            form, trial = np.empty((k + 2, k + 2, len(genes))), np.ascontiguousarray(beta + step)
            evaluate(self.timed, self.sweep, design, self.tiles, genes, trial, work, form)
            deviance = form[-1, -1].copy()
            better = deviance <= best + 1e-10 * (np.abs(best) + 1)
            newton = _eliminate(form, self.free, self.floor)
            if steps == 0:
                first_pivots, first_deviance, least = _pivots(form), deviance, form[k - 1, k - 1] * VANISHED
            length = (np.abs(newton) * spans).sum(axis=0)
            lost = form[k - 1, k - 1] <= (
                np.maximum(least[genes], self.floor) if k > self.shared else -np.inf
            )
            # Nearly all genes need two steps; the few that do not would only break up the tiles.
            done = better & (((length < PRECISION) & (steps >= 2)) | lost)
            stuck = ~done & ((steps == MAX_STEPS - 1) | (~better & (np.abs(step).max(axis=0) < 1e-9)))
            beta, best = np.where(better, trial, beta), np.where(better, deviance, best)
            longest = np.maximum(LONGEST_STEP, np.abs(beta[-1]) * spans[-1])
            step = np.where(better, newton * np.minimum(1, longest / length), step / 2)
            if (ended := np.flatnonzero(done | stuck)).size:
                settled = done & ~lost
                form[-1, -1] = np.where(settled, form[-1, -1], best)
                final_beta[:, genes[ended]] = np.where(settled, beta + newton, beta).take(ended, axis=1)
                final_form[..., genes[ended]], finite[genes[ended]] = form.take(ended, axis=2), settled[ended]
                going = np.flatnonzero(~(done | stuck))
                genes, best = genes[going], best[going]
                beta, step, spans = (values.take(going, axis=1) for values in (beta, step, spans))
                if not len(genes):
                    break
        return Optimum(final_beta, final_form, finite, first_pivots, first_deviance)


def _pivots(form: Floats) -> Floats:
    """Each column's information, given the columns before it."""
    return np.diagonal(form).T[:-2]


def _eliminate(form: Floats, free: Bools, floor: float) -> Floats:
    """Gaussian elimination of the model's columns, in place, and the Newton step.

    What is left of the last two rows is the trend's information and score given the model, and the deviance after
    the step. A column without information of its own takes no step.
    """
    k = len(form) - 2
    inverses = np.zeros((k, form.shape[2]))
    for j in np.flatnonzero(free[:k]).tolist():
        np.divide(1, form[j, j], out=inverses[j], where=form[j, j] > floor)
        below = form[j + 1 :, j]
        form[j + 1 :, j + 1 :] -= (below * inverses[j])[:, None] * below
    step = np.zeros_like(inverses)
    for j in reversed(range(k)):
        step[j] = (form[-1, j] - (form[j + 1 : k, j] * step[j + 1 :]).sum(axis=0)) * inverses[j]
    return step


@np.errstate(all="ignore")
def fit_likelihoods(data: Dataset, shapes: Shapes, arm: Bools | None) -> GeneFits:
    models, parts, grain, unit = _Models(data, arm, data.p), [], shapes.grain, shapes.unit
    for first in range(0, data.p, models.block):
        block = slice(first, first + models.block)
        pack(data.X, models.samples, first, shapes.mean[block], shapes.factor[block], models.tiles)
        span = shapes.span[block]
        beta = np.repeat(models.null, len(span), axis=1)
        while len(beta) < len(models.free):
            optimum = models.maximize(np.vstack([beta, np.zeros(len(span))]), span)
            beta = optimum.beta
        parts.append(_read(optimum, models, grain[block], unit[block]))
    return GeneFits.joined(parts)


def _read(optimum: Optimum, models: _Models, grain: Floats, unit: Floats) -> GeneFits:
    form, beta, k = optimum.form, optimum.beta, len(optimum.beta)
    pivots, null_pivots = _pivots(form), optimum.first_pivots
    tested = null_pivots[-1] > models.floor
    flat = pivots[-1] < np.minimum((unit / LARGEST_SE) ** 2, null_pivots[-1] / 100)
    effect, se = np.where(optimum.finite & ~flat, [beta[-1], pivots[-1] ** -0.5], np.nan)
    counted = models.free[:-1, None] & (null_pivots[:-1] > models.floor)
    nuisance = np.prod(pivots[:-1].clip(0) / null_pivots[:-1], axis=0, where=counted)
    ratio = (optimum.first_deviance - form[-1, -1]) / models.dispersion
    log_p = likelihood_log_p(ratio, effect, se * models.dispersion**0.5, nuisance, grain)
    varies = np.isfinite(effect) & (form[k, k] > models.floor)
    arms: tuple[Floats, ...] = (np.empty((len(se), 0)),) * 2
    if k - models.shared == 2:
        arms = by_arm(beta[-2], effect, se, pivots[-2], form[k - 1, k - 2] / pivots[-2])
    return GeneFits(
        effect,
        se,
        np.where(tested, null_pivots[-1] ** -0.5, np.inf),
        np.where(tested, log_p, 0.0),
        np.sign(beta[-1]),
        np.where(varies, form[-1, k] ** 2 / form[k, k], np.nan),
        *arms,
    )
