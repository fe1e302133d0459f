"""Put new samples on a cohort's scale, by a record of how the cohort was prepared.

Nothing is estimated from the new table, so a patient gets the same values alone as among others.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from survsieve.cohort import scale
from survsieve.cohort.align import require_unique_ids
from survsieve.cohort.counts import Normalization
from survsieve.cohort.features import landmarks, unique_names
from survsieve.cohort.genes import Genes, gather, match_genes, read_labels, symbols_in
from survsieve.cohort.store import PreparedCohort
from survsieve.data import Floats
from survsieve.errors import InputError
from survsieve.io.files import listed
from survsieve.io.tables.matrix import read_matrix
from survsieve.io.tables.names import is_id_name

Record = Mapping[str, Any]
FAR, ABSURD = 4, 20  # a sample's median distance from the training means, in standard deviations
_EXPECTED = {
    "counts": "raw read counts",
    "linear": "values on a linear scale, before any log",
    "log": "values on a log scale",
    "binary": "0 and 1",
    "codes": "small whole numbers",
    "none": "values in its own unit",
}


def preparation_for(cohort: PreparedCohort, columns: Sequence[int]) -> dict[str, Any]:
    """The cohort's record, cut down to what a model of these columns needs."""
    record, names = dict(cohort.preparation), cohort.data.feature_names[list(columns)].tolist()
    wanted = {*names, *(probe for name in names for probe in record.get("probes", {}).get(name, ()))}
    wanted.update(record.get("genes", ()))
    for key in record.keys() & {"probes", "medians", "accessions"}:
        record[key] = {name: value for name, value in record[key].items() if name in wanted}
    return record | {"landmarks": landmarks(cohort.data.X, cohort.data.feature_names, list(columns))}


def read_new_samples(
    file: str | Path,
    preparation: Record,
    features: Sequence[str],
    symbols: Sequence[str],
    sheet: str | None = None,
) -> pd.DataFrame:
    """A row per sample of `file`, and a column for each of `features`, on the training scale.

    `preparation` is `PreparedCohort.preparation`, and `symbols` are the features' own, empty where unknown. Samples
    may be in rows or in columns. A feature that the table lacks is NaN. So is a gap, unless the feature had gaps in
    training too: then it gets the median that they got.
    """
    probes = [preparation.get("probes", {}).get(name, [name]) for name in features]
    inputs = {probe: symbol for own, symbol in zip(probes, symbols, strict=True) for probe in own}
    for name, symbol in zip(preparation.get("genes", ()), preparation.get("gene_symbols", ()), strict=True):
        inputs.setdefault(name, symbol)
    names, accessions = list(inputs), preparation.get("accessions", {})
    wanted = Genes(names, list(inputs.values()), [accessions.get(name, "") for name in names])
    table, sources = _read(file, wanted, sheet)
    raw = table.to_numpy(np.float64, copy=True)
    scale.blank_missing_codes(raw)
    place = {name: position for position, name in enumerate(names)}
    if preparation.get("scale") == "counts":
        values = _log_cpm(raw, sources, [place[name] for name in preparation["genes"]], preparation, file)
    else:
        values = _rescaled(raw, sources, preparation, file)
    for name, median in preparation.get("medians", {}).items():
        if name in place and sources[place[name]]:
            np.nan_to_num(values[:, place[name]], copy=False, nan=median)
    present = [[place[probe] for probe in own if sources[place[probe]]] for own in probes]
    values, found = gather(values, present)
    values[:, ~found] = np.nan
    result = pd.DataFrame(values, table.index, list(features), copy=False)
    _require_training_scale(result, preparation, file)
    return result


