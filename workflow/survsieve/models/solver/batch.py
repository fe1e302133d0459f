"""The same path on many subsamples, which share one working set and one schedule."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from survsieve.data import Bools, Floats, Ints
from survsieve.jit import kernel
from survsieve.models.likelihoods.likelihood import make_likelihood
from survsieve.models.solver.path_following import FULL, Record, follow_path, new_record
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
            ws, record = allocate(first.capacity, n, p), new_record(len(schedule), first.capacity, n)
        penalty = first.penalty._replace(
            weights=design.unit_weights if spec.weights is None else spec.weights
        )
        likelihood = make_likelihood(data, sample.rows)
        while True:
            restart(ws, design.unpenalized, sample.rows, n, not data.outcome.timed, scaling)
            solved, status = follow_path(
                ws, design.features, sample, likelihood, penalty, schedule, p, -np.inf, record
            )
            if status != FULL:
                break
            ws, record = allocate(2 * len(ws.order), n, p), new_record(len(schedule), 2 * len(ws.order), n)
        _count(record, column[:solved], tally.counts, tally.signs, tally.solved)
    return tally


@kernel
def _count(record: Record, columns: Ints, counts: Floats, signs: Floats, solved: Floats) -> None:
    for point, column in enumerate(columns):
        if column >= 0:
            solved[column] += 1
            for entry in range(record.offsets[point], record.offsets[point + 1]):
                if record.features[entry] < len(signs):
                    counts[column, record.features[entry]] += 1
                    signs[record.features[entry]] += np.sign(record.values[entry])
