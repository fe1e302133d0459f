"""Count one method's right and wrong picks in a scenario."""

import json

from survsieve.config.methods import parse_method
from survsieve.io.tsv import write_rows
from survsieve.job import logged
from survsieve.selection.store import load_fits
from survsieve.simulation.scores import COLUMNS, score_replicates

with logged(snakemake.log[0]):
    method = parse_method(json.loads(snakemake.params.method))
    write_rows(snakemake.output.scores, COLUMNS, score_replicates(load_fits(snakemake.input.fits), method))
