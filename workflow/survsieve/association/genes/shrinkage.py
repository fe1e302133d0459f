"""Empirical Bayes against the winner's curse: many small effects that correlated genes share, and a few large ones."""

import numpy as np

from survsieve.association.null import Scores
from survsieve.data import Floats, Ints

LARGEST_SIDE, LONGEST_SIDE = 1000, 2**13  # of the part of the matrix from which correlations are estimated
STRENGTHS = np.geomspace(
    1e-3, 3, 25
)  # of the shared effects: their variance over the noise's, in an average direction
SPREADS = np.append(1, 1 + np.geomspace(1, 4096, 13))  # variances of what they leave of a z
LEADING, PENALTY = (
    500,
    10.0,
)  # of the ridge fit: its genes, and its penalty over an average direction's variance
NULL_WEIGHT = 10  # genes' worth of prior belief that they leave only noise


def reliability(columns: Floats, residuals: Floats) -> float:
    """The length of z's posterior mean over that of z = columns' residuals, if all genes have small normal effects."""
    n, p = columns.shape
    rows = _evenly(n, LARGEST_SIDE if p > LARGEST_SIDE else n)
    part = (columns if len(rows) == n else columns[rows]).take(_evenly(p, LONGEST_SIDE), axis=1)
    errors, wide = residuals[rows], len(part) < part.shape[1]
    variances, directions = np.linalg.eigh((part @ part.T if wide else part.T @ part).astype(float))
    kept = variances > 1e-5 * variances[-1]
    variances, directions = variances[kept], directions[:, kept]
    squares = (errors @ directions) ** 2 if wide else (errors @ part @ directions) ** 2 / variances
    if not squares.any():
        return 0.0
    signal = STRENGTHS[:, None] * variances / (variances.sum() / len(rows))
    unexplained = np.maximum(1 - (signal / (1 + signal)) @ squares / (errors @ errors), 0.05)
    evidence = -(len(rows) * np.log(unexplained) + np.log1p(signal).sum(axis=1)) / 2
    posterior, signal = np.exp(evidence - evidence.max()), signal * n / len(rows)
    shares = posterior @ (signal / (1 + signal)) / posterior.sum()
    return float(np.sqrt(np.average(shares**2, weights=variances * squares)))


def _evenly(size: int, most: int) -> Ints:
    return np.linspace(0, size - 1, min(size, most)).astype(int)


def shared_part(columns: Floats, z: Floats) -> Floats:
    """Each gene's z as a ridge fit on the leading genes predicts it. The stronger a gene, the less its penalty.

    That finds where the signal lies, but uses z twice and so overstates how much there is.
    """
    n, p = columns.shape
    weights = np.minimum(z**2, 25) ** 2 + 1e-9
    leading = np.sort(np.argpartition(-np.abs(z), min(LEADING, p) - 1)[:LEADING])
    part = columns.take(leading, axis=1)
    penalties = PENALTY * weights.sum() / n / weights[leading]
    effects = np.linalg.solve(part.T @ part + np.diag(penalties), z[leading])
    return (part @ effects.astype(np.float32) @ columns).astype(float)


def own_share(z: Floats) -> Floats:
    """The share of each z that is not noise, under a scale mixture of normal laws that is fitted to them all."""
    sizes, which, counts = np.unique(np.round(np.abs(z), 2), return_inverse=True, return_counts=True)
    logs = -(sizes[:, None] ** 2 / SPREADS + np.log(SPREADS)) / 2
    densities = np.exp(logs - logs.max(axis=1, keepdims=True))
    weights = np.append(1, np.full(len(SPREADS) - 1, 0.01))
    for _ in range(200):
        weights = weights * (counts / (densities @ weights) @ densities)
        weights[0] += NULL_WEIGHT
        weights /= weights.sum()
    return (densities @ (weights * (1 - 1 / SPREADS)) / (densities @ weights))[which]


def shrink(scores: Scores, z: Floats, effect: Floats, null_se: Floats) -> Floats:
    """Effects per SD. `z` is each P-value's normal deviate, which also stands in for an infinite effect."""
    tested = np.isfinite(null_se)
    shrunk = np.zeros(len(z))
    if tested.any():
        shared, own = shared_part(scores.columns, z)[tested], effect[tested]
        length = reliability(scores.columns, scores.null.observed) * np.linalg.norm(z)
        shared *= length / max(np.linalg.norm(shared), length, 1e-300)
        # One scale for all: a gene that is measured less precisely is no likelier to have a large effect.
        z, per_z = z[tested], null_se[tested]
        np.divide(np.abs(own), np.abs(z), out=per_z, where=np.isfinite(own) & (np.abs(z) > 1))
        scale = np.quantile(per_z, 0.5, weights=z**2 + 1e-9, method="inverted_cdf")
        # Far beyond the largest z that noise gives, selection cannot explain a gene, whatever the others do.
        noise = 2 * np.log(max(len(z), 20))
        share = np.maximum(own_share(z - shared), 1 - (noise / np.maximum(z**2, noise)) ** 2)
        shrunk[tested] = (1 - share) * shared * scale + share * np.where(np.isnan(own), z * scale, own)
    return shrunk
