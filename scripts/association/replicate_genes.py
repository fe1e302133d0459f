"""Choose the top genes without a held-out group or an external cohort, and estimate their effects there."""

from survsieve.association.genes.replication import replicate_genes
from survsieve.cohort.store import load_cohort
from survsieve.config.evidence import Rerun
from survsieve.io.tsv import write_table
from survsieve.job import logged
from survsieve.validation.splits import external_splits, internal_splits

with logged(snakemake.log[0]):
    cohort, rerun = load_cohort(snakemake.input.cohort), Rerun.model_validate_json(snakemake.params.rerun)
    if rerun.external:
        splits = external_splits(cohort, load_cohort(snakemake.input.external[0]), ())
    else:
        splits = internal_splits(cohort, rerun, snakemake.params.seed, ())
    table = replicate_genes(
        splits.data, splits.folds[0], splits.measured, cohort.symbols, snakemake.params.fdr, splits.refusal
    )
    write_table(snakemake.output.table, table)
