"""Join prepared cohorts into one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from survsieve.cohort.pool.clinical import (
    filled_adjusters,
    joined_columns,
    require_one_coding,
    studies_without,
)
from survsieve.cohort.pool.genes import PooledFeatures, feature_account, pooled_features
from survsieve.cohort.pool.member import Member
from survsieve.cohort.pool.patients import (
    counted_elsewhere,
    pooled_outcome,
    sample_account,
    sample_names,
    time_factors,
)
from survsieve.cohort.prepare import with_covariates
from survsieve.cohort.store import PartialFeatures, PreparedCohort
from survsieve.config.cohorts import Cohort
from survsieve.config.preparation import STUDY
from survsieve.data import Dataset, Ints, Outcome
from survsieve.data.outcomes.survival import Survival
from survsieve.errors import InputError
from survsieve.io.files import listed

LEAST_PATIENTS = 5  # in a study; fewer give no spread to standardize by


@dataclass(frozen=True)
class Pool:
    cohort: PreparedCohort  # with the features that every study has
    partial: PartialFeatures
    samples: pd.DataFrame
    features: pd.DataFrame

    def matrix(self) -> pd.DataFrame:
        """All features, in rows."""
        ids = np.concatenate([self.cohort.data.feature_names, self.partial.ids])
        return pd.DataFrame(
            np.vstack([self.cohort.data.X.T, self.partial.X.T]), ids, self.cohort.samples, copy=False
        )


def pool_cohorts(settings: Cohort, members: Sequence[Member]) -> Pool:
    factors, unit, time_notes = time_factors(members, settings.time_unit)
    clinical = joined_columns(members, settings)
    lacking = studies_without(clinical, members, settings)
    reasons = _exclusions(members, clinical, lacking)
    kept = [(own == "").to_numpy() for own in reasons]
    clinical = clinical[np.concatenate(kept)].reset_index(drop=True)
    for name, studies in lacking.items():
        clinical[name] = clinical[name].mask(clinical[STUDY].isin(studies))
    for name in filter(None, [*settings.adjust, *settings.clinical_model, settings.treatment]):
        require_one_coding(clinical, name)
    study = np.repeat(np.arange(len(members)), [rows.sum() for rows in kept])
    features, outcome = pooled_features(members, kept, study), pooled_outcome(members, kept, factors)
    common, ids, symbols = (
        features.measured.all(axis=0),
        *map(np.array, (features.genes.ids, features.genes.symbols)),
    )
    if not common.any():
        seen = "; ".join(
            f"{own.name} has {listed(own.cohort.data.feature_names.tolist(), 2)}" for own in members
        )
        raise InputError(
            f"no feature is in every study, by id or by symbol: {seen}. Give a study of probes its annotation, or "
            "leave it out of the pool"
        )
    own_strata = np.concatenate(
        [own.cohort.data.strata[rows] for own, rows in zip(members, kept, strict=True)]
    )
    strata = (
        clinical[list(settings.strata[1:])].astype(str).assign(**{STUDY: study * len(study) + own_strata})
    )
    outcome = replace(outcome, ties=settings.ties) if isinstance(outcome, Survival) else outcome
    data = Dataset(
        features.X.compress(common, axis=1), outcome, np.empty((len(study), 0)), study, ids[common]
    )
    data, covariate_notes = with_covariates(data, filled_adjusters(clinical, settings), strata, settings)
    names, some = sample_names(members, kept), features.measured.any(axis=0) & ~common
    record = _record(members, features, outcome, study, lacking)
    notes = _patient_notes(members, reasons) + time_notes + _outcome_notes(members) + covariate_notes
    cohort = PreparedCohort(
        data,
        np.array(names),
        symbols[common],
        clinical.astype(object).where(clinical.notna(), None).to_dict("list"),
        notes + _own_covariate_notes(members, lacking) + _feature_notes(features, int(some.sum())),
        record,
        unit,
    )
    partial = PartialFeatures(features.X.compress(some, axis=1), ids[some], symbols[some])
    return Pool(
        cohort, partial, sample_account(members, reasons, factors, names), feature_account(members, features)
    )


def _exclusions(
    members: Sequence[Member], clinical: pd.DataFrame, lacking: dict[str, list[str]]
) -> list[pd.Series]:
    """For each member's patients, why the pool leaves them out; empty if it does not."""
    reasons = counted_elsewhere(members)
    for member, own in zip(members, reasons, strict=True):
        cells = clinical[clinical[STUDY] == member.name]
        for name in (name for name, studies in lacking.items() if member.name not in studies):
            own[cells[name].isna().to_numpy() & (own == "")] = f"{name} is missing"
        if (left := (own == "").sum()) < LEAST_PATIENTS:
            raise InputError(
                f"{member.name} adds {left} patients to the pool, and a study needs {LEAST_PATIENTS}; leave it out"
                + f". Excluded: {_tally(own)}" * bool(left < len(own))
            )
    return reasons


