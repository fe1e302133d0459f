"""A cohort's groups of near copies as a table."""

from survsieve.io.atomic import read_json
from survsieve.io.tsv import write_rows
from survsieve.job import logged
from survsieve.selection.gene_table import GROUP_COLUMNS

with logged(snakemake.log[0]):
    facts = read_json(snakemake.input.facts)
    write_rows(snakemake.output.groups, GROUP_COLUMNS, facts["groups"])
