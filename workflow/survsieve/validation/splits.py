"""The three validation schemes, as one thing: training samples, and test samples that they never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from survsieve.cohort.store import PreparedCohort
from survsieve.config.evidence import Rerun
from survsieve.data import Bools, Dataset, Floats
from survsieve.data.covariates import Covariate
from survsieve.errors import InputError
from survsieve.validation.clinical import (
    clinical_covariate,
    column,
    encode,
)
from survsieve.validation.matching import match_features
from survsieve.validation.reruns import partitions

LEAST_EXTERNAL = 10  # samples; fewer cannot estimate the scale of their platform


@dataclass(frozen=True)
class Splits:
    """All samples of a scheme in one data set, and how they are split."""

    data: Dataset
    samples: NDArray[np.str_]
    clinical: Floats  # the clinical model's columns beyond the adjusters; NaN where missing
    folds: list[tuple[Bools, Bools]]  # training and test samples
    measured: Bools  # the features that the test samples have
    notes: list[str] = field(default_factory=list)


def _beyond_adjusters(cohort: PreparedCohort, names: Sequence[str]) -> list[Covariate]:
    """Columns are compared by their values, since one column may go by several names."""
    clinical, data = cohort.clinical, cohort.data
    adjusted = [column(clinical, covariate.name, "adjust") for covariate in data.covariates]
    new = [name for name in names if not any(map(column(clinical, name, "clinical_model").equals, adjusted))]
    covariates = [clinical_covariate(clinical, name) for name in new]
    for covariate in covariates:
        for values in encode([covariate], clinical, "clinical_model").T:
            if any(np.allclose(values, outcome) for outcome in (data.y, data.event, ~data.event)):
                raise InputError(f"clinical_model: {covariate.name} is the outcome itself")
    return covariates


def internal_splits(cohort: PreparedCohort, rerun: Rerun, seed: int, clinical_model: Sequence[str]) -> Splits:
    """Nested cross-validation, or a held-out group."""
    data, splits, notes = cohort.data, partitions(cohort, rerun, seed), []
    if rerun.holdout:
        train, test = splits[0]
        data.outcome.take(train).require_information(2, "holdout: training")
        data.outcome.take(test).require_information(2, "holdout: testing")
        if unknown := int((~train & ~test).sum()):
            notes.append(f"{unknown} samples with no {rerun.holdout.column} are left out.")
        if not np.isin(data.strata[test], data.strata[train]).all():
            notes.append(_RESCALED.format("Held-out strata are absent from training"))
    elif len(splits) < rerun.count:
        notes.append(f"There are events enough for only {len(splits)} of the {rerun.count} folds.")
    clinical = encode(_beyond_adjusters(cohort, clinical_model), cohort.clinical, "clinical_model")
    return Splits(data, cohort.samples, clinical, splits, np.ones(data.p, bool), notes)


_RESCALED = (
    "{}, so each feature there is centred and rescaled to its training spread, without the outcome. Absolute "
    "predictions use the training samples' baseline, so calibration shows any difference between the groups."
)


def external_splits(own: PreparedCohort, other: PreparedCohort, clinical_model: Sequence[str]) -> Splits:
    """The external samples follow the cohort's own, in strata of their own."""
    train, test = own.data, other.data
    X, measured = match_features(own, other)
    if not measured.any():
        raise InputError(
            f"the external cohort shares no feature id or symbol with this one: its ids look like "
            f"{str(test.feature_names[0])!r}, and these like {str(train.feature_names[0])!r}"
        )
    adjust = encode(train.covariates, other.clinical, "adjust, in the external cohort")
    usable = np.isfinite(adjust.sum(axis=1))
    if usable.sum() < LEAST_EXTERNAL:
        raise InputError(
            f"external validation needs {LEAST_EXTERNAL} samples with every adjuster known, and at a level "
            f"that this cohort has; there are {usable.sum()}"
        )
    test.outcome.take(usable).require_information(2, "external validation")
    covariates = _beyond_adjusters(own, clinical_model)
    clinical = [
        encode(covariates, cohort.clinical, "clinical_model, in both cohorts") for cohort in (own, other)
    ]
    data = replace(
        train,
        X=np.vstack([train.X, X]),
        outcome=train.outcome.followed_by(test.outcome),
        adjust=np.vstack([train.adjust, adjust]),
        strata=np.concatenate([train.strata, test.strata + train.strata.max() + 1]),
    )
    split = np.arange(data.n) < train.n, np.concatenate([np.zeros(train.n, bool), usable])
    notes = [
        f"{measured.sum():,} of {train.p:,} features are found in the external cohort; a list is refitted "
        "without those that are not.",
        _RESCALED.format("The platform may differ"),
        *_doubts(own, other, usable),
    ]
    return Splits(
        data, np.concatenate([own.samples, other.samples]), np.vstack(clinical), [split], measured, notes
    )


def _doubts(own: PreparedCohort, other: PreparedCohort, usable: Bools) -> list[str]:
    notes = []
    if not usable.all():
        notes.append(f"{(~usable).sum()} external samples with a missing or unknown adjuster are left out.")
    patients = [set(zip(c.samples, c.data.y, c.data.event, strict=True)) for c in (own, other)]
    if shared := len(patients[0] & patients[1]):
        notes.append(
            f"Warning: {shared} samples have the same id and outcome in both cohorts. If they are the same "
            "patients, these scores are too good."
        )
    first, second = (float(np.median(cohort.data.y)) for cohort in (own, other))
    if own.data.outcome.timed and max(first, second) > 6 * min(first, second):
        notes.append(
            f"Warning: the median times are {first:.3g} and {second:.3g}. If their units differ, only "
            "Harrell's C and its gain hold."
        )
    return notes
