"""The validation schemes, as one thing: training samples, and test samples that they never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from survsieve.cohort.pool.patients import with_times_scaled
from survsieve.cohort.repeats import shared_patients
from survsieve.cohort.store import PreparedCohort
from survsieve.config.evidence import Rerun
from survsieve.data import Bools, Dataset, Floats, Ints, Outcome
from survsieve.data.covariates import Covariate
from survsieve.data.outcomes.survival import PER_YEAR, Survival
from survsieve.errors import InputError
from survsieve.prediction.patients import LEAST_TO_RESCALE
from survsieve.validation.clinical import (
    clinical_covariate,
    column,
    encode,
)
from survsieve.validation.matching import match_features
from survsieve.validation.reruns import partitions


class NoScore(InputError):
    """The data leave a scheme nothing to test on. That is a result, and the run goes on."""


@dataclass(frozen=True)
class Splits:
    """All samples of a scheme in one data set, and how they are split."""

    data: Dataset
    samples: NDArray[np.str_]
    clinical: Floats  # the clinical model's columns beyond the adjusters; NaN where missing
    folds: list[tuple[Bools, Bools]]  # training and test samples
    measured: Bools  # the features that the test samples have
    notes: list[str] = field(default_factory=list)
    covariates: tuple[Covariate, ...] = ()  # how `clinical` was coded
    time_unit: str = ""
    refusal: str = ""  # why nothing can be tested; no feature then counts as measured
    studies: tuple[str, ...] = ()  # the one that each fold tests, if the folds are a pool's studies

    def require_measured(self, features: Ints, owner: str) -> None:
        if 2 * (found := int(self.measured[features].sum())) < len(features):
            raise InputError(
                f"only {found:,} of the {owner}'s {len(features):,} features are found in the external cohort, "
                "by id or by symbol"
            )


def splits_of(
    cohort: PreparedCohort,
    other: PreparedCohort | None,
    rerun: Rerun,
    seed: int,
    clinical_model: Sequence[str],
) -> Splits:
    """`other` is the scheme's external cohort, if it has one."""
    if other is None:
        return internal_splits(cohort, rerun, seed, clinical_model)
    if (splits := external_splits(cohort, other, clinical_model)).refusal:
        raise NoScore(splits.refusal)
    return splits


def beyond_adjusters(cohort: PreparedCohort, names: Sequence[str]) -> list[Covariate]:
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
    """Nested cross-validation, a pool's studies in turn, or a held-out group."""
    data, splits, notes = cohort.data, partitions(cohort, rerun, seed), []
    if rerun.holdout:
        train, test = splits[0]
        data.outcome.take(train).require_information(2, "holdout: training")
        data.outcome.take(test).require_information(2, "holdout: testing")
        if unknown := int((~train & ~test).sum()):
            notes.append(f"{unknown} samples with no {rerun.holdout.column} are left out.")
        if not np.isin(data.strata[test], data.strata[train]).all():
            notes.append(_RESCALED.format("Held-out strata are absent from training"))
    elif rerun.kind == "studies":
        notes.append(
            "Each study is predicted by a model of the others, as a new study would be: its values are standardized "
            "without the outcome, and it gets the others' baseline, so calibration shows how the studies differ."
        )
    elif len(splits) < rerun.count:
        notes.append(f"There are events enough for only {len(splits)} of the {rerun.count} folds.")
    covariates = tuple(beyond_adjusters(cohort, clinical_model))
    clinical = encode(covariates, cohort.clinical, "clinical_model")
    studies = tuple(cohort.studies) if rerun.kind == "studies" else ()
    return Splits(
        data,
        cohort.samples,
        clinical,
        splits,
        np.ones(data.p, bool),
        notes,
        covariates,
        cohort.time_unit,
        studies=studies,
    )


_RESCALED = (
    "{}, so each feature there is centred and rescaled to its training spread, without the outcome. Absolute "
    "predictions use the training samples' baseline, so calibration shows any difference between the groups."
)


def external_splits(own: PreparedCohort, other: PreparedCohort, clinical_model: Sequence[str]) -> Splits:
    """The external samples follow the cohort's own, in strata of their own."""
    train, test = own.data, other.data
    X, measured = match_features(own, other)
    adjust = encode(train.covariates, other.clinical, "adjust, in the external cohort")
    usable, notes, refusal = _usable(own, other, np.isfinite(adjust.sum(axis=1)))
    if not measured.any():
        refusal = (
            f"the external cohort shares no feature id or symbol with this one: its ids look like "
            f"{str(test.feature_names[0])!r}, and these like {str(train.feature_names[0])!r}"
        )
    if refusal:
        X[:], measured[:], usable[:], adjust = 0, False, True, np.nan_to_num(adjust)
    outcome = _in_unit(test.outcome, other.time_unit, own.time_unit)
    covariates = tuple(beyond_adjusters(own, clinical_model))
    clinical = [
        encode(covariates, cohort.clinical, "clinical_model, in both cohorts") for cohort in (own, other)
    ]
    data = replace(
        train,
        X=np.vstack([train.X, X]),
        outcome=train.outcome.followed_by(outcome),
        adjust=np.vstack([train.adjust, adjust]),
        strata=np.concatenate([train.strata, test.strata + train.strata.max() + 1]),
    )
    split = np.arange(data.n) < train.n, np.concatenate([np.zeros(train.n, bool), usable])
    notes = [
        f"{measured.sum():,} of {train.p:,} features are found in the external cohort.",
        _RESCALED.format("The platform may differ"),
        *notes,
    ]
    if outcome is not test.outcome:
        notes.append(f"Its times are converted from {other.time_unit} to {own.time_unit}.")
    first, second = float(np.median(train.y)), float(np.median(outcome.y))
    if outcome.timed and max(first, second) > 6 * min(first, second):
        notes.append(
            f"Warning: the median times are {first:.3g} and {second:.3g}. If their units differ, only "
            "Harrell's C and its gain hold."
        )
    samples = np.concatenate([own.samples, other.samples])
    return Splits(
        data, samples, np.vstack(clinical), [split], measured, notes, covariates, own.time_unit, refusal
    )


def _usable(own: PreparedCohort, other: PreparedCohort, adjusted: Bools) -> tuple[Bools, list[str], str]:
    """The external samples that can be tested, why the others cannot, and a refusal if too few are left."""
    shared, notes = shared_patients(own, other), []
    usable = adjusted & ~shared
    if shared.any():
        notes.append(
            f"{shared.sum()} of the {len(shared)} external samples are from patients of the training cohort, and "
            "are left out."
        )
    if lacking := int((~adjusted & ~shared).sum()):
        notes.append(f"{lacking} external samples with a missing or unknown adjuster are left out.")
    events = other.data.outcome.take(usable).information
    if usable.sum() < LEAST_TO_RESCALE or events < 2:
        need = f"Validation needs {LEAST_TO_RESCALE} samples, with 2 {own.data.outcome.labels.information}"
        return usable, notes, " ".join([*notes, f"{need}; there are {usable.sum()}, with {events}"])
    return usable, notes, ""


def _in_unit(outcome: Outcome, unit: str, wanted: str) -> Outcome:
    if not isinstance(outcome, Survival) or unit == wanted or not {unit, wanted} <= PER_YEAR.keys():
        return outcome
    return with_times_scaled(outcome, PER_YEAR[wanted] / PER_YEAR[unit])
