"""CEL files, a scanned array's cell intensities, in their three formats: text, binary (XDA) and Calvin."""

import re
from dataclasses import dataclass

import numpy as np

from survsieve.errors import InputError
from survsieve.io.affymetrix.binary import Cursor, decompressed, reading

_XDA_CELL = np.dtype([("mean", "f4"), ("deviation", "f4"), ("pixels", "i2")])
_MAX_HEADER_ENTRIES = 100_000


@dataclass(frozen=True)
class Cel:
    chip: str
    columns: int
    rows: int
    intensity: np.ndarray  # of the cell at (x, y) in position x + y * columns


def parse_cel(data: bytes, name: str) -> Cel:
    """`data` may be compressed. Cells that the scanner masked or marked as outliers are kept, as affy does."""
    with reading(name):
        data = decompressed(data)
        if data.startswith(b"\x40\0\0\0\4\0\0\0"):
            cel = _xda(Cursor(data, "<", 8))
        elif data.startswith(b"\x3b\1"):
            cel = _calvin(Cursor(data, ">", 2))
        elif b"[CEL]" in data[:16]:
            cel = _text(data)
        else:
            raise InputError(f"not a CEL file: it starts with {data[:20]!r}" if data else "the file is empty")
        if min(cel.columns, cel.rows) < 1 or cel.columns * cel.rows != len(cel.intensity):
            raise ValueError(f"{len(cel.intensity):,} cells on a chip of {cel.columns} x {cel.rows}")
        return cel


def header_number(header: bytes, key: str) -> int:
    """The value in a line `key=123`, as the headers of CEL and CDF files have them."""
    found = re.search(rb"^%s=(\d{1,10})\s" % key.encode(), header, re.MULTILINE)
    if not found:
        raise ValueError(f"no {key} in a header")
    return int(found[1])


def _described(header: bytes) -> tuple[str, int, int]:
    """The chip type is the name of the scanner's template, a .1sq file."""
    end = header.find(b".1sq")
    if end < 0:
        raise InputError("its header names no chip type")
    chip = re.split(rb"[\x00-\x20]", header[max(end - 100, 0) : end])[-1].decode("latin-1")
    return chip, header_number(header, "Cols"), header_number(header, "Rows")


def _xda(cursor: Cursor) -> Cel:
    cells = cursor.fields("iii")[2]
    header = cursor.string()
    cursor.string()  # the algorithm
    cursor.string()  # its parameters
    _, outliers, masked, _ = cursor.fields("iIIi")
    intensity = cursor.array(_XDA_CELL, cells)["mean"]
    cursor.skip(4 * (outliers + masked))
    return Cel(*_described(header), intensity)


def _text(data: bytes) -> Cel:
    import pyarrow as pa  # only this format pays for it
    from pyarrow import csv

    heading = re.search(rb"\[INTENSITY\]\s+NumberCells=\d+\s+CellHeader=(.*)\n", data)
    if not heading:
        raise ValueError("no [INTENSITY] section")
    if heading[1].split()[:3] != [b"X", b"Y", b"MEAN"]:
        raise ValueError("its cells do not start with X, Y and MEAN")
    chip, columns, rows = _described(data[: heading.start()])
    end = data.find(b"[", heading.end())
    table = csv.read_csv(
        pa.BufferReader(data[heading.end() : end if end > 0 else None].rstrip()),
        csv.ReadOptions(column_names=heading[1].decode().lower().split(), use_threads=False),
        csv.ParseOptions(delimiter="\t"),
        csv.ConvertOptions(
            column_types={"x": pa.uint16(), "y": pa.uint16(), "mean": pa.float64()},
            include_columns=["x", "y", "mean"],
            null_values=[],
        ),
    )
    x, y, mean = (column.to_numpy() for column in table.columns)
    if not len(mean) == columns * rows > 0:
        raise ValueError(f"{len(mean):,} of {columns * rows:,} cells")
    cell = x + y.astype(np.int64) * columns
    if x.max() >= columns or y.max() >= rows or np.bincount(cell).max() > 1:
        raise ValueError("a cell is listed twice or lies outside the chip")
    intensity = np.empty_like(mean)
    intensity[cell] = mean
    return Cel(chip, columns, rows, intensity)


def _calvin(cursor: Cursor) -> Cel:
    _, first_group = cursor.fields("iI")
    kind = cursor.string()
    if kind != b"affymetrix-calvin-intensity":
        raise InputError(
            f"not a CEL file but another Affymetrix file, of type {kind[:60].decode('latin-1')!r}"
        )
    cursor.string()  # the file's id
    _wide(cursor)  # the date
    _wide(cursor)  # the locale
    header = _parameters(cursor)
    try:
        chip = header["affymetrix-array-type"].decode("utf-16-be").split("\0")[0]
        columns, rows = (int.from_bytes(header[f"affymetrix-cel-{side}"][:4]) for side in ("cols", "rows"))
    except KeyError as error:
        raise ValueError(f"no {error} in its header") from None
    cursor.jump(first_group)
    _, next_table, tables = cursor.fields("IIi")
    intensity = None
    # Every table is walked, so that a file cut short after the intensities is still noticed.
    for _ in range(min(tables, _MAX_HEADER_ENTRIES)):
        cursor.jump(next_table)
        start, next_table = cursor.fields("II")
        name = _wide(cursor)
        _parameters(cursor)
        fields = [_field(cursor) for _ in range(_count(cursor))]
        length = cursor.integer()
        cursor.jump(start)
        if name == "Intensity" and fields == [(6, 4)]:  # one column of 4-byte floats
            intensity = cursor.array("f4", length)
        else:
            cursor.skip(length * sum(size for _, size in fields))
    if intensity is None:
        raise ValueError("no table of intensities")
    return Cel(chip, columns, rows, intensity)


def _wide(cursor: Cursor) -> str:
    return cursor.string(2).decode("utf-16-be").rstrip("\0")


def _count(cursor: Cursor) -> int:
    count = cursor.integer()
    if not 0 <= count <= _MAX_HEADER_ENTRIES:
        raise ValueError(f"a header of {count:,} entries")
    return count


def _field(cursor: Cursor) -> tuple[int, ...]:
    """A column's type code and size in bytes."""
    _wide(cursor)  # its name
    return cursor.fields("bi")


def _parameters(cursor: Cursor) -> dict[str, bytes]:
    """Each is a name, a value and the value's type."""
    return dict((_wide(cursor), cursor.string(), _wide(cursor))[:2] for _ in range(_count(cursor)))
