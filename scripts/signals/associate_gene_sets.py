"""Test each of the user's gene sets."""

from survsieve.association.sets.association import associate_sets
from survsieve.association.sets.matching import load_sets
from survsieve.cohort.store import load_cohort
from survsieve.io.atomic import write_json
from survsieve.io.tsv import write_table
from survsieve.job import logged

with logged(snakemake.log[0]):
    cohort = load_cohort(snakemake.input.cohort)
    sets = load_sets(snakemake.input.sets[0], cohort)
    write_table(snakemake.output.table, associate_sets(cohort.data, sets))
    write_json(snakemake.output.facts, {"note": sets.note, "few": sets.few})
