"""Check given frozen vectors against a cohort's CDF, and save them in our format."""

from survsieve.job import logged
from survsieve.microarray.store import load_layout
from survsieve.microarray.vectors import read_vectors, save_vectors

with logged(snakemake.log[0]):
    layout = load_layout(snakemake.input.layout)
    save_vectors(snakemake.output.vectors, read_vectors(snakemake.input.vectors, layout), layout)