def _tally(reasons: pd.Series) -> str:
    return "; ".join(f"{why} ({count:,})" for why, count in reasons[reasons != ""].value_counts().items())


def _record(
    members: Sequence[Member],
    features: PooledFeatures,
    outcome: Outcome,
    study: Ints,
    lacking: dict[str, list[str]],
) -> dict[str, Any]:
    common, genes = np.all(features.measured, axis=0), features.genes
    studies = [
        {
            "name": member.name,
            "samples": int((study == place).sum()),
            "events": int(outcome.event[study == place].sum()),
            "features": int(features.measured[place].sum()),
            "competing": "competing" in member.cohort.data.outcome.arrays,
            "strata": list(member.settings.strata),
            "not_adjusted_for": [name for name, without in lacking.items() if member.name in without],
        }
        for place, member in enumerate(members)
    ]
    return {
        "scale": "binary" if features.indicators[common].all() else "standardized",
        "studies": studies,
        "features_of_some_studies": int((features.measured.any(axis=0) & ~common).sum()),
        "accessions": {
            name: own
            for name, own in compress(zip(genes.ids, genes.accessions, strict=True), common.tolist())
            if own
        },
    }


def _patient_notes(members: Sequence[Member], reasons: Sequence[pd.Series]) -> list[str]:
    sizes = [f"{member.name} ({(own == '').sum():,})" for member, own in zip(members, reasons, strict=True)]
    every = pd.concat(list(reasons))
    notes = [f"{(every == '').sum():,} patients of {len(members)} studies were pooled: {', '.join(sizes)}."]
    notes.append("Each study was first prepared on its own, and a patient who is in several counts once.")
    return notes + [f"The pool then left out: {_tally(every)}."] * bool(_tally(every))


def _outcome_notes(members: Sequence[Member]) -> list[str]:
    notes = []
    for field, text in (("entry", "Entry is delayed"), ("competing", "Competing events are recorded")):
        having = [member.name for member in members if field in member.cohort.data.outcome.arrays]
        if having:
            notes.append(f"{text} in {'all studies' if len(having) == len(members) else ', '.join(having)}.")
    return notes


def _own_covariate_notes(members: Sequence[Member], lacking: dict[str, list[str]]) -> list[str]:
    notes = [
        f"Within {member.name}, the strata include {' and '.join(member.settings.strata)}."
        for member in members
        if member.settings.strata
    ]
    return notes + [
        f"{name} is not known in {', '.join(studies)}, so only the other studies are adjusted for it."
        for name, studies in lacking.items()
        if studies
    ]


def _feature_notes(features: PooledFeatures, partial: int) -> list[str]:
    common, left = features.measured.all(axis=0).sum(), features.indicators & features.measured.any(axis=0)
    notes = [f"Features were matched by id, accession or gene symbol, and {common:,} are in every study."]
    if partial:
        notes.append(
            f"Another {partial:,} are in only some; each was tested on its own in those, and left out of every "
            "analysis of several features together."
        )
    if averaged := sum(max(map(len, own)) > 1 for own in zip(*features.sources, strict=True)):
        notes.append(f"For {averaged:,} features, a study's several probes of the gene were averaged.")
    if left.sum() < common + partial:
        notes.append("Values were standardized to mean 0 and standard deviation 1 within each study.")
    return notes + [f"Features that are 0 or 1 ({left.sum():,}) were left as they are."] * bool(left.any())
