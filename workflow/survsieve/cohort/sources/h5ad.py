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


def is_hdf5(file: str) -> bool:
    return first_bytes(file).startswith(b"\x89HDF")


def _as_text(frame: pd.DataFrame, index: str) -> pd.DataFrame:
    rows = [[str(name), *row] for name, row in zip(frame.index, text_rows(frame), strict=True)]
    return pd.DataFrame(rows, columns=[index, *map(str, frame.columns)], dtype=object)


class H5ad(Source):
    @cached_property
    def _stored(self) -> Any:
        """With X left on disk."""
        file = self.files["expression"]
        try:
            import anndata
        except ImportError:
            raise InputError(f"reading {file} needs anndata: install survsieve[h5ad]") from None
        try:
            return anndata.read_h5ad(file, backed="r")
        except (OSError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{file} is not a readable .h5ad file ({error})") from None

    @cached_property
    def fields(self) -> pd.DataFrame:
        return _as_text(self._stored.obs, "obs_names")

    def read(self) -> Measurements:
        stored, file = self._stored, self.files["expression"]
        require_values(stored.n_obs * stored.n_vars, file)
        if "X" not in stored.file or not stored.n_obs * stored.n_vars:
            raise InputError(f"{file} has no values in X; copy the layer that you want there")
        matrix = stored.X[:]
        matrix = np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix, np.float64)
        labels = _as_text(stored.var, "var_names").rename(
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
