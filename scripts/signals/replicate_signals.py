"""Find the signals without a held-out group or an external cohort, and estimate their effects there."""

from survsieve.association.signals.replication import replicate_signals
from survsieve.cohort.store import load_cohort
from survsieve.config.evidence import Rerun
from survsieve.io.tsv import read_table, write_table
from survsieve.job import logged
from survsieve.validation.splits import external_splits, internal_splits

with logged(snakemake.log[0]):
    cohort, rerun = load_cohort(snakemake.input.cohort), Rerun.model_validate_json(snakemake.params.rerun)
    alpha, seed, names = snakemake.params.alpha, snakemake.params.seed, cohort.names
    if rerun.external:
        splits = external_splits(cohort, load_cohort(snakemake.input.external[0]), ())
    else:
        splits = internal_splits(cohort, rerun, seed, ())
    del cohort
    scores = read_table(snakemake.input.scores, ["sample"]).drop(columns="sample").to_numpy(float)
    tables = replicate_signals(
        splits.data, splits.folds[0], splits.measured, names, scores, alpha, seed, splits.refusal
    )
    for name, table in tables.items():
        write_table(snakemake.output[name], table)
