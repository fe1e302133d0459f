"""A clinical table of text cells: finding its columns, and reading them as numbers or categories."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

import numpy as np
import pandas as pd

from survsieve.data.covariates import folded
from survsieve.errors import InputError
from survsieve.io.files import listed
from survsieve.io.tables.numbers import MISSING, not_a_number, to_numbers

_NOT_RECORDED = {"not reported", "not allowed to collect", "not available"}  # as GDC says it
_GDC_PREFIX = re.compile(r"^(cases|project|demographic|diagnoses|treatments|exposures|follow_ups|samples)\.")


def _matches(columns: Sequence[str], name: str) -> list[str]:
    spellings = (
        [column for column in columns if spell(column) == spell(name)] for spell in (str, folded, _loosely)
    )
    return next(filter(None, spellings), [])


def has_column(columns: Iterable[str], name: str) -> bool:
    return bool(_matches(list(columns), name))


def find_column(columns: Iterable[str], name: str, key: str, kind: str = "clinical column") -> str:
    """The column that the config's `key` calls `name`. Case, and GEO's or GDC's prefix, may differ."""
    known = list(columns)
    matches = _matches(known, name)
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"{key}: {len(matches)} {kind}s are named {name!r}: {listed(matches)}")
    close = get_close_matches(name, known[:5000], n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    raise InputError(f"{key}: there is no {kind} {name!r}.{hint} The columns are {listed(known, 60)}")


def _loosely(name: str) -> str:
    return folded(_GDC_PREFIX.sub("", name).rpartition(":")[2].replace("_", " ").replace("-", " "))


def without_missing(cells: pd.Series, missing: Sequence[str] = (), meant: Sequence[str] = ()) -> pd.Series:
    """None where missing, and one spelling for values that differ only in case or spacing.

    Values that the config gives a meaning are not missing, and neither is the - of a column that has a +.
    """
    present = {
        *map(folded, meant),
        *(["-", "--", "\u2013", "\u2014"] if cells.isin(["+", "++"]).any() else []),
    }
    absent = ((MISSING | _NOT_RECORDED) - present) | set(map(folded, missing))
    spelling: dict[str, str | None] = dict.fromkeys(absent)
    text = cells.tolist()
    usual = {cell: spelling.setdefault(folded(cell), cell) for cell, _ in Counter(text).most_common()}
    values = list(map(usual.get, text))
    return pd.Series(values, cells.index, dtype=object, name=cells.name)


def parsed(cells: pd.Series) -> tuple[pd.Series, pd.Series]:
    values, unreadable = to_numbers(cells.fillna(""))
    return pd.Series(values, cells.index, name=cells.name), cells[unreadable | np.isinf(values)]


def numbers(cells: pd.Series) -> pd.Series:
    values, unreadable = parsed(cells)
    if len(unreadable):
        raise InputError(
            f"{cells.name!r} of sample {unreadable.index[0]!r} is {not_a_number(unreadable.iloc[0])}. "
            "Correct it, or list it under missing"
        )
    return values


def typed(cells: pd.Series) -> pd.Series:
    """Numbers if every value is one, else categories."""
    values, unreadable = parsed(cells)
    return cells if len(unreadable) else values


def coded(cells: pd.Series, ones: Sequence[str], zeros: Sequence[str], keys: str) -> pd.Series:
    """1, 0 or NaN. What a value means is never guessed."""
    codes = dict.fromkeys(map(folded, ones), 1.0) | dict.fromkeys(map(folded, zeros), 0.0)
    unlisted = [cell for cell in cells.dropna().unique() if folded(cell) not in codes]
    if unlisted:
        raise InputError(
            f"{cells.name!r} holds {listed(unlisted)}, which the config does not list under {keys} or missing. "
            f"Its values are {counted(cells)}"
        )
    return cells.map(lambda cell: codes[folded(cell)], na_action="ignore").astype(float)


def counted(cells: pd.Series, most: int = 12) -> str:
    counts = cells.value_counts()
    shown = ", ".join(f"{value} ({count})" for value, count in counts.head(most).items())
    return shown + (f" and {len(counts) - most:,} more" if len(counts) > most else "")


def describe_fields(table: pd.DataFrame) -> pd.DataFrame:
    """What a user needs to write a config: every field with its values."""
    rows = []
    for name, column in table.items():
        cells = without_missing(column)
        values = typed(cells)
        numeric = values.dtype != object and cells.count() > 0
        summary = counted(cells)
        if numeric and cells.nunique() > 12:
            summary = f"from {values.min():g} to {values.max():g}, median {values.median():g}"
        rows.append(
            (
                name,
                "number" if numeric else "text",
                cells.count(),
                cells.isna().sum(),
                cells.nunique(),
                summary,
            )
        )
    return pd.DataFrame(rows, columns=["field", "kind", "present", "missing", "distinct", "values"])
