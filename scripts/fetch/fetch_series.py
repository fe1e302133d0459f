"""Download a GEO series, or accept a copy placed by hand."""

import shutil
from pathlib import Path

from survsieve.io.atomic import atomic
from survsieve.io.geo.fetch import fetch_series
from survsieve.job import logged

with logged(snakemake.log[0]), atomic(snakemake.output.series) as partial:
    downloads = Path(snakemake.output.series).parents[1]
    shutil.copyfile(fetch_series(snakemake.params.url, snakemake.wildcards.series, downloads), partial)
