"""Join a cohort's expression and clinical values into a data set."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from survsieve.cohort.features import prepare_features, unique_names
from survsieve.cohort.patients.barcodes import barcode
from survsieve.cohort.patients.join import join_tables
from survsieve.cohort.patients.levels import merge_rare_levels
from survsieve.cohort.repeats import require_no_repeats
from survsieve.cohort.samples import choose_samples
from survsieve.cohort.sources.load import (
    load_symbols,
    load_values,
    open_source,
)
from survsieve.cohort.sources.source import Files, Measurements, Source
from survsieve.cohort.store import PreparedCohort
from survsieve.config.preparation import Preparation, Status
from survsieve.data import Dataset, make_dataset
from survsieve.data.adjustment import Adjustment
from survsieve.data.covariates import folded
from survsieve.errors import InputError
from survsieve.io.files import listed

_EMBEDDED_OUTCOME = {"time": "years", "status": Status(column="status", event=("dead",), censored=("alive",))}


def with_embedded_outcome(settings: Preparation) -> Preparation:
    is_default = settings.embedded and not (settings.time or settings.outcome)
    return settings.model_copy(update=_EMBEDDED_OUTCOME) if is_default else settings


def prepare_cohort(settings: Preparation, files: Files) -> tuple[PreparedCohort, pd.DataFrame, pd.DataFrame]:
    """The cohort, and tables that account for every sample and for every feature."""
    settings = with_embedded_outcome(settings)
    source = open_source(settings, files)
    tables = source.require_tables()
    found = load_values(source)
    values = found.values
    _require_no_outcome_among(values.index, settings)
    # Beside a source's own fields, id_column has already done its work.
    id_column = None if source.fields is not None and source.users_tables else settings.id_column
    if settings.features:
        id_column = next(iter(tables.values())).columns[0]
    joined = join_tables(tables, list(values.columns), id_column, settings.subset, settings.missing)
    if not settings.patient and source.patient_column in joined.table:
        settings = settings.model_copy(update={"patient": source.patient_column})
    samples = choose_samples(joined, _gaps(values), settings)
    clinical = samples.clinical
    symbols = load_symbols(source, found)
    features = prepare_features(values, clinical.index, symbols, settings, found.dropped)
    record = _record(source, found, symbols) | features.record
    data = make_dataset(features.X, samples.y, settings.family, ties=settings.ties, **samples.options)
    strata = clinical[list(settings.strata)].astype(str)
    data, covariate_notes = with_covariates(data, clinical[list(settings.adjust)], strata, settings)
    if not settings.patient and not all(map(barcode, clinical.index)):
        require_no_repeats(data, clinical.index.tolist())
    cohort = PreparedCohort(
        replace(data, features=np.array(features.names)),
        clinical.index.to_numpy(str),
        np.array(features.symbols),
        clinical.astype(object).where(clinical.notna(), None).to_dict("list"),
        found.notes + samples.notes + covariate_notes + features.notes,
        record,
        samples.time_unit,
    )
    return cohort, samples.account, features.account


def _record(source: Source, found: Measurements, symbols: list[str]) -> dict[str, Any]:
    record, ids = dict(found.scale), unique_names(found.values.index.tolist())
    record["platform"] = source.series.platform if source.series else source.settings.platform
    if record["scale"] == "counts":
        record |= {"genes": ids, "gene_symbols": symbols}
    if found.accessions:
        record["accessions"] = {
            name: known for name, known in zip(ids, found.accessions, strict=True) if known
        }
    return record


def with_covariates(
    data: Dataset, adjust: pd.DataFrame, strata: pd.DataFrame, settings: Preparation
) -> tuple[Dataset, list[str]]:
    """The data set with these columns coded and checked, and notes on them."""
    adjust, merged, notes = merge_rare_levels(adjust)
    coded = make_dataset(data.X[:, :1], np.arange(data.n), "gaussian", adjust, strata)  # any outcome will do
    data = replace(data, adjust=coded.adjust, strata=coded.strata, covariates=coded.covariates)
    _check_covariates(data, adjust, settings)
    covariates = tuple(
        replace(own, merged=tuple(merged.get(own.name, {}).items())) for own in data.covariates
    )
    return replace(data, covariates=covariates), _covariate_notes(data, adjust, settings) + notes


def _gaps(values: pd.DataFrame) -> pd.Series:
    """Each sample's share of missing values, among the features that most samples have."""
    absent = np.isnan(values.to_numpy())
    usual = 2 * np.count_nonzero(absent, axis=1) <= absent.shape[1]
    return pd.Series(absent.sum(axis=0, where=usual[:, None]) / max(usual.sum(), 1), values.columns)


def _require_no_outcome_among(features: pd.Index, settings: Preparation) -> None:
    names = set(map(folded, settings.outcome_columns))
    if leaked := [feature for feature in features if folded(feature) in names]:
        raise InputError(
            f"the expression table has a feature {listed(leaked)}, named like the outcome, which it would predict "
            "perfectly; remove it, leave it out of features, or rename the clinical column"
        )


def _check_covariates(data: Dataset, adjust: pd.DataFrame, settings: Preparation) -> None:
    sizes = np.bincount(data.strata)
    if 2 * len(sizes) > data.n:
        raise InputError(
            f"strata {listed(settings.strata)} make {len(sizes)} groups of {data.n} samples; "
            "a continuous column belongs under adjust"
        )
    if constant := [name for name, column in adjust.items() if column.nunique() < 2]:
        raise InputError(f"adjust: {listed(constant)} has one value in all included samples; leave it out")
    for count, name in enumerate(data.adjusters, 1):
        if Adjustment(data.adjust[:, :count], data.strata).basis.shape[1] < count:
            raise InputError(
                f"adjust: {name!r} is determined by the strata and the other adjusters; leave one of them out"
            )


def _covariate_notes(data: Dataset, adjust: pd.DataFrame, settings: Preparation) -> list[str]:
    terms = [
        f"{name} (linear)"
        if pd.api.types.is_numeric_dtype(column)
        else f"{name} ({column.nunique()} categories, against {min(column)})"
        for name, column in adjust.items()
    ]
    notes = [f"Every model is adjusted for {', '.join(terms)}."] if terms else []
    if settings.strata:
        notes.append(
            f"Every model is stratified by {' and '.join(settings.strata)} ({data.strata.max() + 1} strata)."
        )
    return notes
