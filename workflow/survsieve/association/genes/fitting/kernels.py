"""The Cox and logistic likelihoods of many genes' models, with their derivatives, in one pass over the samples.

A model has k columns; column j of sample i is `design[i, j, OFFSET] + design[i, j, SLOPE] * gene[i]`. That covers
adjusters, the gene, and its product with a treatment. The result is the lower triangle of a symmetric *form* with
k + 2 rows: the information of the k columns and of the last one's trend in time, then their scores, and in the
corner the deviance.
"""

import math
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from survsieve.association.genes.fitting.lanes import (
    WIDTH,
    Lanes,
    clear,
    exp,
    exponent,
    load,
    mantissa,
    spread,
    store,
    zeros,
)
from survsieve.association.genes.fitting.sweep import DIES, LEAVES, Sweep
from survsieve.data import Floats, Ints
from survsieve.jit import inner_kernel, kernel

OFFSET, SLOPE = range(2)
MOST_CANCELLED = (
    1e10  # the risk that has left a risk set over what remains; beyond it the sums are rounding error
)
inlined = register_jitable(forceinline=True, _nrt=False, error_model="numpy")


class Work(NamedTuple):
    tile: Floats  # n: the genes' standardized values
    beta: Floats  # k
    values: Floats  # k: one sample's columns, or their means in a risk set
    sums: Floats  # over the risk set, weighted by risk: of 1, then of each column and its products with the earlier
    tied: Floats  # the same over tied events
    form: Floats
    product: Floats  # of the likelihood's denominators, less its powers of 2
    cancelled: Floats  # that ratio of risks, squared and summed over the events


def make_work(n: int, k: int) -> Work:
    moments = (k + 1) * (k + 2) // 2
    return Work(
        zeros(n), zeros(k), zeros(k), zeros(moments), zeros(moments), zeros(k + 2, k + 2), zeros(1), zeros(1)
    )


@kernel
def pack(X: Floats, samples: Ints, first: int, centre: Floats, factor: Floats, tiles: Floats) -> None:
    """Standardize the columns from `first` on, into tiles of WIDTH genes."""
    whole = len(centre) // WIDTH
    for i in range(len(X)):
        row = X[samples[i], first:]
        for tile in range(whole):
            store(tiles, tile * len(X) + i, (load(row, tile) - load(centre, tile)) * load(factor, tile))
        for gene in range(whole * WIDTH, len(centre)):
            tiles[whole, i, gene % WIDTH] = (row[gene] - centre[gene]) * factor[gene]


