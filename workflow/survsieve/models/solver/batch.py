"""The same path on many subsamples, which share one working set and one schedule."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from survsieve.data import Bools, Floats
from survsieve.models.likelihoods.likelihood import make_likelihood
from survsieve.models.solver.path_following import FULL, follow_path, new_record
from survsieve.models.solver.problem import Design, PenaltySpec, Problem
from survsieve.models.solver.working_set import allocate, restart


class Tally(NamedTuple):
    counts: Floats  # lambdas x p: the fits that select the feature
    signs: Floats  # p: the sum of its coefficients' signs
    solved: Floats  # per lambda: the fits that converged


def tally_selections(
    design: Design, members: Bools, penalties: Iterator[PenaltySpec], lambdas: Floats
) -> Tally:
    """`members` has a row per subsample, all of one size; `penalties` differ only in their weights."""
    data, p = design.data, design.data.p
    tally = Tally(np.zeros((len(lambdas), p)), np.zeros(p), np.zeros(len(lambdas)))
    scaling = np.empty((2, design.unpenalized.shape[1]))
    for fit, ((sample, n), spec) in enumerate(zip(design.samples(members), penalties, strict=False)):
        if fit == 0:
            first = Problem(design, sample, n, spec)
            schedule, wanted = first.schedule(lambdas.tolist(), bridge=False)
            schedule = np.vstack([first.null_step, schedule])
            column = np.concatenate(
                [[-1], np.where(wanted, np.cumsum(wanted) - 1, -1)]
            )  # of each row, in lambdas
            ws = allocate(first.capacity, n, p)
        penalty = first.penalty._replace(
            weights=design.unit_weights if spec.weights is None else spec.weights
        )
        likelihood = make_likelihood(data, sample.rows)
        while True:
            restart(ws, design.unpenalized, sample.rows, n, not data.outcome.timed, scaling)
            record = new_record(len(schedule), len(ws.order), n)
            solved, status = follow_path(
                ws, design.features, sample, likelihood, penalty, schedule, p, -np.inf, record
            )
            if status != FULL:
                break
            ws = allocate(2 * len(ws.order), n, p)
        offsets, done = record.offsets[: solved + 1], column[:solved]
        columns, features = np.repeat(done, offsets[1:] - offsets[:-1]), record.features[: offsets[-1]]
        counted = (columns >= 0) & (features < p)
        tally.solved[done[done >= 0]] += 1
        tally.counts[columns[counted], features[counted]] += 1
        np.add.at(tally.signs, features[counted], np.sign(record.values[: offsets[-1]][counted]))
    return tally
