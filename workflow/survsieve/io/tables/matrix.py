"""A user's table of numbers, and the expression matrix that survsieve writes."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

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
from survsieve.io.tables.mutations import are_calls
from survsieve.io.tables.names import is_id_name, is_row_label
from survsieve.io.tables.numbers import MISSING, decimal_mark, is_number, not_a_number, to_numbers
from survsieve.io.tables.text_matrix import Columns, join_quoted_lines, read_body
from survsieve.io.tsv import as_text, from_text

# What featureCounts, cBioPortal and BioMart write beside the samples.
_ANNOTATION = re.compile(
    r"chr(om(osome)?)?([ _.]name)?|seqnames|strand|cytoband|(hugo|hgnc|gene)?[ _.]?symbol|gene[ _.]?name"
    r"|gc[ _.]content|description"
    r"|(gene|transcript|exonic|eff(ective)?)?[ _.]?(start|end|length)([ _.]position| \(bp\))?",
    re.I,
)
_HEAD_BYTES = 200_000
_VALUES_PER_WRITE = 2_000_000
Chooser = Callable[[Row, Sequence[Row]], Columns]  # from the header and some rows


class Matrix(NamedTuple):
    values: pd.DataFrame
    text: pd.DataFrame  # the other columns, of which the first gives the rows their ids
    delimiter: str
    notes: list[str]


def read_labelled_matrix(file: str | Path, has_ids: bool = False) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The numbers, and the columns of text, of which the first gives the rows their ids."""
    return read_matrix(file, has_ids)[:2]


def read_matrix(
    file: str | Path,
    has_ids: bool = False,
    features: Callable[[Row], Sequence[int]] | None = None,
    sheet: str | None = None,
) -> Matrix:
    """`features` picks the columns of values from the header; if it picks none, their cells decide."""

    def choose(header: Row, rows: Sequence[Row]) -> Columns:
        if features and (chosen := features(header)):
            return Columns(header, tuple(sorted(set(range(len(header))).difference(chosen))), mixed=True)
        return Columns(header, _label_columns(header, rows, has_ids, file))

    kind, notes = tables.file_format(file), []
    if kind == "workbook":
        header, rows, _, sheet = tables.read_cells(file, sheet)
        layout = choose(header, rows[: tables.HEAD_LINES])
        labels, numbers = [row[j] for row in rows for j in layout.labels], layout.numbers.tolist()
        values = _numbers([row[j] for row in rows for j in numbers], layout, file)
        notes.append(f"The values are on the sheet {sheet} of {file}.")
    else:
        layout, labels, values = (_from_text if kind == "text" else _from_parquet)(file, choose)
    if not values.size:
        raise InputError(f"{file} has a header but no rows")
    names = [layout.header[position] for position in layout.labels]
    cells = np.array(list(map(from_text, labels)), dtype=object).reshape(len(values), len(names))
    text = pd.DataFrame(cells, columns=names, dtype=object)
    if not layout.mixed and len(names) > 1 and layout.labels[1] == 1 and _are_row_numbers(text):
        text = text.iloc[:, 1:]
    ids = text.iloc[:, 0].tolist() if names else [str(row + 1) for row in range(len(values))]
    if not layout.mixed and not any(ids) and not text.iloc[:, 1:].any(axis=None):
        raise InputError(f"{file} has no ids in column {text.columns[0]!r}")
    frame = pd.DataFrame(values, ids, [layout.header[position] for position in layout.numbers], copy=False)
    return Matrix(frame, text, layout.delimiter, notes + layout.calls.finish(values))


def _are_row_numbers(text: pd.DataFrame) -> bool:
    """As R and pandas write them before the real ids; after a filter or a sort, they have gaps and no order."""
    cells = text.iloc[:, 0].tolist()
    if not is_row_label(text.columns[0]) or not all(map(str.isdecimal, cells)):
        return False
    return max(map(int, cells)) <= len(cells) or (is_id_name(text.columns[1]) and text.iloc[:, 1].is_unique)


