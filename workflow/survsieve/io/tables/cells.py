"""A user's table as text cells, whatever the format and whatever stands above the header."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from survsieve.errors import InputError
from survsieve.io.files import first_bytes, is_web_page, opened, require_size
from survsieve.io.tables.numbers import decimal_mark, is_grouped, is_number, to_numbers
from survsieve.io.tables.workbooks import MAX_CELLS, read_sheet
from survsieve.io.tsv import from_text

DELIMITERS = ("\t", ";", ",", "|", " ")
HEAD_LINES = 200  # the header is looked for among these
MAX_TABLE_BYTES = 200 * 10**6  # for files that are held cell by cell: clinical tables and workbooks
Row = list[str]


def file_format(file: str | Path) -> str:
    """By content, since names mislead: many an .xls is text."""
    start = first_bytes(file)
    if start.startswith(b"PAR1"):
        return "parquet"
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    if is_web_page(start):
        raise InputError(f"{file} is a web page, not a table")
    if b"\0" in start:
        raise InputError(f"{file} is binary or UTF-16, not UTF-8 text; save it as 'CSV UTF-8' or as .xlsx")
    return "text"


def split(lines: Iterable[str], delimiter: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return [list(map(str.strip, row)) for row in reader]


def find_delimiter(lines: Sequence[str]) -> str:
    """The one that cuts most lines into the same number of cells. Spaces count only if nothing else does."""

    def regular_lines(delimiter: str) -> int:
        widths = Counter(len(row) for row in csv.reader(sample, delimiter=delimiter) if len(row) > 1)
        return max(widths.values(), default=0)

    sample = [line[:100_000] for line in lines if line.strip() and not line.startswith("#")]
    present = [mark for mark in DELIMITERS[:-1] if 2 * sum(mark in line for line in sample) >= len(sample)]
    present = present or [mark for mark in DELIMITERS if any(mark in line for line in sample)] or ["\t"]
    # Decimal commas are as regular as the semicolons around them, so a tab or semicolon in every line wins.
    for mark in present:
        if mark in "\t;" and all(mark in line for line in sample[len(sample) // 2 :]):
            return mark
    return max(present, key=regular_lines)


def filled_width(row: Row) -> int:
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell), 0)


def find_header(rows: Sequence[Row], file: str | Path) -> tuple[int, Row]:
    """The header's position and names. It is the first row that is about as wide as the table."""
    head = rows[:HEAD_LINES]
    if (described := _described_columns(head)) is not None:
        return described, head[described][: filled_width(head[described])]
    counts = [sum(map(bool, row)) for row in head]
    wide = sorted(count for count in counts if count > 1)
    if not wide:
        cause = "has only one column; cells are divided by tabs, commas or semicolons"
        raise InputError(f"{file} {cause if any(counts) else 'is empty'}")
    usual = wide[len(wide) // 2]

    def is_header(position: int) -> bool:
        row, count = head[position], counts[position]
        if not count or (next(filter(None, row)).startswith("#") and _comment_goes_on(head, position)):
            return False
        if _is_title(head, position):
            return False
        blank_corner = not row[0] and filled_width(row) == usual == 2
        return blank_corner or (count > 1 and count >= min(usual - 1, 0.75 * usual))

    start = next(filter(is_header, range(len(head))), 0)
    names = head[start][: filled_width(head[start])]
    body = [row for row in head[start + 1 :] if any(row)]
    # R leaves the column of row names out of the header.
    if (
        body
        and names[0]
        and all(len(row) == len(head[start]) + 1 for row in body)
        and any(row[-1] for row in body)
    ):
        names = ["", *names]
    return start, [from_text(name) for name in names]


def _described_columns(rows: Sequence[Row]) -> int | None:
    """In cBioPortal's files, the header follows rows of titles, types and priorities, with or without #."""
    typed = False
    for position, row in enumerate(rows[:20]):
        words = [cell.lstrip("#").upper() for cell in row if cell]
        if len(words) > 1 and set(words) <= {"STRING", "NUMBER", "BOOLEAN"}:
            typed = True
        elif typed and not "".join(row).startswith("#") and not all(map(str.isdigit, words)):
            return position
        elif any(map(is_number, row)) and not typed and not row[0].startswith("#"):
            break
    return None


def _is_title(rows: Sequence[Row], position: int) -> bool:
    """Is there a wider row of words between this one and the first numbers?"""
    below = [row for row in rows[position + 1 :] if any(row)][:2]
    wider = bool(below) and filled_width(below[0]) > filled_width(rows[position])
    return wider and [any(map(is_number, row)) for row in below] == [False, True]


def _comment_goes_on(rows: Sequence[Row], position: int) -> bool:
    """A row that starts with # is a comment, unless data follow it at once: then it is the header."""
    following = next((row for row in rows[position + 1 :] if any(row)), [])
    if len(following) != len(rows[position]):
        return True
    priorities = following[0].startswith("#") and len(set(following[1:])) <= 3
    return (priorities and all(cell.lstrip("#").isdigit() for cell in following)) or not any(
        map(is_number, following)
    )


def ragged(file: str | Path, line: int, cells: int, width: int) -> InputError:
    return InputError(
        f"{file}, line {line}: {cells} cells under a header of {width}. "
        "Look for a note, a missing cell, or a delimiter inside a value"
    )


def _require_cells(count: int, file: str | Path) -> None:
    if count > MAX_CELLS:
        raise InputError(
            f"{file} has more than the limit of {MAX_CELLS:,} cells for a table of text; "
            "keep only the rows and columns that you need"
        )


def read_cells(file: str | Path, sheet: str | None = None) -> tuple[Row, list[Row], str, str]:
    """The header, the rows that are not blank, and the delimiter or the sheet's name."""
    kind, delimiter, sheet_name = file_format(file), "", ""
    require_size(Path(file).stat().st_size, MAX_TABLE_BYTES, file)
    if kind == "parquet":
        with parquet_file(file) as stored:
            _require_cells(stored.metadata.num_rows * stored.metadata.num_columns, file)
        frame = read_parquet(file)
        return list(frame.columns), text_rows(frame), "", ""
    if kind == "workbook":
        cells, sheet_name = read_sheet(file, sheet)
        rows = [[_cell_text(cell) for cell in row] for row in cells]
    else:
        with opened(file) as stream:
            content = stream.read(MAX_TABLE_BYTES + 1)
            require_size(len(content), MAX_TABLE_BYTES, file)
            lines = io.StringIO(content.decode("utf-8-sig"), newline=None).readlines()
            delimiter = find_delimiter(lines[:HEAD_LINES])
            _require_cells(content.count(delimiter.encode()), file)
            rows = split(lines, delimiter)
    start, header = find_header(rows, file)
    body = []
    for line, row in enumerate(rows[start + 1 :], start + 2):
        if any(row) and row != rows[start]:
            if len(row) < len(header) or any(row[len(header) :]):
                raise ragged(file, line, len(row), len(header))
            body.append(row[: len(header)])
    if not body:
        raise InputError(f"{file} has a header but no rows")
    return header, body, delimiter, sheet_name


def read_text_table(file: str | Path, sheet: str | None = None) -> pd.DataFrame:
    """Every cell as trimmed text, so that ids such as 007 and NA survive. Decimal commas become points."""
    return read_table_and_sheet(file, sheet)[0]


def read_table_and_sheet(file: str | Path, sheet: str | None) -> tuple[pd.DataFrame, str]:
    """As `read_text_table`, with the name of the sheet if the file is a workbook."""
    header, rows, delimiter, sheet = read_cells(file, sheet)
    table = pd.DataFrame(rows, columns=header, dtype=object)
    return with_decimal_points(table, delimiter, file), sheet


def with_decimal_points(table: pd.DataFrame, delimiter: str, file: str | Path) -> pd.DataFrame:
    """A table of text without its blank columns, and with a name for every other."""
    header, columns = list(table.columns), [cells.tolist() for _, cells in table.items()]
    with_commas = []
    for column in columns:
        text = "".join(column)  # most columns need no look at each cell
        if "'" in text:
            column[:] = map({cell: from_text(cell) for cell in set(column)}.__getitem__, column)
        with_commas.append("," in text and decimal_mark(set(column), delimiter) == ",")
    european = any(with_commas)
    for name, column, has_commas in zip(header, columns, with_commas, strict=True):
        if has_commas or (european and delimiter == ";"):
            column[:] = _with_points(column)
        elif (european or delimiter == ";") and (cell := _ambiguous_point(column)):
            raise InputError(
                f"{file}, column {name!r}: is the point in {cell} a decimal mark, or does it separate thousands? "
                "Save the table with decimal points throughout and no thousands separators"
            )
    named = [
        (name or f"column {number}", column)
        for number, (name, column) in enumerate(zip(header, columns, strict=True), 1)
        if name or any(column)
    ]
    frame = pd.DataFrame({place: column for place, (_, column) in enumerate(named)}, dtype=object)
    return frame.set_axis([name for name, _ in named], axis=1)


def _ambiguous_point(column: Row) -> str | None:
    """A cell such as 1.234 among whole numbers such as 876."""
    dotted = [cell for cell in column if "." in cell and is_number(cell)]
    hundreds = any(len(cell) == 3 and cell.isdigit() for cell in column)
    return dotted[0] if dotted and hundreds and all(map(is_grouped, dotted)) else None


def _with_points(column: Row) -> Row:
    """From decimal commas, with any points between thousands."""
    dotted = [cell for cell in column if "." in cell and cell[-1].isdigit()]
    if not all(is_grouped(cell.split(",")[0]) for cell in dotted):
        return column
    plain = [cell.replace(".", "").replace(",", ".") for cell in column]
    readable = ~to_numbers(plain)[1]
    return [new if ok else old for old, new, ok in zip(column, plain, readable, strict=True)]


@contextmanager
def parquet_file(file: str | Path) -> Iterator[pq.ParquetFile]:
    try:
        with opened(file) as stream:
            yield pq.ParquetFile(stream)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{file} is a damaged Parquet file ({error})") from None


def read_parquet(file: str | Path) -> pd.DataFrame:
    """With a stored index as its first column."""
    with parquet_file(file) as stored:
        frame = stored.read(use_threads=False).to_pandas()
    if frame.index.name is not None or not isinstance(frame.index, pd.RangeIndex):
        frame = frame.rename_axis(frame.index.name or "").reset_index(allow_duplicates=True)
    return frame.rename(columns=lambda name: str(name).strip())


def text_rows(frame: pd.DataFrame) -> list[Row]:
    return [
        [_cell_text(cell) for cell in row] for row in frame.astype(object).where(frame.notna(), "").to_numpy()
    ]


def _cell_text(cell: object) -> str:
    """A spreadsheet holds the id 7 as 7.0."""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell).strip()
