"""Simulated data and real cohorts reach every method as a `Dataset`."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from survsieve.data.arrays import Bools, Floats, Ints, finite_matrix, label_codes, require_unmasked
from survsieve.data.covariates import Covariate
from survsieve.data.outcomes.families import FAMILIES
from survsieve.data.outcomes.outcome import Outcome
from survsieve.data.outcomes.survival import TIES
from survsieve.errors import InputError


@dataclass(frozen=True)
class Dataset:
    """Samples in rows. Build one with `make_dataset`, which checks it."""

    X: Floats  # n x p, C order
    outcome: Outcome
    adjust: Floats  # n x a, always in the model and never penalized
    strata: Ints  # codes from 0
    features: NDArray[np.str_] | None = field(default=None, repr=False)
    covariates: tuple[Covariate, ...] = ()  # how `adjust` was coded

    @property
    def n(self) -> int:
        return self.X.shape[0]

    @property
    def p(self) -> int:
        return self.X.shape[1]

    @property
    def y(self) -> Floats:
        return self.outcome.y

    @property
    def event(self) -> Bools:
        return self.outcome.event

    @property
    def feature_names(self) -> NDArray[np.str_]:
        return np.arange(self.p).astype(str) if self.features is None else self.features

    @property
    def adjusters(self) -> tuple[str, ...]:
        """The names of the columns of `adjust`."""
        return tuple(column for covariate in self.covariates for column in covariate.columns)

    def take(self, rows: Ints | Bools) -> Dataset:
        """The same features on some of the samples."""
        outcome = self.outcome.take(rows)
        return replace(
            self, X=self.X[rows], outcome=outcome, adjust=self.adjust[rows], strata=self.strata[rows]
        )

    def keep(self, columns: Ints | Bools) -> Dataset:
        """Some of the features on the same samples."""
        return replace(self, X=np.ascontiguousarray(self.X[:, columns]), features=self.feature_names[columns])


def make_dataset(
    X: Any,
    y: Any,
    family: str = "cox",
    adjust: Any = None,
    strata: Any = None,
    ties: str = "breslow",
    *,
    entry: Any = None,
    competing: Any = None,
    case: Any = None,
) -> Dataset:
    """Check and convert what a caller holds: arrays or data frames, and for Cox an (event, time) array."""
    given = {"X": X, "y": y, "adjust": adjust, "strata": strata, "entry": entry, "competing": competing}
    _require_values(given)
    for name, value, known in (("family", family, FAMILIES), ("ties", ties, TIES)):
        if value not in known:
            raise InputError(f"{name} must be one of {', '.join(known)}, not {value!r}")
    matrix = finite_matrix(X, "X")
    n = len(matrix)
    if n < 2:
        raise InputError(f"at least 2 samples are needed; X has {n}")
    if matrix.shape[1] == 0:
        raise InputError("X has no features")
    kind = FAMILIES[family]
    options = {"entry": entry, "competing": competing, "case": case}
    options = {name: value for name, value in options.items() if value is not None}
    if foreign := sorted(options.keys() - {own.name for own in fields(kind)}):
        raise InputError(f"the {family} family takes no {foreign[0]}")
    outcome, codes = kind.of(y, ties, **options), _strata(strata, n)
    adjusters, covariates = _adjusters(adjust, n)
    for name, values in (("y", outcome.y), ("adjust", adjusters), ("strata", codes)):
        if len(values) != n:
            raise InputError(f"X has {n} samples but {name} has {len(values)}")
    _require_same_index(given)
    features = np.array([str(name) for name in X.columns]) if hasattr(X, "columns") else None
    return Dataset(matrix, outcome, adjusters, codes, features, covariates)


def _require_values(given: dict[str, Any]) -> None:
    for name, values in given.items():
        few = isinstance(values, list | tuple) and 0 < len(values) < len(given["X"])
        if isinstance(values, str) or (few and all(isinstance(one, str) for one in values)):
            raise InputError(f"{name} takes a value per sample, not a column's name; pass table[{values!r}]")
        require_unmasked(values, name)


def _require_same_index(tables: dict[str, Any]) -> None:
    """Rows are matched by position, so labels that overlap without being equal would pair the wrong samples."""
    indexed = [(name, table.index) for name, table in tables.items() if hasattr(table, "iloc")]
    for (first, reference), (name, index) in combinations(indexed, 2):
        if not index.equals(reference) and not set(index).isdisjoint(reference):
            fault = (
                "their samples in different orders" if set(index) == set(reference) else "different samples"
            )
            raise InputError(f"{first} and {name} list {fault}; reindex {name}")


def _adjusters(adjust: Any, n: int) -> tuple[Floats, tuple[Covariate, ...]]:
    """The coded columns, numbers first."""
    if adjust is None:
        return np.empty((n, 0)), ()
    import pandas as pd  # slow to load, and most simulation jobs never get here

    frame = pd.DataFrame(adjust).infer_objects()
    if frame.isna().any(axis=None):
        raise InputError(f"adjust has a missing (NaN) value in column {frame.isna().any().idxmax()}")
    columns = [(Covariate.of(str(name), cells), cells) for name, cells in frame.items()]
    columns.sort(key=lambda column: bool(column[0].levels))
    covariates = tuple(covariate for covariate, _ in columns)
    if (width := sum(len(covariate.columns) for covariate in covariates)) >= max(n - 1, 1):
        raise InputError(f"adjust expands to {width} columns, too many for {n} samples")
    coded = [covariate.encode(cells) for covariate, cells in columns]
    return finite_matrix(np.hstack(coded or [np.empty((n, 0))]), "adjust"), covariates


def _strata(strata: Any, n: int) -> Ints:
    if strata is None:
        return np.zeros(n, dtype=np.int64)
    table = np.asarray(strata)
    codes = [label_codes(column, "strata") for column in table.reshape(len(table), -1).T]
    if not codes:
        return np.zeros(n, dtype=np.int64)
    return np.unique(np.column_stack(codes), axis=0, return_inverse=True)[1].ravel()
