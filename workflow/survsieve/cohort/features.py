"""From probes to the features that methods see. Nothing here is given the outcome."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from survsieve.config.preparation import FeatureKeys
from survsieve.data import Bools, Floats, Ints
from survsieve.errors import InputError
from survsieve.io.files import listed
from survsieve.io.geo.annotation import SEPARATOR

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"\d\d?[-. ]+{_MONTH}([- ]\d+)?|{_MONTH}[- ]\d\d|\d{{4}}-\d\d-\d\d( [\d:]+)?|\d\d?[/.]\d\d?[/.]\d{{2,4}}",
    re.IGNORECASE,
)
_VALUES_PER_CHUNK = 500_000
_LANDMARKS = 200


@dataclass(frozen=True)
class PreparedFeatures:
    X: Floats  # samples in rows
    names: list[str]
    symbols: list[str]
    account: pd.DataFrame  # every input feature
    notes: list[str]
    record: dict[str, Any]  # as JSON: what new samples need to become the same features


def unique_names(ids: Sequence[str]) -> list[str]:
    """A repeated id is numbered from its second use: A, A (2)."""
    taken, uses, names = set(ids), Counter[str](), []
    for name in ids:
        uses[name] += 1
        if name and uses[name] == 1:
            names.append(name)
            continue
        while (numbered := f"{name or 'unnamed'} ({uses[name]})") in taken:
            uses[name] += 1
        taken.add(numbered)
        names.append(numbered)
    return names


def prepare_features(
    values: pd.DataFrame,
    samples: pd.Index,
    symbols: list[str],
    settings: FeatureKeys,
    earlier: pd.DataFrame | None = None,
) -> PreparedFeatures:
    """`values` has features in rows. It is worked through in chunks, so that only the result is a second copy.

    `earlier` lists the features that are gone already, with input, symbol and reason.
    """
    matrix, columns, ids = values.to_numpy(), values.columns.get_indexer(samples), values.index.tolist()
    table = _statistics(matrix, columns).assign(input=unique_names(ids), symbol=symbols, reason="")
    notes = _naming_notes(ids, symbols, settings)
    if settings.multi_gene == "first":
        table["symbol"] = [symbol.partition(SEPARATOR)[0] for symbol in symbols]
    # Without symbols, the ids may be genes themselves.
    table["gene"] = table["symbol"] if any(symbols) else ids
    _drop_unusable(table, settings)
    _collapse(table, settings)
    _drop_uninformative(table, settings)
    kept = table[table["reason"] == ""]
    if earlier is not None:
        table = pd.concat([table, earlier], ignore_index=True)
    dropped = "; ".join(f"{why} ({count:,})" for why, count in table["reason"].value_counts().items() if why)
    if kept.empty:
        raise InputError(f"no feature is left. Dropped: {dropped}")
    first = kept.drop_duplicates("feature")
    notes.append(
        f"{len(first):,} features were analysed, from {len(table):,} in the input"
        + (f". Dropped without regard to the outcome: {dropped}." if dropped else "; none was dropped.")
    )
    if gaps := int(kept["gaps"].sum()):
        notes.append(
            f"Missing values ({gaps:,}, in {np.count_nonzero(kept['gaps']):,} features) were replaced by the "
            "feature's median."
        )
    account = table.assign(
        feature=table["feature"].where(table["reason"] == "", ""), included=table["reason"] == ""
    )
    account = account[["input", "symbol", "feature", "included", "reason", "mean", "sd", "missing"]]
    X, with_gaps = _assemble(matrix, columns, kept), kept[kept["gaps"] > 0]
    record: dict[str, Any] = {
        "collapse": settings.collapse,
        "medians": dict(zip(with_gaps["input"], with_gaps["fill"], strict=True)),
    }
    record["landmarks"] = landmarks(X, first["feature"].tolist(), range(len(first)))
    if settings.collapse != "none":
        record["probes"] = kept.groupby("feature", sort=False)["input"].agg(list).to_dict()
    return PreparedFeatures(X, first["feature"].tolist(), first["symbol"].tolist(), account, notes, record)


def landmarks(
    X: Floats, names: Sequence[str] | NDArray[np.str_], among: Sequence[int]
) -> dict[str, list[float]]:
    """The mean and standard deviation of some columns, by which a table on another scale is known."""
    columns = list(among[:: len(among) // _LANDMARKS + 1])
    return {
        str(names[j]): [float(f"{value:.4g}") for value in (X[:, j].mean(), X[:, j].std())] for j in columns
    }


def _chunks(matrix: Floats, rows: Ints, columns: Ints) -> Iterator[tuple[slice, Floats, Bools]]:
    """Some rows at a time, with gaps filled by the row's median, and where the gaps were."""
    step = max(1, _VALUES_PER_CHUNK // len(columns))
    for start in range(0, len(rows), step):
        part = slice(start, start + step)
        block = np.ascontiguousarray(matrix[rows[part]].take(columns, axis=1))
        absent = np.isnan(block)
        gaps = absent.sum(axis=1)
        if (some := (gaps > 0) & (gaps < len(columns))).any():
            block[some] = np.where(
                absent[some], np.nanmedian(block[some], axis=1, keepdims=True), block[some]
            )
        yield part, block, absent


def _statistics(matrix: Floats, columns: Ints) -> pd.DataFrame:
    parts = [
        pd.DataFrame(
            {
                "gaps": absent.sum(axis=1),
                "fill": block[np.arange(len(block)), absent.argmax(axis=1)],
                "missing": absent.mean(axis=1),
                "mean": block.mean(axis=1),
                "sd": block.std(axis=1, ddof=1),
                "constant": np.ptp(block, axis=1) == 0,
                "digest": [hashlib.sha256(row).digest() for row in block + 0.0],  # the sum turns -0 into 0
            }
        )
        for _, block, absent in _chunks(matrix, np.arange(len(matrix)), columns)
    ]
    return pd.concat(parts, ignore_index=True)


def _drop(table: pd.DataFrame, which: pd.Series, reason: str) -> None:
    table.loc[which.reindex(table.index, fill_value=False) & (table["reason"] == ""), "reason"] = reason


def _left(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["reason"] == ""]


def _drop_unusable(table: pd.DataFrame, settings: FeatureKeys) -> None:
    _drop(
        table,
        table["missing"] > settings.max_missing,
        f"missing in over {settings.max_missing:.0%} of samples",
    )
    _drop(table, table["constant"], "constant")
    if settings.drop_unannotated:
        _drop(table, table["symbol"] == "", "no gene symbol")
    if settings.multi_gene == "drop":
        _drop(table, table["symbol"].str.contains(SEPARATOR), "several genes")
    _drop(table, _left(table)["digest"].duplicated(), "same values as an earlier feature")
    if settings.min_mean is not None:
        _drop(table, table["mean"] < settings.min_mean, f"mean below {settings.min_mean:g}")
    if settings.min_sd is not None:
        _drop(table, table["sd"] < settings.min_sd, f"standard deviation below {settings.min_sd:g}")


def _collapse(table: pd.DataFrame, settings: FeatureKeys) -> None:
    """Name the feature that each probe goes into. A probe without a symbol stays a feature of its own."""
    table["feature"] = table["input"]
    if settings.collapse == "none":
        return
    table["feature"] = table["gene"].where(table["gene"] != "", table["input"])
    if settings.collapse != "average":
        by, name = ("mean", "mean") if settings.collapse == "highest_mean" else ("sd", "variance")
        ranked = _left(table).sort_values(by, ascending=False, kind="stable")
        _drop(table, ranked["feature"].duplicated(), f"another probe of the gene has a higher {name}")


def _drop_uninformative(table: pd.DataFrame, settings: FeatureKeys) -> None:
    """A gene whose probes are averaged ranks by the most variable of them."""
    if settings.top_variance is not None:
        ranked = _left(table).sort_values("sd", ascending=False, kind="stable")["feature"].drop_duplicates()
        outside = ~table["feature"].isin(ranked.head(settings.top_variance))
        _drop(table, outside, f"not among the {settings.top_variance:,} most variable")


def _assemble(matrix: Floats, columns: Ints, kept: pd.DataFrame) -> Floats:
    targets, names = pd.factorize(kept["feature"])
    X = np.zeros((len(columns), len(names)))
    averaged = len(names) < len(kept)
    for part, block, _ in _chunks(matrix, kept.index.to_numpy(), columns):
        if averaged:
            np.add.at(X.T, targets[part], block)
        else:
            X[:, part] = block.T
    if averaged:
        X /= np.bincount(targets)
    return X


def _naming_notes(ids: Sequence[str], symbols: Sequence[str], settings: FeatureKeys) -> list[str]:
    notes = []
    repeated = [name for name, count in Counter(ids).items() if count > 1]
    if any(symbols):
        several = sum(SEPARATOR in symbol for symbol in symbols)
        treatment = {"keep": "carry them all", "first": "take the first", "drop": "were dropped"}[
            settings.multi_gene
        ]
        notes.append(
            f"{sum(map(bool, symbols)):,} features have a gene symbol"
            + (f"; those with several ({several:,}) {treatment}." if several else ".")
        )
    elif settings.drop_unannotated or (settings.collapse != "none" and not repeated):
        raise InputError(
            "collapse and drop_unannotated need gene symbols; name a table of them under annotation"
        )
    else:
        notes.append("Features go by their ids.")
    if settings.collapse != "none":
        rule = settings.collapse.replace("highest_", "probe with the highest ")
        notes.append(f"A gene with several probes is represented by their {rule}.")
    elif len(set(filter(None, symbols))) < sum(map(bool, symbols)):
        notes.append("Several features of one gene were kept apart, each under its own id.")
    if repeated and settings.collapse == "none":
        notes.append(f"Repeated feature ids were numbered: {listed(repeated, 5)}.")
    if dates := [name for name in dict.fromkeys([*ids, *symbols]) if _DATE.fullmatch(name)]:
        notes.append(
            f"Some names look like dates, which spreadsheets make of symbols such as SEPT2 and MARCH1: "
            f"{listed(dates, 8)}. They were left as they are."
        )
    return notes
