"""Numbers and missing values as people write them."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from survsieve.data import Bools, Floats

# In lower case. "none" and "unknown" are often real categories, so they are not here.
MISSING = frozenset(
    (
        "",
        "na",
        "n/a",
        "n.a.",
        "#n/a",
        "#null!",
        "\\n",
        "<na>",
        "nan",
        "null",
        ".",
        "-",
        "--",
        "\u2013",
        "\u2014",
        "?",
        "[not available]",
        "[not applicable]",
        "[not evaluated]",
        "[not reported]",
        "[unknown]",
        "[discrepancy]",
        "[pending]",
        "[redacted]",
        "[completed]",
        "'--",
    )
)
_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?"
_WITH_COMMA = re.compile(r"[-+\u2212]?\d*,\d+([eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+\u2212]?[1-9]\d{0,2}([.,]\d{3})+")


def to_numbers(cells: Iterable[str] | pa.Array, decimal: str = ".") -> tuple[Floats, Bools]:
    """The values, NaN where a cell is missing or unreadable, and which cells are unreadable."""
    text = cells if isinstance(cells, pa.Array) else pa.array(list(cells), pa.large_string())
    if decimal == ",":
        # A point is then a thousands separator or a mistake: it must not pass as a decimal mark.
        text = pc.replace_substring(pc.replace_substring_regex(text, r"\.(\d)", r"_\1"), ",", ".")
    text = pc.if_else(pc.is_in(text, pa.array(["", "NA", "null"], text.type)), "nan", text)
    try:  # the usual spellings need only this cast
        values = text.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
        return values, np.zeros(len(values), dtype=bool)
    except pa.ArrowInvalid:
        text = pc.utf8_lower(pc.utf8_trim(text, ' \t\r"\u00a0'))
    text = pc.replace_substring(text, "\u2212", "-")
    readable = pc.match_substring_regex(text, f"^({_NUMBER}|[-+]?inf(inity)?)$")
    values = pc.if_else(readable, text, None).cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    understood = pc.or_(readable, pc.is_in(text, pa.array(sorted(MISSING), text.type)))
    return values, ~understood.to_numpy(zero_copy_only=False)


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    return re.fullmatch(_NUMBER, cell.lower().replace(",", ".").replace("\u2212", "-")) is not None


def is_grouped(cell: str) -> bool:
    """Could the mark in this cell, as in 1,234 or 1.234, separate thousands?"""
    return _GROUPED.fullmatch(cell) is not None


def decimal_mark(cells: Iterable[str], delimiter: str) -> str:
    """A comma only on evidence: 1,234 alone may be a thousand, except where semicolons divide the cells."""
    with_comma = (cell for cell in cells if "," in cell and _WITH_COMMA.fullmatch(cell))
    return "," if any(delimiter == ";" or not is_grouped(cell) for cell in with_comma) else "."


def not_a_number(cell: str) -> str:
    """The end of a message about an unreadable cell."""
    marks = re.fullmatch(r"[-+]?\d[\d.,' \u00a0\u202f]*", cell.strip('" '))
    advice = "; write numbers with one kind of decimal mark and no thousands separators" if marks else ""
    return f"{cell[:60]!r}, which is not a number{advice}"
