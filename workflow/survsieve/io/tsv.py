"""Result tables, safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from survsieve.io.atomic import atomic

if TYPE_CHECKING:
    import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text(value: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{value}" if value.lstrip("'").startswith(FORMULA_STARTS) else value


def from_text(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and cell.lstrip("'").startswith(FORMULA_STARTS) else cell


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if value != value else f"{value:.10g}"
    return as_text(value) if isinstance(value, str) else value


def write_rows(file: str | Path, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Missing values (None, NaN) are written as empty cells."""
    with atomic(file) as partial, partial.open("w", encoding="utf-8", newline="") as handle:
        writer = csv.writer(handle, delimiter="\t", lineterminator="\n")
        writer.writerow(map(_cell, columns))
        writer.writerows(map(_cell, row) for row in rows)


def write_table(file: str | Path, table: "pd.DataFrame") -> None:
    cells = table.astype(object).where(table.notna(), None)
    write_rows(file, [str(name) for name in table.columns], cells.itertuples(index=False, name=None))


def read_table(file: str | Path, text: Sequence[str] = ()) -> "pd.DataFrame":
    """Read back a table of ours. Columns named in `text` stay text, such as 007, NA and an empty cell."""
    import pandas as pd  # light jobs only write

    converters = dict.fromkeys(text, from_text)
    table = pd.read_csv(file, sep="\t", converters=converters, keep_default_na=False, na_values=[""])
    return table.assign(**{name: table[name].astype(object).fillna("") for name in text if name in table})
