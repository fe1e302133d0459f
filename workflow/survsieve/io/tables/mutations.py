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


def maf_header_line(file: str | Path) -> int | None:
    """The number of lines above the header, if this is a MAF file."""
    with opened(file) as stream:
        for number in range(100):
            if not (line := stream.readline(100_000).removeprefix(b"\xef\xbb\xbf")).startswith(b"#"):
                return (
                    number if set(map(str.encode, _MAF_COLUMNS)) <= set(line.strip().split(b"\t")) else None
                )
    return None


def read_maf(file: str | Path, skipped: int) -> pd.DataFrame:
    """Genes in rows: 1 where a sample has a variant that changes the protein."""
    with opened(file) as stream:
        try:
            table = pyarrow.csv.read_csv(
                stream,
                pyarrow.csv.ReadOptions(skip_rows=skipped, use_threads=False),
                pyarrow.csv.ParseOptions(delimiter="\t", quote_char=False),
                pyarrow.csv.ConvertOptions(
                    include_columns=_MAF_COLUMNS, column_types=dict.fromkeys(_MAF_COLUMNS, pa.string())
                ),
            ).to_pandas()
        except pa.ArrowInvalid as error:
            raise InputError(f"{file} is not a readable MAF file ({str(error)[:200]})") from None
    gene, sample, effect = (table[name].str.strip() for name in _MAF_COLUMNS)
    counted = (~effect.str.lower().isin(_SILENT) & ~gene.isin(["", "Unknown", "."])).to_numpy()
    (rows, genes), (columns, samples) = pd.factorize(gene[counted], sort=True), pd.factorize(sample)
    if not len(genes):
        raise InputError(f"{file} lists no variant that changes a protein")
    require_values(len(genes) * len(samples), file)
    values = np.zeros((len(genes), len(samples)))
    values[rows, columns[counted]] = 1
    return pd.DataFrame(values, genes, samples, copy=False)
