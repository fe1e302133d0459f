"""Refit and star each list, as published tables do, and count the stars that noise earns."""

from pathlib import Path

from survsieve.cohort.store import load_cohort
from survsieve.io.tsv import write_table
from survsieve.job import logged
from survsieve.progress import progress
from survsieve.validation.evidence import read_selected
from survsieve.validation.stars import NOISE_LISTS, refit_tables

with logged(snakemake.log[0]):
    lists = {Path(file).stem: read_selected(file) for file in snakemake.input.facts}
    draws = progress(range(NOISE_LISTS), f"{snakemake.wildcards.cohort} noise lists")
    genes, summary = refit_tables(load_cohort(snakemake.input.cohort), lists, snakemake.params.seed, draws)
    write_table(snakemake.output.genes, genes)
    write_table(snakemake.output.summary, summary)
