"""Clinical numbers that are not what they seem: with a unit, with thousands separators, or a code for missing."""

import re

import numpy as np
import pandas as pd

from survsieve.cohort.clinical import numbers, parsed
from survsieve.errors import InputError
from survsieve.io.files import listed

_WITH_UNIT = (
    r"(?i)^([-+]?\d+(?:[.,]\d+)?)[\s-]*((?:years?|yrs?|y|yo|y/o|months?|mos?|m|weeks?|wks?|days?|d|[kmµn]?g|lbs?|[cm]m"
    r"|[md]?l|gy|%|mmhg|[a-zµ]+/[a-zµ]+[23²³]?)(?:\.|[ -]old)?)(?: 0?0:00:00)?$"
)
_SPELLINGS = {"years": "y.*", "months": "mo.*", "weeks": "w.*", "days": "d|day"}
_NEGATIVE_CODES = (-99999, -9999, -999.9, -999, -998, -888, -777, -99.9, -99, -98, -88, -77, -9, -8, -7, -1)
_CODES = (*_NEGATIVE_CODES, 9, 99, 777, 888, 997, 998, 999, 999.9, 8888, 9998, 9999, 99999, 999999)
_FEW_LABELS = 6


def _split_units(cells: pd.Series) -> pd.DataFrame:
    """Number and unit of the cells that have both; none if, as in the stages 1c and 1d, these are labels."""
    parts = cells.dropna().astype(object).str.extract(_WITH_UNIT).dropna()
    rest = cells.dropna().drop(parts.index)
    return parts if len(parts) and len(parsed(rest)[1]) < len(parts) else parts.iloc[:0]


def _one_spelling(units: pd.Series) -> pd.Series:
    spellings = {f"^({words})$": unit for unit, words in _SPELLINGS.items()}
    return units.str.lower().str.rstrip("s.").replace(spellings, regex=True)


def written_unit(cells: pd.Series) -> str:
    return " ".join(_one_spelling(_split_units(cells)[1]).unique())


def _without_unit(cells: pd.Series) -> pd.Series:
    parts = _split_units(cells)
    units = _one_spelling(parts[1])
    if units.nunique() > 1:
        raise InputError(
            f"{cells.name!r} mixes units, as in {listed(cells[units.drop_duplicates().index], 3)}. Write numbers "
            "in one unit, or list the column under categorical"
        )
    return cells.mask(cells.index.isin(parts.index), parts[0].str.replace(r",(?!\d{3})", ".", regex=True))


def missing_code(values: pd.Series) -> float | None:
    """A value such as -999 that stands apart from the others, or a 999 that is far commoner than any of them."""
    distinct, counts = np.unique(values.dropna(), return_counts=True)
    suspect = np.isin(distinct, _CODES)
    others = distinct[~suspect]
    if len(others) < 2:
        return None
    low, high = others[0], others[-1]
    usual = counts[~suspect & (distinct != 0)].max()
    for code, count in zip(distinct[suspect].tolist(), counts[suspect], strict=True):
        if code == -1:
            apart = low >= 2 or (low >= 0 and high >= 10 and not (others % 1).any())
        elif code < 0:
            apart = low >= 0 or low - code > 2 * (high - low)
        elif code == 9:  # beside the codes of a few classes
            apart = low >= 0 and high <= (4 if count > 1 else 2) and not (others % 1).any()
        else:
            heaped = len(others) >= 20 and count >= max(4, 3 * usual)
            apart = heaped or code > max(high, 1) * (1.2 if code > 99 else 3)
        if apart:
            return float(code)
    return None


