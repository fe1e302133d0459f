"""Decide a cohort's source, once, and read its values on the log2 scale."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from survsieve.cohort.align import require_unique_ids
from survsieve.cohort.features import unique_names
from survsieve.cohort.patients.barcodes import barcode
from survsieve.cohort.scale import to_log_scale
from survsieve.cohort.sources.arrays import Arrays
from survsieve.cohort.sources.cbioportal import Cbioportal
from survsieve.cohort.sources.embedded import Embedded
from survsieve.cohort.sources.geo import GeoSeries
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
    values = found.values
    if series := source.series:
        found.notes.insert(
            0, f"The samples are from GEO series {series.accession}, platform {series.platform}."
        )
    if "" in values.columns:
        raise InputError("the expression table has a sample without an id")
    if values.columns.has_duplicates and all(
        map(barcode, values.columns)
    ):  # aliquots, their barcodes cut short
        values.columns = pd.Index(unique_names(list(values.columns)))
    require_unique_ids(values.columns, "the expression table")
    found.notes.append(f"The expression matrix has {values.shape[1]:,} samples and {len(values):,} features.")
    matrix = values.to_numpy(np.float64)
    if not source.on_log_scale:
        matrix.flags.writeable = True  # nothing else holds these values, and a copy would double memory
        found.notes += to_log_scale(matrix, list(values.columns), source.settings.scale)
    found.values = pd.DataFrame(matrix, values.index.astype(str), values.columns.astype(str), copy=False)
    return found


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
        return found.symbols or [""] * len(found.values)
    return [known.get(feature, "") for feature in found.values.index]
