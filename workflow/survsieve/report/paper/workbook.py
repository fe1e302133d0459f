"""A cohort's result tables as one workbook."""

import math
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter

from survsieve.io.atomic import atomic
from survsieve.io.tsv import from_text, read_table

# Text even where it looks like a number.
LABELS = ("feature", "symbol", "sample", "patient", "input", "set", "method", "level", "term", "study")
LONGEST_NAME = 31  # of a sheet


def write_workbook(file: str | Path, tables: Mapping[str, str | Path]) -> None:
    """A sheet per table, by title. Text is written as text, so that none of it runs as a formula."""
    with atomic(file) as partial, xlsxwriter.Workbook(partial, {"constant_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # equal results give equal files
        bold, contents = book.add_format({"bold": True}), book.add_worksheet("Contents")
        contents.set_column(0, 2, 36)
        contents.write_row(0, 0, ["sheet", "table", "file"], bold)
        for place, (title, source) in enumerate(tables.items(), 1):
            sheet = book.add_worksheet(f"S{place} {title}"[:LONGEST_NAME])
            for column, text in enumerate((f"S{place}", title, Path(source).as_posix())):
                contents.write_string(place, column, text)
            _fill(sheet, read_table(source, LABELS), bold)


def _fill(sheet: Any, table: pd.DataFrame, bold: Any) -> None:
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, table.shape[1], 16)
    for column, name in enumerate(table.columns):
        sheet.write_string(0, column, from_text(name), bold)
    for row, cells in enumerate(table.itertuples(index=False, name=None), 1):
        for column, cell in enumerate(cells):
            if isinstance(cell, bool):
                sheet.write_boolean(row, column, cell)
            elif not isinstance(cell, str) and math.isfinite(cell):
                sheet.write_number(row, column, cell)
            elif cell == cell and cell != "":
                sheet.write_string(
                    row, column, str(cell) if table.columns[column] in LABELS else from_text(str(cell))
                )
