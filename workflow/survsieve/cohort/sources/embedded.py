"""The cohort that ships with survsieve."""

from functools import cached_property

import pandas as pd

from survsieve.cohort import gse10846
from survsieve.cohort.sources.source import Measurements, Source
from survsieve.io.tables.cells import text_rows


class Embedded(Source):
    on_log_scale = True

    def read(self) -> Measurements:
        return Measurements(gse10846.load()[0].T, [gse10846.SOURCE])

    @cached_property
    def fields(self) -> pd.DataFrame:
        table = gse10846.load()[1].reset_index(names="sample")
        return pd.DataFrame(text_rows(table), columns=table.columns, dtype=object)
