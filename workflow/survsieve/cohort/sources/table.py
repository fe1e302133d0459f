"""The user's own table of values."""

import pandas as pd

from survsieve.cohort.align import samples_are_rows
from survsieve.cohort.genes import read_labels
from survsieve.cohort.sources.source import Measurements, Source
from survsieve.errors import InputError
from survsieve.io.files import listed
from survsieve.io.tables.matrix import read_matrix
from survsieve.io.tables.mutations import maf_header_line, read_maf
from survsieve.io.tables.names import is_row_label

_SUMMARY_ROWS = ("total", "totals", "grand total", "sum", "mean", "average")


class Table(Source):
    def read(self) -> Measurements:
        return self.read_file(self.files["expression"], self.files["expression"])

    def read_file(self, file: str, title: str) -> Measurements:
        settings, clinical = self.settings, list(self.tables.values())
        if (skipped := maf_header_line(file)) is not None:
            note = f"Mutations were read from {title}: a gene is 1 in a sample with a variant that changes its protein."
            return Measurements(read_maf(file, skipped), [note], lists_only_carriers=True)
        values, text, _, notes = read_matrix(file, has_ids=True, sheet=settings.sheet)
        in_rows = samples_are_rows(values, clinical, settings)
        if not in_rows and any(_is_a_sample(text.columns[0], values.columns, table) for table in clinical):
            raise InputError(
                f"{file} has no column of feature ids: it starts with the sample {text.columns[0]!r}"
            )
        if in_rows and is_row_label(text.columns[0]) and all(map(str.isdecimal, values.index)):
            _require_no_other_ids(values, clinical, file)
        require_no_totals(values, file)
        found = Measurements(values.T if in_rows else values, notes)
        assumed = " (taken to be the shorter side; samples_in sets it)" * (
            not clinical and not settings.samples_in
        )
        found.notes.append(
            f"Expression was read from {title}, with samples in {'rows' if in_rows else 'columns'}{assumed}."
        )
        others = list(text.columns[1:])
        if not in_rows:
            ids, found.symbols, found.accessions, others = read_labels(text)
            found.values = values.set_axis(ids)
        if others:
            found.notes.append(f"Its label columns {listed(others)} were not used.")
        return found


def require_no_totals(values: pd.DataFrame, file: str) -> None:
    if any(str(names[-1]).casefold() in _SUMMARY_ROWS for names in values.axes):
        raise InputError(
            f"{file} ends in a row or column of totals or means, which is neither gene nor sample; remove it"
        )


def _require_no_other_ids(values: pd.DataFrame, clinical: list[pd.DataFrame], file: str) -> None:
    """Row numbers must not join in place of numeric ids under a heading that both tables have."""
    name, cells = values.columns[0], values.iloc[:, 0]
    if cells.is_unique and (cells % 1 == 0).all() and any(name in table for table in clinical):
        raise InputError(
            f"{file} starts with row numbers, and its ids seem to be under {name!r}. Remove one of the two columns"
        )


def _is_a_sample(name: str, samples: pd.Index, clinical: pd.DataFrame) -> bool:
    return bool(name) and any(
        name in set(cells) and cells.isin(samples).any() for _, cells in clinical.items()
    )
