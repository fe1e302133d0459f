"""Read the body of a delimited matrix block by block, so that memory holds little but the result."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from survsieve.data import Floats, Ints
from survsieve.errors import InputError
from survsieve.io.files import blocks, opened, require_values
from survsieve.io.tables.cells import Row, ragged, split
from survsieve.io.tables.mutations import Calls
from survsieve.io.tables.numbers import not_a_number, to_numbers

_CELL_EDGES = list(b'\t,;|\n"')
_COUNTED_FROM_VALUES = 25_000_000


@dataclass(frozen=True)
class Columns:
    header: Row
    labels: tuple[int, ...]  # the columns of text
    delimiter: str = "\t"
    decimal: str = "."
    mixed: bool = False  # measurements and mutation calls may stand side by side

    @cached_property
    def numbers(self) -> Ints:
        """The other columns."""
        return np.delete(np.arange(len(self.header)), list(self.labels))

    @cached_property
    def calls(self) -> Calls:
        return Calls(len(self.numbers), self.mixed)


def join_quoted_lines(body: Iterator[bytes]) -> Iterator[bytes]:
    """A line break inside a quoted cell, as spreadsheets write remarks, becomes a space."""
    for block in body:
        if b'"' in block:
            block += next(body, b"") if block.count(b'"') % 2 else b""
            text = np.frombuffer(block, np.uint8).copy()
            quotes, breaks = np.flatnonzero(text == ord('"')), np.flatnonzero(text == ord("\n"))
            before = np.searchsorted(quotes, breaks)
            inside = (before % 2 == 1) & (before < len(quotes))
            # A quote within a cell, as in 5", opens nothing.
            opens, closes = text[quotes[before[inside] - 1] - 1], text[quotes[before[inside]] + 1]
            text[breaks[inside][np.isin(opens, _CELL_EDGES) & np.isin(closes, _CELL_EDGES)]] = ord(" ")
            block = text.tobytes()
        yield block


def read_body(
    body: Iterable[bytes], layout: Columns, first_line: int, file: str | Path
) -> tuple[Row, Floats]:
    """The label cells, row after row, and the numbers of every line that is not blank."""
    width = len(layout.numbers)
    # Room that is never written to takes no memory.
    store, labels, rows = np.empty((_COUNTED_FROM_VALUES // width, width)), list[str](), 0
    for block in body:
        lines = block.count(b"\n")
        require_values((rows + lines) * width, file)
        if rows + lines > len(store):
            full, store = (
                store,
                np.empty((max(rows + lines, _count_rows(file, first_line - rows, width)), width)),
            )
            store[:rows] = full[:rows]
            del full
        names, filled = _read_block(block, layout, store[rows : rows + lines], first_line, file)
        labels += names
        rows += filled
        first_line += lines
    return labels, store[:rows]


def _count_rows(file: str | Path, first_line: int, width: int) -> int:
    """Far quicker than parsing, so that a large file gets just the room that it needs, or is refused early."""
    lines = 1 - first_line
    with opened(file) as stream:
        for block in blocks(stream, file):
            lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            require_values((lines - 1) * width, file)
    return lines + 1


def _read_block(
    block: bytes, layout: Columns, values: Floats, first_line: int, file: str | Path
) -> tuple[Row, int]:
    """Fill the first rows of `values`, and return their labels and their number."""
    width, mark = len(layout.header), re.escape(layout.delimiter)
    lines = pc.split_pattern(pa.array([block.decode()], pa.large_string()), "\n").values
    filled = np.flatnonzero(pc.match_substring_regex(lines, f'[^\\s"{mark}]'))
    lines = lines.take(filled)
    rows = pc.split_pattern(lines, layout.delimiter)
    odd = pc.list_value_length(rows).to_numpy() != width
    if b'"' in block:  # a delimiter inside quotes divides nothing
        odd |= np.asarray(pc.match_substring_regex(lines, f'(^|{mark})"([^"]|"")*{mark}'))
    cells, starts = rows.values, rows.offsets.to_numpy()[:-1].astype(np.int64)
    if odd.any():
        mended = [split([line], layout.delimiter)[0] for line in lines.filter(odd).to_pylist()]
        for line, row in zip(filled[odd], mended, strict=True):
            if len(row) < width or any(row[width:]):
                raise ragged(file, first_line + line, len(row), width)
        starts[odd] = len(cells) + width * np.arange(len(mended))
        cells = pa.concat_arrays(
            [cells, pa.array([cell for row in mended for cell in row[:width]], cells.type)]
        )
    text = cells.take((starts[:, None] + layout.numbers).ravel())
    numbers, unreadable = to_numbers(text, layout.decimal)

    def fault(cell: int) -> InputError:
        line, column = divmod(cell, values.shape[1])
        where = f"line {first_line + filled[line]}, column {layout.header[layout.numbers[column]]!r}"
        return InputError(f"{file}, {where} holds {not_a_number(text[cell].as_py())}")

    values.ravel()[: len(numbers)] = numbers
    layout.calls.read(values[: len(filled)], unreadable, lambda cell: text[cell].as_py(), fault)
    names = cells.take((starts[:, None] + np.array(layout.labels, int)).ravel()).to_pylist()
    return [_unquoted(name.strip()) for name in names], len(filled)


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip() if cell[:1] == cell[-1:] == '"' else cell
