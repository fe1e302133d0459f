"""One feature's evidence, and how that evidence would vary if the feature's own noise were drawn afresh."""

import math
from itertools import groupby
from typing import NamedTuple

import numpy as np

from survsieve.data import Floats, Ints
from survsieve.jit import inner_kernel, kernel
from survsieve.models.linalg.vectors import copy, dot
from survsieve.selection.crt.covariate_law import EXPLAINED, Covariates
from survsieve.selection.crt.distil import SHORTLIST, distil, load, project_out
from survsieve.selection.crt.saddlepoint import TABLE_WIDTH, outside, tail_table
from survsieve.selection.crt.working_model import Context

RIVALS = 3  # of a feature's closest neighbours, which may stand in for it
RIVAL_DISCOUNT = 3.0  # a rival costs 2 ln p less this
SPENT = 10 * EXPLAINED  # a feature with less squared length off the model has no z
GIVEN_MODEL, RIVAL_SWAPPED = range(
    2
)  # a test's lines: z given the model, and with the rival taken out or put in
OFFSET, SLOPE, CHARGE = range(3)  # of each line


class Tests(NamedTuple):
    """A row per test. Evidence is the larger of (offset + slope t)^2 - charge over two lines; only t is random."""

    features: Ints
    shortlists: Ints
    evidence: Floats  # -inf for a feature with no noise left, such as an exact copy of another
    z: Floats  # given the best model without the feature; the first line
    lines: Floats  # tests x lines x (offset, slope, charge)
    tables: Floats  # the law of t
    directions: Floats  # the residual with which the noise is multiplied


def run_tests(covariates: Covariates, features: Ints, shortlists: Ints, contexts: list[Context]) -> Tests:
    count, width = len(features), covariates.genes.shape[1]
    shapes = (count,), (count,), (count, 2, 3), (count, 2, TABLE_WIDTH), (count, width)
    tests = Tests(features, shortlists, *map(np.zeros, shapes))
    start = 0
    for _, run in groupby(contexts, id):
        stop = start + len(list(run))
        _test(covariates, contexts[start], tests, start, stop)
        start = stop
    tests.tables[:, 0] *= np.sqrt(covariates.inflation(features, tests.directions))[:, None]
    return tests


@kernel
def _test(covariates: Covariates, context: Context, tests: Tests, start: int, stop: int) -> None:
    n, width, own = covariates.n, len(context.residual), len(context.own)
    shortlist, gene, rival, noise = (
        np.empty((SHORTLIST, width)),
        np.empty(width),
        np.empty(width),
        np.empty(width),
    )
    rho, rival_z = np.empty(own + RIVALS), np.empty(own + RIVALS)
    copy(rival_z[:own], context.wald)
    cost = max(2 * math.log(len(covariates.genes)) - RIVAL_DISCOUNT, 2.0)
    for row in range(start, stop):
        cleared, lines = tests.directions[row], tests.lines[row]
        copy(gene, covariates.genes[tests.features[row]])
        load(covariates.genes, tests.shortlists[row], shortlist)
        for k in range(own):
            rho[k] = dot(gene, context.own[k])
        z, left = _score(context, gene, n)
        for k in range(own):
            rho[k] /= math.sqrt(rho[k] ** 2 + left + EXPLAINED)
        for k in range(RIVALS):
            copy(rival, shortlist[k])
            rival_z[own + k], rival_left = _score(context, rival, n)
            rho[own + k] = dot(gene, rival) / math.sqrt((left + EXPLAINED) * (rival_left + EXPLAINED))
        _lines(rho, rival_z, own, cost, lines)
        freedom = distil(covariates, context, tests.features[row], shortlist, noise, cleared)
        tests.z[row], tests.evidence[row] = z, _randomize(noise[:n], cleared[:n], freedom, left, z, lines)
        if tests.evidence[row] > -math.inf:
            tail_table(noise[:n], cleared[:n], tests.tables[row])


@inner_kernel
def _score(context: Context, vector: Floats, n: int) -> tuple[float, float]:
    """Take the model out of a vector. Returns root n times its partial correlation, and its squared length."""
    project_out(context.basis[: context.size], vector)
    left = dot(vector, vector)
    return dot(vector, context.residual) * math.sqrt(n / left) if left > SPENT else 0.0, left


