"""Mutation tables as 0 and 1: variants' names in a matrix, or a MAF file with a row per variant."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from survsieve.data import Bools, Floats
from survsieve.errors import InputError
from survsieve.io.files import opened, require_values
from survsieve.io.tables.numbers import MISSING, is_number

_WILD_TYPE = re.compile(
    r"wt|wild[- _]?type|none|no|false|neg(ative)?|absent|(un|not |non-?)mutated|no mutation"
)
_NOT_TESTED = re.compile(r"n\.?[dpst]\.?|not[ _](?!mutated).*|unknown|failed|missing|#.*")
_BROKEN_NUMBER = re.compile(r"[-+<>=\d.,%\"' ]+")
_MAF_COLUMNS = ("Hugo_Symbol", "Tumor_Sample_Barcode", "Variant_Classification")
_SILENT = ("silent", "intron", "3'utr", "5'utr", "3'flank", "5'flank", "igr", "rna")


def call(word: str) -> float:
    """1 for a variant's name."""
    plain = word.strip('" ').lower()
    return 0.0 if _WILD_TYPE.fullmatch(plain) else np.nan if _NOT_TESTED.fullmatch(plain) else 1.0


def are_calls(cells: Iterable[str]) -> bool:
    """Are there words, and no number but 0?"""
    words = False
    for cell in cells:
        if is_number(cell) and cell.strip("0.,"):
            return False
        words = words or not (is_number(cell) or cell.lower() in MISSING)
    return words


class Calls:
    """Reads words as mutation calls, in columns whose only number is 0. Any other word is an error.

    Only a `mixed` table may have measurements in its other columns.
    """

    def __init__(self, width: int, mixed: bool) -> None:
        self.mixed = mixed
        self.has_amounts = np.zeros(width, bool)
        self.faults: dict[int, InputError] = {}  # by column: what its first word is, if it is not a call

    def read(
        self, values: Floats, words: Bools, cell: Callable[[int], str], fault: Callable[[int], InputError]
    ) -> None:
        """Fill in the `words` of some rows. Cells are numbered along the rows."""
        amounts = (np.abs(values) > 0).any(axis=0 if self.mixed else None)
        self.has_amounts |= amounts
        for place in np.flatnonzero(words).tolist():
            row, column = divmod(place, values.shape[1])
            if column not in self.faults:
                self.faults[column] = fault(place)
            if self.has_amounts[column] or _BROKEN_NUMBER.fullmatch(cell(place)):
                raise self.faults[column]
            values[row, column] = call(cell(place))
        for column, error in self.faults.items():
            if self.has_amounts[column]:
                raise error

    def finish(self, values: Floats) -> list[str]:
        """A table that never says 0 or wild type says it with a blank."""
        if not self.faults:
            return []
        note = "Cells that name a variant were read as 1, mutated, and wild type as 0"
        for column, error in self.faults.items():
            if self.has_amounts.any() and not (values[:, column] == 0).any():
                raise error
        if self.has_amounts.any() or (values == 0).any():
            return [f"{note}."]
        np.nan_to_num(values, copy=False)
        return [f"{note}; so were empty cells, since the table has no other sign for it."]


def _first_lines(file: str | Path) -> list[str]:
    with opened(file) as stream:
        return [line.decode("utf-8-sig", "replace") for line in stream.read(100_000).splitlines()[:100]]


def _plain(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


def maf_header_line(file: str | Path) -> int | None:
    """The number of lines above the header, if this is a MAF file, be it saved by a spreadsheet."""
    for number, line in enumerate(_first_lines(file)):
        if not line.startswith("#") and set(map(_plain, _MAF_COLUMNS)) <= set(
            map(_plain, re.split("[\t,;]", line))
        ):
            return number
    return None


def read_maf(file: str | Path, skipped: int) -> pd.DataFrame:
    """Genes in rows: 1 where a sample has a variant that changes the protein."""
    header = _first_lines(file)[skipped]
    delimiter = max("\t,;", key=header.count)
    names = list(map(_plain, header.split(delimiter)))
    columns = [f"f{names.index(_plain(name))}" for name in _MAF_COLUMNS]
    quoted = delimiter != "\t" or '"' in header  # a true MAF has stray quotes in its annotations
    with opened(file) as stream:
        try:
            table = pyarrow.csv.read_csv(
                stream,
                pyarrow.csv.ReadOptions(
                    skip_rows=skipped + 1, autogenerate_column_names=True, use_threads=False
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=delimiter,
                    quote_char=quoted and '"',
                    invalid_row_handler=lambda row: "error" if row.text.strip() else "skip",
                ),
                pyarrow.csv.ConvertOptions(
                    include_columns=columns, column_types=dict.fromkeys(columns, pa.string())
                ),
            ).to_pandas()
        except (pa.ArrowInvalid, pa.ArrowKeyError) as error:
            raise InputError(f"{file} is not a readable MAF file ({str(error)[:200]})") from None
    table = table[(table != "").any(axis=1)]
    gene, sample, effect = (table[name].str.strip() for name in columns)
    counted = (~effect.str.lower().isin(_SILENT) & ~gene.isin(["", "Unknown", "."])).to_numpy()
    (rows, genes), (columns, samples) = pd.factorize(gene[counted], sort=True), pd.factorize(sample)
    if not len(genes):
        raise InputError(f"{file} lists no variant that changes a protein")
    require_values(len(genes) * len(samples), file)
    values = np.zeros((len(genes), len(samples)))
    values[rows, columns[counted]] = 1
    return pd.DataFrame(values, genes, samples, copy=False)
