"""Empirical Bayes against the winner's curse: many small effects that correlated genes share, and a few large ones."""

import numpy as np

from survsieve.data import Floats

LARGEST_SIDE, LONGEST_SIDE = 1000, 2**14  # of the part of the matrix from which correlations are estimated
STRENGTHS = np.geomspace(
    1e-3, 3, 25
)  # of the shared effects: their variance over the noise's, in an average direction
SPREADS = np.append(1, 1 + np.geomspace(1, 4096, 13))  # variances of what they leave of a z
NULL_WEIGHT = 10  # genes' worth of prior belief that they leave only noise


def shared_part(columns: Floats, z: Floats) -> Floats:
    """The posterior mean of z's expectation R b, if z ~ N(R b, R) and b ~ N(0, t I), with R = columns' columns."""
    n, p = columns.shape
    if min(n, p) > LARGEST_SIDE:
        columns = _thinned(columns, LARGEST_SIDE, axis=0) * (n / LARGEST_SIDE) ** 0.5
    wide, z = len(columns) < p, z.astype(np.float32)
    part = _thinned(columns, LONGEST_SIDE, axis=1) if wide else columns.T
    variances, directions = np.linalg.eigh((part @ part.T).astype(float) * (columns.size / part.size))
    kept = variances > 1e-5 * variances[-1]
    if not kept.any():
        return np.zeros(p)
    variances, directions = variances[kept], directions[:, kept]
    scores = directions.T @ (columns @ z) / np.sqrt(variances) if wide else directions.T @ z
    signal = STRENGTHS[:, None] * variances / (variances.sum() / len(columns))
    shares = signal / (1 + signal)
    # The z are those of an outcome with unit variance, so what the genes explain is no longer noise.
    noise = np.maximum(1 - shares @ (scores**2 / variances) / n, 0.05)
    evidence = -(n * np.log(noise) + np.log1p(signal).sum(axis=1)) / 2
    posterior = np.exp(evidence - evidence.max())
    shrunk = scores * (posterior @ shares) / posterior.sum()
    if not wide:
        return directions @ shrunk
    return ((directions @ (shrunk / np.sqrt(variances))).astype(np.float32) @ columns).astype(float)


def _thinned(matrix: Floats, most: int, axis: int) -> Floats:
    size = matrix.shape[axis]
    return matrix if size <= most else matrix.take(np.linspace(0, size - 1, most).astype(int), axis)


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


def shrink(columns: Floats, z: Floats, effect: Floats, null_se: Floats) -> Floats:
    """Effects per SD. `z` is each P-value's normal deviate, which also stands in for an infinite effect."""
    tested = np.isfinite(null_se)
    shrunk = np.zeros(len(z))
    if tested.any():
        shared, own = shared_part(columns, z)[tested], effect[tested]
        # One scale for all: a gene that is measured less precisely is no likelier to have a large effect.
        z, per_z = z[tested], null_se[tested]
        np.divide(np.abs(own), np.abs(z), out=per_z, where=np.isfinite(own) & (np.abs(z) > 1))
        scale = np.quantile(per_z, 0.5, weights=z**2 + 1e-9, method="inverted_cdf")
        share = own_share(z - shared)
        shrunk[tested] = (1 - share) * shared * scale + share * np.where(np.isnan(own), z * scale, own)
    return shrunk