def _require_no_thousands(cells: pd.Series) -> None:
    """772 and 1.534 in one column are either far apart or in the same unit."""
    text = cells.dropna().astype(object)
    dotted, whole = (
        text[text.str.contains(r"\.\d*[1-9]")],
        text[text.str.fullmatch(r"\d+(\.0)?")].astype(float),
    )
    # A spreadsheet that has read 1.250 as a decimal writes it back as 1.25.
    if dotted.empty or not dotted.str.fullmatch(r"[1-9]\d?\.\d{1,3}").all():
        return
    three_decimals = dotted.str.fullmatch(r"\d+\.\d{3}").mean()
    beside_hundreds = 100 <= whole.max() < 1000 and whole.median() > dotted.astype(float).max()
    in_days = re.search("day", str(cells.name), re.I) and dotted.astype(float).max() < 20
    if (three_decimals >= 0.5 and beside_hundreds) or (three_decimals == 1 and in_days):
        raise InputError(
            f"{cells.name!r} of sample {dotted.index[0]!r} is {dotted.iloc[0]}: is that mark a decimal point, or "
            "does it separate thousands? Save the column without thousands separators"
        )


def amounts(cells: pd.Series) -> pd.Series:
    """The numbers of a column that the model uses."""
    if len(parsed(cells)[1]):
        cells = _without_unit(cells)
    values = numbers(cells)
    _require_no_thousands(cells)
    if (code := missing_code(values)) is not None:
        raise InputError(
            f"{cells.name!r} is {code:g} for sample {listed(values.index[values == code], 3)}, unlike its other "
            f"values, and looks like a code for missing. Leave those cells blank, or set missing: [{code:g}], "
            "which holds for every column"
        )
    return values


def _are_labels(cells: pd.Series, values: pd.Series) -> bool:
    """A few values, of which some differ only as text, such as 1.1 and 1.10."""
    return values.nunique() < cells.nunique() <= 20


def labels(cells: pd.Series) -> pd.Series:
    """Categories stay text, so that 1.10 is not 1.1."""
    for cell in cells.dropna().unique():
        if re.fullmatch(r"-(9+|888+|777+)(\.0)?", cell):
            raise InputError(
                f"{cells.name!r} holds {cell}, which looks like a code for missing. Set missing: [{cell}]"
            )
    return cells


def covariate(cells: pd.Series) -> pd.Series:
    """Numbers or categories. Neither a stray word nor a unit turns ages into fifty categories."""
    values, words = parsed(cells)
    shapes = words.astype(object).str.replace(r"\d+([.,]\d+)?", "0", regex=True)
    numbered = words.nunique() > max(12, len(words) / 5) and shapes.nunique() <= 3
    if words.nunique() > _FEW_LABELS and shapes.nunique() == 1:
        numbered |= bool(re.fullmatch(r"0 ?[^\W\d]{2}.*", shapes.iloc[0]))  # a unit that is not known here
    if len(words) > values.count() and not (
        numbered or written_unit(cells) or words.str.fullmatch(r"[\d.,\s]+").all()
    ):
        return labels(cells)
    if _are_labels(cells, values) and words.empty:
        alike = cells[values == values[cells.drop_duplicates().index].mode().iloc[0]].unique()
        raise InputError(
            f"{cells.name!r} holds {listed(alike)}, which are one number. If they are labels, list the column under "
            "categorical; if not, write them alike"
        )
    try:
        return amounts(cells)
    except InputError as error:
        if written_unit(cells) and values.isna().all() and cells.nunique() <= _FEW_LABELS:
            return cells  # arms such as 5 mg, 10 mg and placebo
        advice = "" if "categorical" in str(error) else ", or list the column under categorical"
        raise InputError(f"{error}{advice}") from None


def unused(cells: pd.Series) -> pd.Series:
    """A column outside the model is never refused: numbers where that is safe, and otherwise text."""
    values, words = parsed(cells)
    if len(words):
        if not re.match(_WITH_UNIT, words.iloc[0]):
            return cells
        try:
            values = numbers(_without_unit(cells))
        except InputError:
            return cells
    elif _are_labels(cells, values):
        return cells
    return values.mask(values == missing_code(values))
