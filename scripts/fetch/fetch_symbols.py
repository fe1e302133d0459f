"""Download the gene symbols of a series' platform."""

from pathlib import Path

from survsieve.io.geo.fetch import fetch_symbols
from survsieve.io.geo.series import read_series
from survsieve.io.tsv import write_rows
from survsieve.job import logged

with logged(snakemake.log[0]):
    series = read_series(snakemake.input.series, snakemake.wildcards.series.partition("-")[2] or None)
    downloads = Path(snakemake.output.symbols).parents[1]
    symbols = fetch_symbols(snakemake.params.url, series.accession, series.platform, downloads)
    write_rows(snakemake.output.symbols, ["feature", "symbol"], symbols.items())
