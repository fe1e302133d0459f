"""Array types, and checks of what callers pass as arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from survsieve.errors import InputError

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def require_unmasked(values: Any, name: str) -> None:
    """Converting a masked array would quietly use the values under its mask."""
    if np.ma.isMaskedArray(values) and np.ascontiguousarray(np.ma.getmaskarray(values)).view(bool).any():
        raise InputError(f"{name} has a missing (masked) value")


def finite_matrix(values: Any, name: str) -> Floats:
    """A C-ordered float64 matrix, or an error that points at the first unusable cell."""
    require_unmasked(values, name)
    try:
        matrix = np.ascontiguousarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers only: {error}") from None
    if matrix.ndim != 2:
        raise InputError(f"{name} must be a matrix with samples in rows; it has shape {matrix.shape}")
    # One matrix product finds any NaN or infinity without a temporary of the matrix's size.
    with np.errstate(all="ignore"):
        suspects = np.flatnonzero(~np.isfinite(matrix @ np.ones(matrix.shape[1])))
    if len(suspects):
        row = suspects[0]
        column = np.argmin(np.isfinite(matrix[row]))
        label = values.columns[column] if hasattr(values, "columns") else column
        raise InputError(f"{name} has a missing (NaN) or infinite value in row {row}, column {label}")
    return matrix if matrix.flags.writeable else matrix.copy()


def label_codes(labels: NDArray[Any], name: str) -> Ints:
    try:
        if (labels != labels).any():
            raise InputError(f"{name} has a missing (NaN) value in row {np.argmax(labels != labels)}")
        return np.unique(labels, return_inverse=True)[1]
    except TypeError:
        raise InputError(f"{name} has missing values, or mixes text and numbers") from None
