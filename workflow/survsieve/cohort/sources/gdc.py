"""GDC's files of STAR counts, one per sample, with the sample sheet that says whose they are."""

import re
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from survsieve.cohort.clinical import find_column, has_column
from survsieve.cohort.features import unique_names
from survsieve.cohort.sources.source import Measurements, Source
from survsieve.errors import InputError
from survsieve.io.archives import Bundle
from survsieve.io.files import listed, opened, require_values
from survsieve.io.tables.cells import read_text_table

_COUNTS = re.compile(r".*star_gene_counts\.tsv(\.gz)?")
_SHEET = re.compile(r".*sample.?sheet.*\.(tsv|txt|csv)(\.gz)?", re.IGNORECASE)
_COLUMNS = {"gene_id": pa.string(), "gene_name": pa.string(), "unstranded": pa.int64()}


class Gdc(Source):
    patient_column = "Case ID"
    usual_scale = "counts"

    @cached_property
    def _download(self) -> Bundle:
        return Bundle(self.files["gdc"], lambda name: bool(_COUNTS.fullmatch(name) or _SHEET.fullmatch(name)))

    @cached_property
    def _sheet(self) -> pd.DataFrame:
        """A row per file of counts."""
        sheets = [table for table in self.users_tables.values() if _is_sheet(table)]
        for name in () if sheets else filter(_SHEET.fullmatch, self._download.names):
            with self._download.member(name) as file:
                sheets.append(read_text_table(file))
        if not sheets:
            raise InputError(
                f"{self._download.path} has no sample sheet, which says whose each file is. Download it from GDC's "
                "cart, and put it into that folder or list it under clinical"
            )
        sheet = pd.concat(map(_with_plain_ids, sheets)).fillna("").drop_duplicates("File Name")
        present = {name.removesuffix(".gz") for name in self._download.names}
        is_counts = [bool(_COUNTS.fullmatch(name)) for name in sheet["File Name"]]
        sheet = sheet[is_counts].assign(present=lambda rows: rows["File Name"].isin(present))
        sheet = sheet.sort_values(["present", "Sample ID", "File Name"], ascending=[False, True, True])
        return sheet.assign(**{"Sample ID": unique_names(sheet["Sample ID"].tolist())}).reset_index(drop=True)

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        others = {file: table for file, table in self.users_tables.items() if not _is_sheet(table)}
        return {"the sample sheet": self._sheet.drop(columns="present")} | others

    def read(self) -> Measurements:
        download, sheet = self._download, self._sheet[self._sheet["present"]]
        files = {name.removesuffix(".gz"): name for name in filter(_COUNTS.fullmatch, download.names)}
        if sheet.empty:
            raise InputError(f"{download.path} holds no file of STAR counts that its sample sheet lists")
        for row, name in enumerate(sheet["File Name"]):
            with download.member(files[name]) as file:
                table = read_counts(file)
            if row == 0:
                first = table
                require_values(len(sheet) * len(first), download.path)
                counts = np.empty((len(sheet), len(first)))
            counts[row] = _in_order(table, first, name, sheet["File Name"].iloc[0])
        notes = [f"Unstranded STAR counts were read from {len(sheet):,} of GDC's files in {download.path}."]
        if absent := len(self._sheet) - len(sheet):
            notes.append(f"The sample sheet lists {absent:,} more, which are not there.")
        if unlisted := sorted(files.keys() - set(sheet["File Name"])):
            notes.append(f"Files that the sample sheet does not list were not used: {listed(unlisted, 3)}.")
        values = pd.DataFrame(counts.T, first["gene_id"].to_pylist(), sheet["Sample ID"].tolist(), copy=False)
        return Measurements(values, notes, first["gene_name"].to_pylist())


def _is_sheet(table: pd.DataFrame) -> bool:
    return all(has_column(table.columns, name) for name in ("File Name", "Sample ID"))


def _with_plain_ids(sheet: pd.DataFrame) -> pd.DataFrame:
    """A file made from pooled samples lists each of them, with its case."""
    names = {
        find_column(sheet.columns, name, "gdc", "sample sheet column"): name
        for name in ("File Name", "Sample ID", "Case ID")
    }
    sheet = sheet.rename(columns=names)
    first = {name: sheet[name].str.split(",").str[0] for name in ("Sample ID", "Case ID")}
    return sheet.assign(**first, **{"File Name": sheet["File Name"].str.removesuffix(".gz")})


def read_counts(file: Path) -> pa.Table:
    with opened(file) as stream:
        comments = int(stream.read(4).removeprefix(b"\xef\xbb\xbf").startswith(b"#"))
        stream.seek(0)
        try:
            return pyarrow.csv.read_csv(
                stream,
                pyarrow.csv.ReadOptions(skip_rows=comments, use_threads=False),
                pyarrow.csv.ParseOptions(delimiter="\t"),
                pyarrow.csv.ConvertOptions(
                    include_columns=list(_COLUMNS), column_types=_COLUMNS, null_values=[]
                ),
            )
        except (pa.ArrowInvalid, pa.ArrowKeyError) as error:
            raise InputError(
                f"{file} is not a whole file of STAR counts ({str(error)[:200]}); download it again"
            ) from None


def _in_order(table: pa.Table, first: pa.Table, name: str, first_name: str) -> np.ndarray:
    counts = table["unstranded"].to_numpy()
    if table["gene_id"].equals(first["gene_id"]):
        return counts
    genes, wanted = (pd.Index(one["gene_id"].to_pylist()) for one in (table, first))
    if genes.has_duplicates or len(genes.symmetric_difference(wanted)):
        raise InputError(
            f"{name} has other genes ({len(genes):,}) than {first_name} ({len(wanted):,}): one is cut short, or "
            "from another release of GDC. Download both again"
        )
    return counts[genes.get_indexer(wanted)]
