"""Read the body of a delimited matrix block by block, so that memory holds little but the result."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from survsieve.data import Floats, Ints
from survsieve.errors import InputError
from survsieve.io.files import MAX_VALUES, require_values
from survsieve.io.numbers import not_a_number, to_numbers
from survsieve.io.scan import NEWLINE, scan
from survsieve.io.tables import Row, ragged


@dataclass(frozen=True)
class Layout:
    header: Row
    labels: tuple[int, ...]  # the columns of text
    delimiter: str = "\t"
    decimal: str = "."

    @cached_property
    def numbers(self) -> Ints:
        """The other columns."""
        return np.delete(np.arange(len(self.header)), list(self.labels))

    @cached_property
    def slots(self) -> Ints:
        slots = np.empty(len(self.header), np.int64)
        slots[self.numbers], slots[list(self.labels)] = (
            np.arange(len(self.numbers)),
            ~np.arange(len(self.labels)),
        )
        return slots


def read_body(body: Iterable[bytes], layout: Layout, first_line: int, file: str | Path) -> tuple[Row, Floats]:
    """The label cells, row after row, and the numbers of every line that is not blank."""
    width = len(layout.numbers)
    # Room that is never written to takes no memory, and most files spend more than two bytes on a value.
    store = np.empty((min(Path(file).stat().st_size // 2, MAX_VALUES) // width, width))
    labels: Row = []
    rows = 0
    for block in body:
        lines = int(np.count_nonzero(np.frombuffer(block, np.uint8) == NEWLINE))
        require_values((rows + lines) * width, file)
        if rows + lines > len(store):
            full, store = store, np.empty((2 * (rows + lines), width))
            store[:rows] = full[:rows]
            del full
        names, filled = _read_block(block, layout, store[rows : rows + lines], first_line, file)
        labels += names
        rows += filled
        first_line += lines
    return labels, store[:rows]


def _read_block(
    block: bytes, layout: Layout, values: Floats, first_line: int, file: str | Path
) -> tuple[Row, int]:
    """Fill the first rows of `values`, and return their labels and their number."""
    text, cells = np.frombuffer(block, np.uint8), len(layout.header)
    labels = np.zeros((len(values), len(layout.labels), 2), np.int64)
    odd = np.empty((values.size, 3), np.int64)
    marks = ord(layout.delimiter), ord(layout.decimal)
    widths, odd_cells = scan(text, *marks, layout.slots, values, labels, odd)
    kept = widths[:, 1] > 0
    for line in np.flatnonzero(kept & ((widths[:, 0] < cells) | (widths[:, 1] > cells))):
        raise ragged(file, first_line + int(line), widths[line, 0], cells)
    if odd_cells:
        odd = odd[:odd_cells]
        strings = _pieces(block, odd[:, :2])
        values.ravel()[odd[:, 2]], unreadable = to_numbers(strings, layout.decimal)
        for cell in np.flatnonzero(unreadable):
            line, column = divmod(odd[cell, 2], values.shape[1])
            where = f"line {first_line + line}, column {layout.header[layout.numbers[column]]!r}"
            raise InputError(f"{file}, {where} holds {not_a_number(strings[cell].as_py())}")
    if not kept.all():
        values[: kept.sum()] = values[kept]
    names = _pieces(block, labels[kept]).to_pylist() if layout.labels and kept.any() else []
    return [_unquoted(name.strip()) for name in names], kept.sum()


def _pieces(block: bytes, spans: Ints) -> pa.Array:
    """The text between each start and end, without a Python object for each."""
    if not block.isascii():
        block.decode()  # Arrow trusts that it is given UTF-8
    with_gaps = pa.LargeStringArray.from_buffers(
        spans.size - 1, pa.py_buffer(spans.ravel()), pa.py_buffer(block)
    )
    return with_gaps.take(np.arange(0, spans.size, 2))


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip() if cell[:1] == cell[-1:] == '"' else cell
