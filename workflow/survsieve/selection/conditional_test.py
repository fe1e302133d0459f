"""One feature's evidence, and how that evidence would vary if the feature's own noise were drawn afresh."""

import math
from typing import NamedTuple

import numpy as np

from survsieve.data import Floats, Ints
from survsieve.jit import kernel
from survsieve.selection.covariate_law import EXPLAINED, Covariates, distil
from survsieve.selection.saddlepoint import outside, tail_table
from survsieve.selection.working_model import Context

RIVALS = 3  # of a feature's closest neighbours, which may stand in for it
RIVAL_DISCOUNT = 3.0  # a rival costs 2 ln p less this


class Test(NamedTuple):
    """The evidence is the larger of (offset + slope t)^2 - charge over two lines; only t is random."""

    evidence: float
    z: float  # given the best model without the feature; the first line
    lines: Floats  # rows of offset, slope and charge
    table: Floats  # the law of t


def test_features(covariates: Covariates, context: Context, features: Ints, shortlists: Ints) -> list[Test]:
    """A feature for which no noise is left, such as an exact copy of another, gets no evidence."""
    n, tests = covariates.n, []
    closest = shortlists[:, :RIVALS]
    vectors = covariates.genes[np.column_stack([features, closest])].astype(float)
    vectors[:, 1:] *= closest[:, :, None] >= 0
    shared = vectors[:, 0] @ context.own.T
    vectors -= vectors @ context.basis.T @ context.basis
    left = np.einsum("ijk,ijk->ij", vectors, vectors)
    scores = context.scores(vectors @ context.residual, left, n)
    overlap = np.einsum("ik,ijk->ij", vectors[:, 0], vectors[:, 1:])
    rho = np.hstack(
        [
            shared / np.sqrt(shared**2 + left[:, :1] + EXPLAINED),
            overlap / np.sqrt((left[:, :1] + EXPLAINED) * (left[:, 1:] + EXPLAINED)),
        ]
    )
    cost = max(2 * math.log(len(covariates.genes)) - RIVAL_DISCOUNT, 2.0)
    given, directions = covariates.genes[context.features].astype(float), np.empty_like(vectors[:, 0])
    for row, feature in enumerate(features.tolist()):
        # A component is a weighted sum of the features; this one's share comes out.
        share = covariates.loadings[feature] / covariates.variances
        factors = covariates.factors - share[:, None] * covariates.genes[feature]
        noise, cleared, freedom = distil(
            covariates.genes,
            feature,
            shortlists[row],
            given,
            factors,
            context.residual,
            covariates.freedom,
            covariates.entry_cost,
        )
        directions[row] = cleared
        lines = _lines(rho[row], context.wald, scores[row], cost)
        tests.append(_randomize(noise[:n], cleared[:n], freedom, left[row, 0], scores[row, 0], lines))
    for test, inflation in zip(tests, covariates.inflation(features, directions).tolist(), strict=True):
        test.table[0] *= math.sqrt(inflation)
    return tests


@kernel
def _lines(rho: Floats, wald: Floats, scores: Floats, cost: float) -> Floats:
    """A feature's z beside its likeliest rival and in that rival's place, each as a line in the model's z.

    The rival is in the model (these come first in `rho`) or a close neighbour outside it.
    """
    rival, rival_z, threat = 0, 0.0, -1.0
    for k in range(len(rho)):
        z = wald[k] if k < len(wald) else scores[k - len(wald) + 1]
        chance = 1 / (1 + math.exp((cost - z * z) / 2))
        if rho[k] ** 2 * chance > threat:
            rival, rival_z, threat = k, z, rho[k] ** 2 * chance
    apart, surplus = math.sqrt(max(1 - rho[rival] ** 2, 1e-8)), rival_z**2 - cost
    lines = np.zeros((2, 3))
    lines[0, 1] = 1.0
    if rival < len(wald):
        lines[1, 0], lines[1, 1] = rho[rival] * rival_z, apart
        lines[0, 2], lines[1, 2] = max(-surplus, 0.0), max(surplus, 0.0)
    else:
        lines[1, 0], lines[1, 1] = -rho[rival] * rival_z / apart, 1 / apart
        lines[0, 2], lines[1, 2] = max(surplus, 0.0), max(-surplus, 0.0)
    return lines


@kernel
def _randomize(noise: Floats, cleared: Floats, freedom: int, left: float, z: float, lines: Floats) -> Test:
    """Rewrite lines in z as lines in t, the standardized inner product of noise and residual."""
    n, noise_square, cleared_square, product = len(noise), 0.0, 0.0, 0.0
    for i in range(n):
        noise_square += noise[i] ** 2
        cleared_square += cleared[i] ** 2
        product += noise[i] * cleared[i]
    if min(noise_square, cleared_square, left) <= 10 * EXPLAINED or freedom < 3:
        return Test(-math.inf, z, lines, np.empty((2, 0)))
    deviation = math.sqrt(noise_square * cleared_square / freedom)
    slope, evidence = deviation * math.sqrt(n / left), -math.inf
    for line in lines:
        evidence = max(evidence, (line[0] + line[1] * z) ** 2 - line[2])
        line[0] += line[1] * (z - slope * product / deviation)
        line[1] *= slope
    for i in range(n):
        noise[i] *= math.sqrt(n / noise_square)
        cleared[i] /= math.sqrt(cleared_square)
    return Test(evidence, z, lines, tail_table(noise, cleared))


@kernel
def chances(lines: Floats, table: Floats, levels: Floats, screen: float) -> tuple[Floats, float]:
    """If the feature is null: the chance of evidence at each level or above, and of |z| above `screen`."""
    reach = np.empty(len(levels))
    for position, level in enumerate(levels):
        low, high = -math.inf, math.inf
        for line in lines:
            needed = math.sqrt(max(level + line[2], 0.0))
            low, high = max(low, (-needed - line[0]) / line[1]), min(high, (needed - line[0]) / line[1])
        reach[position] = outside(table, low, high)
    offset, slope = lines[0, 0], lines[0, 1]
    return reach, outside(table, (-screen - offset) / slope, (screen - offset) / slope)
