"""One table with a row per sample, which holds both the clinical columns and the features."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from survsieve.cohort.clinical import find_column
from survsieve.cohort.features import unique_names
from survsieve.cohort.sources.source import Measurements, Source
from survsieve.cohort.sources.table import require_no_totals
from survsieve.errors import InputError
from survsieve.io.files import listed
from survsieve.io.tables.cells import with_decimal_points
from survsieve.io.tables.matrix import Matrix, read_matrix
from survsieve.io.tables.names import is_id_name, is_row_label

_NAMES_A_PATIENT = re.compile("patient|subject|case|participant|donor", re.IGNORECASE)
_NAMES_A_GROUP = re.compile("site|batch|plate|cent(er|re)|hospital|cohort|arm|group|cluster", re.IGNORECASE)


class OneTable(Source):
    def read(self) -> Measurements:
        values, columns = self._matrix.values, self._matrix.values.columns
        note = (
            f"Features are the {len(columns):,} columns from {columns[0]} to {columns[-1]} of "
            f"{self.files['expression']}; its other columns are clinical."
        )
        values = values.set_axis(self.fields.iloc[:, 0].tolist())
        require_no_totals(values, self.files["expression"])
        return Measurements(values.T, [note, *self._matrix.notes])

    @cached_property
    def _matrix(self) -> Matrix:
        """A row that repeats another in every cell, its id included, counts once."""
        found = read_matrix(
            self.files["expression"], features=self._feature_columns, sheet=self.settings.sheet
        )
        alike = found.text.duplicated(keep=False).to_numpy()
        if not alike.any() or self._id_column(found.text) is None:
            return found
        rows = pd.concat(
            [found.text[alike].reset_index(drop=True), found.values[alike].reset_index(drop=True)], axis=1
        )
        again = np.zeros(len(alike), bool)
        again[alike] = rows.duplicated()
        if not again.any():
            return found
        notes = [*found.notes, f"Rows that repeat another in every cell count once ({again.sum():,})."]
        return found._replace(
            values=found.values[~again], text=found.text[~again].reset_index(drop=True), notes=notes
        )

    def _feature_columns(self, header: Sequence[str]) -> Sequence[int]:
        keys = self.settings.features
        assert keys
        if keys.pattern:
            chosen = [position for position, name in enumerate(header) if re.search(keys.pattern, name)]
            if not chosen:
                raise InputError(
                    f"features: no column matches {keys.pattern!r}; they are {listed(header, 60)}"
                )
            return chosen
        first, last = (
            header.index(find_column(header, name, "features", "column")) if name else len(header) - 1
            for name in (keys.first, keys.last)
        )
        if last < first:
            raise InputError(f"features: {keys.last!r} stands before {keys.first!r}; swap first and last")
        return range(first, last + 1)

    @cached_property
    def fields(self) -> pd.DataFrame:
        file = self.files["expression"]
        if self._matrix.text.shape[1] == 0:
            raise InputError(f"features takes every column of {file}, so that none is left for the outcome")
        table = with_decimal_points(self._matrix.text, self._matrix.delimiter, file)
        name = self._id_column(table)
        if name is None:
            ids = pd.Series([f"row {row + 1}" for row in range(len(table))], name="row", dtype=object)
        elif table[name].is_unique or not _NAMES_A_PATIENT.search(name):
            ids = table.pop(name)
        else:  # a patient's id may repeat; then `patient` must name it
            ids = pd.Series(unique_names(table[name].tolist()), name=f"{name} (numbered)", dtype=object)
        return pd.concat([ids, table], axis=1)

    def _id_column(self, table: pd.DataFrame) -> str | None:
        if self.settings.id_column and "clinical" not in self.files:
            return find_column(table.columns, self.settings.id_column, "id_column")
        names = list(table.columns.drop_duplicates(keep=False))
        named = [name for name in names if is_id_name(name) and 10 * table[name].nunique() > len(table)]
        named = [name for name in named if not _NAMES_A_GROUP.match(name) or table[name].is_unique]
        if named:
            return max(named, key=lambda name: table[name].nunique())
        first = table.iloc[:, 0]
        is_text = pd.to_numeric(first, errors="coerce").isna().all()
        return first.name if first.is_unique and (is_text or is_row_label(first.name)) else None
