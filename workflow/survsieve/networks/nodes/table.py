"""The nodes of a stand-alone network: the features of a user's table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from survsieve.cohort.clinical import find_column, without_missing
from survsieve.cohort.patients.amounts import covariate
from survsieve.cohort.store import PreparedCohort
from survsieve.config.networks import TableKeys
from survsieve.errors import InputError
from survsieve.io.files import listed
from survsieve.io.tables.cells import read_text_table
from survsieve.io.tables.matrix import read_labelled_matrix
from survsieve.networks.nodes.genes import node_table
from survsieve.networks.observations import MIN_SAMPLES, observe, require_size, without_outcome


def _columns(frame: pd.DataFrame, names: Sequence[str], file: str) -> pd.DataFrame:
    if unknown := [name for name in names if name not in frame]:
        raise InputError(f"{file} has no {listed(unknown)}; it has {listed(frame.columns)}")
    chosen = frame[list(dict.fromkeys(names))]
    if chosen.columns.has_duplicates:
        raise InputError(f"{file} has {chosen.columns[chosen.columns.duplicated()][0]!r} twice")
    return chosen


def _annotations(file: str, samples: pd.Index) -> pd.DataFrame:
    table = read_text_table(file)
    table.index = pd.Index(table.iloc[:, 0])
    for ids, where in ((table.index, file), (samples, "the table")):
        if ids.has_duplicates:
            raise InputError(f"sample {ids[ids.duplicated()][0]!r} is in {where} twice")
    if not samples.isin(table.index).any():
        raise InputError(
            f"the first column of {file} has none of the table's sample ids, such as {samples[0]!r}"
        )
    return table.reindex(samples)


def _read(keys: TableKeys, names: Sequence[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The features with samples in rows, and the named columns that describe the samples, as text."""
    values, labels = read_labelled_matrix(keys.table, has_ids=keys.samples_in == "columns")
    if keys.samples_in == "columns":
        values, labels = values.T, pd.DataFrame(index=values.columns)
    if keys.annotations:
        about = _annotations(keys.annotations, values.index)
    else:
        about = pd.concat([labels.reset_index(drop=True), values.reset_index(drop=True)], axis=1)
    found = {name: find_column(about.columns, name, keys.annotations or keys.table) for name in names}
    described = {
        name: without_missing(about[column].astype(object).fillna("").map(str)).set_axis(values.index)
        for name, column in found.items()
    }
    wanted = keys.features or [name for name in values.columns if name not in found.values()]
    require_size(len(wanted))
    return _columns(values, wanted, keys.table), pd.DataFrame(described, values.index)


def table_nodes(keys: TableKeys, columns: Sequence[str], serial: bool) -> tuple[PreparedCohort, pd.DataFrame]:
    """As `cohort_nodes`. Incomplete samples and constant features are left out, and the notes say so."""
    values, described = _read(keys, [*keys.adjust, *keys.strata, *columns])
    gaps = np.column_stack([values.isna(), described.isna()]).astype(bool)
    complete = ~gaps.any(axis=1)
    notes = [f"The nodes are features of {keys.table}, over {complete.sum():,} samples."]
    if not complete.all():
        worst = [*values.columns, *described.columns][gaps.sum(axis=0).argmax()]
        fact = (
            f"{(~complete).sum():,} of {len(values):,} samples have a missing value, most often in {worst!r}"
        )
        if serial or complete.sum() < MIN_SAMPLES:
            raise InputError(
                f"{keys.table}: {fact}; " + ("a series must have no gaps" if serial else "too few remain")
            )
        notes.append(f"{fact}, and are left out.")
    samples = values.index[complete].to_numpy(str)
    values, described = values[complete], described[complete]
    adjust = pd.DataFrame({name: covariate(described[name]) for name in keys.adjust}) if keys.adjust else None
    data = without_outcome(values, adjust, described[list(keys.strata)] if keys.strata else None)
    if keys.adjust or keys.strata:
        notes.append(f"Regressed out first: {', '.join(keys.strata + keys.adjust)}.")
    sizes = np.bincount(data.strata)
    if keys.strata:
        notes.append(f"There are {len(sizes)} strata, the smallest of size {sizes.min()}.")
    varies = observe(data).scale > 0
    if not varies.all():
        notes.append(f"Left out as constant: {listed(data.feature_names[~varies])}.")
    clinical = {column: described[column].tolist() for column in columns}
    nodes = PreparedCohort(data.keep(varies), samples, np.full(varies.sum(), ""), clinical, notes)
    return nodes, node_table(nodes, ["feature"] * nodes.data.p)
