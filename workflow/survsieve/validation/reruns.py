"""Run the whole selection again. Fits are stored, so that methods share them and a new rule costs none."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from survsieve.cohort.store import PreparedCohort
from survsieve.config.evidence import Rerun
from survsieve.config.methods import FitSettings
from survsieve.data import Bools, Dataset
from survsieve.errors import Failure
from survsieve.seeds import stream
from survsieve.selection.fits import Fit
from survsieve.selection.resampling import assign_folds
from survsieve.selection.run import try_fit
from survsieve.validation.noise import permute_outcome


def partitions(cohort: PreparedCohort, rerun: Rerun, seed: int) -> list[tuple[Bools, Bools]]:
    """Training and test samples, the same for every method."""
    data = cohort.data
    if rerun.holdout:
        from survsieve.validation.clinical import held_out  # pandas, which the other reruns do without

        return [held_out(cohort.clinical, rerun.holdout)]
    if rerun.kind == "studies":
        return [(~rows, rows) for rows in cohort.studies.values()]
    count = min(rerun.count, data.outcome.information)
    folds = assign_folds(data, max(count, 2), stream(seed, "outer folds"))
    return [(folds != fold, folds == fold) for fold in np.unique(folds)]


def noise_data(data: Dataset, seed: int, draw: int) -> Dataset:
    return permute_outcome(data, stream(seed, "permutation", draw))


def fit_reruns(
    cohort: PreparedCohort, rerun: Rerun, kinds: Sequence[FitSettings], seed: int, draws: Iterable[int]
) -> list[list[Fit | Failure]]:
    """For each kind of fit, a fit per rerun or the reason why it failed. All kinds share each rerun's data.

    `draws` is range(rerun.count), which may show progress.
    """
    fits: list[list[Fit | Failure]] = [[] for _ in kinds]
    for draw, data in zip(draws, _training_sets(cohort, rerun, seed), strict=False):
        for settings, own in zip(kinds, fits, strict=True):
            same = own and rerun.kind == "repeats" and not settings.uses_seed(data)
            own.append(own[0] if same else try_fit(data, settings, seed, rerun.kind, draw))
    return fits


def _training_sets(cohort: PreparedCohort, rerun: Rerun, seed: int) -> Iterator[Dataset]:
    if rerun.kind == "repeats":
        return (cohort.data for _ in range(rerun.count))
    if rerun.kind == "noise":
        return (noise_data(cohort.data, seed, draw) for draw in range(rerun.count))
    return (cohort.data.take(train) for train, _ in partitions(cohort, rerun, seed))
