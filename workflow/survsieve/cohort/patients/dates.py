"""Dates as people write them. Day and month are never told apart by a guess."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from survsieve.errors import InputError

_NAMED_MONTH = ("%d-%b-%Y", "%b-%d-%Y", "%d%b%Y", "%d-%b-%y", "%b-%d-%y", "%d%b%y", "%Y-%b-%d")
_PLAIN = ("%Y-%m-%d", "%Y%m%d", *_NAMED_MONTH, *(form.replace("%b", "%B") for form in _NAMED_MONTH))
_PLACEHOLDERS = pd.to_datetime(["1899-12-30", "1899-12-31", "1900-01-01", "2099-12-31", "2100-01-01"])
_DAY_FIRST, _MONTH_FIRST = ("%d-%m-%Y", "%d-%m-%y"), ("%m-%d-%Y", "%m-%d-%y")
_WRITTEN_DATE = r"\d{1,4}([-/.])\d\d?\1\d{1,4}( |T|$)|(\d\d?[- ]?[A-Za-z]{3,9}|[A-Za-z]{3,9} \d\d?,)[- ]?\d\d"
_SPREADSHEET_DAYS = (10_000, 60_000)  # 1927 to 2064
_SPREADSHEET_1970 = 25_569
_OLD_AGE = 33_000  # days: 90 years, or 1990 in a spreadsheet


def day_numbers(columns: Sequence[pd.Series]) -> list[pd.Series]:
    """Days since 1970, NaN where missing. The columns share one order of day and month."""
    cells = pd.Series(pd.concat(columns).dropna().unique(), dtype=object)
    text = cells.str.replace(r"[ T]\d\d?:\d\d.*$|(?<=^\d{5})\.\d+$|(?<=^\d{8})\.0$", "", regex=True)
    text = text.str.replace(r"[-/., ]+", "-", regex=True)
    serial = pd.to_numeric(text.where(text.str.fullmatch(r"\d{5}")))
    plain = _parsed(text.where(~text.str.fullmatch(r"\d{1,7}|\d\d?-\d\d?-\d+")), _PLAIN)
    plain = plain.fillna(serial.where(serial.between(*_SPREADSHEET_DAYS)) - _SPREADSHEET_1970)
    first, second = sorted(
        (plain.fillna(_parsed(text, order)) for order in (_DAY_FIRST, _MONTH_FIRST)),
        key=lambda days: -days.count(),
    )
    dates = pd.to_datetime(first, unit="D")
    if (odd := dates.isna() | dates.isin(_PLACEHOLDERS)).any():
        cell = cells[odd].iloc[0]
        fault = "not a date like the others" if pd.isna(dates[odd].iloc[0]) else "a placeholder"
        column = next(column for column in columns if (column == cell).any())
        raise InputError(
            f"{column.name!r} of sample {(column == cell).idxmax()!r} is {cell!r}, which is {fault}. "
            "Write it as 2017-04-29, or list it under missing"
        )
    if second.notna().all() and not first.equals(second):
        raise InputError(
            f"time: in dates such as {cells[first != second].iloc[0]!r}, either the day or the month could be "
            "first. Write them as 2017-04-29"
        )
    converted = plain.notna()
    if min(converted.sum(), (~converted).sum()) >= 3 and converted.equals(dates.dt.day <= 12):
        raise InputError(
            f"time: dates are written like {cells[converted].iloc[0]!r} up to the 12th of a month, and like "
            f"{cells[~converted].iloc[0]!r} after it, so a spreadsheet has probably swapped day and month in the "
            "former. Import them again as text"
        )
    days = dict(zip(cells, first, strict=True))
    return [column.map(days).astype(float) for column in columns]


def _parsed(text: pd.Series, formats: Sequence[str]) -> pd.Series:
    days = pd.Series(np.nan, text.index)
    for form in formats:
        dates = pd.to_datetime(text[days.isna()], format=form, errors="coerce")
        days = days.fillna((dates[dates.dt.year.between(1850, 2100)] - pd.Timestamp(0)).dt.days)
    return days


def look_like_dates(cells: pd.Series, may_be_ages: bool) -> bool:
    """Follow-up starts near 0; calendar years and the day counts of spreadsheets do not."""
    if (cells := cells.dropna()).empty:
        return False
    if cells.str.match(_WRITTEN_DATE).mean() > 0.5:
        return True
    values = pd.to_numeric(cells, errors="coerce").dropna()
    if values.empty:
        return False
    if (
        len(values) >= 10
        and values.min() > 10_000
        and any(
            pd.to_datetime(cells.str.zfill(6), format=form, errors="coerce").notna().all()
            for form in ("%y%m%d", "%d%m%y", "%m%d%y")
        )
    ):
        return True
    low, high = values.quantile([0.05, 0.95])
    if 1900 <= low < high <= 2100 or (low > 100_000 and (values % 1 == 0).all() and high < 32_000_000):
        return True
    return bool(low > max(_SPREADSHEET_DAYS[0], high / 2) and (low > _OLD_AGE or not may_be_ages))
