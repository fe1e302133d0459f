"""Gene symbols of probes."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from survsieve.errors import InputError
from survsieve.io.files import listed
from survsieve.io.geo import soft
from survsieve.io.tables.cells import read_text_table

SEPARATOR = " /// "  # between the genes of one probe
# In order of preference, in lower case and without punctuation.
_SYMBOL_COLUMNS = (
    "genesymbol",
    "symbol",
    "genesym",
    "hugosymbol",
    "hgncsymbol",
    "ilmngene",
    "geneassignment",
    "genename",
    "gene",
)


def symbol_column(columns: Iterable[str]) -> str | None:
    plain = {_plain(name): name for name in columns if name != "GENE_NAME"}  # in GEO, that is a description
    return next((plain[name] for name in _SYMBOL_COLUMNS if name in plain), None)


def _plain(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


def clean_symbols(column: pd.Series) -> list[str]:
    """One spelling for A///B and A /// B. Affymetrix's gene_assignment has 'transcript // symbol // ...' for each."""
    part = int(_plain(str(column.name)) == "geneassignment")

    def clean(cell: str) -> str:
        genes = ("".join(gene.split("//")[part : part + 1]).strip() for gene in cell.split("///"))
        return SEPARATOR.join(dict.fromkeys(gene for gene in genes if gene not in ("", "---", "NA")))

    return [clean(str(cell)) for cell in column.astype(object).fillna("")]


def read_symbols(file: str | Path, platform: str | None = None) -> dict[str, str]:
    """By probe id. Empty for a GEO platform whose table has no symbols."""
    from_geo = soft.is_soft(file)
    table = soft.platform_entry(file, platform).table if from_geo else read_text_table(file)
    if not from_geo:
        table = table.set_index(table.iloc[:, 0]).iloc[:, 1:]
    column = symbol_column(table.columns) or (
        table.columns[0] if not from_geo and table.shape[1] == 1 else None
    )
    if column is None:
        if from_geo:
            return {}
        raise InputError(f"{file} needs ids first and a column named symbol; it has {listed(table.columns)}")
    cells = table.iloc[:, list(table.columns).index(column)]
    symbols: dict[str, str] = {}
    for probe, genes in zip(table.index, clean_symbols(cells), strict=True):
        # Some tables give a probe one row for each of its genes.
        known = symbols.get(probe, "").split(SEPARATOR)
        symbols[probe] = SEPARATOR.join(filter(None, dict.fromkeys(known + genes.split(SEPARATOR))))
    return symbols
