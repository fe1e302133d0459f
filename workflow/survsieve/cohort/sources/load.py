"""Decide a cohort's source, once, and read its values on the scale that methods see."""

from collections.abc import Callable
from itertools import compress

import numpy as np
import pandas as pd

from survsieve.cohort.align import require_unique_ids
from survsieve.cohort.features import unique_names
from survsieve.cohort.genes import symbols_in
from survsieve.cohort.patients.barcodes import barcode
from survsieve.cohort.scale import to_analysis_scale
from survsieve.cohort.sources.arrays import Arrays
from survsieve.cohort.sources.cbioportal import Cbioportal
from survsieve.cohort.sources.embedded import Embedded
from survsieve.cohort.sources.gdc import Gdc
from survsieve.cohort.sources.geo import GeoSeries
from survsieve.cohort.sources.h5ad import H5ad, is_hdf5
from survsieve.cohort.sources.one_table import OneTable
from survsieve.cohort.sources.source import Files, Measurements, Source
from survsieve.cohort.sources.table import Table
from survsieve.config.preparation import SourceKeys
from survsieve.errors import InputError
from survsieve.io.files import listed
from survsieve.io.geo.annotation import read_symbols
from survsieve.io.geo.series import is_geo_file
from survsieve.io.tsv import read_table

# The first whose test holds.
SOURCES: dict[type[Source], Callable[[SourceKeys, Files], object]] = {
    Embedded: lambda settings, files: settings.embedded,
    Arrays: lambda settings, files: "arrays" in files,
    Cbioportal: lambda settings, files: settings.cbioportal,
    Gdc: lambda settings, files: settings.gdc,
    H5ad: lambda settings, files: "expression" in files and is_hdf5(files["expression"]),
    OneTable: lambda settings, files: settings.features,
    GeoSeries: lambda settings, files: (
        is_geo_file(files["expression"]) if "expression" in files else "series" in files
    ),
    Table: lambda settings, files: True,
}


def open_source(settings: SourceKeys, files: Files) -> Source:
    return next(kind for kind, applies in SOURCES.items() if applies(settings, files))(settings, files)


def load_values(source: Source) -> Measurements:
    found = source.read()
    if series := source.series:
        found.notes.insert(
            0, f"The samples are from GEO series {series.accession}, platform {series.platform}."
        )
    name_samples(found)
    return on_analysis_scale(source, found)


def name_samples(found: Measurements) -> None:
    """Each sample needs an id of its own."""
    values = found.values
    if "" in values.columns:
        raise InputError("the expression table has a sample without an id")
    if values.columns.has_duplicates and all(
        map(barcode, values.columns)
    ):  # aliquots, their barcodes cut short
        values.columns = pd.Index(unique_names(list(values.columns)))
    require_unique_ids(values.columns, "the expression table")


def on_analysis_scale(source: Source, found: Measurements) -> Measurements:
    values = found.values
    found.notes.append(f"The expression matrix has {values.shape[1]:,} samples and {len(values):,} features.")
    ids, samples = list(map(str, values.index)), list(map(str, values.columns))
    matrix, found.scale = values.to_numpy(np.float64), found.scale | {"scale": "log"}
    if not source.on_log_scale:
        matrix.flags.writeable = True  # nothing else holds these values, and a copy would double memory
        scale = source.usual_scale if source.settings.scale == "auto" else source.settings.scale
        scaled = to_analysis_scale(matrix, ids, samples, scale)
        matrix, found.scale = scaled.values, scaled.record
        found.notes += scaled.notes
        if any(scaled.reasons):
            ids = _set_aside(found, ids, scaled.reasons)
    found.values = pd.DataFrame(matrix, ids, samples, copy=False)
    return found


def _set_aside(found: Measurements, ids: list[str], reasons: list[str]) -> list[str]:
    """Move the features that have a reason into `dropped`, and return the ids of the others."""
    kept = [not reason for reason in reasons]
    table = pd.DataFrame({"input": ids, "symbol": found.symbols or "", "reason": reasons})
    found.dropped = table[table["reason"] != ""]
    found.symbols = found.symbols and list(compress(found.symbols, kept))
    found.accessions = found.accessions and list(compress(found.accessions, kept))
    return list(compress(ids, kept))


def load_symbols(source: Source, found: Measurements) -> list[str]:
    """Per feature; empty where unknown."""
    files = source.files
    if "annotation" in files:
        known = read_symbols(files["annotation"], source.series.platform if source.series else None)
        if not known.keys() & set(found.values.index):
            raise InputError(
                f"{files['annotation']} has no symbol for any feature, such as {listed(found.values.index, 3)}"
            )
    elif "symbols" in files:
        table = read_table(files["symbols"], ["feature", "symbol"])
        known = dict(zip(table["feature"], table["symbol"], strict=True))
    else:
        return found.symbols or symbols_in(found.values.index.tolist())
    return [known.get(feature, "") for feature in found.values.index]
