"""Average a study's scores."""

import json

from survsieve.config.simulations import Study
from survsieve.io.tsv import write_rows
from survsieve.job import logged
from survsieve.simulation.summary import summarize_study

with logged(snakemake.log[0]):
    study = Study.model_validate_json(snakemake.params.study)
    rows = summarize_study(study, json.loads(snakemake.params.methods), snakemake.input.scores)
    write_rows(snakemake.output.summary, list(rows[0]), (row.values() for row in rows))
