"""The submitted values of a GEO series, downloaded or named under `expression`."""

from functools import cached_property

from survsieve.cohort.sources.source import Measurements, Source
from survsieve.io.geo.series import Series, read_series, read_values


class GeoSeries(Source):
    usual_scale = "intensities"

    @cached_property
    def series(self) -> Series:
        return read_series(self.files.get("expression") or self.files["series"], self.settings.platform)

    def read(self) -> Measurements:
        return Measurements(read_values(self.files.get("expression") or self.files["series"], self.series))