def _label_columns(header: Row, rows: Sequence[Row], has_ids: bool, file: str | Path) -> tuple[int, ...]:
    """A column with a stray word among numbers is not a label, so that the word is reported."""

    only_calls = (
        has_ids
        and len(header) > 3
        and are_calls(
            cell
            for row in rows
            for name, cell in zip(header[1:], row[1:], strict=False)
            if not is_id_name(name)
        )
    )

    def is_label(position: int) -> bool:
        name = header[position]
        if (
            not name
            or is_id_name(name)
            or _ANNOTATION.fullmatch(name)
            or (name == "width" and "start" in header)
            or (not position and name.startswith("Unnamed"))
        ):
            return True
        if position and only_calls:
            return False
        cells = (
            row[position] for row in rows if position < len(row) and row[position].lower() not in MISSING
        )
        present = list(islice(cells, 5 if position else None))
        if position == 0 and any(re.fullmatch(r"0\d+", cell) for cell in present):
            return True
        words = sum(not is_number(cell.replace(",", "", 1) if "." in cell else cell) for cell in present)
        return 2 * words > len(present)

    labels = list(filter(is_label, range(len(header))))
    if has_ids and 0 not in labels and not any(is_id_name(header[j]) for j in labels):
        labels.insert(0, 0)
    if len(labels) == len(header):
        raise InputError(f"{file} has no column of numbers" if rows else f"{file} has a header but no rows")
    return tuple(labels)


def _from_text(file: str | Path, choose: Chooser) -> tuple[Columns, Row, Floats]:
    with opened(file) as stream:
        body, head = join_quoted_lines(blocks(stream, file)), b""
        while head.count(b"\n") < 10 and (block := next(body, None)):
            head += block
        *lines, rest = head.split(b"\n", max(10, min(tables.HEAD_LINES, head.count(b"\n", 0, _HEAD_BYTES))))
        decoded = [line.decode("utf-8-sig") for line in lines]
        delimiter = tables.find_delimiter(decoded)
        rows = [tables.split([line], delimiter)[0] for line in decoded]
        start, header = tables.find_header(rows, file)
        start += any(map(_names_the_measure, rows[start + 1 : start + 2]))
        sample = [row for row in rows[start + 1 :] if any(row)]
        layout = choose(header, sample)
        labels = set(layout.labels)
        decimal = decimal_mark(
            (cell for row in sample for j, cell in enumerate(row) if j not in labels), delimiter
        )
        layout = replace(layout, delimiter=delimiter, decimal=decimal)
        if decimal == delimiter:
            raise InputError(
                f"{file} uses commas both between cells and in numbers; save it with decimal points"
            )
        first = b"\n".join([*lines[start + 1 :], rest])
        return layout, *read_body(chain([first], body), layout, start + 2, file)


def _names_the_measure(row: Row) -> bool:
    """Firehose has a second header, such as gene_id and then normalized_count for every sample."""
    return len(set(row[1:])) == 1 and row[0].lower() in ("gene_id", "composite element ref")


def _from_parquet(file: str | Path, choose: Chooser) -> tuple[Columns, Row, Floats]:
    with tables.parquet_file(file) as stored:
        require_values(stored.metadata.num_rows * (stored.metadata.num_columns - 1), file)
    frame = tables.read_parquet(file)
    header = list(frame.columns)
    layout = choose(header, tables.text_rows(frame.head(10)))
    numbers = frame.iloc[:, layout.numbers]
    if all(map(pd.api.types.is_numeric_dtype, numbers.dtypes)):
        values = np.require(numbers.to_numpy(np.float64, na_value=np.nan), requirements="W")
    else:
        values = _numbers(list(chain.from_iterable(tables.text_rows(numbers))), layout, file)
    return layout, list(chain.from_iterable(tables.text_rows(frame.iloc[:, list(layout.labels)]))), values


def _numbers(cells: Row, layout: Columns, file: str | Path) -> Floats:
    columns = [layout.header[position] for position in layout.numbers]
    values, unreadable = to_numbers(cells, decimal_mark(cells, ""))

    def fault(cell: int) -> InputError:
        row, column = divmod(cell, len(columns))
        return InputError(
            f"{file}, data row {row + 1}, column {columns[column]!r} holds {not_a_number(cells[cell])}"
        )

    values = values.reshape(-1, len(columns))
    layout.calls.read(values, unreadable, cells.__getitem__, fault)
    return values


def write_expression(file: str | Path, frame: pd.DataFrame, precise: bool = False) -> None:
    """Gzipped TSV, to 7 significant digits or, if `precise`, 7 decimals. Equal values give equal bytes."""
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
            columns = np.ascontiguousarray(
                values[start : start + step].T, dtype=float if precise else np.float32
            )
            columns = columns.round(7) if precise else columns
            table = pa.table({str(j): pa.array(column, from_pandas=True) for j, column in enumerate(columns)})
            text = io.BytesIO()
            pyarrow.csv.write_csv(table, text, options)
            rows = zip(frame.index[start : start + step], text.getvalue().splitlines(), strict=True)
            handle.write(b"".join(b"%s\t%s\n" % (_label(name), row) for name, row in rows))


def _label(name: object) -> bytes:
    text = as_text(str(name))
    return ('"' + text.replace('"', '""') + '"' if re.search(r'["\t\r\n]', text) else text).encode()
