"""The inner loop of reading a large matrix from text."""

import numpy as np
from numpy.typing import NDArray

from survsieve.data import Floats, Ints
from survsieve.jit import inner_kernel, kernel

Bytes = NDArray[np.uint8]
NEWLINE, SPACE, QUOTE, MINUS, ZERO = b'\n "-0'
EXACT_DIGITS = (
    15  # so few digits and their power of ten are exact doubles, and so their quotient rounds right
)
POWERS = np.array([float(10**power) for power in range(EXACT_DIGITS + 1)])
_ONE = np.uint64(1)  # positions are unsigned, which spares a test for negative indices at every byte


@inner_kernel
def _cell_end(text: Bytes, at: np.uint64, delimiter: int) -> np.uint64:
    quoted = text[at] == QUOTE
    inside = False
    while text[at] != NEWLINE and (inside or text[at] != delimiter):
        if quoted and text[at] == QUOTE:
            inside = not inside
        at += _ONE
    return at


@kernel
def scan(
    text: Bytes,
    delimiter: int,
    decimal: int,
    labels: int,
    digits: Floats,
    places: Bytes,
    lines: Ints,
    odd_text: Bytes,
    odd: Ints,
) -> tuple[int, int]:
    """Split whole lines into `labels` cells of text and a row of numbers; return the counts of lines and odd cells.

    A plain decimal becomes its `digits` and its `places`. Any other cell is odd: it is copied to `odd_text`, and
    `odd` gets its position in `digits` and its end in that text. A row of `lines` gets the line's start, the end
    of its labels, its number of cells, and the number up to the last cell that is not empty.
    """
    width = digits.shape[1]
    at, line, odd_cells, odd_end = np.uint64(0), 0, 0, 0
    while at < np.uint64(len(text)):
        lines[line, 0] = lines[line, 1] = at
        cells, filled, more = 0, 0, True
        while more:
            start, column = at, cells - labels
            cells += 1
            if 0 <= column < width:
                negative = text[at] == MINUS
                at += np.uint64(negative)
                first, whole, fraction = at, 0, 0
                while np.uint8(text[at] - ZERO) < 10:
                    whole = 10 * whole + (text[at] - ZERO)
                    at += _ONE
                count = np.int64(at - first)
                if text[at] == decimal:
                    at += _ONE
                    while np.uint8(text[at] - ZERO) < 10:
                        whole = 10 * whole + (text[at] - ZERO)
                        fraction += 1
                        at += _ONE
                if (text[at] == delimiter or text[at] == NEWLINE) and 0 < count + fraction <= EXACT_DIGITS:
                    digits[line, column] = -whole if negative else whole
                    places[line, column] = fraction
                    filled = cells
                    more = text[at] != NEWLINE
                    at += _ONE
                    continue
            at = _cell_end(text, start, delimiter)
            for position in range(start, at):
                if text[position] > SPACE and text[position] != QUOTE:
                    filled = cells
            if column < 0:
                lines[line, 1] = at
            elif column < width:
                for position in range(start, at):
                    odd_text[odd_end] = text[position]
                    odd_end += 1
                odd[0, odd_cells], odd[1, odd_cells + 1] = line * width + column, odd_end
                odd_cells += 1
            more = text[at] != NEWLINE
            at += _ONE
        lines[line, 2], lines[line, 3] = cells, filled
        line += 1
    return line, odd_cells
