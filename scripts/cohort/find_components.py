"""A cohort's leading principal components, set against its clinical columns."""

from survsieve.cohort.components import associations, principal_components
from survsieve.cohort.store import load_cohort
from survsieve.io.tsv import write_table
from survsieve.job import logged

with logged(snakemake.log[0]):
    cohort = load_cohort(snakemake.input.cohort)
    scores, shares = principal_components(cohort.data.X)
    write_table(snakemake.output.table, associations(scores, shares, cohort.clinical))
    write_table(snakemake.output.scores, scores.set_axis(cohort.samples).reset_index(names="sample"))
