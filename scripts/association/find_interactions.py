"""Test each gene's and each signal's interaction with the treatment."""

from survsieve.association.genes.interactions import Treatment, treatment_tables
from survsieve.association.genes.store import Setting
from survsieve.cohort.store import load_cohort
from survsieve.io.atomic import write_json
from survsieve.io.tsv import read_table, write_table
from survsieve.job import logged

with logged(snakemake.log[0]):
    cohort = load_cohort(snakemake.input.cohort)
    treatment = Treatment.of(cohort, snakemake.params.treatment)
    scores = read_table(snakemake.input.scores, ["sample"]).drop(columns="sample")
    for name, table in treatment_tables(cohort, treatment, scores).items():
        write_table(snakemake.output[name], table)
    facts = {"column": treatment.column, "arms": treatment.counts(cohort.data)}
    write_json(snakemake.output.facts, facts | {"setting": Setting.of(cohort).as_dict()})
