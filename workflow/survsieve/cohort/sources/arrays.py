"""Values that earlier jobs summarized from raw arrays."""

import pandas as pd

from survsieve.cohort.sources.source import Measurements, Source


class Arrays(Source):
    on_log_scale = True

    def read(self) -> Measurements:
        values = pd.read_parquet(self.files["arrays"])
        return Measurements(values, scale={"arrays": dict(values.attrs)})
