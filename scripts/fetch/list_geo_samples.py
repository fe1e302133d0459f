"""List a series' samples with the addresses of their raw files."""

from survsieve.io.geo.series import read_series
from survsieve.io.tsv import write_table
from survsieve.job import logged

with logged(snakemake.log[0]):
    write_table(
        snakemake.output.samples, read_series(snakemake.input.series, snakemake.params.platform).raw_files
    )
