"""Compare the correlations among a network's nodes between two groups."""

import json

from survsieve.cohort.store import load_cohort
from survsieve.io.tsv import write_table
from survsieve.job import logged
from survsieve.networks.inference.groups import compare_stored

with logged(snakemake.log[0]):
    table = compare_stored(load_cohort(snakemake.input.data), **json.loads(snakemake.params.settings))
    write_table(snakemake.output.table, table)
