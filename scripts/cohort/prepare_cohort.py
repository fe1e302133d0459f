"""Join a cohort's tables into one data set."""

from survsieve.cohort.prepare import prepare_cohort
from survsieve.cohort.store import save_cohort
from survsieve.config.preparation import Preparation
from survsieve.io.tsv import write_table
from survsieve.job import logged

with logged(snakemake.log[0]):
    settings = Preparation.model_validate_json(snakemake.params.settings)
    cohort, samples, features = prepare_cohort(settings, dict(snakemake.input.items()))
    save_cohort(snakemake.output.cohort, cohort)
    write_table(snakemake.output.samples, samples)
    write_table(snakemake.output.features, features)
