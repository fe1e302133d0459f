"""New patients' values, read with the model at hand: a table of any shape, a MAF, a STAR file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from survsieve.cohort.genes import Genes, read_labels
from survsieve.cohort.new_samples import find_genes
from survsieve.cohort.sources.gdc import read_counts
from survsieve.cohort.sources.one_table import OneTable
from survsieve.cohort.sources.source import Measurements, Source
from survsieve.cohort.sources.table import Table, require_no_totals
from survsieve.data.covariates import folded
from survsieve.io.files import first_bytes
from survsieve.io.tables.matrix import Matrix, read_matrix
from survsieve.prediction.formula import Features

GENOME_WIDE = 1000  # columns


@dataclass
class ModelsTable(OneTable):
    """Samples are in rows if the header names the model's genes; the other columns are then clinical."""

    wanted: Genes
    clinical_columns: Sequence[str]
    other_genes: bool = False  # read those too that stand between the model's
    in_rows: bool = False  # known once the header is read

    @cached_property
    def _matrix(self) -> Matrix:
        return read_matrix(self.files["expression"], True, self._feature_columns, self.settings.sheet)

    def _feature_columns(self, header: Sequence[str]) -> Sequence[int]:
        columns = sorted({column for own in find_genes(self.wanted, Genes.named(header)) for column in own})
        # Numbers in a header are more likely samples than Entrez ids, unless most of the genes are there.
        if all(header[column].isdecimal() for column in columns) and 2 * len(columns) < len(self.wanted.ids):
            return []
        self.in_rows = True
        if not self.other_genes and len(header) < GENOME_WIDE:
            return columns
        between = range(columns[0], columns[-1] + 1)  # numbers are read much faster than text
        return [column for column in between if not self._is_clinical(header[column])]

    def _is_clinical(self, name: str) -> bool:
        return folded(name) in map(folded, self.clinical_columns)

    def _id_column(self, table: pd.DataFrame) -> str | None:
        name = super()._id_column(table)
        return None if name is None or self._is_clinical(name) else name

    @cached_property
    def fields(self) -> pd.DataFrame | None:
        if not self._matrix.text.shape[1] and self.in_rows:
            return pd.DataFrame({"row": [f"row {row + 1}" for row in range(len(self._matrix.values))]})
        return super().fields if self.in_rows else None

    def read(self) -> Measurements:
        values = self._matrix.values
        if self.in_rows:
            return super().read()
        require_no_totals(values, self.files["expression"])
        ids, symbols, accessions, _ = read_labels(self._matrix.text)
        return Measurements(values.set_axis(ids), [], symbols, accessions)


@dataclass
class MafFile(Table):
    """Its genes take the model's ids, such as tp53_mut: one that was not recognized would count as not mutated."""

    features: Features

    def read(self) -> Measurements:
        found, own = super().read(), self.features
        carriers = found.values.groupby(found.values.index.str.casefold()).max()
        rows = carriers.reindex([name.casefold() for name in own.names], fill_value=0.0)
        return Measurements(rows.set_axis(list(own.ids)), symbols=list(own.symbols))


def is_star_file(file: str) -> bool:
    return bool(re.search(rb"(?m)^gene_id\tgene_name\t.*\bunstranded\b", first_bytes(file)))


class StarFile(Source):
    """One sample's counts from GDC. The file does not say whose they are, so its name stands in."""

    usual_scale = "counts"

    def read(self) -> Measurements:
        file = Path(self.files["expression"])
        table = read_counts(file)
        values = pd.DataFrame(
            {file.name: table["unstranded"].to_numpy()}, table["gene_id"].to_pylist(), dtype=float
        )
        return Measurements(values, [], table["gene_name"].to_pylist())