@kernel
def evaluate(
    timed: bool,
    sweep: Sweep,
    design: Floats,
    tiles: Floats,
    genes: Ints,
    beta: Floats,
    work: Work,
    forms: Floats,
) -> None:
    """Fill `forms[:, :, g]` for each `genes[g]`, an increasing position in `tiles`, at `beta[:, g]`."""
    k = len(beta)
    for first in range(0, len(genes), WIDTH):
        count = min(WIDTH, len(genes) - first)
        tile = tiles[genes[first] // WIDTH]
        if genes[first] % WIDTH or genes[first + count - 1] - genes[first] >= count:
            tile = work.tile
            for lane in range(count):
                source = tiles[genes[first + lane] // WIDTH, :, genes[first + lane] % WIDTH]
                for i in range(len(tile)):
                    tile[i, lane] = source[i]
        for j in range(k):
            for lane in range(WIDTH):
                work.beta[j, lane] = beta[j, first + lane] if lane < count else 0.0
        clear(work.form)
        if timed:
            _cox(sweep, design, tile, work)
        else:
            _logistic(sweep, design, tile, work)
        for lane in range(count):
            exact = work.cancelled[0, lane] < MOST_CANCELLED**2
            work.form[k + 1, k + 1, lane] += 2 * np.log(work.product[0, lane]) if exact else np.inf
        for a in range(k + 2):
            for b in range(k + 2):
                for lane in range(count):
                    forms[a, b, first + lane] = work.form[a, b, lane]


@inner_kernel
def _cox(sweep: Sweep, design: Floats, tile: Floats, work: Work) -> None:
    beta, values, sums, tied, form = work.beta, work.values, work.sums, work.tied, work.form
    k = len(beta)
    scores = (k + 1) * (k + 2)
    product, loss = spread(1.0), spread(0.0)
    gone, cancelled = spread(0.0), spread(0.0)
    clear(tied)
    for step in range(len(sweep.row)):
        if sweep.fresh[step]:
            clear(sums)
            gone = spread(0.0)
        move, shared, trend = sweep.move[step], sweep.shared[step], sweep.trend[step]
        predictor = _fill_columns(design, sweep.row[step], tile, beta, values)
        risk = exp(predictor)
        if move == LEAVES:
            gone, risk = gone + risk, risk * -1.0
        _add_moments(tied if shared else sums, values, risk)
        if move == DIES:
            loss -= predictor
            for j in range(k):
                _add(form, scores + j, load(values, j))
            _add(form, scores + k, load(values, k - 1) * trend)
        deaths = sweep.deaths[step]
        for death in range(deaths):
            if shared:
                for position in range(len(sums)):
                    _add(sums, position, load(tied, position) * (1 / deaths))
            if shared or death == 0:
                inverse = 1.0 / load(sums, 0)
                _add_risk_set(form, sums, inverse, values, 1.0 if shared else deaths, trend)
                cancelled += (gone * inverse) * (gone * inverse)
            product *= load(sums, 0)
            product, loss = mantissa(product), loss + exponent(product) * math.log(2)
        if shared and deaths:
            clear(tied)
    store(work.cancelled, 0, cancelled)
    store(form, scores + k + 1, 2.0 * loss)
    store(work.product, 0, product)


@inner_kernel
def _logistic(sweep: Sweep, design: Floats, tile: Floats, work: Work) -> None:
    beta, values, form = work.beta, work.values, work.form
    k = len(beta)
    scores = (k + 1) * (k + 2)
    product, loss = spread(1.0), spread(0.0)
    for step in range(len(sweep.row)):
        sign = 1.0 if sweep.move[step] == DIES else -1.0
        odds_against = exp(_fill_columns(design, sweep.row[step], tile, beta, values) * -sign)
        chance = 1.0 / (1.0 + odds_against)
        miss = odds_against * chance
        for j in range(k):
            _add(form, scores + j, load(values, j) * miss * sign)
            weighted = load(values, j) * miss * chance
            for earlier in range(j + 1):
                _add(form, j * (k + 2) + earlier, weighted * load(values, earlier))
        product *= 1.0 + odds_against
        product, loss = mantissa(product), loss + exponent(product) * math.log(2)
    store(form, scores + k + 1, 2.0 * loss)
    store(work.product, 0, product)


@inlined
def _add(array: Floats, position: int, term: Lanes) -> None:
    store(array, position, load(array, position) + term)


@inlined
def _fill_columns(design: Floats, row: int, tile: Floats, beta: Floats, values: Floats) -> Lanes:
    """Returns the linear predictor."""
    gene, predictor, sample = load(tile, row), spread(0.0), np.uint64(row)
    for j in range(len(beta)):
        value = gene * design[sample, j, SLOPE] + design[sample, j, OFFSET]
        store(values, j, value)
        predictor += value * load(beta, j)
    return predictor


@inlined
def _add_moments(sums: Floats, values: Floats, risk: Lanes) -> None:
    _add(sums, 0, risk)
    position = 1
    for j in range(len(values)):
        weighted = risk * load(values, j)
        _add(sums, position, weighted)
        for earlier in range(j + 1):
            _add(sums, position + 1 + earlier, weighted * load(values, earlier))
        position += j + 2


@inlined
def _add_risk_set(
    form: Floats, sums: Floats, inverse: Lanes, means: Floats, deaths: float, trend: float
) -> None:
    """Each death takes the risk set's means from the scores, and adds its covariances to the information."""
    k = len(means)
    covariance, position = spread(0.0), 1
    for j in range(k):
        mean = load(sums, position) * inverse
        store(means, j, mean)
        _add(form, (k + 1) * (k + 2) + j, mean * -deaths)
        for earlier in range(j + 1):
            covariance = (load(sums, position + 1 + earlier) * inverse - mean * load(means, earlier)) * deaths
            _add(form, j * (k + 2) + earlier, covariance)
            if j == k - 1:
                _add(form, k * (k + 2) + earlier, covariance * trend)
        position += j + 2
    _add(form, k * (k + 2) + k, covariance * (trend * trend))
    _add(form, (k + 1) * (k + 2) + k, load(means, k - 1) * (-deaths * trend))
