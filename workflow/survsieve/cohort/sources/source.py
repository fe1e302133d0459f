"""What every kind of source gives: values, a clinical table of text, and symbols."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import pandas as pd

from survsieve.cohort.align import index_by_id
from survsieve.config.preparation import SourceKeys
from survsieve.errors import InputError
from survsieve.io.geo.series import Series, is_geo_file, read_series
from survsieve.io.tables.cells import read_text_table

# By role: series, arrays and symbols come from earlier jobs, and the rest from the user.
Files = Mapping[str, str]


@dataclass
class Measurements:
    values: pd.DataFrame  # features in rows
    notes: list[str] = field(default_factory=list)
    symbols: list[str] | None = None  # per feature, where the source has them


@dataclass
class Source(ABC):
    settings: SourceKeys
    files: Files
    on_log_scale: ClassVar[bool] = False  # by construction, so that `scale` does not apply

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
    def clinical(self) -> pd.DataFrame | None:
        """The fields, with the columns of the user's table added or put in their place."""
        own, file = self.fields, self.files.get("clinical")
        if file is None:
            return own
        added = (
            read_series(file, self.settings.platform).fields if is_geo_file(file) else read_text_table(file)
        )
        if own is None:
            return added
        ids = own.iloc[:, 0].tolist()
        added = index_by_id(added, ids, self.settings.id_column, file)
        joined = pd.concat([own.set_axis(ids).drop(columns=added.columns, errors="ignore"), added], axis=1)
        return joined.assign(**{own.columns[0]: joined.index}).fillna("").reset_index(drop=True)

    def require_clinical(self) -> pd.DataFrame:
        if self.clinical is None:
            raise InputError("this cohort has no clinical columns; name a table under clinical")
        return self.clinical
