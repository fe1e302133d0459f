"""Simulate graphs and score each estimator's edges."""

from survsieve.config.networks import RecoveryStudy
from survsieve.io.tsv import write_table
from survsieve.job import logged
from survsieve.networks.recovery import run_recovery, summarize_recovery

with logged(snakemake.log[0]):
    replicates = run_recovery(
        RecoveryStudy.model_validate_json(snakemake.params.study), snakemake.params.seed
    )
    write_table(snakemake.output.replicates, replicates)
    write_table(snakemake.output.summary, summarize_recovery(replicates))
