"""What the adjusters leave of the outcome, and a permutation test of whether any feature goes with it.

Residuals vary more in some samples than in others, and so may a gene. They are therefore exchanged only within
blocks of samples that share a stratum and have a similar predicted risk and entry time.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from survsieve.data import Dataset, Floats, Ints
from survsieve.data.outcomes.estimates import members_of
from survsieve.models.linalg.threads import one_thread
from survsieve.models.refit import Refitter, newton
from survsieve.seeds import stream

VALUES_AT_ONCE = 2**17  # a block of columns that stays in the cache
FEW_STRATA = 16  # up to which dense indicators are faster than sparse ones
TAIL = 3.5  # the z at which features' null tails are made alike
FIRST_BATCH, LARGEST_BATCH = 50, 250
LEAST_DRAWS, MOST_DRAWS = 200, 2000  # the observed outcome counts as one
BUDGET = 2e9  # multiplications, up to which more than the least are drawn
ENOUGH_EXCEEDANCES = 20  # then P is known to about a fifth of itself


class NullModel:
    """The fit of the adjusters and strata alone. Vectors follow the rows of the data.

    `residuals` are martingale residuals, or y less its fitted mean. `spread` is their relative standard
    deviation, and `observed` is their ratio, scaled so that its product with a unit column is a z.
    """

    def __init__(self, data: Dataset) -> None:
        self.predictor, self.residuals = _fit(data)
        self.blocks = _blocks(data.strata, [self.predictor, getattr(data.outcome, "entry", None)])
        spread = _spread(self.residuals, self.predictor, data.strata, self.blocks)
        exact = 1e-9 * ((data.outcome.has_variance and np.ptp(data.y)) or 1.0)
        informative = spread > exact
        self.spread = np.where(informative, spread, 0.0) / max(spread.max(), exact)
        self._strata = _unit_indicators(data.strata, self.spread)
        self._basis = self._span(data.adjust)
        used = len(np.unique(data.strata[informative])) + self._basis.shape[1]
        self.freedom = max(int(informative.sum()) - used, 0)
        self._errors = (self.residuals / np.where(informative, spread, np.inf)).astype(np.float32)
        self._skew, self._kurtosis = np.mean(self._errors**3), max(np.mean(self._errors**4) - 3, 0)
        self.observed = self._studentize(self._errors[:, None].copy())[:, 0]

    def _span(self, adjust: Floats) -> Floats:
        columns = (adjust - adjust[0]) * self.spread[:, None]
        columns /= np.maximum(np.linalg.norm(columns, axis=0), 1e-300)
        columns -= self._strata.T @ (self._strata @ columns)
        directions, sizes, _ = np.linalg.svd(columns, full_matrices=False)
        return directions[:, sizes > 1e-6].astype(np.float32)

    def _project(self, columns: Floats) -> Floats:
        """Remove the weighted strata and adjusters, in place."""
        columns -= self._strata.T.dot(self._strata @ columns)
        if self._basis.size:
            columns -= self._basis.dot(self._basis.T @ columns)
        return columns

    def _studentize(self, errors: Floats) -> Floats:
        lengths = np.sqrt(_column_products(self._project(errors), errors))
        errors *= self.freedom**0.5 / np.maximum(lengths, 1e-3)
        return errors

    def permuted(self, count: int, generator: np.random.Generator) -> Floats:
        """n x count stand-ins for `observed`, in which no feature has any effect."""
        errors = np.empty((count, len(self._errors)), np.float32)
        for rows in members_of(self.blocks):
            errors[:, rows] = generator.permuted(np.tile(self._errors[rows], (count, 1)), axis=1)
        return self._studentize(np.ascontiguousarray(errors.T))

    def standardize(self, X: Floats) -> "Scores":
        """Each column's part that the adjusters do not explain, weighted, at unit length, in single precision."""
        n, p = X.shape
        columns, z, damping = np.empty((n, p), np.float32), np.empty(p, np.float32), np.empty(p, np.float32)
        weights, leverage = self.spread.astype(np.float32)[:, None], np.zeros(n)
        step = max(VALUES_AT_ONCE // n, 32)
        for start in range(0, p, step):
            part = slice(start, start + step)
            shifted = X[:, part] - X[0, part]
            shifted *= 1 / np.sqrt(_column_products(shifted, shifted) + np.finfo(shifted.dtype).tiny)
            block = shifted.astype(np.float32, copy=False)
            block *= weights
            left = _column_products(self._project(block), block)
            block *= 1 / np.sqrt(np.where(left > 1e-10, left, np.inf))
            squares = block * block
            columns[:, part], z[part] = block, self.observed @ block
            damping[part] = self.damping(block, squares)
            leverage += squares @ damping[part] ** 2
        return Scores(self, columns, z, damping, leverage)

    def damping(self, columns: Floats, squares: Floats) -> Floats:
        """What brings the null tail of each unit column's z to the normal's, by Cornish and Fisher's expansion.

        Without it a few rare features would own every permutation's largest z.
        """
        skew = np.abs(_column_products(squares, columns) * self._skew)
        kurtosis = _column_products(squares, squares) * self._kurtosis
        return 1 / (1 + skew * (TAIL**2 - 1) / (6 * TAIL) + kurtosis * (TAIL**2 - 3) / 24)


@dataclass(frozen=True)
class Scores:
    """Score statistics of features. Inner products of `columns` are the null correlations of their `z`."""

    null: NullModel
    columns: Floats
    z: Floats  # 0 for a feature that the adjusters determine
    damping: Floats  # below 1 for a feature whose null tail is heavier than the normal's
    leverage: Floats  # per sample, its sum of damped squares

    def evidence(self, residuals: Floats) -> Floats:
        """For each column of residuals: the largest z^2, the sum of z^6 and the sum of z^2."""
        evidence = np.zeros((3, residuals.shape[1]))
        step = max(4 * VALUES_AT_ONCE // residuals.shape[1], 32)
        for start in range(0, len(self.z), step):
            squares = self.columns[:, start : start + step].T @ residuals
            squares *= self.damping[start : start + step, None]
            squares *= squares
            evidence[0] = np.maximum(evidence[0], squares.max(axis=0))
            evidence[1] += np.einsum("jb,jb,jb->b", squares, squares, squares)
            evidence[2] += squares.sum(axis=0)
        # A large residual in a sample that is extreme in many features inflates every z, and is no evidence.
        inflation = np.maximum(self.leverage @ residuals**2 / self.leverage.sum(), 1e-6)
        return evidence / [np.ones_like(inflation), inflation**3, inflation]

    def p_value(self, generator: np.random.Generator, least_draws: int = LEAST_DRAWS) -> float:
        """Of any association at all. Stops early once P is plainly large (Besag and Clifford, 1991)."""
        if self.null.freedom < 2 or not self.z.any():
            return 1.0
        limit = max(min(int(BUDGET / self.columns.size) // 100 * 100, MOST_DRAWS), least_draws)
        first = np.column_stack([self.null.observed, self.null.permuted(FIRST_BATCH - 1, generator)])
        evidence = self.evidence(first)
        while (count := _exceedances(evidence)) < ENOUGH_EXCEEDANCES and (drawn := evidence.shape[1]) < limit:
            more = self.null.permuted(min(3 * drawn, LARGEST_BATCH, limit - drawn), generator)
            evidence = np.hstack([evidence, self.evidence(more)])
        return count / evidence.shape[1]


def global_p_value(data: Dataset, seed: int, least_draws: int = LEAST_DRAWS) -> float:
    """The P-value of any association beyond the adjusters, be it one strong feature or many weak ones."""
    with one_thread():
        return NullModel(data).standardize(data.X).p_value(stream(seed, "any signal"), least_draws)


def _exceedances(evidence: Floats) -> int:
    """How many columns are as extreme as the first, by their best rank. Ties go by the largest standard score."""
    slack = 1 - 1e-5  # rounding must not part equal values
    ranks = np.min([len(row) - np.searchsorted(np.sort(row), row * slack) for row in evidence], axis=0)
    logs = np.log(evidence + 1e-30)
    scores = ((logs - logs.mean(axis=1, keepdims=True)) / (logs.std(axis=1, keepdims=True) + 1e-2)).max(
        axis=0
    )
    return int(np.sum((ranks < ranks[0]) | ((ranks == ranks[0]) & (scores >= scores[0] - 1e-3))))


def _fit(data: Dataset) -> tuple[Floats, Floats]:
    refitter = Refitter(data)
    beta = np.zeros(len(refitter.free))
    residuals = newton(refitter.likelihood, refitter.free, beta, 1e-10)[2]
    back = np.argsort(refitter.order)
    return (beta @ refitter.free)[back], residuals[back]


def _blocks(strata: Ints, keys: list[Floats | None]) -> Ints:
    """Each stratum, cut at quantiles of every key that varies in it."""
    blocks = np.zeros(len(strata), np.int64)
    for stratum in np.flatnonzero(np.bincount(strata) > 20):
        rows = np.flatnonzero(strata == stratum)
        varying = [key[rows] for key in keys if key is not None and np.ptp(key[rows]) > 0]
        bins = round((len(rows) / 10) ** (1 / (len(varying) + 1)))
        for values in varying:
            _, codes, counts = np.unique(values.astype(np.float32), return_inverse=True, return_counts=True)
            middles = (np.cumsum(counts) - counts / 2) / len(rows)
            blocks[rows] = blocks[rows] * bins + (middles * bins).astype(int)[codes]
    return np.unique(strata * (blocks.max() + 1) + blocks, return_inverse=True)[1]


def _spread(residuals: Floats, predictor: Floats, strata: Ints, blocks: Ints) -> Floats:
    """The variance has a level in each block, and within it a log-linear trend in the predictor."""
    squares, centred = residuals**2, predictor - _means(predictor, strata)
    relative = squares / np.maximum(_means(squares, strata), 1e-300)
    trend = np.exp(np.clip(centred * (relative @ centred) / (centred @ centred + 1e-12), -3, 3))
    return np.sqrt(trend * _means(squares / trend, blocks))


def _means(values: Floats, groups: Ints) -> Floats:
    return np.bincount(groups, values)[groups] / np.bincount(groups)[groups]


def _unit_indicators(strata: Ints, weights: Floats) -> Any:
    """A row of unit length per stratum."""
    lengths = np.maximum(np.sqrt(np.bincount(strata, weights**2)), 1e-300)
    rows = csr_array(((weights / lengths[strata]).astype(np.float32), (strata, np.arange(len(strata)))))
    return rows.toarray() if len(lengths) <= FEW_STRATA else rows


def _column_products(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->j", first, second)
