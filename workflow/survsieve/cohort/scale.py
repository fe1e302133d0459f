"""Put expression values on the log2 scale, once."""

from collections.abc import Sequence

import numpy as np

from survsieve.data import Floats
from survsieve.errors import InputError
from survsieve.io.files import listed

LARGE = 50  # no log2 intensity or count comes near this
_ADVICE = "Correct the table, or set scale: linear to take log2, or scale: log to use the values as they are"


def to_log_scale(values: Floats, samples: Sequence[str], scale: str) -> list[str]:
    """Change `values`, with features in rows, in place. Returns notes on what was done."""
    notes = []
    if count := np.count_nonzero(infinite := np.isinf(values)):
        values[infinite] = np.nan
        notes.append(f"Infinite values were treated as missing ({count:,}).")
    low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    if np.isnan(high):
        raise InputError("every expression value is missing")
    span = f"Values ran from {low:,.6g} to {high:,.6g}"
    if scale == "log" or (scale == "auto" and not _looks_linear(values, samples, high)):
        return [*notes, f"{span} and were taken to be on a log scale already."]
    if low > 0:
        np.log2(values, out=values)
        return [*notes, f"{span}, a linear scale, and were transformed to log2(x)."]
    negative = np.count_nonzero(values < 0)
    np.log2(np.add(np.maximum(values, 0, out=values), 1, out=values), out=values)
    floored = f", with negative values ({negative:,}) first set to 0" if negative else ""
    return [*notes, f"{span}, a linear scale, and were transformed to log2(x + 1){floored}."]


def _looks_linear(values: Floats, samples: Sequence[str], high: float) -> bool:
    if high <= LARGE:
        return False
    present = values.size - np.count_nonzero(np.isnan(values))
    tops = np.fmax.reduce(values, axis=0)
    large, small = np.asarray(samples)[tops > LARGE], np.asarray(samples)[tops <= LARGE / 2]
    if np.count_nonzero(values > LARGE) < 0.01 * present:
        raise InputError(
            f"the scale is unclear: values reach {high:,.6g} in {listed(large, 4)}, "
            f"yet 99% are below {LARGE}. {_ADVICE}"
        )
    if len(small):
        raise InputError(
            f"the scale is unclear: {listed(small, 4)} look logged, but {listed(large, 4)} do not. {_ADVICE}"
        )
    if np.count_nonzero(values < 0) > 0.4 * present:
        raise InputError(f"the scale is unclear: values reach {high:,.6g}, yet many are negative. {_ADVICE}")
    return True
