"""Apply a model to tables of new patients."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from survsieve.data import Floats, Ints
from survsieve.data.adjustment import stratum_means
from survsieve.data.arrays import finite_matrix
from survsieve.data.covariates import folded
from survsieve.errors import InputError
from survsieve.prediction.formula import Formula, Predictions

LEAST_TO_RESCALE = 10  # samples; fewer cannot estimate the scale of their platform
GROUPS = {0: "low", 1: "high"}


def score_patients(
    model: Formula,
    features: pd.DataFrame,
    clinical: pd.DataFrame | None = None,
    horizons: Sequence[float] | None = None,
    rescale: bool = False,
) -> pd.DataFrame:
    """Score one patient or many. Unless `rescale` is set, no patient's result depends on the others.

    Parameters
    ----------
    model : Formula
        From `Formula.load`, or a `RiskModel`'s `formula_`.
    features : DataFrame
        A row per patient, on the scale of the training values. Columns go by the model's ids or symbols.
    clinical : DataFrame, optional
        Text or numbers, indexed like `features`, in any order. It needs the model's clinical columns. A patient
        whose stratum is not given, or has no baseline in the model, gets the pooled one.
    horizons : list of float, optional
        By default the model's own.
    rescale : bool
        For another platform: give each feature, among these patients, its training mean and spread.

    Returns
    -------
    DataFrame
        `sample`, `score`, `gene_score`, `group`, a `risk_{time}` per horizon (in other families, `predicted`),
        and a `note` on what was assumed for the patient.

    Examples
    --------
    >>> from survsieve.prediction.estimator import RiskModel
    >>> X = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 3)), columns=["a", "b", "c"])
    >>> model = RiskModel().fit(X, X["a"] > 0).formula_
    >>> score_patients(model, pd.DataFrame({"a": [2], "b": [0], "c": [0]}))["group"].tolist()
    ['high']
    """
    table = pd.DataFrame(index=features.index) if clinical is None else _rows_of(clinical, features.index)
    values, coded, strata = (
        feature_values(model, features),
        coded_columns(model, table),
        find_strata(model, table),
    )
    if rescale:
        if len(values) < LEAST_TO_RESCALE:
            raise InputError(f"rescaling needs at least {LEAST_TO_RESCALE} patients; there are {len(values)}")
        values = model.features.centres + to_spread(values, strata, np.array(model.features.spreads))
        strata = np.full(len(values), -1)  # a stratum's own baseline expects that stratum's mean values
    times = (model.horizons if horizons is None else horizons) if model.kind.timed else [np.nan]
    made = model.predict(values, coded, strata, times)
    return prediction_table(model, features.index, made, times).assign(note=_notes(model, coded, strata))


def prediction_table(model: Formula, samples: Any, made: Predictions, times: Sequence[float]) -> pd.DataFrame:
    table = pd.DataFrame({"sample": samples, "score": made.score, "gene_score": made.gene_score})
    table["group"] = pd.Series(made.group).map(GROUPS)
    table[[f"risk_{time:g}" if model.kind.timed else "predicted" for time in times]] = made.expected
    return table


def to_spread(values: Floats, strata: Ints, spreads: Floats) -> Floats:
    """A new batch: centred within its strata, with the training samples' spreads. Constant columns become 0."""
    centred = values - stratum_means(values, strata)
    spread = centred.std(axis=0)
    centred *= spreads / np.where(spread > 1e-10 * np.abs(values).max(axis=0), spread, np.inf)
    return centred


def _rows_of(clinical: pd.DataFrame, samples: pd.Index) -> pd.DataFrame:
    if clinical.index.equals(samples):
        return clinical
    rows = clinical[clinical.index.isin(samples)]
    if len(absent := samples[~samples.isin(rows.index)]):
        raise InputError(
            f"the clinical table has no row for {len(absent)} of the samples, such as {absent[0]!r}"
        )
    if rows.index.has_duplicates:
        raise InputError(
            f"the clinical table has several rows for {rows.index[rows.index.duplicated()][0]!r}"
        )
    return rows.loc[samples]


