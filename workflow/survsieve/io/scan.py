"""The inner loop of reading a large matrix from text."""

import numpy as np
from numpy.typing import NDArray

from survsieve.data import Floats, Ints
from survsieve.jit import inner_kernel, kernel

Bytes = NDArray[np.uint8]
NEWLINE, SPACE, QUOTE, MINUS, ZERO = b'\n "-0'
# So few digits and their power of ten are exact doubles, so that their quotient is rounded correctly.
EXACT_DIGITS = 15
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


@inner_kernel
def _append_digits(text: Bytes, at: np.uint64, number: int) -> tuple[np.uint64, int]:
    while np.uint8(text[at] - ZERO) < 10:
        number = 10 * number + (text[at] - ZERO)
        at += _ONE
    return at, number


@kernel
def scan(
    text: Bytes,
    delimiter: int,
    decimal: int,
    slots: Ints,
    values: Floats,
    labels: Ints,
    odd: Ints,
) -> tuple[Ints, int]:
    """Split whole lines into cells. Column j is number `slots[j]`, or where that is negative, label `~slots[j]`.

    A plain decimal goes into `values`. A label becomes its start and end. Any other
    cell is odd: a row of `odd` gets its start, its end and its position in `values`. Returns for each line its
    number of cells and the number up to the last one that is not empty; and the number of odd cells.
    """
    widths = np.zeros((len(values), 2), np.int64)
    at, odd_cells = np.uint64(0), 0
    for line in range(len(values)):
        cells, filled, more = 0, 0, True
        while more:
            start, known = at, cells < len(slots)
            slot = slots[cells] if known else -1
            cells += 1
            negative = text[at] == MINUS
            first = at + np.uint64(negative)
            at, whole = _append_digits(text, first, 0)
            point = at + np.uint64(text[at] == decimal)
            count = np.int64(at - first)
            at, whole = _append_digits(text, point, whole)
            fraction = np.int64(at - point)
            if (
                slot >= 0
                and (text[at] == delimiter or text[at] == NEWLINE)
                and 0 < count + fraction <= EXACT_DIGITS
            ):
                values[line, slot] = (-whole if negative else whole) / POWERS[np.uint64(fraction)]
                filled = cells
            else:
                at = _cell_end(text, start, delimiter)
                for position in range(start, at):
                    if text[position] > SPACE and text[position] != QUOTE:
                        filled = cells
                        break
                if slot >= 0:
                    odd[odd_cells, 0], odd[odd_cells, 1] = start, at
                    odd[odd_cells, 2] = line * values.shape[1] + slot
                    odd_cells += 1
                elif known:
                    labels[line, ~slot, 0], labels[line, ~slot, 1] = start, at
            more = text[at] != NEWLINE
            at += _ONE
        widths[line, 0], widths[line, 1] = cells, filled
    return widths, odd_cells
