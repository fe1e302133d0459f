"""The inner loop of reading a large matrix from text."""

import math

import numpy as np
from numpy.typing import NDArray

from survsieve.data import Floats, Ints
from survsieve.jit import inner_kernel, kernel

Bytes = NDArray[np.uint8]
NEWLINE, SPACE, QUOTE, MINUS, ZERO = b'\n "-0'
MOST_DIGITS = 18  # they fit a 64-bit integer, and their power of ten is an exact double
POWERS = np.array([10**power for power in range(MOST_DIGITS + 1)])
EXACT = 2**53  # integers up to here are exact doubles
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


@inner_kernel
def _quotient(whole: int, power: int) -> float:
    """The double nearest to whole / power, or NaN in the rare cases that are left to a general parser."""
    estimate = whole / power
    if whole <= EXACT:
        return estimate
    fraction, exponent = math.frexp(estimate)
    mantissa, shift = np.int64(fraction * EXACT), 53 - exponent
    if not (0 <= shift < 64 and EXACT // 2 + 2 < mantissa < EXACT - 2):
        return np.nan
    # Rounding `whole` put the estimate under two units off. The products overflow, but their difference does not.
    excess = np.int64((np.uint64(whole) << np.uint64(shift)) - np.uint64(mantissa) * np.uint64(power))
    while 2 * abs(excess) > power:
        step = 1 if excess > 0 else -1
        mantissa, excess = mantissa + step, excess - step * power
    return np.nan if 2 * abs(excess) == power else mantissa / np.float64(np.uint64(1) << np.uint64(shift))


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
            ended = text[at] == delimiter or text[at] == NEWLINE
            plain = slot >= 0 and ended and 0 < count + fraction <= MOST_DIGITS
            value = _quotient(whole, POWERS[np.uint64(fraction)]) if plain else np.nan
            if not np.isnan(value):
                values[line, slot] = -value if negative else value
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
