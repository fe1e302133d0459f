"""One feature's evidence, and how that evidence would vary if the feature's own noise were drawn afresh."""

import math
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

import numpy as np

from survsieve.data import Floats, Ints
from survsieve.jit import inner_kernel, kernel
from survsieve.models.linalg.vectors import copy, dot
from survsieve.selection.crt.covariate_law import EXPLAINED, Covariates
from survsieve.selection.crt.distil import Workspace, by_chance, distil, load, project_out, workspace
from survsieve.selection.crt.saddlepoint import TABLE_WIDTH, tail_table
from survsieve.selection.crt.working_model import Context

RIVALS = 3  # of a feature's closest neighbours, which may stand in for it
RIVAL_DISCOUNT = 3.0  # a rival costs 2 ln p less this
SPENT = 10 * EXPLAINED  # a feature with less squared length off the model has no z
# A test's lines: z given the model, and with the rival taken out or put in.
GIVEN_MODEL, RIVAL_SWAPPED = range(2)
OFFSET, SLOPE, CHARGE = range(3)  # of each line


class Tests(NamedTuple):
    """A row per test. Each line is a z statistic, offset + slope t, and under the null only t is random."""

    z: Floats  # given the best model without the feature; the first line
    t: Floats  # noise times residual, standardized; NaN if no noise is left, as of an exact copy of a feature
    lines: Floats  # tests x lines x (offset, slope, charge)
    tables: Floats  # the law of t
    noise: Floats
    residual: Floats  # cleared of what the noise is cleared of


def run_tests(covariates: Covariates, features: Ints, shortlists: Ints, contexts: Iterable[Context]) -> Tests:
    """`contexts` may be made as they are asked for: each is as large as its model's columns."""
    count, width = len(features), covariates.genes.shape[1]
    shapes = (count,), (count,), (count, 2, 3), (count, 2, TABLE_WIDTH), (count, width), (count, width)
    tests, start = Tests(*map(np.zeros, shapes)), 0
    for _, run in groupby(contexts, id):
        context, *same = run
        rows = slice(start, start := start + 1 + len(same))
        work = workspace(context, len(context.own) + RIVALS)
        _test(
            covariates, context, features[rows], shortlists[rows], work, Tests(*(own[rows] for own in tests))
        )
    for row in np.flatnonzero(~np.isnan(tests.t)).tolist():
        tail_table(tests.noise[row, : covariates.n], tests.residual[row, : covariates.n], tests.tables[row])
    return tests


@kernel
def _test(
    covariates: Covariates, context: Context, features: Ints, shortlists: Ints, work: Workspace, tests: Tests
) -> None:
    n, own = covariates.n, len(context.own)
    gene, rival, rho, rival_z = work.gene, work.spare, work.rho, work.rival_z
    copy(rival_z[:own], context.wald)
    cost = max(2 * math.log(len(covariates.genes)) - RIVAL_DISCOUNT, 2.0)
    for row in range(len(features)):
        noise, cleared, lines = tests.noise[row], tests.residual[row], tests.lines[row]
        copy(gene, covariates.genes[features[row]])
        load(covariates.genes, shortlists[row], work.shortlist)
        for k in range(own):
            rho[k] = dot(gene, context.own[k])
        z, left = _score(context, gene, n)
        for k in range(own):
            rho[k] /= math.sqrt(rho[k] ** 2 + left + EXPLAINED)
        for k in range(RIVALS):
            copy(rival, work.shortlist[k])
            rival_z[own + k], rival_left = _score(context, rival, n)
            rho[own + k] = dot(gene, rival) / math.sqrt((left + EXPLAINED) * (rival_left + EXPLAINED))
            if covariates.sparse[features[row]] and by_chance(gene, rival):
                rho[own + k] = 0.0  # it will be no neighbour, so its z cannot be held fixed
        _lines(rho, rival_z, own, cost, lines)
        freedom = distil(covariates, context, features[row], work, noise, cleared)
        tests.z[row], tests.t[row] = z, _randomize(noise[:n], cleared[:n], freedom, left, z, lines)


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
    """Standardize noise and residual, and rewrite lines in z as lines in their product t. Returns t."""
    n, product = len(noise), dot(noise, cleared)
    noise_square, cleared_square = dot(noise, noise), dot(cleared, cleared)
    if min(noise_square, cleared_square, left) <= SPENT or freedom < 3:
        return math.nan
    deviation = math.sqrt(noise_square * cleared_square / freedom)
    slope = deviation * math.sqrt(n / left)
    for k in range(2):
        line = lines[k]
        line[OFFSET] += line[SLOPE] * (z - slope * product / deviation)
        line[SLOPE] *= slope
    for i in range(n):
        noise[i] *= math.sqrt(n / noise_square)
        cleared[i] /= math.sqrt(cleared_square)
    return product / deviation
