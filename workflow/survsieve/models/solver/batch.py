"""The same path on many subsamples, without returning to Python between them."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from survsieve.data import Bools, Floats, Ints
from survsieve.jit import kernel
from survsieve.models.likelihoods.likelihood import COX, assemble, outcome_of
from survsieve.models.penalties import Penalty
from survsieve.models.solver.path_following import FULL, Record, follow_path, new_record
from survsieve.models.solver.problem import Design, PenaltySpec, Problem
from survsieve.models.solver.screening import QuantizedMatrix
from survsieve.models.solver.working_set import Sample, WorkingSet, allocate, restart

BATCH = 50  # subsamples whose means, scales and weights are held at once


class Tally(NamedTuple):
    counts: Floats  # lambdas x p: the fits that select the feature
    signs: Floats  # p: the sum of its coefficients' signs
    solved: Floats  # per lambda: the fits that converged


def tally_selections(
    design: Design, members: Bools, penalties: Iterator[PenaltySpec], lambdas: Floats
) -> Tally:
    """`members` has a row per subsample, all of one size; `penalties` differ only in their weights."""
    data, n = design.data, int(members[0].sum())
    rows = design.order[np.nonzero(members[:, design.order])[1]].reshape(len(members), n)
    tally = Tally(np.zeros((len(lambdas), data.p)), np.zeros(data.p), np.zeros(len(lambdas)))
    capacity = design.unpenalized.shape[1] + min(data.p + 8, 4 * n + 64, 1024)
    ws = allocate(capacity, n, data.p)
    for start in range(0, len(members), BATCH):
        specs, batch = list(islice(penalties, BATCH)), slice(start, start + BATCH)
        mean, inverse = design.scaling(members[batch])
        weights = np.array([design.unit_weights if spec.weights is None else spec.weights for spec in specs])
        if start == 0:
            first = Problem(design, Sample(rows[0], mean[0], inverse[0]), n, specs[0])
            schedule, wanted = first.schedule(lambdas.tolist(), bridge=False)
            schedule, points = np.vstack([first.null_step, schedule]), 1 + np.flatnonzero(wanted)
        done = 0
        while done < len(mean):
            subsamples = rows[batch][done:], mean[done:], inverse[done:], weights[done:]
            record = new_record(len(schedule), len(ws.order), n)
            problem = design.features, design.unpenalized, outcome_of(data), first.penalty
            done += _tally(ws, problem, subsamples, schedule, points, record, tally)
            if done < len(mean):
                ws = allocate(2 * len(ws.order), n, data.p)
    return tally


@kernel
def _tally(
    ws: WorkingSet,
    problem: tuple[QuantizedMatrix, Floats, tuple[int, bool, Floats, Bools, Ints], Penalty],
    subsamples: tuple[Ints, Floats, Floats, Floats],
    schedule: Floats,
    points: Ints,
    record: Record,
    tally: Tally,
) -> int:
    """Returns how many subsamples were done before one outgrew the working set."""
    features, unpenalized, (family, efron, y, event, strata), shared = problem
    rows, mean, inverse, weights = subsamples
    p, scaling = len(tally.signs), np.empty((2, unpenalized.shape[1]))
    for fit in range(len(rows)):
        restart(ws, unpenalized, rows[fit], rows.shape[1], family != COX, scaling)
        sample, likelihood = (
            Sample(rows[fit], mean[fit], inverse[fit]),
            assemble(family, efron, y, event, strata, rows[fit]),
        )
        penalty = Penalty(shared.shape, shared.gamma, shared.l1, shared.l2, weights[fit], shared.n)
        solved, status = follow_path(ws, features, sample, likelihood, penalty, schedule, p, -np.inf, record)
        if status == FULL:
            return fit
        for column, point in enumerate(points):
            if point < solved:
                tally.solved[column] += 1
                for entry in range(record.offsets[point], record.offsets[point + 1]):
                    if record.features[entry] < p:
                        tally.counts[column, record.features[entry]] += 1
                        tally.signs[record.features[entry]] += np.sign(record.values[entry])
    return len(rows)
