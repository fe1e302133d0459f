"""Put new samples on a cohort's scale, by a record of how the cohort was prepared.

Nothing is estimated from the new table, so a patient gets the same values alone as among others.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from survsieve.cohort import scale
from survsieve.cohort.counts import Normalization
from survsieve.cohort.features import landmarks
from survsieve.cohort.genes import Genes, gather, match_genes
from survsieve.cohort.sources.source import Measurements
from survsieve.cohort.store import PreparedCohort
from survsieve.data import Bools, Floats
from survsieve.errors import InputError

Record = Mapping[str, Any]
FAR, ABSURD = 4, 20  # a sample's median distance from the training means, in standard deviations
# So many patients and features show a smaller shift, in standard deviations, or a ratio of spreads.
COHORT, COHORT_SHIFT, COHORT_RATIO = 10, 1, 3
_EXPECTED = {
    "counts": "raw read counts",
    "linear": "values on a linear scale, before any log",
    "log": "values on a log scale",
    "binary": "0 and 1",
    "codes": "small whole numbers",
    "proportions": "proportions",
    "standardized": "values standardized within each study of a pool",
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


def inputs_of(preparation: Record, features: Sequence[str], symbols: Sequence[str]) -> Genes:
    """What a new table must hold: the features' probes, and the genes by which counts are normalized."""
    probes = preparation.get("probes", {})
    inputs = {
        probe: symbol
        for name, symbol in zip(features, symbols, strict=True)
        for probe in probes.get(name, [name])
    }
    for name, symbol in zip(preparation.get("genes", ()), preparation.get("gene_symbols", ()), strict=True):
        inputs.setdefault(name, symbol)
    accessions = preparation.get("accessions", {})
    return Genes(list(inputs), list(inputs.values()), [accessions.get(name, "") for name in inputs])


def find_genes(wanted: Genes, given: Genes) -> list[list[int]]:
    """As `match_genes`, but another probe of the same gene is not the same measurement."""
    place = {name: position for position, name in enumerate(given.ids)}
    if all(
        name in place and given.symbols[place[name]] in ("", own)
        for name, own in zip(wanted.ids, wanted.symbols, strict=True)
    ):
        return [[place[name]] for name in wanted.ids]
    # A symbol may meet an id or an accession, but not just another symbol.
    matches = (
        match_genes(wanted, given, same_layout=True),
        match_genes(replace(wanted, symbols=[""] * len(wanted.ids)), given, same_layout=True),
        match_genes(wanted, replace(given, symbols=[""] * len(given.ids)), same_layout=True),
    )
    return [found if found in others else [] for found, *others in zip(*matches, strict=True)]


def on_training_scale(
    found: Measurements,
    preparation: Record,
    features: Sequence[str],
    symbols: Sequence[str],
    file: str | Path,
) -> tuple[pd.DataFrame, Bools]:
    """A row per sample and a column for each of `features`; and which of those the file has.

    `preparation` is `PreparedCohort.preparation`, and `symbols` are the features' own, empty where unknown. A gap is
    NaN, unless the feature had gaps in training too: then it gets the median that they got.
    """
    wanted = inputs_of(preparation, features, symbols)
    sources = find_genes(wanted, found.genes)
    place = {name: position for position, name in enumerate(wanted.ids)}
    probes = [
        [place[probe] for probe in preparation.get("probes", {}).get(name, [name])] for name in features
    ]
    # One column, named by a gene, cannot stand for two of its probes that the model keeps apart.
    uses = Counter(column for own in probes for column in {c for probe in own for c in sources[probe]})
    present = np.array(
        [all(sources[probe] and uses[sources[probe][0]] == 1 for probe in own) for own in probes], bool
    )
    if not present.any():
        return pd.DataFrame(np.nan, found.values.columns, list(features)), present
    raw = np.array(found.values.to_numpy(np.float64).T, order="C")
    scale.blank_missing_codes(raw)
    if preparation.get("scale") == "counts":
        values = _log_cpm(raw, sources, [place[name] for name in preparation["genes"]], preparation, file)
    else:
        values = _rescaled(raw, sources, preparation, file)
    mostly_there = 2 * np.isnan(values).sum(axis=1) <= values.shape[1]
    for name, median in preparation.get("medians", {}).items():
        if name in place:
            values[mostly_there & np.isnan(values[:, place[name]]), place[name]] = median
    values = gather(values, probes)[0]
    values[:, ~present] = np.nan
    result = pd.DataFrame(values, found.values.columns, list(features), copy=False)
    if present.all():  # else that is the first thing to say
        _require_training_scale(result, preparation, file)
    return result, present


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
    if np.fmin.reduce(values, axis=None) < 0 or (preparation["whole"] and scale.whole_share(values) < 0.3):
        raise _other_scale(
            file, preparation, "these are not whole numbers, as if normalized or logged already"
        )
    frozen = Normalization(
        np.array(preparation["reference"]), preparation["mean_factor"], preparation["mean_library"]
    )
    frozen.to_log_cpm(values.T, np.array([frozen.library_size(sample[genes]) for sample in values]))
    return values


def _standardized(table: pd.DataFrame, preparation: Record) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The landmarks' values in training's standard deviations from training's means; and those means and spreads."""
    marks = {} if preparation.get("scale") == "binary" else preparation.get("landmarks", {})
    known = pd.DataFrame(list(marks.values()), list(marks), ["mean", "sd"], dtype=float)
    known = known[known.index.isin(table.columns) & (known["sd"] > 0)]
    return (table[known.index] - known["mean"]) / known["sd"].clip(lower=known["sd"].median()), known


def distances(table: pd.DataFrame, preparation: Record) -> pd.Series:
    """Each sample's median distance from the training means, in standard deviations."""
    return _standardized(table, preparation)[0].abs().median(axis=1)


def _require_training_scale(table: pd.DataFrame, preparation: Record, file: str | Path) -> None:
    z, known = _standardized(table, preparation)
    if known.empty:
        return
    seen, distance = table[known.index], z.abs().median(axis=1)
    enough = z.count(axis=1) >= 3  # one or two genes may be far out in an ordinary patient
    if (enough & (distance > FAR)).mean() > 0.5 or (distance > ABSURD * (5 - 4 * enough)).any():
        sample = distance.idxmax()
        evidence = (
            f"once prepared alike, the values of {sample!r} lie around {seen.loc[sample].median():.3g}, where those "
            f"of training lay around {known['mean'].median():.3g} with a spread of {known['sd'].median():.2g}"
        )
        raise _other_scale(file, preparation, evidence)
    if min(seen.drop_duplicates().shape) < COHORT or preparation.get("scale") == "codes":
        return
    shift, ratio = z.mean().abs().median(), (seen.std() / known["sd"]).median()
    if shift > COHORT_SHIFT + 2 / np.sqrt(len(z)) or ratio > COHORT_RATIO or 0 < ratio < 1 / COHORT_RATIO:
        evidence = (
            f"once prepared alike, a typical feature's mean is {shift:.1f} standard deviations from that of training, "
            f"and its spread {ratio:.2g} times as large"
        )
        raise _other_scale(file, preparation, evidence)
