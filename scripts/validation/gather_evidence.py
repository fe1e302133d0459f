"""A row of evidence per method."""

from survsieve.io.atomic import read_json
from survsieve.io.tsv import write_rows
from survsieve.job import logged
from survsieve.validation.evidence import COLUMNS

with logged(snakemake.log[0]):
    rows = [map(read_json(file).get, COLUMNS) for file in snakemake.input.facts]
    write_rows(snakemake.output.table, COLUMNS, rows)
