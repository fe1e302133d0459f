"""Read a cohort's CDF once, for all later jobs."""

from survsieve.io.affymetrix.cdf import read_cdf
from survsieve.job import logged
from survsieve.microarray.store import save_layout

with logged(snakemake.log[0]):
    save_layout(snakemake.output.layout, read_cdf(snakemake.input.cdf, snakemake.params.chip))