@inner_kernel
def _lines(rho: Floats, scores: Floats, in_model: int, cost: float, lines: Floats) -> None:
    """A feature's z beside its likeliest rival and in that rival's place, each as a line in the model's z.

    The rival is in the model (these come first in `rho`) or a close neighbour outside it.
    """
    rival, rival_z, threat = 0, 0.0, -1.0
    for k in range(len(rho)):
        z = scores[k]
        chance = 1 / (1 + math.exp((cost - z * z) / 2))
        if rho[k] ** 2 * chance > threat:
            rival, rival_z, threat = k, z, rho[k] ** 2 * chance
    apart, surplus = math.sqrt(max(1 - rho[rival] ** 2, 1e-8)), rival_z**2 - cost
    given, swapped = lines[GIVEN_MODEL], lines[RIVAL_SWAPPED]
    given[SLOPE] = 1.0
    if rival < in_model:
        swapped[OFFSET], swapped[SLOPE] = rho[rival] * rival_z, apart
        given[CHARGE], swapped[CHARGE] = max(-surplus, 0.0), max(surplus, 0.0)
    else:
        swapped[OFFSET], swapped[SLOPE] = -rho[rival] * rival_z / apart, 1 / apart
        given[CHARGE], swapped[CHARGE] = max(surplus, 0.0), max(-surplus, 0.0)


@inner_kernel
def _randomize(noise: Floats, cleared: Floats, freedom: int, left: float, z: float, lines: Floats) -> float:
    """Standardize noise and residual, and rewrite lines in z as lines in their product t. Returns the evidence."""
    n, product = len(noise), dot(noise, cleared)
    noise_square, cleared_square = dot(noise, noise), dot(cleared, cleared)
    if min(noise_square, cleared_square, left) <= SPENT or freedom < 3:
        return -math.inf
    deviation = math.sqrt(noise_square * cleared_square / freedom)
    slope, evidence = deviation * math.sqrt(n / left), -math.inf
    for k in range(2):
        line = lines[k]
        evidence = max(evidence, (line[OFFSET] + line[SLOPE] * z) ** 2 - line[CHARGE])
        line[OFFSET] += line[SLOPE] * (z - slope * product / deviation)
        line[SLOPE] *= slope
    for i in range(n):
        noise[i] *= math.sqrt(n / noise_square)
        cleared[i] /= math.sqrt(cleared_square)
    return evidence


@kernel
def null_picks(tests: Tests, ranked: Ints, screens: Floats, largest_p: float) -> tuple[Floats, Floats]:
    """For tests in falling order of evidence: each one's p-value, and the null features expected at its evidence."""
    p_values, expected = np.empty(len(ranked)), np.zeros(len(ranked))
    for rank in range(len(ranked)):
        p_values[rank] = _reach(tests, ranked[rank], tests.evidence[ranked[rank]])
    for row in ranked:
        offset, slope = tests.lines[row, GIVEN_MODEL, OFFSET], tests.lines[row, GIVEN_MODEL, SLOPE]
        screened = outside(
            tests.tables[row], (-screens[row] - offset) / slope, (screens[row] - offset) / slope
        )
        reach = 0.0
        for rank in range(len(ranked)):
            if reach < min(largest_p, screened):  # it only grows
                reach = _reach(tests, row, tests.evidence[ranked[rank]])
            # Horvitz and Thompson: a screened feature also stands for those like it that were not tested.
            expected[rank] += min(min(reach, largest_p) / screened, 1.0)
    return p_values, expected


@inner_kernel
def _reach(tests: Tests, row: int, level: float) -> float:
    """The chance that the feature, if null, has this much evidence or more."""
    low, high = -math.inf, math.inf
    for k in range(2):
        line = tests.lines[row, k]
        offset, slope, charge = line[OFFSET], line[SLOPE], line[CHARGE]
        needed = math.sqrt(max(level + charge, 0.0))
        low, high = max(low, (-needed - offset) / slope), min(high, (needed - offset) / slope)
    return outside(tests.tables[row], low, high)
