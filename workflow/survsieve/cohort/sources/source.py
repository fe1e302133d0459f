"""What every kind of source gives: values, a clinical table of text, and symbols."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import pandas as pd

from survsieve.cohort.genes import Genes
from survsieve.cohort.patients.join import join_tables
from survsieve.config.preparation import SourceKeys
from survsieve.errors import InputError
from survsieve.io.geo.series import Series, is_geo_file, read_series
from survsieve.io.tables.cells import read_table_and_sheet

# By role: series, arrays and symbols come from earlier jobs, and the rest from the user.
Files = Mapping[str, str]


@dataclass
class Measurements:
    values: pd.DataFrame  # features in rows
    notes: list[str] = field(default_factory=list)
    symbols: list[str] | None = None  # per feature, where the source has them
    accessions: list[str] | None = None  # likewise: Ensembl and Entrez ids, divided by spaces
    lists_only_carriers: bool = False  # a sample without any mutation is then absent
    scale: dict[str, Any] = field(default_factory=dict)  # what was done to the values, as JSON
    dropped: pd.DataFrame | None = None  # features that scaling left out: input, symbol and reason

    @property
    def genes(self) -> Genes:
        return Genes.named(self.values.index.tolist(), self.symbols, self.accessions)


@dataclass
class Source(ABC):
    settings: SourceKeys
    files: Files
    on_log_scale: ClassVar[bool] = False  # by construction, so that `scale` does not apply
    usual_scale: ClassVar[str] = "auto"  # what `scale: auto` means for this source
    patient_column: ClassVar[str | None] = None  # where the source says whose sample it is

    @abstractmethod
    def read(self) -> Measurements: ...

    @cached_property
    def series(self) -> Series | None:
        return read_series(self.files["series"], self.settings.platform) if "series" in self.files else None

    @cached_property
    def fields(self) -> pd.DataFrame | None:
        """The source's own clinical columns, the ids first."""
        return self.series.fields if self.series else None

    @cached_property
    def own_tables(self) -> dict[str, pd.DataFrame]:
        return {} if self.fields is None else {self.files.get("expression", "the series"): self.fields}

    @cached_property
    def users_tables(self) -> dict[str, pd.DataFrame]:
        """By file, with its sheet if it is a workbook."""
        tables = {}
        for file in (file for role, file in self.files.items() if role.startswith("clinical")):
            if is_geo_file(file):
                tables[file] = read_series(file, self.settings.platform).fields
            else:
                table, sheet = read_table_and_sheet(file, self.settings.sheet)
                tables[f"{file} (sheet {sheet})" if sheet else file] = table
        return tables

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every clinical table. The user's columns are added to the fields, or put in their place."""
        own, added = self.fields, self.users_tables
        if own is None or not added:
            return self.own_tables | added
        ids = own.iloc[:, 0].tolist()
        joined = join_tables(added, ids, self.settings.id_column)
        replaced = [name for name in own.columns[1:] if name in joined.table]
        # A disputed value goes back into a row of its own, to be refused later if its column is used.
        disputed = [
            pd.DataFrame({column: values}, [sample] * len(values))
            for column, samples in joined.conflicts.items()
            for sample, values in samples.items()
        ]
        table = own.set_axis(ids).drop(columns=replaced)
        table = pd.concat([table.join(joined.table.drop(columns=table.columns, errors="ignore")), *disputed])
        table = table.assign(**{own.columns[0]: table.index}).fillna("").reset_index(drop=True)
        return {" with ".join([*self.own_tables, *added]): table}

    def require_tables(self) -> dict[str, pd.DataFrame]:
        if not self.tables:
            raise InputError(
                "this cohort has no clinical columns. Name a table under clinical; or, if they are in the "
                "expression table, say which columns are features, as in features: {first: A1BG, last: ZZZ3}"
            )
        return self.tables
