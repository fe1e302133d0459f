"""The sheet of a workbook that the user means."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from survsieve.errors import InputError
from survsieve.io.files import listed, opened

MAX_CELLS = 10_000_000  # of a table held cell by cell; in a sheet, of the rectangle that its values span
MAX_SHEET_BYTES = 500 * 10**6  # unpacked
_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def read_sheet(file: str | Path, wanted: str | None) -> tuple[list[list[Any]], str]:
    """The cells and the name of the sheet `wanted`, or else of the one visible sheet that holds a table."""
    try:
        _require_compact(file)
        with opened(file) as stream:
            book = CalamineWorkbook.from_filelike(stream)
        names = [name for name in book.sheet_names if wanted and _plain(name) == _plain(wanted)]
        if not names:
            names = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
            ]
            # The name may be meant for the cohort's other workbook.
            every = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
            if wanted and sum(sheet.height > 0 for sheet in every) > 1:
                raise InputError(f"sheet: {file} has no sheet {wanted!r}; it has {listed(book.sheet_names)}")
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in names}
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{file} is not a readable workbook ({error}); unpack a zip archive first") from None
    tables = [name for name, rows in sheets.items() if _is_a_table(rows)]
    if len(tables) > 1:
        raise InputError(f"{file} has a table on each of the sheets {listed(tables)}; name one under sheet")
    name = tables[0] if tables else max(sheets, key=lambda one: len(sheets[one]), default="")
    return sheets.get(name, []), name


def _plain(name: str) -> str:
    return name.strip().casefold()


def _is_a_table(rows: list[list[Any]]) -> bool:
    """Notes and legends have few rows with several cells, or no numbers."""
    full = [row for row in rows[:200] if sum(cell != "" for cell in row) > 1]
    with_numbers = sum(any(not isinstance(cell, str) or cell[:1].isdigit() for cell in row) for row in full)
    return len(full) > 2 and 2 * with_numbers > len(full)


def _require_compact(file: str | Path) -> None:
    """The reader fills the whole rectangle, so one far cell would cost gigabytes."""
    if not zipfile.is_zipfile(file):
        return
    with zipfile.ZipFile(file) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_SHEET_BYTES:
            raise InputError(
                f"{file} unpacks to more than the limit of {MAX_SHEET_BYTES // 10**6} MB; save it as CSV"
            )
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                height, letters = 0, ""
                for cells in _filled_cells(archive, name):
                    height = max(height, int(cells[-1][1]))
                    letters = max(letters, *{column.decode() for column, _ in cells}, key=_column_number)
                    if height * _column_number(letters) > MAX_CELLS:
                        raise InputError(
                            f"{file} has a sheet whose values reach row {height:,} and column {letters}, past the "
                            f"limit of {MAX_CELLS:,} cells. Delete any stray cell there, or save the table as CSV"
                        )


def _filled_cells(archive: zipfile.ZipFile, name: str) -> Iterator[list[tuple[bytes, bytes]]]:
    with archive.open(name) as sheet:
        tail = b""
        while block := sheet.read(1 << 22):
            if cells := _CELL.findall(tail + block):
                yield cells
            tail = block[-200:]


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
