"""An AnnData file: X holds the values, obs the clinical columns, and var any symbols."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from survsieve.cohort.genes import read_labels
from survsieve.cohort.sources.source import Measurements, Source
from survsieve.errors import InputError
from survsieve.io.files import first_bytes, require_values
from survsieve.io.tables.cells import text_rows
from survsieve.io.tables.names import is_id_name


def is_hdf5(file: str) -> bool:
    return first_bytes(file).startswith(b"\x89HDF")


def _as_text(frame: pd.DataFrame, index: str) -> pd.DataFrame:
    rows = [[str(name), *row] for name, row in zip(frame.index, text_rows(frame), strict=True)]
    return pd.DataFrame(rows, columns=[index, *map(str, frame.columns)], dtype=object)


class H5ad(Source):
    def _element(self, name: str) -> Any:
        file = self.files["expression"]
        try:
            import anndata
            import h5py
        except ImportError:
            raise InputError(f"reading {file} needs anndata: install survsieve[h5ad]") from None
        try:
            with h5py.File(file) as stored:
                return anndata.io.read_elem(stored[name]) if name in stored else None
        except (OSError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{file} is not a readable .h5ad file ({error})") from None

    @cached_property
    def fields(self) -> pd.DataFrame:
        if not isinstance(obs := self._element("obs"), pd.DataFrame):
            raise InputError(
                f"{self.files['expression']} is an HDF5 file, but has no obs as AnnData writes it"
            )
        table = _as_text(obs, "obs_names")
        if table.iloc[:, 0].tolist() == list(map(str, range(len(table)))):  # AnnData's own row numbers
            named = [name for name, cells in table.items() if is_id_name(name) and cells.is_unique]
            if named:
                return pd.concat([table.pop(named[0]), table.iloc[:, 1:]], axis=1)
        return table

    def read(self) -> Measurements:
        file, samples, var = self.files["expression"], len(self.fields), self._element("var")
        require_values(samples * len(var), file)
        if (matrix := self._element("X")) is None or not samples * len(var):
            raise InputError(f"{file} has no values in X; copy the layer that you want there")
        matrix = np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix, np.float64)
        labels = _as_text(var, "var_names").rename(
            columns={"feature_name": "symbol", "gene_symbols": "symbol"}
        )
        ids, symbols, accessions, _ = read_labels(labels)
        values = pd.DataFrame(matrix.T, ids, self.fields.iloc[:, 0].tolist(), copy=False)
        return Measurements(
            values,
            [f"Values were read from X of {file}, and clinical columns from its obs."],
            symbols,
            accessions,
        )