def _read(file: str | Path, wanted: Genes, sheet: str | None) -> tuple[pd.DataFrame, list[list[int]]]:
    """The table with samples in rows, and its columns for each wanted gene."""

    def find(
        ids: Sequence[str], symbols: Sequence[str] | None = None, accessions: Sequence[str] = ()
    ) -> list[list[int]]:
        genes = Genes(unique_names(ids), symbols or symbols_in(ids), accessions or [""] * len(ids))
        return match_genes(wanted, genes, same_layout=True)

    def in_header(header: Sequence[str]) -> list[int]:
        """Numbers in a header are more likely samples than Entrez ids, unless most of the genes are there."""
        columns = sorted({column for found in find(header) for column in found})
        by_chance = all(header[column].isdecimal() for column in columns) and 2 * len(columns) < len(
            wanted.ids
        )
        return [] if by_chance else columns

    values, text, _, _ = read_matrix(file, has_ids=True, features=in_header, sheet=sheet)
    if in_header(list(values.columns)):
        named = [name for name in text.columns if is_id_name(name)]
        table = values.set_axis(text[named].iloc[:, 0].tolist()) if named else values
        sources = find(list(values.columns))
    else:
        table, sources = values.T, find(*read_labels(text)[:3])
    if not any(sources):
        raise InputError(
            f"{file} has none of the model's features, such as {listed(wanted.ids, 4)}. Its rows start with "
            f"{listed(values.index, 3)}, and its columns with {listed(values.columns, 3)}"
        )
    require_unique_ids(table.index, str(file))
    return table, sources


def _other_scale(file: str | Path, preparation: Record, evidence: str) -> InputError:
    kind = preparation.get("scale", "none")
    return InputError(
        f"{file} is on another scale: the model was trained on {_EXPECTED.get(kind, kind)}, but {evidence}"
    )


def _rescaled(raw: Floats, sources: list[list[int]], preparation: Record, file: str | Path) -> Floats:
    kind, used = preparation.get("scale"), raw[:, sorted({column for own in sources for column in own})]
    used = used[~np.isnan(used)]
    if kind == "linear":
        if np.count_nonzero(used < 0) > 0.4 * len(used):
            raise _other_scale(file, preparation, "many of these values are negative")
        scale.take_logs(raw, preparation["offset"])
    odd = used[(used < 0) | (used > 1) | ((used % 1 != 0) & (kind == "binary"))]
    if kind in ("binary", "proportions") and len(odd):
        raise _other_scale(file, preparation, f"it holds {odd[0]:g}")
    return gather(raw, sources)[0]


def _log_cpm(
    raw: Floats, sources: list[list[int]], genes: list[int], preparation: Record, file: str | Path
) -> Floats:
    values, found = gather(raw, sources)
    values[:, ~found] = np.nan
    if 2 * found[genes].sum() < len(genes):
        raise InputError(
            f"{file} has only {found[genes].sum():,} of the {len(genes):,} genes by which counts are normalized. "
            "Give each sample's counts of all genes, not only of those in the model"
        )
    for sample in values:
        if scale.are_logged_counts(sample):
            scale.undo_logged_counts(sample)
    if np.nanmin(values) < 0 or (preparation["whole"] and scale.whole_share(values) < 0.3):
        raise _other_scale(
            file, preparation, "these are not whole numbers, as if normalized or logged already"
        )
    frozen = Normalization(
        np.array(preparation["reference"]), preparation["mean_factor"], preparation["mean_library"]
    )
    frozen.to_log_cpm(values.T, np.array([frozen.library_size(sample[genes]) for sample in values]))
    return values


def _require_training_scale(table: pd.DataFrame, preparation: Record, file: str | Path) -> None:
    known = pd.DataFrame(preparation.get("landmarks", {}), index=["mean", "sd"], dtype=float)
    known = known.loc[:, known.columns.intersection(table.columns)]
    if known.empty or preparation.get("scale") == "binary":
        return
    seen, spread = table[known.columns], known.loc["sd"].clip(lower=known.loc["sd"].median())
    distance = ((seen - known.loc["mean"]).abs() / spread).median(axis=1)
    enough = seen.count(axis=1) >= 3  # one or two genes may be far out in an ordinary patient
    if (enough & (distance > FAR)).mean() > 0.5 or (distance > ABSURD * (5 - 4 * enough)).any():
        sample = distance.idxmax()
        evidence = (
            f"once prepared alike, the values of {sample!r} lie around {seen.loc[sample].median():.3g}, where those "
            f"of training lay around {known.loc['mean'].median():.3g} with a spread of {spread.median():.2g}"
        )
        raise _other_scale(file, preparation, evidence)