def feature_values(model: Formula, features: pd.DataFrame) -> Floats:
    """The model's features, each found by its id or else by a symbol that is its alone."""
    own, columns, sharing = (
        model.features,
        defaultdict(list),
        pd.Series(model.features.symbols).duplicated(keep=False),
    )
    for position, name in enumerate(map(str, features.columns)):
        columns[name, "exact"].append(position)
        columns[name.strip().casefold(), "any case"].append(position)
    found = [
        columns[feature, "exact"]
        or columns[feature.casefold(), "any case"]
        or (columns[symbol.casefold(), "any case"] if symbol and not shared else [])
        for feature, symbol, shared in zip(own.ids, own.symbols, sharing, strict=True)
    ]
    if absent := [name for name, places in zip(own.names, found, strict=True) if not places]:
        raise InputError(
            f"{len(absent):,} of the model's {len(found):,} features are not among the columns: "
            f"{', '.join(absent[:5])}{', ...' if len(absent) > 5 else ''}"
        )
    if repeated := [name for name, places in zip(own.ids, found, strict=True) if len(places) > 1]:
        raise InputError(f"several columns go by the name of the model's feature {repeated[0]}")
    if not len(features):
        raise InputError("there is no patient to score")
    return finite_matrix(features.iloc[:, [places[0] for places in found]], "the table of features")


def _cells(table: pd.DataFrame, name: str) -> pd.Series | None:
    """A column by its name, with blank cells as missing."""
    for spelled in (str, folded):
        places = [
            place for place, column in enumerate(table.columns) if spelled(str(column)) == spelled(name)
        ]
        if len(places) > 1:
            raise InputError(f"several clinical columns are named {name}")
        if places:
            cells = table.iloc[:, places[0]].astype(object)
            return cells.where(cells.notna() & (cells.astype(str).str.strip() != ""), None)
    return None


def coded_columns(model: Formula, table: pd.DataFrame) -> Floats:
    """NaN only where the model allows a value to be missing."""
    blocks: list[Floats] = [np.empty((len(table), 0))]
    for term in model.clinical:
        if (cells := _cells(table, term.name)) is None:
            raise InputError(f"the model needs the clinical column {term.name}")
        coded = term.covariate.encode(cells)
        if (unknown := ~np.isfinite(coded).all(axis=1) & cells.notna().to_numpy()).any():
            known = f"one of {', '.join(term.levels)}" if term.levels else "a finite number"
            raise InputError(f"{term.name} must be {known}, not {cells[unknown].iloc[0]!r}")
        if not term.optional and cells.isna().any():
            raise InputError(f"{term.name} is missing for sample {cells.index[cells.isna()][0]}")
        blocks.append(coded)
    return np.hstack(blocks)


def find_strata(model: Formula, table: pd.DataFrame) -> Ints:
    """Positions in the model's strata; -1 for the pooled baseline."""
    columns = [_cells(table, name) for name in model.strata_columns]
    given = [cells.tolist() for cells in columns if cells is not None]
    if not model.strata or len(given) < len(columns):
        return np.full(len(table), -1)
    known = {
        tuple(map(spelled, stratum.levels)): position
        for spelled in (folded, str)
        for position, stratum in enumerate(model.strata)
    }
    rows = (() if None in row else tuple(map(str, row)) for row in zip(*given, strict=True))
    return np.array([known.get(row, known.get(tuple(map(folded, row)), -1)) for row in rows])


def _notes(model: Formula, coded: Floats, strata: Ints) -> list[str]:
    remarks: dict[str, Any] = {"baseline of all strata pooled": (strata < 0) & bool(model.strata)}
    first = 0
    for term in model.clinical:
        own = coded[:, first : (first := first + len(term.centres))]
        remarks[f"{term.name} is missing and taken as average"] = np.isnan(own).any(axis=1)
        if term.limits:
            outside = (own[:, 0] < term.limits[0]) | (own[:, 0] > term.limits[1])
            remarks[f"{term.name} is outside the training range"] = outside
    return ["; ".join(text for text, holds in remarks.items() if holds[row]) for row in range(len(coded))]
