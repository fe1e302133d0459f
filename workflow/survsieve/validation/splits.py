"""The three validation schemes, as one thing: training samples, and test samples that they never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from survsieve.cohort.store import PreparedCohort
from survsieve.config.evidence import Rerun
from survsieve.data import Bools, Dataset, Floats
from survsieve.errors import InputError
from survsieve.validation.clinical import column, covariates, external_adjuster, source_of
from survsieve.validation.matching import match_features
from survsieve.validation.reruns import partitions

LEAST_EXTERNAL = 10  # samples; fewer cannot estimate the scale of their platform


@dataclass(frozen=True)
class Design:
    """All samples of a scheme in one data set, and how they are split."""

    data: Dataset
    samples: NDArray[np.str_]
    clinical: Floats  # the clinical model's columns beyond the adjusters; NaN where missing
    splits: list[tuple[Bools, Bools]]  # training and test samples
    measured: Bools  # the features that the test samples have
    notes: list[str] = field(default_factory=list)


def _matrix(columns: Sequence[Floats], n: int) -> Floats:
    return np.reshape(columns, (len(columns), n)).T


def _beyond_adjusters(cohort: PreparedCohort, names: Sequence[str]) -> list[str]:
    """Columns are compared by their values, since one column may go by several names."""
    clinical = cohort.clinical
    adjusted = [column(clinical, source_of(name, clinical)[0], "adjust") for name in cohort.data.adjusters]
    return [name for name in names if not any(map(column(clinical, name, "clinical_model").equals, adjusted))]


def _own_clinical(cohort: PreparedCohort, names: Sequence[str]) -> Floats:
    data = cohort.data
    for name in names:
        for values in covariates(cohort.clinical, [name]):
            if any(np.allclose(values, outcome) for outcome in (data.y, data.event, ~data.event)):
                raise InputError(f"clinical_model: {name} is the outcome itself")
    return _matrix(covariates(cohort.clinical, names), data.n)


def internal_design(cohort: PreparedCohort, rerun: Rerun, seed: int, clinical_model: Sequence[str]) -> Design:
    """Nested cross-validation, or a held-out group."""
    data, splits, notes = cohort.data, partitions(cohort, rerun, seed), []
    if rerun.holdout:
        train, test = splits[0]
        data.take(train).require_events(2, "holdout: training")
        data.take(test).require_events(2, "holdout: testing")
        if unknown := int((~train & ~test).sum()):
            notes.append(f"{unknown} samples with no {rerun.holdout.column} are left out.")
        if not np.isin(data.strata[test], data.strata[train]).all():
            notes.append(_RESCALED.format("Held-out strata are absent from training"))
    elif len(splits) < rerun.count:
        notes.append(f"There are events enough for only {len(splits)} of the {rerun.count} folds.")
    clinical = _own_clinical(cohort, _beyond_adjusters(cohort, clinical_model))
    return Design(data, cohort.samples, clinical, splits, np.ones(data.p, bool), notes)


_RESCALED = (
    "{}, so each feature there is centred and rescaled to its training spread, without the outcome. Absolute "
    "predictions use the training samples' baseline, so calibration shows any difference between the groups."
)


def external_design(own: PreparedCohort, other: PreparedCohort, clinical_model: Sequence[str]) -> Design:
    """The external samples follow the cohort's own, in strata of their own."""
    train, test = own.data, other.data
    X, measured = match_features(own, other)
    if not measured.any():
        raise InputError(
            f"the external cohort shares no feature id or symbol with this one: its ids look like "
            f"{str(test.feature_names[0])!r}, and these like {str(train.feature_names[0])!r}"
        )
    coded = [external_adjuster(name, own.clinical, other.clinical) for name in train.adjusters]
    adjust = _matrix(coded, test.n)
    usable = np.isfinite(adjust.sum(axis=1))
    if usable.sum() < LEAST_EXTERNAL:
        raise InputError(
            f"external validation needs {LEAST_EXTERNAL} samples with every adjuster known, and at a level "
            f"that this cohort has; there are {usable.sum()}"
        )
    test.take(usable).require_events(2, "external validation")
    names = _beyond_adjusters(own, clinical_model)
    clinical = [_own_clinical(own, names), _matrix(covariates(own.clinical, names, other.clinical), test.n)]
    data = replace(
        train,
        X=np.vstack([train.X, X]),
        y=np.concatenate([train.y, test.y]),
        event=np.concatenate([train.event, test.event]),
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
    return Design(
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
    if own.data.family == "cox" and max(first, second) > 6 * min(first, second):
        notes.append(
            f"Warning: the median times are {first:.3g} and {second:.3g}. If their units differ, only "
            "Harrell's C and its gain hold."
        )
    return notes
