"""Why each sample is in or out."""

import pandas as pd

from survsieve.cohort.clinical import find_column, without_missing
from survsieve.cohort.patients.join import Clinical
from survsieve.errors import InputError
from survsieve.io.files import listed


class Ledger:
    """Each sample's first reason for exclusion, and the clinical cells of those still in."""

    def __init__(self, clinical: Clinical, measured: pd.Index, missing: tuple[str, ...]) -> None:
        self.table, self.conflicts, self.missing = clinical.table, clinical.conflicts, missing
        unmeasured = pd.Index(clinical.unmeasured, dtype=object)
        self.reasons = pd.Series("", measured.astype(object).append(unmeasured), dtype=object)
        self.notes: list[str] = []
        self.exclude(measured.difference(self.table.index), "not in the clinical table")
        self.exclude(unmeasured, "not in the expression table")

    @property
    def included(self) -> pd.Index:
        return self.reasons.index[self.reasons == ""]

    def exclude(self, samples: pd.Index, reason: str) -> None:
        self.reasons.loc[samples.intersection(self.included)] = reason

    def exclude_missing(self, values: pd.Series) -> None:
        self.exclude(values.index[values.isna()], f"{values.name} is missing")

    def cells(self, name: str, key: str, meant: tuple[str, ...] = ()) -> pd.Series:
        column, included = find_column(self.table.columns, name, key), self.included
        for sample, values in self.conflicts.get(column, {}).items():
            if sample in included:
                raise InputError(
                    f"{key}: the clinical data have more than one row for the id {sample!r}, and they differ in "
                    f"{column!r}: {listed(values, 4)}. Correct them, or choose among the rows with subset"
                )
        return without_missing(self.table[column].loc[included], self.missing, meant)

    def summary(self) -> str:
        counts = self.reasons[self.reasons != ""].value_counts()
        return "; ".join(f"{reason} ({count:,})" for reason, count in counts.items())
