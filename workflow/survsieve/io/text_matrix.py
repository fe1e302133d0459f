"""Read the body of a delimited matrix block by block, so that memory holds little but the result."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from survsieve.data import Floats
from survsieve.errors import InputError
from survsieve.io.files import require_values
from survsieve.io.numbers import not_a_number, to_numbers
from survsieve.io.scan import NEWLINE, POWERS, scan
from survsieve.io.tables import Row, ragged, split


@dataclass(frozen=True)
class Layout:
    header: Row
    labels: int  # leading columns of text
    delimiter: str = "\t"
    decimal: str = "."


def read_body(
    body: Iterable[bytes], layout: Layout, first_line: int, file: str | Path
) -> tuple[list[Row], Floats]:
    """The label cells and the numbers of every line that is not blank."""
    labels: list[Row] = []
    store = bytearray()  # grows in place, where joining arrays would need the matrix twice
    for block in body:
        names, values, lines = _read_block(block, layout, first_line, file)
        labels += names
        store += values.data
        first_line += lines
        require_values(len(store) // 8, file)
    return labels, np.frombuffer(store).reshape(len(labels), len(layout.header) - layout.labels)


def _read_block(
    block: bytes, layout: Layout, first_line: int, file: str | Path
) -> tuple[list[Row], Floats, int]:
    text = np.frombuffer(block, np.uint8)
    count, cells = np.count_nonzero(text == NEWLINE), len(layout.header)
    shape = (count, cells - layout.labels)
    require_values(count * shape[1], file)
    values, places, lines = np.zeros(shape), np.zeros(shape, np.uint8), np.empty((count, 4), np.int64)
    odd_text, odd = np.empty(len(text), np.uint8), np.empty((2, min(values.size, len(text)) + 1), np.int64)
    odd[1, 0] = 0
    marks = ord(layout.delimiter), ord(layout.decimal)
    odd_cells = scan(text, *marks, layout.labels, values, places, lines, odd_text, odd)[1]
    values /= POWERS.take(places)  # not in the kernel, which may turn a division into an inexact product
    kept = lines[:, 3] > 0
    for line in np.flatnonzero(kept & ((lines[:, 2] < cells) | (lines[:, 3] > cells))):
        raise ragged(file, first_line + line, lines[line, 2], cells)
    if odd_cells:
        odd_text[: odd[1, odd_cells]].tobytes().decode()  # Arrow trusts that it is given UTF-8
        strings = pa.LargeStringArray.from_buffers(odd_cells, pa.py_buffer(odd[1]), pa.py_buffer(odd_text))
        values.ravel()[odd[0, :odd_cells]], unreadable = to_numbers(strings, layout.decimal)
        for cell in np.flatnonzero(unreadable):
            line, column = divmod(odd[0, cell], shape[1])
            where = f"line {first_line + line}, column {layout.header[layout.labels + column]!r}"
            raise InputError(f"{file}, {where} holds {not_a_number(strings[cell].as_py())}")
    names = split((block[start:end].decode() for start, end in lines[kept, :2].tolist()), layout.delimiter)
    if len(names) != kept.sum():
        raise InputError(f"{file} has an unclosed quote in a label, at or after line {first_line}")
    return names, (values if kept.all() else values[kept]).ravel(), count
