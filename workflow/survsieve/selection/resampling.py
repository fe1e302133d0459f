"""Folds and subsamples that keep the events, and the strata, evenly spread. Matched sets stay whole."""

import numpy as np

from survsieve.data import Bools, Dataset, Ints
from survsieve.models.matched import LARGEST_SET, is_matched


def canonical_order(data: Dataset) -> Ints:
    """Draws attach to the rows in this order, so that the order of the input does not matter."""
    return np.lexsort((data.X[:, -1], data.X[:, 0], data.y, data.strata, data.event))


def dealt(data: Dataset, count: int, generator: np.random.Generator) -> Ints:
    """`count` shuffles of the rows, each grouped by event and stratum, ready to be dealt round like cards."""
    canonical = canonical_order(data)
    group = (data.event * (data.strata.max() + 1) + data.strata)[canonical]
    return canonical[np.argsort(group + generator.random((count, data.n)), axis=1)]


def _turns_of_sets(data: Dataset, count: int, generator: np.random.Generator) -> Ints:
    """For each of `count` deals of whole matched sets, those with events first: the turn of each row's set.

    A set that is split tells next to nothing. The rows of a large stratum are dealt one by one.
    """
    small = np.bincount(data.strata)[data.strata] <= LARGEST_SET
    alone = data.strata.max() + 1 + np.argsort(canonical_order(data))
    unit = np.unique(np.where(small, data.strata, alone), return_inverse=True)[1]
    uneventful = np.bincount(unit, data.event) == 0
    return np.argsort(np.argsort(uneventful + generator.random((count, len(uneventful)))))[:, unit]


def assign_folds(data: Dataset, folds: int, generator: np.random.Generator) -> Ints:
    data.outcome.require_information(folds, f"{folds}-fold cross-validation")
    if is_matched(data.strata):
        assignment = _turns_of_sets(data, 1, generator)[0] % folds
        if len(np.unique(assignment[data.event] if data.outcome.timed else assignment)) == folds:
            return assignment
    assignment = np.empty(data.n, np.int64)
    assignment[dealt(data, 1, generator)[0]] = np.arange(data.n) % folds
    return assignment


def complementary_halves(data: Dataset, count: int, generator: np.random.Generator) -> tuple[Bools, Bools]:
    """Two membership matrices of `count` rows each; matching rows are disjoint and hold n // 2 samples."""
    data.outcome.require_information(8, "subsampling")
    if is_matched(data.strata):
        turns, canonical = _turns_of_sets(data, count, generator), canonical_order(data)
        # Even turns, then odd ones; halves of one size may split the set in the middle.
        place = np.argsort(canonical[np.argsort((turns % 2 * data.n + turns)[:, canonical], kind="stable")])
        return place < data.n // 2, place >= data.n - data.n // 2
    shuffles = dealt(data, count, generator)
    if data.n % 2:
        sits_out = np.arange(data.n) == generator.integers(data.n, size=(count, 1))
        shuffles = shuffles[~sits_out].reshape(count, -1)
    halves = np.zeros((2, count, data.n), bool)
    draws, side = np.arange(count)[:, None], generator.integers(2, size=(count, 1))
    halves[(side + np.arange(shuffles.shape[1])) % 2, draws, shuffles] = True
    return halves[0], halves[1]
