"""A user's table of numbers, and the expression matrix that survsieve writes."""

import io
import re
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from isal import igzip

from survsieve.data import Floats
from survsieve.errors import InputError
from survsieve.io.atomic import atomic
from survsieve.io.files import blocks, opened, require_values
from survsieve.io.tables import cells as tables
from survsieve.io.tables.cells import Row
from survsieve.io.tables.numbers import MISSING, decimal_mark, is_number, not_a_number, to_numbers
from survsieve.io.tables.text_matrix import Columns, read_body
from survsieve.io.tsv import as_text, from_text

# Columns with these names are labels even where they hold numbers.
_ID_NAME = re.compile(
    r"|unnamed: 0|(.*[ _.])?id(_ref)?|(sample|patient|subject|feature|probe|probeset|entrez|gene)[ _.]?(id|s)?",
    re.IGNORECASE,
)
_HEAD_BYTES = 200_000
_VALUES_PER_WRITE = 2_000_000


def read_labelled_matrix(file: str | Path, has_ids: bool = False) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The numbers, and the columns of text, of which the first gives the rows their ids."""
    readers = {"text": _from_text, "workbook": _from_workbook, "parquet": _from_parquet}
    layout, labels, values = readers[tables.file_format(file)](file, has_ids)
    if not values.size:
        raise InputError(f"{file} has a header but no rows")
    names = [layout.header[position] for position in layout.labels]
    cells = np.array(list(map(from_text, labels)), dtype=object).reshape(len(values), len(names))
    text = pd.DataFrame(cells, columns=names, dtype=object)
    if (
        len(names) > 1
        and not names[0]
        and _are_row_numbers(text.iloc[:, 0].tolist())
        and layout.labels[1] == 1
    ):
        text = text.iloc[:, 1:]
    ids = text.iloc[:, 0].tolist() if names else [str(row + 1) for row in range(len(values))]
    if not any(ids):
        raise InputError(f"{file} has no ids in column {text.columns[0]!r}")
    return pd.DataFrame(
        values, ids, [layout.header[position] for position in layout.numbers], copy=False
    ), text


def _are_row_numbers(cells: Row) -> bool:
    """As R and pandas write them before the real ids."""
    return any(cells == list(map(str, range(first, first + len(cells)))) for first in (0, 1))


def _label_columns(header: Row, rows: Sequence[Row], has_ids: bool, file: str | Path) -> tuple[int, ...]:
    """A column with a stray word among numbers is not a label, so that the word is reported."""

    def is_label(position: int) -> bool:
        if _ID_NAME.fullmatch(header[position]):
            return True
        cells = (
            row[position] for row in rows if position < len(row) and row[position].lower() not in MISSING
        )
        present = list(islice(cells, 5 if position else None))
        if position == 0 and any(re.fullmatch(r"0\d+", cell) for cell in present):
            return True
        words = sum(not is_number(cell.replace(",", "", 1) if "." in cell else cell) for cell in present)
        return 2 * words > len(present)

    labels = list(filter(is_label, range(len(header))))
    if has_ids and 0 not in labels and not any(header[j] and _ID_NAME.fullmatch(header[j]) for j in labels):
        labels.insert(0, 0)
    if len(labels) == len(header):
        raise InputError(f"{file} has no column of numbers" if rows else f"{file} has a header but no rows")
    return tuple(labels)


def _from_text(file: str | Path, has_ids: bool) -> tuple[Columns, Row, Floats]:
    with opened(file) as stream:
        body, head = blocks(stream, file), b""
        while head.count(b"\n") < 10 and (block := next(body, None)):
            head += block
        *lines, rest = head.split(b"\n", max(10, min(tables.HEAD_LINES, head.count(b"\n", 0, _HEAD_BYTES))))
        decoded = [line.decode("utf-8-sig") for line in lines]
        delimiter = tables.find_delimiter(decoded)
        rows = [tables.split([line], delimiter)[0] for line in decoded]
        start, header = tables.find_header(rows, file)
        sample = [row for row in rows[start + 1 :] if any(row)]
        labels = _label_columns(header, sample, has_ids, file)
        decimal = decimal_mark(
            (cell for row in sample for j, cell in enumerate(row) if j not in labels), delimiter
        )
        layout = Columns(header, labels, delimiter, decimal)
        if decimal == delimiter:
            raise InputError(
                f"{file} uses commas both between cells and in numbers; save it with decimal points"
            )
        first = b"\n".join([*lines[start + 1 :], rest])
        return layout, *read_body(chain([first], body), layout, start + 2, file)


def _from_workbook(file: str | Path, has_ids: bool) -> tuple[Columns, Row, Floats]:
    header, rows, _ = tables.read_cells(file)
    layout = Columns(header, _label_columns(header, rows[: tables.HEAD_LINES], has_ids, file))
    numbers = layout.numbers.tolist()
    values = _numbers([row[j] for row in rows for j in numbers], layout, file)
    return layout, [row[j] for row in rows for j in layout.labels], values


def _from_parquet(file: str | Path, has_ids: bool) -> tuple[Columns, Row, Floats]:
    with tables.parquet_file(file) as stored:
        require_values(stored.metadata.num_rows * (stored.metadata.num_columns - 1), file)
    frame = tables.read_parquet(file)
    header = list(frame.columns)
    layout = Columns(header, _label_columns(header, tables.text_rows(frame.head(10)), has_ids, file))
    numbers = frame.iloc[:, layout.numbers]
    if all(map(pd.api.types.is_numeric_dtype, numbers.dtypes)):
        values = np.require(numbers.to_numpy(np.float64, na_value=np.nan), requirements="W")
    else:
        values = _numbers(list(chain.from_iterable(tables.text_rows(numbers))), layout, file)
    return layout, list(chain.from_iterable(tables.text_rows(frame.iloc[:, list(layout.labels)]))), values


def _numbers(cells: Row, layout: Columns, file: str | Path) -> Floats:
    columns = [layout.header[position] for position in layout.numbers]
    values, unreadable = to_numbers(cells, decimal_mark(cells, ""))
    for cell in np.flatnonzero(unreadable):
        row, column = divmod(cell, len(columns))
        raise InputError(
            f"{file}, data row {row + 1}, column {columns[column]!r} holds {not_a_number(cells[cell])}"
        )
    return values.reshape(-1, len(columns))


def write_expression(file: str | Path, frame: pd.DataFrame) -> None:
    """Gzipped TSV with features in rows, to 7 significant digits. Equal values give equal bytes."""
    values = frame.to_numpy()
    step = max(1, _VALUES_PER_WRITE // values.shape[1])
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t")
    with (
        atomic(file) as partial,
        partial.open("wb") as raw,
        igzip.IGzipFile("", "wb", compresslevel=1, fileobj=raw, mtime=0) as handle,
    ):
        handle.write(b"\t".join(map(_label, ["feature", *frame.columns])) + b"\n")
        for start in range(0, len(values), step):
            columns = np.ascontiguousarray(values[start : start + step].T, dtype=np.float32)
            table = pa.table({str(j): pa.array(column, from_pandas=True) for j, column in enumerate(columns)})
            text = io.BytesIO()
            pyarrow.csv.write_csv(table, text, options)
            rows = zip(frame.index[start : start + step], text.getvalue().splitlines(), strict=True)
            handle.write(b"".join(b"%s\t%s\n" % (_label(name), row) for name, row in rows))


def _label(name: object) -> bytes:
    text = as_text(str(name))
    return ('"' + text.replace('"', '""') + '"' if re.search(r'["\t\r\n]', text) else text).encode()
